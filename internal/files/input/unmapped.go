package input

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/files/filekind"
)

// OpenUnmapped is [Open] for a caller that reads the file once, or only its
// start. Mapping would then cost more than it saves.
func OpenUnmapped(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil || !fsmode.IsFile(info.Mode()) || BaseName(path) != filepath.Base(path) {
		return Open(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, named(path, err)
	}
	if filekind.IsZstd(file, info.Size()) {
		_ = file.Close() // it was only read
		return Open(path)
	}
	f := &File{name: path, data: unmapped{file, info.Size()}, stored: info.Size(), closers: []io.Closer{file}}
	f.watch(path, info)
	return f, nil
}

// KindAt is [filekind.Identify] for a file on disk. One that cannot be opened is Unknown.
func KindAt(path string) filekind.Kind { return Volume{}.KindAt(path) }

// KindAt is [KindAt] on the volume.
func (v Volume) KindAt(path string) filekind.Kind {
	open := v.Open
	if v.FS == nil {
		open = OpenUnmapped
	}
	file, err := open(path)
	if err != nil {
		return filekind.Unknown
	}
	defer file.Close()
	return filekind.Identify(file, file.Size())
}

type unmapped struct {
	*os.File
	size int64
}

func (u unmapped) Size() int64 { return u.size }

func (u unmapped) ReadAt(p []byte, off int64) (int, error) {
	n, err := u.File.ReadAt(p, off)
	if errors.Is(err, io.EOF) && off+int64(n) < u.size {
		return 0, changed(u.Name(), ErrShrank)
	}
	return n, err
}
