package mounts_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/unreal/mounts"
)

func TestContainersNear(t *testing.T) {
	top := t.TempDir()
	for name := range strings.FieldsSeq(`Paks/global.utoc Paks/a.utoc Paks/a.pak Paks/b.UTOC Paks/a_2_P.utoc Paks/Logic/M/m_P.utoc
		Paks/old/global.utoc Paks/old/o.utoc copy/global.utoc copy/mod/x.utoc copy/other/y.utoc lone/z.utoc`) {
		path := filepath.Join(top, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	const game = "a_2_P.utoc m_P.utoc o.utoc global.utoc global.utoc b.UTOC a.utoc"
	for folder, want := range map[string]string{
		"Paks": game, "Paks/Logic/M": game, "Paks/old": "o.utoc global.utoc", "copy/mod": "x.utoc global.utoc", "lone": "z.utoc",
	} {
		var names []string
		for _, path := range mounts.ContainersNear(filepath.Join(top, folder)) {
			names = append(names, filepath.Base(path))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("near %s: %s, want %s", folder, got, want)
		}
	}
}
