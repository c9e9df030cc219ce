package export_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/export"
	ut "github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// game writes a folder with a good texture, one of each trouble, and a .tfc, which starts as a package does.
func game(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	pixel := ut.Mip{Width: 1, Height: 1, Payload: ut.Payload{Data: []byte{7}}}
	streamed := ut.Mip{Width: 2, Height: 1, Payload: ut.Payload{Data: []byte{0, 0}, Flags: bulk.InSeparateFile}}
	p := ut.New("Sea", ut.UE4Cooked)
	p.CookedTexture("Texture2D", "Huge", "PF_G8", 1, []ut.Mip{{Width: 65535, Height: 65535, Payload: pixel.Payload}}, nil)
	p.CookedTexture("Texture2D", "Video", "PF_NV12", 1, []ut.Mip{pixel}, nil)
	p.CookedTexture("Texture2D", "Blank", "PF_G8", 1, nil, nil)
	p.CookedTexture("Texture2D", "Foam", "PF_G8", 1, []ut.Mip{streamed, pixel}, nil)
	p.CookedTexture("Texture2D", "Sea", "PF_G8", 1, []ut.Mip{pixel}, nil)
	p.At(p.Export("StaticMesh", 0, "Buoy")).Flags = 0x2 // RF_Standalone
	p.Write(t, folder)

	old, cache := ut.New("Old", ut.UE3), ut.LZO.Whole([]byte{7})
	pixel.Payload = ut.Payload{Data: cache, Flags: ut.InCache | bulk.CompressedLZO}
	old.Texture("Sand", []ut.Mip{pixel}, ut.Textual("Format", prop.NameType, "PF_G8"), ut.Textual("TextureFileCacheName", prop.NameType, "Textures"))
	old.Write(t, folder)
	for name, data := range map[string][]byte{"Textures.tfc": cache, "Game.locres": make([]byte, 4)} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestNoObjectStopsAnother(t *testing.T) {
	const want = "Sand Old/Sand.png; Huge error; Video unsupported; Blank empty; Foam Sea/Foam.png incomplete; Sea Sea.png; Game Game.csv; "
	folder := game(t)
	for _, jobs := range []int{1, 4} {
		var records, got strings.Builder
		var log status.Log
		out := filepath.Join(t.TempDir(), "out")
		if err := export.Run(t.Context(), &records, []string{folder}, export.Options{Output: out, JSON: true, Jobs: jobs}, &log); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(records.String()) {
			got.WriteString(outcome(t, line, out) + "; ")
		}
		if got.String() != want {
			t.Errorf("got %s\nwant %s", &got, want)
		}
		said := fmt.Sprint(log.Messages(), log.Err())
		for _, part := range []string{
			"could not export 2 objects: 1 Texture2D, 1 Texture2D in PF_NV12", "1 pixels wide, not 2", "only in part: 1 Texture2D", "not converted: 1 StaticMesh",
		} {
			if !strings.Contains(said, part) || strings.Contains(said, ".tfc") {
				t.Errorf("want %q, and nothing of the .tfc, in %s", part, said)
			}
		}
	}
}

// outcome sums up a record, and checks that its file is there.
func outcome(t *testing.T, line, folder string) string {
	t.Helper()
	var r struct{ Object, Path, Reason, Incomplete string }
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(folder, r.Path)); err != nil {
		t.Error(err)
	}
	if r.Incomplete != "" {
		r.Reason = " incomplete"
	}
	return r.Object + " " + r.Path + r.Reason
}
