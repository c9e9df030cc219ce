package upktest

import (
	"bytes"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Codec is a UE3 compression method, numbered as the summary does.
type Codec uint32

// The codecs.
const (
	Zlib Codec = 1
	LZO  Codec = 2
)

// Small sizes give even a small package several chunks of several blocks.
const (
	blockSize = 200
	chunkSize = 3 * blockSize
)

// compress returns the package f, whose bytes are plain, with all after its summary in chunks.
func (c Codec) compress(f *upk.File, plain []byte) []byte {
	parts := slices.Collect(slices.Chunk(plain[f.Ends.Summary:], chunkSize))
	s := f.Summary
	s.Flags |= wire.StoredCompressed
	s.Compression, s.Chunks = uint32(c), make([]table.Chunk, len(parts))
	var a *wire.Archive
	for range 2 { // the first pass finds the places that the second records
		a = wire.Save(&wire.Context{BigEndian: f.BigEndian}, 0)
		s.Serialize(a)
		for i, part := range parts {
			start := a.Offset()
			a.Bytes(c.chunk(part, blockSize, f.BigEndian))
			s.Chunks[i] = table.Chunk{
				Offset: int32(f.Ends.Summary) + int32(i*chunkSize), Size: int32(len(part)),
				StoredOffset: int32(start), StoredSize: int32(a.Offset() - start),
			}
		}
	}
	return a.Data()
}

// Whole returns a plain little-endian package compressed whole, summary and all.
func (c Codec) Whole(plain []byte) []byte { return c.chunk(plain, 128<<10, false) }

func (c Codec) chunk(data []byte, size int, bigEndian bool) []byte {
	var sizes []uint32
	var blocks []byte
	for block := range slices.Chunk(data, size) {
		stored := c.block(block)
		sizes, blocks = append(sizes, uint32(len(stored)), uint32(len(block))), append(blocks, stored...)
	}
	a := wire.Save(&wire.Context{BigEndian: bigEndian}, 0)
	for _, word := range append([]uint32{table.Magic, uint32(size), uint32(len(blocks)), uint32(len(data))}, sizes...) {
		a.U32(&word)
	}
	return append(a.Data(), blocks...)
}

func (c Codec) block(data []byte) []byte {
	if c == LZO {
		return literalLZO(data)
	}
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	return out.Bytes()
}

// literalLZO returns an LZO1X stream that is one run of literals.
func literalLZO(data []byte) []byte {
	length := []byte{byte(17 + len(data))}
	if over := len(data) - 19; 17+len(data) > 255 {
		length = append(make([]byte, 1+over/255), byte(1+over%255))
	}
	return slices.Concat(length, data, []byte{0x11, 0, 0})
}
