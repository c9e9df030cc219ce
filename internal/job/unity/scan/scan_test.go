package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStreamFilesGoWithTheirOwners(t *testing.T) {
	folder := t.TempDir()
	for _, name := range strings.Fields(`level0 level0.resS level1.resS sharedassets0.assets.split0 sharedassets0.assets.split1
		sharedassets0.assets.resS.split0 sharedassets0.resource packed/data.unity3d packed/sharedassets0.resource`) {
		check(t, os.MkdirAll(filepath.Join(folder, filepath.Dir(name)), 0o700))
		check(t, os.WriteFile(filepath.Join(folder, name), []byte{1}, 0o600))
	}
	for root, want := range map[string]string{
		"":            "level0=2 level1.resS=1 packed/data.unity3d=2 sharedassets0.assets.split0=4",
		"level0":      "level0=2",
		"level0.resS": "level0.resS=1",
	} {
		inputs, err := List(filepath.Join(folder, root))
		check(t, err)
		var got []string
		for _, in := range inputs {
			got = append(got, fmt.Sprint(in.Rel, "=", in.Size))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q lists %q", root, got)
		}
	}
}
