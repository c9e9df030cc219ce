package serialized_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"

	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func TestTreesThatWouldNotReadBackAreRefused(t *testing.T) {
	deep := tt.Node("int", "data")
	for range 130 {
		deep = tt.Vector("data", deep)
	}
	for name, field := range map[string]*typetree.Node{
		"deep":    deep,
		"long":    tt.Node("int", strings.Repeat("n", 1025)),
		"NUL":     tt.Node("int", "a\x00b"),
		"version": {Type: "int", Name: "n", Version: 1 << 16},
		"flags":   {Type: "int", Name: "n", TypeFlags: 1 << 8},
	} {
		w := must(serialized.NewWriter(serialized.Header{TypeTrees: true}))
		if w.Add(1, serialized.NewType(1, tt.Node("Thing", "Base", field)), tt.Data(0)) == nil {
			t.Errorf("%s: the tree was taken", name)
		}
	}
}

func TestTablesThatWouldNotReadBackAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		format int
		fill   func(*serialized.Writer)
	}{
		"a long script ID": {12, func(w *serialized.Writer) { w.AddScript(typetree.Pointer{PathID: 1 << 40}) }},
		"too many scripts": {22, func(w *serialized.Writer) {
			for id := range int64(math.MaxInt16 + 2) {
				w.AddScript(typetree.Pointer{PathID: id})
			}
		}},
		"a NUL in a managed name": {22, func(w *serialized.Writer) {
			managed := serialized.NewType(114, tt.Node("Apple", "Base"))
			managed.Managed.Class = "a\x00b"
			if err := w.AddRefType(managed); err != nil {
				t.Fatal(err)
			}
		}},
	} {
		if testing.Short() && name == "too many scripts" {
			continue
		}
		w := must(serialized.NewWriter(serialized.Header{Format: c.format, TypeTrees: true}))
		c.fill(w)
		if n, err := w.WriteTo(io.Discard); err == nil || n != 0 {
			t.Errorf("%s: wrote %d bytes, with error %v", name, n, err)
		}
	}
}

func TestLongNameInAnEarlyFormatIsRefused(t *testing.T) {
	name := strings.Repeat("n", 1024)
	w := must(serialized.NewWriter(serialized.Header{Format: 9, TypeTrees: true}))
	if err := w.Add(1, serialized.NewType(1, tt.Node("Thing", name)), nil); err != nil {
		t.Fatal(err)
	}
	longer := bytes.Replace(written(w), []byte("Thing\x00"+name), []byte("Thin\x00g"+name), 1)
	if _, err := parse(longer); err == nil || !strings.Contains(err.Error(), "1024") {
		t.Errorf("got %v", err)
	}
}

// The size of a file in a container is itself only a claim.
func TestClaimedMetadataIsNotAllocated(t *testing.T) {
	for _, claimed := range []uint32{200 << 20, 1 << 30} {
		data := written(must(serialized.NewWriter(serialized.Header{Format: 21})))
		binary.BigEndian.PutUint32(data, claimed)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := serialized.NewFile(bytes.NewReader(data), 2<<30)
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; err == nil || spent > 16<<20 {
			t.Errorf("a claim of %d took %d bytes and gave %v", claimed, spent, err)
		}
		if claimed == 1<<30 && !strings.Contains(err.Error(), "over the limit") {
			t.Errorf("got %v", err)
		}
	}
}
