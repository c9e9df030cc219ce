package oodle

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// The kinds of array.
const (
	kindStored = iota
	kindTANS
	kindHuffman
	kindRuns
	kindHuffmanPair
	kindNested
)

const (
	// slack is the room past a slice's end that a wide copy may read or spoil.
	slack = 32
	// arenaMask keeps an index inside the arena, whose size is a power of two.
	arenaMask = limits.OodleArrays - 1
)

// arena holds all the arrays of a chunk.
type arena [limits.OodleArrays + slack]byte

var errRuns = errors.New("the runs of an array do not add up to its size")

// alloc returns n bytes that last until the next chunk, with slack behind them.
func (d *decoder) alloc(c *cursor.Cursor, n int) []byte {
	if n > limits.OodleArrays-d.used {
		c.Failf("the arrays of one chunk expand to over %d bytes", limits.OodleArrays)
		n = 0
	}
	d.used += n
	return d.arena[d.used-n : d.used]
}

// array expands the next array.
func (d *decoder) array(c *cursor.Cursor) []byte {
	kind, payloadSize, size := arrayHeader(c)
	payload := c.Sub(payloadSize)
	dst := d.alloc(c, size)
	if d.depth == limits.OodleDepth {
		c.Failf("arrays nest over %d deep", limits.OodleDepth)
	}
	if !c.OK() {
		return dst[:0]
	}
	d.depth++
	switch kind {
	case kindStored:
		payload.Read(dst)
	case kindTANS:
		d.tansArray(payload, dst)
	case kindHuffman, kindHuffmanPair:
		d.huffmanArray(payload, dst, kind == kindHuffmanPair)
	case kindRuns:
		d.runsArray(payload, dst)
	case kindNested:
		d.nestedArray(payload, dst)
	default:
		payload.Failf("there is no array of kind %d", kind)
	}
	d.depth--
	finish(c, payload, "an array")
	return dst
}

func arrayHeader(c *cursor.Cursor) (kind byte, payloadSize, size int) {
	const sizeMask = 1<<18 - 1
	first := c.U8()
	kind, short, high := first>>4&7, first >= 0x80, uint64(first&15)
	switch {
	case kind == kindStored && short:
		size = int(high<<8 | bigEndian(c, 1))
		return kind, size, size
	case kind == kindStored:
		size = int(high<<16 | bigEndian(c, 2))
		if size > sizeMask {
			c.Failf("an array of %d bytes is larger than a block", size)
		}
		return kind, size, size
	case short:
		header := int(high<<16 | bigEndian(c, 2))
		return kind, header & 1023, header&1023 + header>>10 + 1
	}
	header := high<<32 | bigEndian(c, 4)
	payloadSize, size = int(header&sizeMask), int(header>>18)+1
	if size <= payloadSize {
		c.Failf("an array of %d bytes is coded in %d", size, payloadSize)
	}
	return kind, payloadSize, size
}

// runsArray finds the script, whose front may itself be an array, and runs it.
func (d *decoder) runsArray(c *cursor.Cursor, dst []byte) {
	if c.Len() <= 1 {
		fill(dst, c.U8())
		return
	}
	if rest(c)[0] == 0 {
		fail(c, expandRuns(dst, c.Bytes(c.Len())[1:]))
		return
	}
	front := d.array(c)
	script := d.alloc(c, len(front)+c.Len())
	if c.OK() {
		c.Read(script[copy(script, front):])
		fail(c, expandRuns(dst, script))
	}
}

// expandRuns takes orders from the back of the script, and their data from the front.
func expandRuns(dst, script []byte) error {
	const setFill = 1
	var filler byte
	for len(script) > 0 {
		if len(script) >= 2 && script[len(script)-1] == setFill {
			filler, script = script[0], script[1:len(script)-1]
			continue
		}
		copied, filled, size := runOrder(script)
		if copied+size > len(script) || copied+filled > len(dst) {
			return errRuns
		}
		copy(dst, script[:copied])
		fill(dst[copied:copied+filled], filler)
		dst, script = dst[copied+filled:], script[copied:len(script)-size]
	}
	if len(dst) > 0 {
		return errRuns
	}
	return nil
}

// runOrder decodes the order that ends a script, and gives its size in bytes.
func runOrder(script []byte) (copied, filled, size int) {
	last := int(script[len(script)-1])
	if last == 0 || last >= 0x30 {
		return 15 - last%16, last / 16, 1
	}
	word := last<<8 | int(script[max(len(script)-2, 0)])
	switch {
	case last >= 0x10:
		return word % 64, word/64 - 64, 2
	case last >= 9:
		return 0, 128 * (word - 0x8ff), 2
	}
	return max(64*(word-0x1ff), 0), 0, 2
}

// nestedArray joins other arrays, or weaves one output from them.
func (d *decoder) nestedArray(c *cursor.Cursor, dst []byte) {
	size := 0
	if nextHasTopBit(c) {
		var woven [1][]byte
		d.weave(c, woven[:])
		size = len(woven[0])
		copy(dst, woven[0])
	} else {
		parts := c.U8()
		if parts < 2 {
			c.Failf("an array is joined from %d others", parts)
		}
		for range parts {
			part := d.array(c)
			copy(dst[min(size, len(dst)):], part)
			size += len(part)
		}
	}
	if size != len(dst) {
		c.Failf("an array of %d bytes has parts of %d", len(dst), size)
	}
}
