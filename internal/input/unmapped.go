package input

import (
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
