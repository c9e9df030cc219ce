package serialized_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/format26"
	"github.com/assetlens/assetlens/internal/testkit/sample"
	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(data []byte) (*serialized.File, error) {
	return serialized.NewFile(bytes.NewReader(data), int64(len(data)))
}

func written(w *serialized.Writer) []byte {
	var out bytes.Buffer
	if n := must(w.WriteTo(&out)); n != int64(out.Len()) {
		panic("WriteTo miscounted")
	}
	return out.Bytes()
}

func object(f *serialized.File, id int64) *serialized.Object {
	if i, found := f.Find(id); found {
		return &f.Objects[i]
	}
	return nil
}

func bytesOf(f *serialized.File, id int64) []byte {
	return must(io.ReadAll(must(f.Data(object(f, id)))))
}

func everyHeader() (headers []serialized.Header) {
	for format := 5; format <= 23; format++ {
		for variant := range 4 {
			h := serialized.Header{Format: format, BigEndian: variant&1 != 0, TypeTrees: variant&2 != 0}
			if format >= 8 {
				h.UnityVersion, h.Platform = sample.Engine, 19
			}
			headers = append(headers, h)
		}
	}
	return headers
}

func TestEveryFormatReadsBack(t *testing.T) {
	for _, h := range everyHeader() {
		f, err := parse(must(sample.Scene{}.File(h)))
		if err != nil || f.Header != h || len(f.Objects) != 10 || f.Check() != nil {
			t.Fatalf("%+v: read %+v: %v", h, f, err)
		}
		beacon := object(f, sample.BeaconID)
		tree, err := beacon.Type.Tree()
		if beacon.Class != 114 || beacon.Type.Class != 114 || (tree != nil) != h.TypeTrees || err != nil {
			t.Fatalf("%+v: the beacon is %+v: %v", h, beacon, err)
		}
		if tree == nil {
			continue
		}
		value := must(typetree.Compile(tree, nil)).Open(typetree.Source{Data: bytesOf(f, sample.BeaconID), BigEndian: h.BigEndian})
		if miles, err := value.Field("rangeInMiles").Float(); miles != 18.5 || h.Format >= 13 && tree.Hash() != beacon.Type.Hash {
			t.Errorf("%+v: range %v, hash %s: %v", h, miles, beacon.Type.Hash, err)
		}
	}
}

func TestEditKeepsWhatItDoesNotTouch(t *testing.T) {
	for _, h := range everyHeader() {
		original := must(sample.Scene{}.File(h))
		base := must(parse(original))
		w := must(base.Edit())
		if err := w.Replace(sample.LampID, bytesOf(base, sample.LampID)); err != nil || !bytes.Equal(written(w), original) {
			t.Fatalf("%+v: an edit that changes nothing changed the bytes: %v", h, err)
		}
		longer := bytes.Repeat([]byte("long"), 100)
		fileID := w.AddExternal(serialized.External{Path: "sharedassets0.assets", GUID: serialized.GUID{0xe}})
		if err := errors.Join(w.Replace(sample.LampID, longer), w.Remove(sample.GullID), w.Add(-5, object(base, sample.LogbookID).Type, longer[:8])); err != nil {
			t.Fatal(h, err)
		}
		edited := must(parse(written(w)))
		if !bytes.Equal(bytesOf(edited, sample.LampID), longer) || object(edited, sample.GullID) != nil || edited.Objects[0].ID != -5 ||
			edited.Objects[0].Class != 49 || edited.Externals[fileID-1].GUID.String() != "e"+strings.Repeat("0", 31) {
			t.Errorf("%+v: the edits did not arrive", h)
		}
		for _, id := range []int64{sample.BundleID, sample.BeaconID, sample.LogbookID} {
			if !bytes.Equal(bytesOf(edited, id), bytesOf(base, id)) {
				t.Errorf("%+v: object %d changed", h, id)
			}
		}
	}
}

func TestWriterRefusesWhatTheFormatCannotHold(t *testing.T) {
	w := must(serialized.NewWriter(serialized.Header{Format: 9, TypeTrees: true}))
	one, other := serialized.NewType(49, tt.Node("A", "Base", tt.String("a"))), serialized.NewType(49, tt.Node("B", "Base", tt.String("b")))
	if err := errors.Join(w.Add(1, one, nil), w.Add(2, serialized.NewType(49, must(one.Tree())), nil)); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"in the file already": w.Add(1, one, nil),
		"means null":          w.Add(0, one, nil),
		"32 bits":             w.Add(1<<40, one, nil),
		"two layouts":         w.Add(3, other, nil),
		"has none":            w.Add(4, serialized.NewType(28, nil), nil),
		"no object has ID 9":  w.Replace(9, nil),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNewerFormatsAreRefusedByNumber(t *testing.T) {
	data := must(sample.Scene{}.File(serialized.Header{Format: 23, TypeTrees: true}))
	for format := 27; format <= 28; format++ {
		binary.BigEndian.PutUint32(data[8:], uint32(format))
		_, err := parse(data)
		if !errors.Is(err, serialized.ErrUnsupportedFormat) || !strings.Contains(err.Error(), fmt.Sprint(format)) {
			t.Errorf("format %d: %v", format, err)
		}
	}
}

func TestCutFileKeepsItsWholeObjects(t *testing.T) {
	data := must(sample.Scene{}.File(sample.Header()))
	f := must(parse(data[:len(data)-1]))
	_, firstErr := f.Data(&f.Objects[0])
	_, lastErr := f.Data(&f.Objects[9])
	_, editErr := f.Edit()
	if firstErr != nil || !errors.Is(lastErr, io.ErrUnexpectedEOF) || !errors.Is(f.Check(), io.ErrUnexpectedEOF) || editErr == nil {
		t.Errorf("first %v, last %v, check %v, edit %v", firstErr, lastErr, f.Check(), editErr)
	}
}

// Before 2018.3, format 17 stored no script ID for a scripted class other than MonoBehaviour.
func TestFormat17WithAndWithoutScriptID(t *testing.T) {
	importer := serialized.NewType(2089858483, nil)
	importer.ScriptIndex, importer.ScriptID = 0, typetree.Hash(bytes.Repeat([]byte{0xab}, 16))
	w := must(serialized.NewWriter(serialized.Header{Format: 17}))
	if err := w.Add(1, importer, []byte("data")); err != nil {
		t.Fatal(err)
	}
	with := written(w)
	without := bytes.Replace(with, importer.ScriptID[:], nil, 1)
	for _, at := range []int{0, 4, 12} {
		binary.BigEndian.PutUint32(without[at:], binary.BigEndian.Uint32(without[at:])-16)
	}
	for _, data := range [][]byte{with, without} {
		if f, err := parse(data); err != nil || string(bytesOf(f, 1)) != "data" {
			t.Errorf("% x: %v", data, err)
		}
	}
}

// FuzzFile reads every tree and object of what opens, and writes it again.
func FuzzFile(f *testing.F) {
	for _, format := range []int{5, 9, 15, 17, 22, 23} {
		f.Add(must(sample.Scene{}.File(serialized.Header{Format: format, BigEndian: format == 5, TypeTrees: true})))
	}
	f.Add(format26.Keeper(format26.Options{Format: 26}))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parse(data)
		if err != nil {
			return
		}
		for i := range file.Objects {
			walkObject(file, &file.Objects[i])
		}
		w, err := file.Edit()
		if err != nil || len(file.Objects) == 0 {
			return
		}
		id := file.Objects[0].ID
		if err := w.Replace(id, []byte("edited")); err != nil {
			t.Fatal(err)
		}
		if again, err := parse(written(w)); err != nil || len(again.Objects) != len(file.Objects) || string(bytesOf(again, id)) != "edited" {
			t.Errorf("the edit does not read back: %v", err)
		}
	})
}

func walkObject(f *serialized.File, o *serialized.Object) {
	tree, _ := o.Type.Tree()
	data, err := f.Data(o)
	if tree == nil || err != nil {
		return
	}
	if plan, err := typetree.Compile(tree, f.ManagedTree); err == nil {
		_ = plan.Open(typetree.Source{Reader: data, BigEndian: f.BigEndian}).Walk(nil) // only a panic or a hang is a fault
	}
}
