package output

import (
	"os"
	"testing"

	"github.com/assetlens/assetlens/internal/files/filekind"
)

func TestRefuseName(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("game.pak", []byte("UnityFS\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, refused := range map[string]bool{
		"a.bundle": false, "a": false, "a.data": false, "-": false, "a.bundle.zst": false, "like.TXT": false, "game.pak": false,
		"a.PAK": true, "a.json.zst": true, "a.assets": true, "a.apk": true, "a.gz": true, "a.uasset": true, "a.png": true, "a.db": true,
	} {
		if err := RefuseName(path, filekind.Bundle, "base.txt"); (err != nil) != refused {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if RefuseInputs("./game.pak", "other", "game.pak") == nil || RefuseInputs("new", "new", "game.pak") != nil {
		t.Error("RefuseInputs goes by names, not by files")
	}
}
