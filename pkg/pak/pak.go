package pak

import (
	"crypto/cipher"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/treefs"
)

// FormatError reports bytes that do not follow the format. It has these fields:
//
//	File   string // the pak, if it was opened by its path
//	Offset int64  // from the start of the pak
//	Path   string // the entry's name; empty for the footer and the index
//	Err    error  // the cause, which Unwrap returns
type FormatError = cursor.Error

// Causes that a caller may want to tell apart, with [errors.Is].
var (
	ErrNotPak    = errors.New("not a pak")
	ErrIoStore   = errors.New("this is an IoStore container (.utoc), not a pak")
	ErrEncrypted = errors.New("encrypted, and no key was given")
	ErrWrongKey  = errors.New("the key is wrong, or the data is damaged")
	ErrNoCodec   = errors.New("no decoder for the compression method")
)

type noCodecError string

func (e noCodecError) Is(target error) bool { return target == ErrNoCodec }

func (e noCodecError) Error() string {
	return fmt.Sprintf("compressed with %s, for which there is no decoder", textfmt.Safe(string(e)))
}

// Pak is an opened archive. It is safe for concurrent use.
type Pak struct {
	Version int

	// MountPoint is the folder that entries lie in, as seen from the engine's
	// binaries: for example ../../../MyGame/Content/.
	MountPoint string

	// EncryptedIndex says that the key, having opened the index, is the right one.
	EncryptedIndex bool

	r       io.ReaderAt
	size    int64
	name    string
	closer  io.Closer
	footer  footer
	keys    []cipher.Block // all that were given
	cipher  cipher.Block   // the one in use
	closed  atomic.Bool
	codecs  map[string]Codec
	entries []*Entry
	deleted []string
	tree    func() *treefs.FS
}

// Open maps the pak at path and reads its index.
func Open(path string, options ...Option) (*Pak, error) {
	f, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	p, err := NewPak(f, f.Size(), options...)
	if err != nil {
		return nil, errors.Join(cursor.InFile(path, err), f.Close())
	}
	p.name, p.closer = path, f
	return p, nil
}

// NewPak reads the index of the pak in r, which must stay readable while the
// result is in use.
func NewPak(r io.ReaderAt, size int64, options ...Option) (*Pak, error) {
	defer profile.Begin(profile.Open).End()
	p := &Pak{r: r, size: size, codecs: map[string]Codec{}}
	for _, option := range options {
		option(p)
	}
	var err error
	if p.footer, err = readFooter(r, size); err != nil {
		return nil, err
	}
	p.Version, p.EncryptedIndex = p.footer.version, p.footer.encryptedIndex
	if err := p.unlock(); err != nil {
		return nil, err
	}
	slices.SortStableFunc(p.entries, func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
	slices.Sort(p.deleted)
	p.tree = sync.OnceValue(p.buildTree)
	return p, nil
}

// Close releases the file that [Open] opened, after which reads fail with
// [fs.ErrClosed]. For [NewPak] it does nothing.
func (p *Pak) Close() error {
	if p.closer == nil {
		return nil
	}
	p.closed.Store(true)
	return p.closer.Close()
}

// Entries returns the files in the order of their names. The slice is the pak's own.
func (p *Pak) Entries() []*Entry { return p.entries }

// Deleted returns the names that this pak, a patch, hides in the paks below it.
func (p *Pak) Deleted() []string { return p.deleted }

// Open implements [fs.FS]. Files are also an [io.ReaderAt] and an [io.Seeker].
// An entry whose name is no valid path, or is taken, is only in [Pak.Entries].
func (p *Pak) Open(name string) (fs.File, error) { return p.tree().Open(name) }

// Stat implements [fs.StatFS]. It also works for entries that cannot be opened.
func (p *Pak) Stat(name string) (fs.FileInfo, error) { return p.tree().Stat(name) }

func (p *Pak) buildTree() *treefs.FS {
	tree := treefs.New()
	for _, e := range p.entries {
		tree.Add(e.Name, e.Size, e.open)
	}
	return tree
}

func (p *Pak) add(name string, r record) {
	name = strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/")
	if r.flags&flagDeleted != 0 {
		p.deleted = append(p.deleted, name)
		return
	}
	p.entries = append(p.entries, &Entry{
		Name:       name,
		Size:       r.size,
		StoredSize: r.storedSize,
		Method:     p.footer.method(r.method),
		Encrypted:  r.flags&flagEncrypted != 0,
		pak:        p,
		record:     r,
	})
}
