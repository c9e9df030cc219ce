package input

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// OpenUnmapped is [Open] for a caller that reads the file once, or only its
// start. Mapping would then cost more than it saves.
func OpenUnmapped(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || BaseName(path) != filepath.Base(path) {
		return Open(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	if isZstd(head(file, info.Size(), 4)) {
		_ = file.Close() // it was only read
		return Open(path)
	}
	return &File{name: path, data: unmapped{file, info.Size()}, stored: info.Size(), closers: []io.Closer{file}}, nil
}

type unmapped struct {
	*os.File
	size int64
}

func (u unmapped) Size() int64 { return u.size }

func (u unmapped) ReadAt(p []byte, off int64) (int, error) {
	n, err := u.File.ReadAt(p, off)
	if errors.Is(err, io.EOF) && off+int64(n) < u.size {
		return 0, shrank(u.Name())
	}
	return n, err
}
