package bundle

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/input"
)

// TestCorpus reads every real container, and replaces its first leaf.
func TestCorpus(t *testing.T) {
	root := os.Getenv("ASSETLENS_CORPUS")
	if root == "" {
		t.Skip("ASSETLENS_CORPUS is not set")
	}
	for _, p := range input.Expand([]string{filepath.Join(root, "unity")}) {
		b, err := Open(p.Path)
		if errors.Is(err, ErrNotBundle) {
			continue
		}
		t.Run(p.Rel, func(t *testing.T) {
			if err != nil {
				t.Fatal(err)
			}
			defer b.Close()
			want := leaves(t, b)
			want[0].data = append(bytes.Clone(want[0].data), "longer"...)
			edited := rewrite(t, b, map[string]Content{want[0].name: bytes.NewReader(want[0].data)})
			sameFiles(t, leaves(t, open(t, edited)), want)
		})
	}
}

type testFile struct {
	name string
	data []byte
}

func open(t testing.TB, data []byte) *Bundle {
	t.Helper()
	b, err := NewBundle(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

func leaves(t testing.TB, b *Bundle) (files []testFile) {
	t.Helper()
	for e, err := range b.Leaves() {
		var data bytes.Buffer
		if err == nil {
			_, err = e.WriteTo(&data)
		}
		if err != nil {
			t.Fatalf("%s: %v", e.Path(), err)
		}
		files = append(files, testFile{e.Path(), data.Bytes()})
	}
	return files
}

func rewrite(t testing.TB, b *Bundle, replacements map[string]Content) []byte {
	t.Helper()
	return written(t, func(w io.Writer) error { return b.Rewrite(w, replacements) })
}

func written(t testing.TB, write func(io.Writer) error) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func sameFiles(t testing.TB, got, want []testFile) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d files, want %d", len(got), len(want))
	}
	for i, w := range want {
		if g := got[i]; g.name != w.name || !bytes.Equal(g.data, w.data) {
			t.Errorf("got %q of %d bytes, want %q of %d, with other content", g.name, len(g.data), w.name, len(w.data))
		}
	}
}
