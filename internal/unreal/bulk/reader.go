package bulk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/blocks"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// ErrNotAtHand is the cause when a payload is in a file that is absent, or in no
// file. That is no damage to the package: games ship without their .uptnl files.
var ErrNotAtHand = errors.New("is not at hand")

// Reader reads the payloads of one package. It is safe for concurrent use.
type Reader struct {
	file    *upk.File
	trailer func() (*trailer, error)

	mutex  sync.Mutex
	opened map[string]upk.Handle // by path
}

// NewReader returns a reader that opens files when they are first needed. Close it.
func NewReader(f *upk.File) *Reader {
	return &Reader{file: f, trailer: sync.OnceValues(func() (*trailer, error) { return readTrailer(f) }), opened: map[string]upk.Handle{}}
}

// Close closes the files that the reader opened, but not the package.
func (r *Reader) Close() (err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, h := range r.opened {
		err = errors.Join(err, h.Close())
	}
	clear(r.opened)
	return err
}

func (r *Reader) open(at upk.Place) (input.Sized, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if h := r.opened[at.Path]; h != nil {
		return h, nil
	}
	var h upk.Handle
	err := fs.ErrNotExist // for a package that was read from memory
	if r.file.Place.Path != "" {
		h, err = at.OpenRaw()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the bulk data is in %s, which %w", filepath.Base(at.Path), ErrNotAtHand)
	}
	if err == nil {
		r.opened[at.Path] = h
	}
	return h, err
}

// Read returns a whole payload, decompressed. One that is [Absent] is empty.
// The result may share memory with the export.
func (r *Reader) Read(d Data) ([]byte, error) {
	if d.Location == Inline && d.method == codec.None {
		return d.inline, nil
	}
	data, err := r.Open(d)
	if err != nil {
		return nil, err
	}
	if data.Size() > limits.UnrealPayload {
		return nil, fmt.Errorf("bulk data of %d bytes is over the limit of %d", data.Size(), limits.UnrealPayload)
	}
	if _, compressed := data.(*blocks.Reader); compressed { // its size is only a claim
		return io.ReadAll(io.NewSectionReader(data, 0, data.Size()))
	}
	whole := make([]byte, data.Size())
	return whole, cursor.ReadFull(data, whole, 0)
}

// Open is [Reader.Read] for a caller that streams the payload, or needs a part.
// The result is valid until the reader or the package is closed.
func (r *Reader) Open(d Data) (input.Sized, error) {
	stored, err := r.stored(d)
	switch {
	case err != nil:
		return nil, err
	case d.buffer:
		return expandBuffer(stored)
	case d.method != codec.None:
		return r.file.Expand(stored, d.method)
	}
	return stored, nil
}

// stored returns a payload as it is stored. A compressed buffer may have more bytes after it.
func (r *Reader) stored(d Data) (input.Sized, error) {
	file, name := r.file.Data, "the package"
	var err error
	switch d.Location {
	case Absent, Inline:
		return bytes.NewReader(d.inline), nil
	case Virtualized:
		return nil, errVirtualized()
	case InTrailer:
		return r.inTrailer(d)
	case InSibling:
		if d.buffer {
			return nil, fmt.Errorf("source data in a %s file is not supported", d.extension)
		}
		name = "its " + d.extension
		file, err = r.open(r.file.Place.Sibling(d.extension))
	case InCache:
		name = d.Cache + ".tfc"
		file, err = r.openCache(name)
	}
	if err != nil {
		return nil, err
	}
	if d.buffer {
		d.storedSize = file.Size() - d.offset
	}
	return section(file, name, d.offset, d.storedSize)
}

func errVirtualized() error {
	return fmt.Errorf("the source data is virtualized, and the project's store %w", ErrNotAtHand)
}

func section(file input.Sized, name string, offset, size int64) (input.Sized, error) {
	if offset < 0 || size < 0 || size > file.Size()-offset {
		return nil, fmt.Errorf("%d bytes of bulk data at offset %d do not fit in %s, which has %d: %w", size, offset, name, file.Size(), io.ErrUnexpectedEOF)
	}
	return io.NewSectionReader(file, offset, size), nil
}

// openCache looks beside the package, and then at the top of the game's cooked folder, if the
// package is within one. The name comes from the package, so it may not lead elsewhere.
func (r *Reader) openCache(name string) (input.Sized, error) {
	if name == ".tfc" || strings.ContainsAny(name, `/\:`) || !filepath.IsLocal(name) {
		return nil, fmt.Errorf("the bulk data is in another file, which the texture does not name and so %w", ErrNotAtHand)
	}
	at := r.file.Place
	folder := path.Dir(filepath.ToSlash(at.Path))
	at.Path = path.Join(folder, name)
	file, err := r.open(at)
	if !errors.Is(err, ErrNotAtHand) {
		return file, err
	}
	if absolute, failure := filepath.Abs(folder); at.FS == nil && failure == nil {
		folder = filepath.ToSlash(absolute)
	}
	for ; folder != path.Dir(folder); folder = path.Dir(folder) {
		if strings.HasPrefix(strings.ToLower(path.Base(folder)), "cooked") { // CookedPC, CookedPCConsole
			at.Path = path.Join(folder, name)
			return r.open(at)
		}
	}
	return nil, err
}

func (r *Reader) inTrailer(d Data) (input.Sized, error) {
	t, err := r.trailer()
	if err != nil {
		return nil, err
	}
	p, listed := t.payloads[d.id]
	switch {
	case !listed:
		return nil, fmt.Errorf("the package's trailer does not list payload %x", d.id)
	case p.offset < 0:
		return nil, errVirtualized()
	}
	return section(t.data, "the trailer", p.offset, p.size)
}
