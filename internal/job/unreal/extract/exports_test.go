package extract

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	ut "github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

func TestBulkDataIsNotLeftOutInSilence(t *testing.T) {
	mips := func(flags uint32) []ut.Mip {
		return []ut.Mip{{Width: 2, Height: 2, Payload: ut.Payload{Data: make([]byte, 4), Flags: flags}}}
	}
	streamed, cached := ut.New("A", ut.UE4Cooked), ut.New("B", ut.UE3Console)
	streamed.CookedTexture("Texture2D", "T", "PF_G8", 1, mips(bulk.InSeparateFile|bulk.NoOffsetFixUp), nil)
	cached.Texture("T", mips(ut.InCache), ut.Textual("TextureFileCacheName", prop.NameType, "Textures"))
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "A.ubulk"), make([]byte, 4), 0o600); err != nil {
		t.Fatal(err)
	}
	for place, p := range map[string]*ut.Package{".ubulk": streamed, "Textures.tfc": cached} {
		s, err := new(Options).openPackage(p.Write(t, folder))
		if err != nil {
			t.Fatal(err)
		}
		var log status.Log
		err = s.ready(&log)
		if said := strings.Join(log.Messages(), "\n"); err != nil || !strings.Contains(said, "left out 4 B of bulk data ("+place+")") {
			t.Errorf("%s: %q, %v", place, said, err)
		}
		_ = s.close()
	}
}
