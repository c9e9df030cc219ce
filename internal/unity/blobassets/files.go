package blobassets

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// File is a serialized file, made in memory from a blob.
type File struct {
	Name   string // empty for a blob of a Go value
	Data   *bytes.Reader
	Tables *serialized.File
	Err    error // why there is neither
}

// Files validates a blob and returns its contents as serialized files: those
// that were packed, or one that holds any other value.
func Files(r io.ReaderAt, size int64) ([]File, error) {
	return filesWithin(r, size, limits.BlobExpansion(size))
}

func filesWithin(r io.ReaderAt, size, limit int64) ([]File, error) {
	// The blob is copied, since validation says nothing of bytes that can change.
	c := cursor.Load(r, size, 0, min(size, blobfmt.HeaderSize), "the header")
	if stated := blobfmt.StatedSize(c.Bytes(c.Len())); c.OK() {
		c = cursor.Load(r, size, 0, min(size, max(stated+1, blobfmt.HeaderSize)), "the blob")
	}
	if !c.OK() {
		return nil, c.Err()
	}
	b, root, err := blobfmt.Read(c.Bytes(c.Len()))
	if err != nil {
		return nil, err
	}
	e := &expander{fromBigEndian: b.BigEndian, limit: limit}
	if b.Content == blobfmt.UnityObjects {
		return unpack(e, root)
	}
	file, err := present(e, root)
	if err != nil {
		return nil, err
	}
	return []File{file}, nil
}

// expander writes a blob's values as Unity stores them, each as often as it is
// referred to. It keeps its first failure.
type expander struct {
	cursor.Writer
	fromBigEndian bool
	limit, spent  int64
	err           error
}

// Besides its bytes, each thing is charged for the time and memory that it takes.
const (
	valueCost  = 2
	nodeCost   = 32
	objectCost = 128
)

func (e *expander) fail(v blobfmt.Value, format string, args ...any) {
	if e.err == nil {
		e.err = &cursor.Error{Offset: int64(v.At), Err: fmt.Errorf(format, args...)}
	}
}

// spend reports whether the work may go on.
func (e *expander) spend(v blobfmt.Value, cost int64) bool {
	e.spent += cost
	if e.spent > e.limit {
		e.fail(v, "with shared data written out at each use, the blob expands past its limit of %d bytes", e.limit)
	}
	return e.err == nil
}

func (e *expander) scalar(v blobfmt.Value) {
	if e.spend(v, int64(v.Type.Size)) {
		e.Uint(v.Bits(), v.Type.Size)
	}
}

// sequence writes the count of a string, slice or array, and then its elements:
// scalars in one move, and others through element.
func (e *expander) sequence(v blobfmt.Value, element func(blobfmt.Value)) {
	if cap(e.Data)-e.Len() < 64 {
		e.Data = slices.Grow(e.Data, e.Len()) // append's small steps leave five times the garbage
	}
	e.U32(uint32(v.Len()))
	if !v.Type.Elem.Kind.IsScalar() {
		for i := 0; i < v.Len() && e.err == nil; i++ {
			element(v.Index(i))
		}
		return
	}
	if data := v.Bytes(); e.spend(v, int64(len(data))) {
		e.Bytes(data)
		if e.BigEndian != e.fromBigEndian {
			cursor.SwapEach(e.Data[e.Len()-len(data):], v.Type.Elem.Size)
		}
	}
}

// take returns the object that has been written, and starts the next.
func (e *expander) take() []byte {
	data := e.Data
	e.Data = nil
	return data
}

func serialize(w *serialized.Writer) (file File, err error) {
	var written bytes.Buffer
	if _, err := w.WriteTo(&written); err != nil {
		return File{}, err
	}
	file.Data = bytes.NewReader(written.Bytes())
	file.Tables, err = serialized.NewFile(file.Data, file.Data.Size())
	return file, err
}
