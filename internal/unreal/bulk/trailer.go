package bulk

import (
	"bytes"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/blocks"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// trailer follows FPackageTrailer, which holds an editor package's source data from UE5.0 on.
type trailer struct {
	data     input.Sized // the payloads, one after another
	payloads map[[20]byte]payload
	end      int64 // in the package
}

// payload is a place in a trailer's data. A virtualized one has a negative offset.
type payload struct{ offset, size int64 }

// readTrailer returns an empty trailer for a package that has none.
func readTrailer(f *upk.File) (*trailer, error) {
	const (
		headerTag, footerTag             = 0xD1C43B2E80A5F697, 0x29BFCA045138DE76
		fixedSize, footerSize, rowFields = 28, 20, 44
	)
	start, size := f.Summary.PayloadsOffset, f.Data.Size()
	if start <= 0 {
		return &trailer{data: bytes.NewReader(nil)}, nil
	}
	c := cursor.Load(f.Data, size, start, fixedSize, "the package's trailer")
	tag, _, headerSize, dataSize, count := c.U64(), c.U32(), int64(c.U32()), c.I64(), int64(c.U32())
	if tag != headerTag || dataSize < 0 || headerSize > limits.UnrealTable || headerSize < fixedSize+count*rowFields {
		c.FailAt(start, "the package's trailer has a damaged header")
	}
	if !c.OK() {
		return nil, c.Err()
	}
	data, err := section(f.Data, "the package", start+headerSize, dataSize)
	if err != nil {
		return nil, err
	}
	t := &trailer{data: data, payloads: map[[20]byte]payload{}, end: start + headerSize + dataSize + footerSize}
	c = cursor.Load(f.Data, size, start+fixedSize, headerSize-fixedSize, "the package's trailer")
	for ; count > 0 && c.OK(); count-- {
		row := c.Sub(c.Len() / int(count)) // each version has added fields at the end
		var id [20]byte
		row.Read(id[:])
		t.payloads[id] = payload{row.I64(), row.I64()}
	}
	footer := cursor.Load(f.Data, size, t.end-footerSize, footerSize, "the end of the package's trailer")
	if tag, length, magic := footer.U64(), footer.I64(), footer.U32(); tag != footerTag || length != t.end-start || magic != table.Magic {
		footer.FailAt(t.end-footerSize, "the package's trailer does not end as it should")
	}
	c.Adopt(footer)
	return t, c.Err()
}

// BufferMagic starts an FCompressedBuffer.
const BufferMagic = "\xB7\x75\x63\x62"

// expandBuffer follows FCompressedBuffer: a big-endian header, the blocks' stored sizes, and the blocks.
func expandBuffer(stored input.Sized) (input.Sized, error) {
	const headerSize = 64
	c := cursor.Load(stored, stored.Size(), 0, headerSize, "a compressed buffer")
	c.BigEndian = true
	magic, _, number, _, exponent := string(c.Bytes(4)), c.U32(), c.U8(), c.U16(), c.U8()
	count, size := int64(c.U32()), c.I64()
	if magic != BufferMagic {
		c.FailAt(0, "the source data does not start as a compressed buffer does")
	}
	if !c.OK() {
		return nil, c.Err()
	}
	method, known := map[uint8]codec.Method{0: codec.None, 3: codec.Oodle, 4: codec.LZ4}[number]
	blockSize := int64(1) << min(exponent, 32)
	switch {
	case !known:
		return nil, fmt.Errorf("compression method %d %w", number, codec.ErrUnsupported)
	case method == codec.None:
		return section(stored, "the compressed buffer", headerSize, size)
	case size <= 0 || min(blockSize, size) > limits.UnrealBlock || (size-1)/blockSize+1 != count:
		return nil, fmt.Errorf("a compressed buffer claims %d bytes in %d blocks of %d", size, count, blockSize)
	}
	c = cursor.Load(stored, stored.Size(), headerSize, 4*count, "a list of compressed blocks")
	c.BigEndian = true
	starts := []int64{headerSize + 4*count}
	for c.Len() > 0 {
		n := int64(c.U32())
		starts = append(starts, starts[len(starts)-1]+n)
		if n == 0 || n > 2*limits.UnrealBlock || starts[len(starts)-1] > stored.Size() {
			c.Failf("a block of %d bytes does not fit in the compressed buffer", n)
		}
	}
	return blocks.Uniform(size, blockSize, 1, bufferDecoder(stored, starts, method)), c.Err()
}

func bufferDecoder(stored input.Sized, starts []int64, method codec.Method) blocks.Decoder {
	return func(i int, dst []byte) error {
		return blocks.WithStored(stored, starts[i], starts[i+1]-starts[i], func(src []byte) error {
			if len(src) >= len(dst) { // a block that would not shrink is stored as it is
				copy(dst, src)
				return nil
			}
			if err := method.Decode(dst, src); err != nil {
				return fmt.Errorf("block %d of the source data: %w", i, err)
			}
			return nil
		})
	}
}
