// Package oodletest writes Oodle streams for tests. It compresses poorly, but
// can be made to use every part of the formats. It shares no code with the decoder.
package oodletest

import (
	"bytes"
	"math/rand/v2"
)

// Format is the number that a block header gives its codec.
type Format byte

// The formats. Selkie is Mermaid with [Stored] arrays.
const (
	Kraken    Format = 6
	Mermaid   Format = 10
	Leviathan Format = 12
)

// Options choose among the ways to code the same data.
type Options struct {
	Format Format
	Mode   int    // of literals: 0 or 1, or up to 5 in Leviathan
	Arrays Coding // of every array that it makes smaller
	Scale  int    // of Kraken's and Leviathan's distances; 0 is unscaled

	CommandLists bool // Leviathan has a list of commands for each position modulo 8
	PreferFar    bool // Mermaid uses a far place wherever it can
	Checksum     bool // blocks have room for a checksum
	NoMatches    bool // each chunk is a single array
	Seed         uint64
}

const (
	blockSize = 256 << 10
	chunkSize = 128 << 10
)

type encoder struct {
	Options
	plain  []byte
	random *rand.Rand
	latest [1 << 16]int32 // by the hash of four bytes, where they last stood, plus one
	depth  int
}

// Compress returns a stream of plain.
func Compress(plain []byte, o Options) []byte {
	e := &encoder{Options: o, plain: plain, random: rand.New(rand.NewPCG(o.Seed, 0))}
	var out []byte
	for start := 0; start < len(plain); start += blockSize {
		out = append(out, e.block(start, min(start+blockSize, len(plain)))...)
	}
	if len(out) > 0 {
		out[0] |= 0x80 // restart
	}
	return out
}

func (e *encoder) block(start, end int) []byte {
	plain, header := e.plain[start:end], []byte{0x0c, byte(e.Format)}
	if bytes.Count(plain, plain[:1]) == len(plain) {
		return append(header, 0x07, 0xff, 0xff, plain[0])
	}
	var body []byte
	for at := start; at < end; at += chunkSize {
		body = append(body, e.chunk(at, min(at+chunkSize, end))...)
	}
	if len(body) >= len(plain) {
		if len(plain) == blockSize {
			return append([]byte{0x4c, byte(e.Format)}, plain...)
		}
		body = plain
	}
	header = bigEndian(header, len(body)-1, 3)
	if e.Checksum {
		header[1] |= 0x80
		header = append(header, 1, 2, 3)
	}
	return append(header, body...)
}

func (e *encoder) chunk(start, end int) []byte {
	plain := e.plain[start:end]
	if e.NoMatches {
		return e.longArray(plain)
	}
	body, mode := plain, 0
	if end > prefixSize {
		if coded := e.lz(start, end); len(coded) < len(plain) {
			body, mode = coded, e.Mode
		}
	}
	return append(bigEndian(nil, 1<<23|mode<<19|len(body), 3), body...)
}

func (e *encoder) lz(start, end int) []byte {
	var body []byte
	if start == 0 {
		body = append(body, e.plain[:prefixSize]...)
	}
	switch e.Format {
	case Kraken:
		return append(body, e.kraken(start, end)...)
	case Mermaid:
		return append(body, e.mermaid(start, end)...)
	}
	return append(body, e.leviathan(start, end)...)
}

func bigEndian(dst []byte, v, size int) []byte {
	for i := size - 1; i >= 0; i-- {
		dst = append(dst, byte(v>>(8*i)))
	}
	return dst
}

func littleEndian(dst []byte, v, size int) []byte {
	for i := range size {
		dst = append(dst, byte(v>>(8*i)))
	}
	return dst
}
