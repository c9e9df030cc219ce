package blobassets

import (
	"bytes"
	"errors"
	"io"
	"os"
	"reflect"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/blobtest"
	"github.com/assetlens/assetlens/internal/testkit/sample"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func filesOf(data []byte) ([]File, error) { return Files(bytes.NewReader(data), int64(len(data))) }

func dataOf(f *serialized.File, o *serialized.Object) []byte {
	return must(io.ReadAll(must(f.Data(o))))
}

func valueOf(f *serialized.File, o *serialized.Object) typetree.Value {
	plan, err := typetree.Compile(must(o.Type.Tree()), f.ManagedTree)
	if err != nil {
		return typetree.Failed(err)
	}
	return plan.Open(typetree.Source{Data: dataOf(f, o), BigEndian: f.BigEndian})
}

func pack(f *serialized.File, reduce bool) (data []byte, total Sizes, err error) {
	p := NewPacker(reduce)
	p.StartFile("level0", f)
	for i := range f.Objects {
		sizes, failure := p.Add(&f.Objects[i], valueOf(f, &f.Objects[i]))
		total, err = Sizes{total.Plain + sizes.Plain, total.Stored + sizes.Stored}, errors.Join(err, failure)
	}
	var out bytes.Buffer
	failure := must(p.Finish()).Write(&out)
	return out.Bytes(), total, errors.Join(err, failure)
}

func packed(t testing.TB, f *serialized.File, reduce bool) []byte {
	data, _, err := pack(f, reduce)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func lighthouse(header serialized.Header) *serialized.File {
	data := must(sample.Scene{}.File(header))
	return must(serialized.NewFile(bytes.NewReader(data), int64(len(data))))
}

func fileOf(class *serialized.Type, managed *serialized.Type, bigEndian bool, objects ...[]byte) *serialized.File {
	w := must(serialized.NewWriter(serialized.Header{TypeTrees: true, BigEndian: bigEndian}))
	var errs []error
	if managed != nil {
		errs = append(errs, w.AddRefType(managed))
	}
	for i, data := range objects {
		errs = append(errs, w.Add(int64(i+1)<<40, class, data))
	}
	return must(must(serialize(w)).Tables, errors.Join(errs...))
}

// withReferences has one object whose registry, of the given version, holds a list and a null.
func withReferences(version int32, bigEndian bool) *serialized.File {
	text := func(name string) *typetree.Node {
		n := arrayNode("string", name, scalarNode(typetree.Char, "data"))
		n.MetaFlags = typetree.Aligned
		return n
	}
	entry := structNode("ReferencedObject", "data",
		structNode("ReferencedManagedType", "type", text("class"), text("ns"), text("asm")), structNode("ReferencedObjectData", "data"))
	list, w := entry, cursor.Writer{BigEndian: bigEndian}
	w.I32(version)
	if version == 2 {
		entry.Children = append([]*typetree.Node{scalarNode(typetree.Int64, "rid")}, entry.Children...)
		list = arrayNode("vector", "RefIds", entry)
		w.I32(2)
	}
	start := func(t typetree.ManagedType) {
		if version == 2 {
			w.I64(int64(w.Len()))
		}
		for _, name := range []string{t.Class, t.Namespace, t.Assembly} {
			w.I32(int32(len(name)))
			w.Bytes([]byte(name))
			w.Align(4)
		}
	}
	managed := serialized.NewType(-1, structNode("Route", "Base", arrayNode("vector", "stops", scalarNode(typetree.Int16, "data"))))
	managed.Managed = typetree.ManagedType{Class: "Route", Namespace: "Sea", Assembly: "Game"}
	start(managed.Managed)
	w.I32(2)
	w.U16(1)
	w.U16(2)
	start(typetree.ManagedType{})
	if version == 1 {
		start(typetree.Terminus())
	}
	registry := structNode("ManagedReferencesRegistry", "references", scalarNode(typetree.Int32, "version"), list)
	return fileOf(serialized.NewType(114, structNode("MonoBehaviour", "Base", registry)), managed, bigEndian, w.Data)
}

func sameFile(t *testing.T, got File, want *serialized.File) {
	t.Helper()
	if got.Err != nil || got.Name != "level0" || len(got.Tables.Objects) != len(want.Objects) {
		t.Fatalf("got %q: %v", got.Name, got.Err)
	}
	f := got.Tables
	if f.Header != want.Header || len(want.Externals) > 0 && !reflect.DeepEqual(f.Externals, want.Externals) {
		t.Errorf("got %+v %v, want %+v %v", f.Header, f.Externals, want.Header, want.Externals)
	}
	for i := range want.Objects {
		a, b := &f.Objects[i], &want.Objects[i]
		if a.ID != b.ID || a.Class != b.Class || !bytes.Equal(dataOf(f, a), dataOf(want, b)) {
			t.Errorf("object %d differs", b.ID)
		}
		if a.Type.Hash != b.Type.Hash || a.Type.ScriptID != b.Type.ScriptID || !reflect.DeepEqual(must(a.Type.Tree()), must(b.Type.Tree())) {
			t.Errorf("the type of object %d differs", b.ID)
		}
		if err := valueOf(f, a).Walk(nil); err != nil {
			t.Error(err)
		}
	}
}

func TestObjectsKeepTheirBytes(t *testing.T) {
	repeated := lighthouse(sample.Header())
	repeated.Externals = []serialized.External{{Path: "a", GUID: serialized.GUID{1, 2, 3, 4}}, {Path: "b"}, {Path: "b"}, {Path: "c", Type: 2}}
	for name, file := range map[string]*serialized.File{
		"lighthouse":            lighthouse(sample.Header()),
		"format 5, big-endian":  lighthouse(serialized.Header{Format: 5, BigEndian: true, TypeTrees: true}),
		"repeated externals":    repeated,
		"terminated references": withReferences(1, false),
		"counted references":    withReferences(2, true),
	} {
		t.Run(name, func(t *testing.T) {
			for _, data := range [][]byte{packed(t, file, true), packed(t, file, false), blobtest.Swap(t, packed(t, file, true))} {
				sameFile(t, must(filesOf(data))[0], file)
			}
		})
	}
}

func TestLargeStructsAreShared(t *testing.T) {
	type emitter struct {
		ID     int32
		Colour struct{ A, B, C, D, E float64 }
	}
	tree := must(typetree.TreeOf(emitter{}))
	object := func(id byte) []byte { return append([]byte{id}, make([]byte, 3+40)...) }
	file := fileOf(serialized.NewType(198, tree), nil, false, object(1), object(2), object(3))
	// Each object is an ID and a pointer; the first brings the 40 bytes, aligned to eight.
	if _, got, err := pack(file, true); err != nil || got != (Sizes{Plain: 3 * 48, Stored: 40 + 3*8}) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, got, err := pack(file, false); err != nil || got != (Sizes{Plain: 3 * 48, Stored: 3 * 48}) {
		t.Errorf("without reduce, got %+v, %v", got, err)
	}
}

func TestDamagedObjectIsLeftOut(t *testing.T) {
	class := serialized.NewType(49, structNode("Flags", "Base", arrayNode("vector", "on", scalarNode(typetree.Bool, "data")), scalarNode(typetree.Bool, "last")))
	data, _, err := pack(fileOf(class, nil, false, []byte{1, 0, 0, 0, 1}, []byte{1, 0, 0, 0, 7, 9}), true)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	// Any byte but zero is true, which a blob stores as one.
	f := must(filesOf(data))[0].Tables
	if len(f.Objects) != 1 || !bytes.Equal(dataOf(f, &f.Objects[0]), []byte{1, 0, 0, 0, 1, 1}) {
		t.Errorf("got %+v", f.Objects)
	}
}

// FuzzFiles shows that any blob is refused or becomes files that can be read.
func FuzzFiles(f *testing.F) {
	f.Add(must(os.ReadFile("../../../fixtures/blob/machine.blob")))
	f.Add(packed(f, withReferences(1, false), true))
	f.Add(packed(f, withReferences(2, true), false))
	f.Add(packed(f, lighthouse(sample.Header()), true))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, _ := filesWithin(bytes.NewReader(data), int64(len(data)), 1<<20)
		for _, file := range files {
			if file.Err != nil {
				continue
			}
			if err := file.Tables.Check(); err != nil {
				t.Fatal(err)
			}
			for i := range file.Tables.Objects {
				if _, err := file.Tables.Objects[i].Type.Tree(); err == nil {
					_ = valueOf(file.Tables, &file.Tables.Objects[i]).Walk(nil) // it only has to return
				}
			}
		}
	})
}
