package tpk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/tpktest"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func lamp(fields ...string) *typetree.Node {
	root := enginetype.Struct("Lamp", "Base", enginetype.String(strings.Repeat("long", 40)))
	for _, name := range fields {
		root.Children = append(root.Children, enginetype.Leaf("float", name, 4))
	}
	return root
}

func lampClass() tpktest.Class {
	return tpktest.Class{ID: 108, Revisions: []tpktest.Revision{
		{Since: "5.0.0f1", Release: lamp("a")},
		{Since: "2018.1.0b2", Release: lamp("a", "b"), Editor: lamp("a", "b", "gizmo")},
		{Since: "2020.1.0f1", Release: lamp("c")},
		{Since: "2022.1.0f1", Editor: lamp("d")},
		{Since: "6000.0.0f1"},
	}}
}

func read(data []byte) (*Database, error) { return Read(bytes.NewReader(data), int64(len(data))) }

func everyEncoding() [][]byte {
	var files [][]byte
	for format := range uint8(newestVersion) {
		for compression := range uint8(withBrotli + 1) {
			files = append(files, tpktest.Wrap(format+1, compression, tpktest.Content(format+1, lampClass())))
		}
	}
	trees := tpktest.Content(1, lampClass())
	parts := binary.LittleEndian.AppendUint32([]byte("\x02\x00\x00\x00\x01a\x03\x02\x00\x00\x00{}\x01b\x00"), uint32(len(trees)))
	collection := tpktest.Wrap(1, stored, append(parts, trees...))
	collection[6] = contentCollection
	return append(files, collection)
}

func TestEveryEncoding(t *testing.T) {
	for _, file := range everyEncoding() {
		d, err := read(file)
		if err != nil {
			t.Fatalf("header % x: %v", file[4:7], err)
		}
		r := d.Revisions(108, unityver.Parse("2019.4.1f1"))[0]
		for editor, want := range map[bool]*typetree.Node{false: lamp("a", "b"), true: lamp("a", "b", "gizmo")} {
			if got, err := d.Tree(r, editor); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("header % x, editor %v: got %+v, %v", file[4:7], editor, got, err)
			}
		}
		if d.Newest.String() != "6000.0.0f1" {
			t.Errorf("newest is %s", d.Newest)
		}
	}
}

func TestNearestFirst(t *testing.T) {
	d, err := read(tpktest.File(lampClass()))
	if err != nil {
		t.Fatal(err)
	}
	for version, want := range map[string][]string{
		"2018.1.0b2": {"2018", "2020", "5", "2022"},
		"2018.1.0b1": {"5", "2018", "2020", "2022"},
		"4.7":        {"5", "2018", "2020", "2022"},
		"6000.1":     {"2022", "2020", "2018", "5"},
		"":           {"2022", "2020", "2018", "5"},
	} {
		var got []string
		for _, r := range d.Revisions(108, unityver.Parse(version)) {
			got = append(got, strings.Split(r.Since.String(), ".")[0])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", version, got, want)
		}
	}
	if tree, err := d.Tree(d.Revisions(108, 0)[0], false); tree != nil || err != nil {
		t.Errorf("an editor-only class has a player's tree: %v, %v", tree, err)
	}
	if got := d.Revisions(7, 0); got != nil {
		t.Errorf("an unknown class has revisions: %v", got)
	}
}

func TestDamageIsNamed(t *testing.T) {
	for want, damage := range map[string]func(file []byte) []byte{
		"at offset 0: not a TPK":               func(f []byte) []byte { f[0] = 'X'; return f },
		"at offset 4: TPK format version 3":    func(f []byte) []byte { f[4] = 3; return f },
		"at offset 5: unknown compression 9":   func(f []byte) []byte { f[5] = 9; return f },
		"at offset 6: this TPK file holds no":  func(f []byte) []byte { f[6] = 5; return f },
		"is over the limit":                    func(f []byte) []byte { f[19] = 0x7f; return f },
		"damaged LZ4 content: the block holds": func(f []byte) []byte { f[17]++; return f },
		"at offset 20: damaged brotli content": func(f []byte) []byte { f[5] = withBrotli; return f },
		"does not fit in a file of 100":        func(f []byte) []byte { return f[:100] },
	} {
		_, err := read(damage(tpktest.Wrap(1, withLZ4, tpktest.Content(1, lampClass()))))
		if _, ok := errors.AsType[*cursor.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	content := tpktest.Content(2, lampClass())
	for n := range len(content) {
		if _, err := read(tpktest.Wrap(2, stored, content[:n])); err == nil {
			t.Fatalf("cut to %d of %d bytes: no error", n, len(content))
		}
	}
}

// chain returns a database whose node i+1 has node i as both of its children.
func chain(t *testing.T, length int) (file []byte, nodes []int32) {
	root := enginetype.Struct("T", "n", enginetype.Leaf("int", "n", 4), enginetype.Leaf("int", "n", 4))
	for range length {
		root = enginetype.Struct("T", "n", root, enginetype.Leaf("int", "n", 4))
	}
	file = tpktest.File(tpktest.Class{ID: 1, Revisions: []tpktest.Revision{{Since: "5.0", Release: root}}})
	d, err := read(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, at := range d.nodes[1:] {
		children := file[at+nodeHeadSize+2:]
		copy(children[2:4], children[:2])
	}
	return file, d.nodes
}

func TestEndlessTreesAreRefused(t *testing.T) {
	exploding, _ := chain(t, 60)
	cyclic, nodes := chain(t, 1)
	cyclic[nodes[1]+nodeHeadSize+2] = 2
	for want, file := range map[string][]byte{"has more than": exploding, "contains itself": cyclic} {
		d, err := read(file)
		if err == nil {
			_, err = d.Tree(d.Revisions(1, 0)[0], false)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range everyEncoding() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := read(data)
		if _, ok := errors.AsType[*cursor.Error](err); err != nil && !ok {
			t.Fatalf("an error without an offset: %v", err)
		}
		if err != nil {
			return
		}
		for class := range d.classes {
			for _, r := range d.Revisions(class, d.Newest) {
				if tree, err := d.Tree(r, false); tree != nil && (err != nil || tree.Clone().Hash() != tree.Hash()) {
					t.Fatalf("a broken tree, with error %v", err)
				}
			}
		}
	})
}
