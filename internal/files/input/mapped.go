package input

import (
	"io"
	"runtime"
	"runtime/debug"

	"golang.org/x/exp/mmap"
)

// mapped is a mapped file whose faults are errors.
type mapped struct {
	*mmap.ReaderAt
	path string
	size int64
}

func openMapped(path string) (*mapped, error) {
	r, err := mmap.Open(path)
	if err != nil {
		return nil, err
	}
	return &mapped{r, path, int64(r.Len())}, nil
}

func (m *mapped) Size() int64 { return m.size }

func (m *mapped) ReadAt(p []byte, off int64) (n int, err error) {
	if off >= m.size {
		return 0, io.EOF
	}
	// SetPanicOnFault applies to one goroutine, so each read must set it.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover(); cause.(type) {
		case nil:
		case interface{ Addr() uintptr }:
			n, err = 0, changed(m.path, ErrShrank)
		default:
			panic(cause)
		}
	}()
	n, err = m.ReaderAt.ReadAt(p, off)
	// After a file is cut, the rest of that page reads as zeros without a fault. Touch the
	// old last byte, which does fault.
	runtime.KeepAlive(m.At(int(m.size - 1)))
	runtime.KeepAlive(m) // its finalizer would unmap the bytes being copied
	return n, err
}
