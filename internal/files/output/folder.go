package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/input"
)

var (
	errNotFolder = errors.New("it is not a folder")
	errStdout    = errors.New("a folder cannot go to standard output")
	errInput     = errors.New("it is an input of this run")
)

// Folder extracts files whose names come from untrusted input. It is safe for
// concurrent use. Nothing shows at its path until Commit.
type Folder struct {
	path   string
	base   string   // the nearest folder of path that exists, which may be path itself
	rest   string   // the way from base to path
	root   *os.Root // of base
	temp   string   // in root
	staged *os.Root // of temp
	inputs []string

	mu    sync.Mutex
	names tree
}

// CreateFolder starts a folder at path. If one is there, Commit adds to it and
// replaces its files of the same names, except that it fails rather than
// replace one of the inputs.
func CreateFolder(path string, inputs ...string) (*Folder, error) {
	defer profile.Begin(profile.Write).End()
	f := &Folder{path: path, temp: tempName(), inputs: inputs}
	if err := f.open(); err != nil {
		f.Discard()
		return nil, failure(path, err)
	}
	return f, nil
}

func (f *Folder) open() (err error) {
	if f.path == "-" {
		return errStdout
	}
	if f.base, f.rest, err = nearestFolder(f.path); err != nil {
		return err
	}
	if f.root, err = os.OpenRoot(f.base); err != nil {
		return err
	}
	changing.RLock()
	defer changing.RUnlock()
	drafts.Store(f, nil)
	if err := f.root.Mkdir(f.temp, 0o777); err != nil {
		return err
	}
	f.staged, err = f.root.OpenRoot(f.temp)
	return err
}

func nearestFolder(path string) (base, rest string, err error) {
	base, rest = filepath.Clean(path), "."
	for {
		info, err := os.Stat(base)
		switch {
		case err == nil && info.IsDir():
			return base, rest, nil
		case err == nil:
			return "", "", errNotFolder
		case !errors.Is(err, fs.ErrNotExist) || base == filepath.Dir(base):
			return "", "", err
		}
		base, rest = filepath.Dir(base), filepath.Join(filepath.Base(base), rest)
	}
}

// Add reserves a place for the entry called name, in which both kinds of slash
// separate folders. A name that would escape, collide with an earlier one, or
// be unusable on some system is changed. Call Add in a fixed order, since that
// decides which of two colliding entries keeps its name.
func (f *Folder) Add(name string) (*Entry, error) {
	parts := splitName(name)
	if len(parts) > limits.PathDepth {
		return nil, fmt.Errorf("entry %.60q has a name more than %d folders deep", name, limits.PathDepth)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	placed := f.names.place(parts)
	return &Entry{Path: placed, Renamed: placed != strings.ReplaceAll(name, `\`, "/"), folder: f}, nil
}

// Entry is a place in a [Folder]. It stays empty unless it is created.
type Entry struct {
	Path    string // within the folder, with forward slashes
	Renamed bool   // Path is not the name asked for, which the user should be told
	folder  *Folder
}

// Create makes the entry's file. Close it before the folder is committed.
func (e *Entry) Create() (*EntryWriter, error) {
	defer profile.Begin(profile.Write).End()
	changing.RLock()
	defer changing.RUnlock()
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	staged, name := e.folder.staged, filepath.Join(e.folder.path, e.Path)
	handle, err := staged.OpenFile(e.Path, flags, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err = staged.MkdirAll(path.Dir(e.Path), 0o777); err == nil {
			handle, err = staged.OpenFile(e.Path, flags, 0o666)
		}
	}
	if err != nil {
		return nil, failure(name, err)
	}
	return &EntryWriter{namedWriter{handle, name}, handle}, nil
}

// Write makes the entry out of what fill writes. If that fails the entry is
// removed, and the others can still be committed.
func (e *Entry) Write(fill func(w io.Writer) error) error {
	w, err := e.Create()
	if err != nil {
		return err
	}
	err = fill(w)
	if closeErr := w.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		e.Remove()
	}
	return err
}

// Remove drops an entry that could not be completed, and folders that held only it.
func (e *Entry) Remove() {
	// No other entry may be between making its folder and making its file.
	changing.Lock()
	defer changing.Unlock()
	for name := e.Path; name != "." && e.folder.staged.Remove(name) == nil; {
		name = path.Dir(name)
	}
}

// EntryWriter is an entry's open file. It is not buffered.
type EntryWriter struct {
	namedWriter
	handle *os.File
}

// WriteAt may be called from several goroutines at once.
func (w *EntryWriter) WriteAt(p []byte, offset int64) (int, error) {
	defer profile.Begin(profile.Write).End()
	n, err := w.handle.WriteAt(p, offset)
	return n, failure(w.path, err)
}

// Close closes the file. Some disks only now report that they are full.
func (w *EntryWriter) Close() error { return failure(w.path, w.handle.Close()) }

// Commit puts the entries in place: all of them, or none.
func (f *Folder) Commit() error {
	defer profile.Begin(profile.Write).End()
	defer f.Discard()
	if err := input.CheckWatched(); err != nil {
		return err
	}
	_ = f.staged.Close() // Windows does not rename an open folder.
	changing.RLock()
	defer changing.RUnlock()
	if err := f.root.MkdirAll(filepath.Dir(f.rest), 0o777); err != nil {
		return failure(f.path, err)
	}
	m := merge{journal: journal{disk: f.root}, folder: f}
	if err := m.place(f.temp, f.rest, true); err != nil {
		m.undo()
		return err
	}
	m.keep()
	return nil
}

// Discard removes whatever was not committed, so it is safe to defer.
func (f *Folder) Discard() { discard(f) }

func (f *Folder) remove() {
	if f.staged != nil {
		_ = f.staged.Close()
	}
	_ = f.root.RemoveAll(f.temp)
	_ = f.root.Close()
}
