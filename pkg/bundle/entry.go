package bundle

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// Flags are the bits that a UnityFS table has for an entry. Other containers have none.
type Flags uint32

// FlagSerialized marks a serialized file, as opposed to a resource that one streams from.
const FlagSerialized Flags = 4

const flagDirectory Flags = 1

// Entry is one file of a container. It is safe for concurrent use.
type Entry struct {
	bundle *Bundle
	name   string
	flags  Flags
	offset int64 // in the container's decompressed data
	data   *io.SectionReader

	probe     sync.Once
	nested    *Bundle
	nestedErr error
}

// record is an entry as a table lists it.
type record struct {
	name         string
	offset, size int64
	flags        Flags
}

// addEntries makes entries of the records, which must lie inside data.
func (b *Bundle) addEntries(data io.ReaderAt, records []record) {
	for _, r := range records {
		if r.flags&flagDirectory == 0 || r.size > 0 {
			section := io.NewSectionReader(data, r.offset, r.size)
			b.entries = append(b.entries, &Entry{bundle: b, name: r.name, flags: r.flags, offset: r.offset, data: section})
		}
	}
}

// checkRecord fails c unless r lies inside data of the given size.
func checkRecord(c *cursor.Cursor, r record, size int64) {
	if r.offset < 0 || r.size < 0 || r.size > size-r.offset {
		c.Failf("entry %.200q of %d bytes at %d lies outside the %d bytes of data", r.name, r.size, r.offset, size)
	}
}

// Name returns the entry's path in its own container, as stored.
func (e *Entry) Name() string { return e.name }

// Path returns the entry's name behind those of the containers that it is
// nested in, such as data.unity3d/level0.
func (e *Entry) Path() string {
	if e.bundle.parent == nil {
		return e.name
	}
	return e.bundle.parent.Path() + "/" + e.name
}

// Size returns the decompressed size.
func (e *Entry) Size() int64 { return e.data.Size() }

// Flags returns the entry's flags.
func (e *Entry) Flags() Flags { return e.flags }

// Bundle returns the innermost container that holds the entry.
func (e *Entry) Bundle() *Bundle { return e.bundle }

// ReadAt implements [io.ReaderAt]. Its errors do not name the entry.
func (e *Entry) ReadAt(p []byte, off int64) (int, error) {
	if e.bundle.closed.Load() {
		return 0, fs.ErrClosed
	}
	n, err := e.data.ReadAt(p, off)
	switch {
	case err == nil:
		return n, nil
	case !errors.Is(err, io.EOF):
		return n, inContainer(err)
	case off >= 0 && off+int64(n) < e.Size():
		return n, fmt.Errorf("its container ends early: %w", io.ErrUnexpectedEOF)
	}
	return n, io.EOF
}

// inContainer keeps an offset in the container from being taken for one in the entry.
func inContainer(err error) error {
	if _, ok := err.(*cursor.Error); ok { //nolint:errorlint // a wrapped one has been explained already
		return fmt.Errorf("in its container %w", err)
	}
	return err
}

// WriteTo writes the whole entry to w, decompressing on several threads. Unlike
// ReadAt, it also tests the checksum of an uncompressed entry of a zip archive.
func (e *Entry) WriteTo(w io.Writer) (int64, error) {
	if err := e.verify(); err != nil {
		return 0, err
	}
	outer, _, _ := e.data.Outer()
	stream, _ := outer.(*spool.Spool)
	return copyAligned(w, e, e.offset, stream)
}

// verify tests a checksum that reading the entry does not.
func (e *Entry) verify() error {
	archive, ok := e.bundle.layout.(*zipLayout)
	if !ok {
		return nil
	}
	if e.bundle.closed.Load() {
		return fs.ErrClosed
	}
	return inContainer(archive.verify(e))
}
