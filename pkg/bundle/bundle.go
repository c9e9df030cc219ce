package bundle

import (
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/treefs"
)

// FormatError reports bytes that do not follow the format. Get it
// with [errors.As] as a *FormatError. Every package of this module has the same
// type, with these fields:
//
//	File   string // such as level0.bundle/CAB-1f; empty for bare bytes
//	Offset int64  // from the start of File
//	Path   string // such as m_Materials[2].m_PathID; empty outside an object
//	Err    error  // the cause, which Unwrap returns
type FormatError = cursor.Error

var (
	// ErrNotBundle matches the error for a file that is no container at all.
	ErrNotBundle = errors.New("not a Unity container")

	// ErrEncrypted matches the error for a container whose data is encrypted.
	ErrEncrypted = errors.New("encrypted")
)

// Header describes a container. Its fields are for reading only.
type Header struct {
	// Signature is UnityFS, UnityWeb, UnityRaw, UnityWebData1.0 or zip.
	Signature string

	// The rest is set for UnityFS, UnityWeb and UnityRaw only.
	Version       int    // of the container format
	UnityVersion  string // the player generation, such as 5.x.x
	UnityRevision string // the engine that built it, such as 2022.3.10f1; 0.0.0 if stripped
	Offset        int64  // of the signature, when junk or a decoy comes first
}

// Bundle is an opened container. It is safe for concurrent use.
type Bundle struct {
	Header

	source  Content      // as it was given
	wrapper codec.Method // around the whole of source
	layout  layout
	entries []*Entry
	parent  *Entry // nil for the outermost container
	budget  *budget
	file    *input.File // nil unless Open made the bundle
	caches  []cache
	closed  atomic.Bool

	tree func() *treefs.FS
}

// layout is what one container format knows beyond its entries.
type layout interface {
	// compression names the codec of the data.
	compression() string

	// rewrite writes the container, without its wrapper, with new content for some entries.
	rewrite(w io.Writer, replaced map[*Entry]Content) error
}

// cache holds decompressed data that can be made again.
type cache interface{ Release() }

// Content is data of a known size, such as a [bytes.Reader], an
// [io.SectionReader] or an [Entry]. It must allow concurrent reads.
type Content interface {
	io.ReaderAt
	Size() int64
}

// Open opens the container at path, which may be the first of several .splitN
// parts. It reads the table of entries, and none of their data.
func Open(path string) (*Bundle, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	b, err := NewBundle(file, file.Size())
	if err != nil {
		_ = file.Close() // the first failure is the one to report
		return nil, cursor.InFile(path, err)
	}
	b.file = file
	return b, nil
}

// NewBundle reads the container in the first size bytes of r, which must stay
// readable for as long as the bundle is used.
func NewBundle(r io.ReaderAt, size int64) (*Bundle, error) {
	if kind := filekind.Identify(r, size); !kind.IsContainer() {
		return nil, notBundle(r, size, kind)
	}
	stored := size
	if file, ok := r.(*input.File); ok {
		stored = file.StoredSize()
	}
	return newBundle(io.NewSectionReader(r, 0, size), nil, newBudget(stored))
}

type kindError struct{ error }

func (e kindError) Unwrap() []error { return []error{e.error, ErrNotBundle} }

// notBundle explains why r was not recognised, which may be that it cannot be read.
func notBundle(r io.ReaderAt, size int64, kind filekind.Kind) error {
	if err := cursor.Load(r, size, 0, min(size, 1), "the header").Err(); err != nil {
		return err
	}
	return kindError{kind.Refusal("a Unity bundle")}
}

func newBundle(source Content, parent *Entry, budget *budget) (*Bundle, error) {
	defer profile.Begin(profile.Open).End()
	b := &Bundle{source: source, parent: parent, budget: budget}
	b.tree = sync.OnceValue(b.buildTree)
	err := b.read()
	if err == nil {
		err = budget.admit(b.entries)
	}
	if err != nil {
		b.release()
		return nil, err
	}
	return b, nil
}

func (b *Bundle) read() error {
	wrapper, start := filekind.Wrapping(b.source, b.source.Size())
	kind := filekind.ContainerKind(start)
	content := b.source
	// Junk ahead of a bundle may look like gzip or zstd, so unwrap only if a container is inside.
	if wrapper != codec.None && kind != filekind.Unknown {
		var err error
		if content, err = b.unwrap(wrapper, kind); err != nil {
			return err
		}
	}
	switch kind {
	case filekind.WebData:
		return b.readWebData(content)
	case filekind.Zip:
		return b.readZip(content)
	}
	return b.readArchives(content)
}

// unwrap returns what is inside a file that is compressed as a whole.
func (b *Bundle) unwrap(wrapper codec.Method, kind filekind.Kind) (Content, error) {
	stream := input.Unwrap(wrapper, b.source)
	b.wrapper, b.caches = wrapper, append(b.caches, stream)
	if kind == filekind.WebData {
		// The table has every size, so the stream need not be decoded to find its length.
		return io.NewSectionReader(stream, 0, webDataLimit), nil
	}
	limit := b.budget.remaining()
	size, err := input.Measure(wrapper, stream, b.source, limit)
	if errors.Is(err, limits.ErrExpansion) {
		b.budget.exhaust()
	}
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(stream, 0, size), b.budget.spend(size)
}

// Entries returns the files of the container, in the order of its table. Names
// are as stored: they may repeat, and are not safe to use as paths.
func (b *Bundle) Entries() []*Entry { return slices.Clone(b.entries) }

// Compression names how the data is compressed: none, lz4, lz4hc, lzma or
// deflate; or gzip, brotli or zstd for a container that is compressed whole.
func (b *Bundle) Compression() string {
	if b.wrapper != codec.None {
		return string(b.wrapper)
	}
	return b.layout.compression()
}

// Close frees decompressed data, and closes the file if [Open] opened it. No
// read may be under way, and later ones fail with [fs.ErrClosed].
// A bundle that is just dropped is freed in time too.
func (b *Bundle) Close() error {
	b.release()
	if b.file == nil {
		return nil
	}
	return b.file.Close()
}

func (b *Bundle) release() {
	b.closed.Store(true)
	for _, c := range b.caches {
		c.Release()
	}
	for _, e := range b.entries {
		if e.nested != nil {
			e.nested.release()
		}
	}
}
