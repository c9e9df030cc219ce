package spool

import (
	"bytes"
	"fmt"
	"os"
)

const bufferMemory = 8 << 20

// Buffer collects output that must be complete before it can be placed: in
// memory while it is small, then in an unlinked temporary file. The zero value
// is empty and ready.
type Buffer struct {
	memory []byte
	file   *os.File
	size   int64
}

// Write appends p.
func (b *Buffer) Write(p []byte) (int, error) {
	if b.file == nil && len(b.memory)+len(p) <= bufferMemory {
		b.memory = append(b.memory, p...)
	} else if err := b.spill(p); err != nil {
		return 0, fmt.Errorf("writing a temporary file: %w", err)
	}
	b.size += int64(len(p))
	return len(p), nil
}

func (b *Buffer) spill(p []byte) (err error) {
	if b.file == nil {
		if b.file, err = createTemp(); err != nil {
			return err
		}
		if _, err = b.file.Write(b.memory); err != nil {
			return err
		}
		b.memory = nil
	}
	_, err = b.file.Write(p)
	return err
}

// Size returns the number of bytes written.
func (b *Buffer) Size() int64 { return b.size }

// ReadAt reads what has been written.
func (b *Buffer) ReadAt(p []byte, off int64) (int, error) {
	if b.file != nil {
		return b.file.ReadAt(p, off)
	}
	return bytes.NewReader(b.memory).ReadAt(p, off)
}

// Release frees the temporary file.
func (b *Buffer) Release() {
	if b.file != nil {
		_ = b.file.Close() // nothing in it is wanted any more
	}
	*b = Buffer{}
}
