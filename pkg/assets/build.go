package assets

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"sync"
	"weak"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/internal/unity/typesource"
)

// FormatError reports bytes that do not follow their format. Get it
// with [errors.As] as a *FormatError. Every package of this module has the same
// type, with these fields:
//
//	File   string // such as level0.bundle/CAB-1f; empty for bare bytes
//	Offset int64  // from the start of File
//	Path   string // such as m_Materials[2].m_PathID; empty outside an object
//	Err    error  // the cause, which Unwrap returns
type FormatError = cursor.Error

// ErrNotUnity is the cause when a file is nothing that this package reads.
var ErrNotUnity = filekind.ErrWrongKind

// Build is an opened input: one file, or all that a folder holds.
//
// It keeps a file's tables only while the program holds on to something from
// it, so ranging over any number of bundles takes little memory.
type Build struct {
	name   string // as it was opened
	volume input.Volume
	inputs []input.Path
	only   *source // the input, when that is one file
	search []string
	others []*Build
	types  *Types
	code   *typesource.Set // finds the code of players on the volume

	mu      sync.Mutex
	sources map[string]weak.Pointer[source]
	closed  bool

	// Where the files that pointers name are, found on first need.
	listings  sync.Map
	manifests sync.Map
	indexOnce sync.Once
	index     locate.Directory[holder]
}

// Option changes how a [Build] is opened.
type Option func(*Build)

// WithSearchPath names more files and folders that pointers may lead into, such
// as the bundles that this one depends on. [Build.Files] does not yield them.
func WithSearchPath(paths ...string) Option {
	return func(b *Build) { b.search = append(b.search, paths...) }
}

// WithSearchBuild lets pointers lead into another build too, such as the player that
// bundles were made for. That build lists its files once, however many use it, and
// must stay open as long as they do.
func WithSearchBuild(other *Build) Option {
	return func(b *Build) { b.others = append(b.others, other) }
}

// Open opens a file of any kind that holds Unity objects, or a folder of them.
func Open(path string, options ...Option) (*Build, error) { return open(input.Volume{}, path, options) }

// OpenFS is [Open] for a file or folder of a file system, such as embedded files or
// a download in memory. All that Open looks for around its input is looked for in
// fsys, as are the paths of [WithSearchPath]. Those of [TypeSources] stay on disk.
// Files that implement [io.ReaderAt] are read in place; others may need a temporary copy.
func OpenFS(fsys fs.FS, name string, options ...Option) (*Build, error) {
	if fsys == nil || !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return open(input.Volume{FS: fsys}, name, options)
}

// String returns the path or name that the build was opened by.
func (b *Build) String() string { return b.name }

func open(volume input.Volume, path string, options []Option) (*Build, error) {
	b := &Build{name: path, volume: volume, sources: map[string]weak.Pointer[source]{}}
	for _, option := range options {
		option(b)
	}
	if b.types == nil {
		b.types = new(Types)
	}
	b.code = typesource.Of(b.types)
	if volume.FS != nil {
		b.code = typesource.On(volume)
	}
	if info, err := volume.Stat(path); err == nil && info.IsDir() {
		b.inputs = volume.Expand([]string{path})
		return b, nil
	}
	only, err := b.source(path)
	if err != nil {
		return nil, err
	}
	if err := only.refusal(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	b.inputs, b.only = []input.Path{{Path: path, Named: true}}, only
	return b, nil
}

// Close releases every file. Nothing from the build may be in use.
func (b *Build) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var errs []error
	for _, pointer := range b.sources {
		if s := pointer.Value(); s != nil {
			errs = append(errs, s.close())
		}
	}
	b.sources, b.closed = nil, true
	return errors.Join(errs...)
}

// source returns the file on disk at path, opening it unless it is still in use.
func (b *Build) source(path string) (*source, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, cursor.InFile(path, os.ErrClosed)
	}
	key := sourceKey(path)
	if s := b.sources[key].Value(); s != nil {
		return s, nil
	}
	s, err := openSource(b, path)
	if err != nil {
		return nil, err
	}
	b.sources[key] = weak.Make(s)
	return s, nil
}

// Files yields each serialized file, in a stable order. One that cannot be
// opened is yielded as an error, and the rest follow.
func (b *Build) Files() iter.Seq2[*File, error] {
	return func(yield func(*File, error) bool) {
		for _, in := range b.inputs {
			s, err := b.sourceOf(in)
			if err != nil && !yield(nil, err) || s != nil && !s.eachFile(yield) {
				return
			}
		}
	}
}

// sourceOf returns neither a source nor an error for a file that is passed over.
func (b *Build) sourceOf(in input.Path) (*source, error) {
	if in.Err != nil {
		return nil, in.Err
	}
	s, err := b.source(in.Path)
	if err == nil {
		err = s.refusal()
	}
	if err != nil {
		return nil, in.Triage(err, input.UnityNames)
	}
	return s, nil
}

// Objects yields each object of each file, and the errors of [Build.Files].
func (b *Build) Objects() iter.Seq2[*Object, error] {
	return func(yield func(*Object, error) bool) {
		for file, err := range b.Files() {
			if err != nil {
				if !yield(nil, err) {
					return
				}
				continue
			}
			for object := range file.Objects() {
				if !yield(object, nil) {
					return
				}
			}
		}
	}
}
