package bundle

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/files/input"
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
			want[0].Data = append(bytes.Clone(want[0].Data), "longer"...)
			edited := rewrite(t, b, map[string]Content{want[0].Name: bytes.NewReader(want[0].Data)})
			sameFiles(t, leaves(t, open(t, edited)), want)
		})
	}
}
