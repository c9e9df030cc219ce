package cursor

import (
	"bytes"
	"io"
)

// AllZero reports whether the first size bytes of r can be read and are all zero, as padding is.
func AllZero(r io.ReaderAt, size int64) bool {
	buffer := make([]byte, min(size, 32<<10))
	for at := int64(0); at < size; at += int64(len(buffer)) {
		piece := buffer[:min(int64(len(buffer)), size-at)]
		if ReadFull(r, piece, at) != nil || bytes.Count(piece, []byte{0}) != len(piece) {
			return false
		}
	}
	return true
}
