package input

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/files/filekind"
)

func TestBrokenPlayerFilesAreReported(t *testing.T) {
	folder := t.TempDir()
	for name := range strings.FieldsSeq(`globalgamemanagers level0 levels notes a.assets.split1 a.assets.split2 b.assets.split0
		b.assets.split1 StreamingAssets/level1`) {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var reported []string
	for _, p := range Expand([]string{folder}) {
		if p.Err != nil || p.Triage(filekind.Empty.Refusal("a bundle"), UnityNames) != nil {
			reported = append(reported, p.Rel)
		}
	}
	if want := []string{"a.assets.split1", "b.assets.split0", "globalgamemanagers", "level0"}; !slices.Equal(reported, want) {
		t.Errorf("reported %q, want %q", reported, want)
	}
}
