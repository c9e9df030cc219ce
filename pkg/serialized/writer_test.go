package serialized

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/pkg/typetree"
)

func TestTreeHashHasUnitysByteOrder(t *testing.T) {
	// xxHash prints this sum as 99aa06d3014798d86001c324468d497f.
	if got := treeHash(nil).String(); got != "7f498d4624c30160d8984701d306aa99" {
		t.Errorf("got %s", got)
	}
}

func intTree() *typetree.Node { return &typetree.Node{Type: "int", Name: "Base", ByteSize: 4} }

func bytesOf(t *testing.T, w *Writer) []byte {
	t.Helper()
	var out bytes.Buffer
	if _, err := w.WriteTo(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func reopened(t *testing.T, data []byte) *File {
	t.Helper()
	f, err := NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func oneObject(t *testing.T, format int) *Writer {
	t.Helper()
	w, err := NewWriter(Header{Format: format, TypeTrees: true})
	if err == nil {
		err = w.Add(1, NewType(1, intTree()), []byte("1234"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestReferenceTypesHaveClassMinusOne(t *testing.T) {
	w, managed := oneObject(t, 22), NewType(114, intTree())
	managed.Managed.Class = "Apple"
	if err := w.AddRefType(managed); err != nil {
		t.Fatal(err)
	}
	for _, stored := range []int32{-1, 114} {
		f := reopened(t, bytesOf(t, w))
		if got := f.RefTypes[0]; got.id != stored || got.Class != 114 || f.ManagedTree(managed.Managed) == nil {
			t.Errorf("stored as %d: got %d, class %d", stored, got.id, got.Class)
		}
		w.file.RefTypes[0].id = 114 // as the first release wrote it
	}
}

func TestEditKeepsBytesAfterTheLastObject(t *testing.T) {
	for _, format := range []int{5, 15, 22} {
		w := oneObject(t, format)
		_ = w.Add(2, NewType(1, intTree()), []byte("mark"))
		f := reopened(t, append(bytesOf(t, w), "after"...))
		f.Objects = f.Objects[:1] // which leaves the mark inside the file, but in no object
		w, err := f.Edit()
		if err == nil {
			err = w.Replace(1, bytes.Repeat([]byte("long"), 20))
		}
		if err != nil {
			t.Fatal(err)
		}
		data := bytesOf(t, w)
		if trailing, _ := io.ReadAll(reopened(t, data).Trailing()); string(trailing) != "after" || !bytes.Contains(data, []byte("mark")) {
			t.Errorf("format %d: got %q", format, data)
		}
	}
}

func TestReadsAfterClose(t *testing.T) {
	path := filepath.Join(t.TempDir(), "level0")
	if err := os.WriteFile(path, bytesOf(t, oneObject(t, 22)), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	data, err := f.Data(&f.Objects[0])
	if err := errors.Join(err, f.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(data); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
