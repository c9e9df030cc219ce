package input

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/assetlens/assetlens/internal/files/spool"
)

// Volume is where paths lead: into FS, or to the disk if that is nil. Paths are
// those of package filepath either way, so that one finder serves both.
type Volume struct{ FS fs.FS }

func inFS(path string) string { return filepath.ToSlash(filepath.Clean(path)) }

// Stat is [Stat] on the volume.
func (v Volume) Stat(path string) (fs.FileInfo, error) {
	if v.FS == nil {
		return Stat(path)
	}
	return fs.Stat(v.FS, inFS(path))
}

// ReadDir is [os.ReadDir].
func (v Volume) ReadDir(path string) ([]fs.DirEntry, error) {
	if v.FS == nil {
		return os.ReadDir(path)
	}
	return fs.ReadDir(v.FS, inFS(path))
}

// Exists reports whether there is a file or folder at path.
func (v Volume) Exists(path string) bool {
	_, err := v.Stat(path)
	return err == nil
}

// Absolute returns a path from the top of the volume, or as it is if the working folder is unknown.
func (v Volume) Absolute(path string) string {
	if v.FS != nil {
		return inFS(path)
	}
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// FilesIn returns the paths of a folder's files. One that cannot be read has none.
func (v Volume) FilesIn(folder string) []string {
	var files []string
	entries, _ := v.ReadDir(folder)
	for _, entry := range entries {
		if !entry.IsDir() {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files
}

// openInFS opens a file of v.FS. One that cannot be read at an offset, as in a zip archive, is spooled.
func (v Volume) openInFS(path string, size int64) (part, error) {
	open := func() (fs.File, error) { return v.FS.Open(inFS(path)) }
	file, err := open()
	if err != nil {
		return nil, err
	}
	if at, ok := file.(io.ReaderAt); ok {
		return struct {
			Sized
			io.Closer
		}{io.NewSectionReader(at, 0, size), file}, nil
	}
	s := &sequential{open: open, file: file}
	s.spool = spool.New(size, s.restart)
	s.Sized = io.NewSectionReader(s.spool, 0, size)
	return s, nil
}

// sequential is a file that can only be read from its start.
type sequential struct {
	Sized
	spool *spool.Spool
	open  func() (fs.File, error)

	mu   sync.Mutex
	file fs.File // the last one opened
}

func (s *sequential) restart() (io.Reader, error) {
	file, err := s.open()
	if err != nil {
		return nil, err
	}
	return io.MultiReader(file), s.replace(file) // hides Close, which is ours to call
}

func (s *sequential) replace(file fs.File) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous := s.file
	s.file = file
	if previous == nil {
		return nil
	}
	return previous.Close()
}

func (s *sequential) Close() error {
	s.spool.Release()
	return s.replace(nil)
}
