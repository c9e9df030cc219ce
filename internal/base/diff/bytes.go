package diff

import (
	"bytes"
	"fmt"
	"io"
)

// Section is [Bytes] for data that is too long to load, with its 64-bit XXH3 hash.
// It is read again to describe a change; it is for the reader to remember a failure.
func Section(data *io.SectionReader, hash uint64) Value {
	return Value{kind: binary, bits: hash, size: data.Size(), section: data}
}

func (v Value) hasLongBytes() bool { return len(v.data) > shortBytes || v.section != nil }

// chunk returns the next bytes from offset on, but none past end.
func (v Value) chunk(buffer *[]byte, offset, end int64) []byte {
	const size = 64 << 10
	end = min(end, offset+size)
	if v.section == nil {
		return v.data[offset:end]
	}
	if *buffer == nil {
		*buffer = make([]byte, size)
	}
	chunk := (*buffer)[:end-offset]
	_, _ = v.section.ReadAt(chunk, offset) // see Section
	return chunk
}

func describeBytes(a, b Value) string {
	common := min(a.size, b.size)
	first, differing := common, 0
	var oldBuffer, newBuffer []byte
	for offset := int64(0); offset < common && (differing == 0 || a.size == b.size); {
		before, after := a.chunk(&oldBuffer, offset, common), b.chunk(&newBuffer, offset, common)
		if !bytes.Equal(before, after) {
			first = min(first, offset+int64(commonPrefix(before, after)))
			differing += countDiffering(before, after)
		}
		offset += int64(len(before))
	}
	if a.size != b.size {
		return fmt.Sprintf("%+d bytes, first difference at %d", b.size-a.size, first)
	}
	return fmt.Sprintf("%d of %d bytes changed, first at %d", differing, a.size, first)
}

func countDiffering(a, b []byte) (n int) {
	for i := range a {
		if a[i] != b[i] {
			n++
		}
	}
	return n
}
