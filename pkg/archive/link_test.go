package archive_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/internal/testkit/paktest"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
	"github.com/assetlens/assetlens/pkg/archive"
	"github.com/assetlens/assetlens/pkg/pak"
)

// modernAsset returns a UE4 package with a Sword whose Upgrade is the target, or a redirector to that.
func modernAsset(t *testing.T, file, class, target string) paktest.File {
	t.Helper()
	n := func(text string) wire.Name { return wire.Name{Text: text} }
	pkg, object, _ := strings.Cut(target, ".")
	draft := upk.Draft{
		Summary: table.Summary{Version: wire.Version{Legacy: -7, UE3: 864, UE4: 522}},
		Imports: []table.Import{
			{ClassName: n("Package"), Name: n("/Script/Game")}, {ClassName: n("Class"), Outer: -1, Name: n(class)},
			{ClassName: n("Package"), Name: n(pkg)}, {ClassName: n("Sword"), Outer: -3, Name: n(object)},
		},
		Exports: []table.Export{{Class: -2, Name: n(filepath.Base(file))}},
		Body: func(_ int, a *wire.Archive) {
			to := wire.Index(-4)
			upgrade := prop.New("Upgrade", prop.TypeOf(prop.ObjectType), prop.ObjectValue(to))
			prop.NewCoder(a, nil).Properties("", &prop.Value{Kind: prop.Struct, Fields: []prop.Property{upgrade}})
			a.I32(new(int32))
			a.Index(&to)
		},
	}
	data, err := draft.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return paktest.File{Name: file + ".uasset", Data: data, Method: "Zlib"}
}

func TestMountsPaksAndRedirectors(t *testing.T) {
	data := paktest.Pak{Version: 11, MountPoint: "../../../Proj/", Files: []paktest.File{
		modernAsset(t, "Content/Items/Short", "Sword", "/Mod/Moved.Moved"),
		modernAsset(t, "Plugins/Mod/Content/Moved", "ObjectRedirector", "/Mod/Long.Long"),
		modernAsset(t, "Plugins/Mod/Content/Long", "Sword", "/Game/Items/Short.Short"),
		modernAsset(t, "Content/Lost", "ObjectRedirector", "/Game/Lost.Lost"),
	}}.Bytes()
	container, err := pak.NewPak(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	l := loaderOver(t, fstest.MapFS{})
	if err := l.AddFS(container, ""); err != nil {
		t.Fatal(err)
	}
	short := mustLoad[*Sword](t, l, "/Game/Items/Short")
	if long := short.Upgrade; long.Path() != "/Mod/Long.Long" || long.Upgrade != short || long.Damage != 10 {
		t.Errorf("the upgrade is %+v", long)
	}
	if _, err := archive.Load[*Sword](l, "/Game/Lost.Lost"); err == nil || !strings.Contains(err.Error(), "circle") {
		t.Errorf("a redirector to itself: %v", err)
	}
}

func TestCorpusTextureLinksToItsPalette(t *testing.T) {
	type Palette struct{ archive.Identity }
	type Texture struct {
		archive.Identity
		Palette      *Palette
		USize, VSize int
		MipZero      struct{ R, G, B, A uint8 }
	}
	l := loaderOver(t, fstest.MapFS{})
	folder := corpus.Path(t, "unreal/ut-server")
	if err := errors.Join(l.AddPath(folder), l.Register(&Texture{}, "FireTexture")); err != nil {
		t.Fatal(err)
	}
	got := mustLoad[*Texture](t, l, "BluffFX.DevGarbage.Lball")
	if got.Palette == nil || got.USize == 0 || l.Mismatches() != nil {
		t.Errorf("got %+v; mismatches: %v", got, l.Mismatches())
	}
}

func TestCorpusUE5AssetLoadsFromItsPak(t *testing.T) {
	type Nested struct{ Position struct{ X, Z float64 } }
	type ParserFixtureData struct {
		archive.Identity
		UnsignedInteger64 uint64
		FixedIntegerArray [3]int32
		StructMap         map[string]Nested
	}
	l := loaderOver(t, fstest.MapFS{})
	if err := l.AddPath(corpus.Path(t, "unreal/cue4parse/CUE4ParseFixtures-Legacy-Tagged-Zlib.pak")); err != nil {
		t.Fatal(err)
	}
	got := mustLoad[*ParserFixtureData](t, l, "/Game/Fixtures/Properties/DA_AllProperties")
	if got.UnsignedInteger64 != 0xFEDCBA9876543210 || got.FixedIntegerArray[2] != 1<<31-1 || got.StructMap["Right"].Position.Z != 6 || l.Mismatches() != nil {
		t.Errorf("got %+v; mismatches: %v", got, l.Mismatches())
	}
}
