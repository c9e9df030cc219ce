package assets_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
)

func TestNameNeedsNoTree(t *testing.T) {
	const animationClip, tagManager, futureClass = 74, 78, 123456
	playertest.WithoutUserSources(t)
	for _, c := range []struct {
		class      int32
		data, want string
	}{
		{animationClip, "\x04\x00\x00\x00Walk\x01\x02", "Walk"},
		{animationClip, "\x40\x00\x00\x00Walk", ""},
		{tagManager, "\x04\x00\x00\x00Walk", ""},
		{futureClass, "\x04\x00\x00\x00Walk", "Walk"},
		{futureClass, "\x04\x00\x00\x00\x01\x00\x00\x00", ""},
	} {
		w, err := serialized.NewWriter(serialized.Header{UnityVersion: "2022.3.10f1", Platform: 19})
		if err != nil || w.Add(1, serialized.NewType(c.class, nil), []byte(c.data)) != nil {
			t.Fatal(err)
		}
		var file bytes.Buffer
		if _, err := w.WriteTo(&file); err != nil {
			t.Fatal(err)
		}
		build, err := assets.Open(filepath.Join(playertest.Write(t, t.TempDir(), map[string][]byte{"level0": file.Bytes()}), "level0"))
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for o := range build.Objects() {
			names = append(names, o.Name())
		}
		if err := build.Close(); err != nil || len(names) != 1 || names[0] != c.want {
			t.Errorf("class %d with %q: got %q, %v", c.class, c.data, names, err)
		}
	}
}
