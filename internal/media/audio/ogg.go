package audio

import (
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// The flags of a page, from RFC 3533.
const (
	oggContinued = 1
	oggFirst     = 2
	oggLast      = 4
)

const (
	segmentSize = 255
	maxSegments = 255
	pageSize    = 4096 // as libogg aims for
	noPosition  = -1
)

type oggPacket struct {
	data     []byte
	position int64 // the samples that are complete once it is decoded
}

// oggWriter writes the pages of one logical stream, and keeps its first error.
type oggWriter struct {
	w   io.Writer
	err error

	number         uint32
	flags          uint8
	position       int64
	segments, body []byte
}

func (o *oggWriter) add(p oggPacket) {
	if len(o.body) >= pageSize || len(o.segments) == maxSegments {
		o.flush(0)
	}
	for {
		n := min(len(p.data), segmentSize)
		o.segments, o.body, p.data = append(o.segments, byte(n)), append(o.body, p.data[:n]...), p.data[n:]
		if n < segmentSize {
			o.position = p.position
			return
		}
		if len(o.segments) == maxSegments {
			o.flush(0)
			o.flags = oggContinued
		}
	}
}

func (o *oggWriter) flush(flags uint8) {
	var page cursor.Writer
	page.Bytes([]byte("OggS\x00"))
	page.U8(o.flags | flags)
	page.I64(o.position)
	page.U32(1) // the stream's serial number
	page.U32(o.number)
	checksumAt := page.Len()
	page.U32(0)
	page.U8(uint8(len(o.segments)))
	page.Bytes(o.segments)
	page.Bytes(o.body)
	page.PatchUint(checksumAt, uint64(oggChecksum(page.Data)), 4)
	if o.err == nil {
		_, o.err = o.w.Write(page.Data)
	}
	o.number++
	o.flags, o.position, o.segments, o.body = 0, noPosition, o.segments[:0], o.body[:0]
}

// oggChecksum is IEEE's CRC-32 with every bit order reversed, and without its inversions.
func oggChecksum(page []byte) uint32 {
	mirrored := make([]byte, len(page))
	for i, b := range page {
		mirrored[i] = bits.Reverse8(b)
	}
	return bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, mirrored))
}
