// Package iostore reads Unreal Engine's IoStore containers, versions 1 to 10: the
// tables in X.utoc, and the data in X.ucas and any X_s1.ucas, X_s2.ucas and so on.
//
// Start with [Open]. A [Container] is an [io/fs.FS] whose paths leave out the mount
// point. Opening reads only the .utoc, and an open file expands only the blocks
// that are read. Keys, codecs and their errors are those of package pak.
//
// The packages inside are in the Zen format. Package archive opens them, with
// OpenFS or a Loader, and names their imports from the game's other containers.
package iostore

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
	"github.com/assetlens/assetlens/internal/unreal/zen"
	"github.com/assetlens/assetlens/pkg/pak"
)

// FormatError reports bytes that do not follow the format, and where they lie.
type FormatError = cursor.Error

// Causes that a caller may want to tell apart, with [errors.Is]. There are also
// [pak.ErrEncrypted], [pak.ErrWrongKey] and [pak.ErrNoCodec].
var (
	// ErrNotContainer is the cause for a file that is no .utoc.
	ErrNotContainer = utoc.ErrNotContainer
	// ErrNoData is the cause when an entry's .ucas file is not beside the .utoc.
	ErrNoData = utoc.ErrNoData
	// ErrHash is the cause when an entry can be read, but does not match its hash.
	ErrHash = utoc.ErrHash
)

// An Option changes how a container, and the others of its game, are read.
type Option func(*options)

type options utoc.Options

// WithKey decrypts an encrypted container. If it is given several times, the key that fits is used.
func WithKey(key pak.Key) Option { return func(o *options) { o.Keys = append(o.Keys, key) } }

// WithCodec decodes the blocks whose method is method, ignoring case. It takes the place of a built-in codec of that name.
func WithCodec(method string, codec pak.Codec) Option {
	return func(o *options) { o.Codecs[strings.ToLower(method)] = codec }
}

// Container is an opened container. It is safe for concurrent use.
type Container struct {
	Version int

	// MountPoint is the folder that entries lie in, as seen from the engine's
	// binaries: for example ../../../MyGame/Content/.
	MountPoint string

	Encrypted bool

	link
	path      string
	library   *zen.Library
	directory *utoc.Directory
	entries   func() []*Entry
}

// link lets package archive find the game's other containers.
type link = zen.Link

// Open reads the tables of the container whose .utoc is at path.
func Open(path string, opts ...Option) (*Container, error) {
	o := options{Codecs: map[string]pak.Codec{}}
	for _, option := range opts {
		option(&o)
	}
	library := &zen.Library{Options: utoc.Options(o)}
	volume, err := library.Open(path)
	if err != nil {
		return nil, err
	}
	tables := volume.Container()
	directory, err := tables.Directory()
	if err != nil {
		return nil, errors.Join(cursor.InFile(path, err), library.Close())
	}
	c := &Container{
		Version: tables.Version, MountPoint: directory.MountPoint, Encrypted: tables.Encrypted,
		link: volume.Link(), path: path, library: library, directory: directory,
	}
	c.entries = sync.OnceValue(c.listEntries)
	return c, nil
}

// Close releases the container's files, and those of any other that an import led to. No read may be under way.
func (c *Container) Close() error { return c.library.Close() }

// Open implements [fs.FS]. Files are also an [io.ReaderAt] and an [io.Seeker].
// An entry whose name is no valid path, or is taken, is only in [Container.Entries].
func (c *Container) Open(name string) (fs.File, error) { return c.directory.Open(name) }

// Stat implements [fs.StatFS]. It also works for entries that cannot be opened.
func (c *Container) Stat(name string) (fs.FileInfo, error) { return c.directory.Stat(name) }

// Entries returns the files in the order of their names. The slice is the container's
// own. Chunks that are no files, such as compiled shaders, are left out.
func (c *Container) Entries() []*Entry { return c.entries() }

func (c *Container) listEntries() []*Entry {
	all := make([]Entry, len(c.directory.Files))
	entries := make([]*Entry, len(all))
	for i, f := range c.directory.Files {
		all[i] = Entry{Name: f.Name, Size: f.Size(), Method: f.Method(), container: c, chunk: f.Chunk}
		entries[i] = &all[i]
	}
	return entries
}

// Entry is one file of a container.
type Entry struct {
	// Name is the path below the mount point, with forward slashes. It comes
	// from the container: check it before making a file of that name.
	Name string

	Size   int64
	Method string // of its first compressed block, such as Oodle; empty when not compressed

	container *Container
	chunk     utoc.Chunk
}

// Open returns the entry's contents. Each reader has its own position, and its ReadAt is safe for concurrent use.
func (e *Entry) Open() (*io.SectionReader, error) {
	r, err := e.chunk.Open()
	return r, e.named(err)
}

// Verify compares the contents with the hash that the container has for them, and
// passes when it has none. Reading does not do this.
func (e *Entry) Verify() error { return e.named(e.chunk.Verify()) }

func (e *Entry) named(err error) error {
	return cursor.InFile(e.container.path, cursor.InFile(e.Name, err))
}
