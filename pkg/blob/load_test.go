package blob_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/blobtest"
	"github.com/assetlens/assetlens/pkg/blob"
	"github.com/assetlens/assetlens/pkg/offsetptr"
)

func compress(t testing.TB, data []byte) []byte {
	t.Helper()
	compressed, err := blob.Compress(data)
	if err != nil {
		t.Fatal(err)
	}
	return compressed
}

func writeFile(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.blob")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryFormLoads(t *testing.T) {
	for name, data := range map[string][]byte{
		"reduced":     sample(t),
		"plain":       sample(t, blob.WithoutReduce()),
		"moved":       append([]byte{0}, sample(t)...)[1:],
		"compressed":  compress(t, sample(t)),
		"other order": blobtest.Swap(t, sample(t)),
	} {
		for _, load := range []func([]byte) (*blobtest.MachineView, error){blob.Load[blobtest.MachineView], blob.LoadUnchecked[blobtest.MachineView]} {
			if view, err := load(data); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if got := blobtest.Describe(view); got != blobtest.Description {
				t.Errorf("%s: got\n%s", name, got)
			}
		}
	}
}

func TestLoadDoesNotCopy(t *testing.T) {
	data := build[nodeView](t, &node{Value: 1})
	offset := reflect.ValueOf(load[nodeView](t, data)).Pointer() - reflect.ValueOf(data).Pointer()
	if offset >= uintptr(len(data)) {
		t.Error("the view lies outside the data")
	}
}

func TestOpen(t *testing.T) {
	data := build[nodeView](t, &node{Left: &node{Value: 7}})
	for _, open := range []func(string) (*blob.File[nodeView], error){blob.Open[nodeView], blob.OpenUnchecked[nodeView]} {
		for i, stored := range [][]byte{data, compress(t, data), blobtest.Swap(t, data)} {
			file, err := open(writeFile(t, stored))
			if err != nil {
				t.Fatal(err)
			}
			if file.Mapped() != (i == 0) || file.Root().Left.Get().Value != 7 {
				t.Errorf("form %d: mapped is %v", i, file.Mapped())
			}
			if err := errors.Join(file.Close(), file.Close()); err != nil || file.Root() != nil {
				t.Errorf("closing: %v", err)
			}
		}
	}
}

func TestOpenRefusals(t *testing.T) {
	data := sample(t)
	for text, path := range map[string]string{
		"a.blob: at offset 0: not a blob: the file is empty": writeFile(t, nil),
		"a.blob: at offset 0: not a blob":                    writeFile(t, []byte("hello")),
		"a.blob: at offset 12: the blob has 100 of its":      writeFile(t, data[:100]),
		"decompressing: unexpected EOF":                      writeFile(t, compress(t, data)[:100]),
		"a.blob: wrong type":                                 writeFile(t, data),
		"not a regular file":                                 t.TempDir(),
	} {
		_, err := blob.Open[nodeView](path)
		wantError(t, err, text)
	}
	if _, err := blob.Open[nodeView](filepath.Join(t.TempDir(), "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestCompressedTailIsNotExpanded(t *testing.T) {
	frame := compress(t, sample(t))
	_, err := blob.Load[blobtest.MachineView](append(bytes.Repeat(frame, 2), "junk that is never reached"...))
	wantError(t, err, "there are more bytes than")
}

func differingField[View any](t *testing.T, data []byte) blob.TypeError {
	t.Helper()
	_, err := blob.LoadUnchecked[View](data)
	wrong, ok := errors.AsType[*blob.TypeError](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	return *wrong
}

func TestWrongTypeNamesTheField(t *testing.T) {
	type stored struct{ A, B int32 }
	type retyped struct {
		A int32
		B float32
	}
	type longer struct{ A, B, C int32 }
	type shorter struct{ B int32 }
	type swapped struct{ B, A int32 }
	data := build[offsetptr.Ptr[stored]](t, &stored{})
	got := []blob.TypeError{
		differingField[offsetptr.Ptr[retyped]](t, data), differingField[offsetptr.Ptr[longer]](t, data),
		differingField[offsetptr.Ptr[shorter]](t, data), differingField[offsetptr.Ptr[swapped]](t, data),
		differingField[int32](t, data),
	}
	want := []blob.TypeError{
		{Field: "retyped.B", Stored: "int32", Wanted: "float32"}, {Field: "longer.C", Stored: "absent", Wanted: "int32"},
		{Field: "shorter.A", Stored: "int32", Wanted: "absent"}, {Field: "swapped.B", Stored: "field 2", Wanted: "field 1"},
		{Field: "the root", Stored: "pointer", Wanted: "int32"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestRenamedAndRepaddedTypesLoad(t *testing.T) {
	type padded struct {
		_           [4]byte
		Left, Right offsetptr.Ptr[padded]
		Value       int32
	}
	loop := &node{Value: 3}
	loop.Right = loop
	if v := load[padded](t, build[nodeView](t, loop)); v.Value != 3 || v.Right.Get() != v || !v.Left.IsNil() {
		t.Error("the value changed")
	}
}

func traverse(t *testing.T, data []byte) (valid bool) {
	// Spare capacity would hide a read past the end from checkptr.
	view, err := blob.Load[blobtest.MachineView](slices.Clip(slices.Clone(data)))
	if err != nil {
		return false
	}
	if blobtest.Describe(view) == "" {
		t.Error("nothing was read")
	}
	view.ByName.Get("idle")
	view.Costs.Get(7)
	inside(t, view, len(data))
	return true
}

// inside catches a stray read that happens to land on mapped memory.
func inside(t *testing.T, view *blobtest.MachineView, size int) {
	root := int64(reflect.ValueOf(view).Pointer())
	check := func(pointer any) {
		// A converted or expanded copy is bounded too, if more loosely.
		if at := int64(reflect.ValueOf(pointer).Pointer()); at != 0 && max(at-root, root-at) > 1<<16+64*int64(size) {
			t.Errorf("a %T lies %d bytes from the root", pointer, at-root)
		}
	}
	check(view.Start.Get())
	check(view.Bones.Get())
	check(view.Tree.Children.Get())
	for _, state := range view.ByName.All() {
		check(state.Get())
	}
}

func TestMutatedBlobsAreSafe(t *testing.T) {
	random, valid, original := rand.New(rand.NewPCG(5, 5)), 0, sample(t)
	const rounds = 5000
	for range rounds {
		data := slices.Clone(original)
		at := random.IntN(len(data)/4) * 4
		binary.NativeEndian.PutUint32(data[at:], binary.NativeEndian.Uint32(data[at:])+uint32(random.IntN(17)-8)<<random.IntN(32))
		if traverse(t, data) {
			valid++
		}
	}
	if valid == 0 || valid == rounds {
		t.Errorf("%d of %d were valid", valid, rounds)
	}
}

// FuzzLoad shows that whatever passes validation can be traversed.
func FuzzLoad(f *testing.F) {
	f.Add(sample(f))
	f.Add(sample(f, blob.WithoutReduce()))
	f.Add(blobtest.Swap(f, sample(f)))
	f.Add(compress(f, sample(f)))
	f.Fuzz(func(t *testing.T, data []byte) { traverse(t, data) })
}
