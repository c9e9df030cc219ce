package typetree

import (
	"fmt"
	"io"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Source holds the bytes of one object: in Data, or for an object too large to
// hold in memory, behind Reader.
type Source struct {
	Data      []byte
	Reader    *io.SectionReader // used if it is not nil
	BigEndian bool

	// File and Offset say where the bytes lie, for errors.
	File   string
	Offset int64

	// recent lets the many short reads of a lazy view share what one has loaded.
	recent *atomic.Pointer[chunk]
	// explain is the plan's [Plan.Explain].
	explain func(cause error) error
}

// chunk is a loaded part of an object. It is read-only, as windows share it.
type chunk struct {
	start int64
	data  []byte
}

func (s *Source) size() int64 {
	if s.Reader != nil {
		return s.Reader.Size()
	}
	return int64(len(s.Data))
}

// A window grows from a size that suits reading one field to one that suits a walk.
// That is two calls' worth of a byte array: touching more fresh memory costs more than reading again.
const (
	firstWindow   = 4 << 10
	largestWindow = 2 * scalarsPerCall
)

// window is a bounded position in a Source that keeps its first failure.
type window struct {
	source *Source
	loaded []byte // a part of the object
	start  int64  // the offset of loaded in the object
	pos    int    // in loaded
	size   int64
	shared bool // loaded belongs to another window, so it must not be refilled
	err    *cursor.Error
}

func newWindow(source *Source, offset int64) window {
	w := window{source: source, size: source.size()}
	if source.Reader == nil {
		w.loaded = source.Data
	}
	w.moveTo(offset)
	return w
}

// fork returns a window at the same place whose reads leave this one intact.
func (w *window) fork() window {
	forked := *w
	forked.shared = true
	return forked
}

func (w *window) offset() int64    { return w.start + int64(w.pos) }
func (w *window) remaining() int64 { return w.size - w.offset() }

func (w *window) fail(offset int64, err error) {
	if w.err != nil {
		return
	}
	if w.source.explain != nil {
		err = w.source.explain(err)
	}
	w.err = &cursor.Error{File: w.source.File, Offset: w.source.Offset + offset, Err: err}
}

// moveTo takes an offset within the object.
func (w *window) moveTo(offset int64) {
	if offset >= w.start && offset-w.start <= int64(len(w.loaded)) {
		w.pos = int(offset - w.start)
		return
	}
	w.loaded, w.start, w.pos = w.loaded[:0], offset, 0
}

// take returns the next n bytes, valid until the next call, or nil on failure.
func (w *window) take(n int) []byte {
	if n > len(w.loaded)-w.pos && !w.load(n) {
		return nil
	}
	w.pos += n
	return w.loaded[w.pos-n : w.pos]
}

func (w *window) has(n int64) bool {
	if n > w.remaining() {
		w.fail(w.offset(), fmt.Errorf("needs %d bytes, the object has %d left: %w", n, w.remaining(), io.ErrUnexpectedEOF))
	}
	return w.err == nil
}

func (w *window) load(n int) bool {
	if !w.has(int64(n)) {
		return false
	}
	if w.reuseRecent(n) {
		return true
	}
	want := max(n, min(max(4*len(w.loaded), firstWindow), largestWindow))
	want = int(min(int64(want), w.remaining()))
	w.start, w.pos = w.offset(), 0
	if w.shared || want > cap(w.loaded) {
		w.loaded, w.shared = make([]byte, want), false
	}
	w.loaded = w.loaded[:want]
	if err := cursor.ReadFull(w.source.Reader, w.loaded, w.start); err != nil {
		w.loaded = w.loaded[:0]
		w.fail(w.start, err)
	}
	if w.err == nil && want <= firstWindow && w.source.recent != nil {
		w.source.recent.Store(&chunk{w.start, w.loaded})
		w.shared = true
	}
	return w.err == nil
}

// reuseRecent takes the next n bytes from the chunk that was loaded last, if it has them.
func (w *window) reuseRecent(n int) bool {
	if w.source.recent == nil {
		return false
	}
	c, offset := w.source.recent.Load(), w.offset()
	if c == nil || offset < c.start || offset+int64(n) > c.start+int64(len(c.data)) {
		return false
	}
	w.loaded, w.start, w.pos, w.shared = c.data, c.start, int(offset-c.start), true
	return true
}

func (w *window) advance(n int64) {
	if w.has(n) {
		w.moveTo(w.offset() + n)
	}
}

// pad skips the padding after f. Some writers leave it off the end of an object.
func (w *window) pad(f *Field) {
	if f.Aligned {
		w.moveTo(min((w.offset()+3)&^3, w.size))
	}
}

func (w *window) scalar(kind Kind) uint64 {
	return kind.extend(cursor.Uint(w.take(kind.Size()), w.source.BigEndian))
}

// count reads the length of an array whose elements take at least minSize bytes.
func (w *window) count(minSize int64) int {
	at := w.offset()
	n := int64(w.scalar(Int32))
	if n < 0 || n*minSize > w.remaining() {
		w.fail(at, fmt.Errorf("count %d does not fit in the %d bytes that the object has left: %w", n, w.remaining(), io.ErrUnexpectedEOF))
		return 0
	}
	return int(n)
}

func (w *window) text() []byte { return w.take(w.count(1)) }
