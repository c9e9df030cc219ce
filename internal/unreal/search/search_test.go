package search

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/testkit/paktest"
)

var ue1Package = []byte("\xc1\x83\x2a\x9e\x45\x00\x00\x00" + strings.Repeat("\x00", 56))

func files(names ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, name := range names {
		fsys[name] = &fstest.MapFile{Data: ue1Package}
	}
	return fsys
}

func onDisk(t *testing.T, fsys fstest.MapFS) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fsys); err != nil {
		t.Fatal(err)
	}
}

// expect checks which file each name finds; none, where that is empty.
func expect(t *testing.T, p *Path, want map[string]string) {
	t.Helper()
	for name, file := range want {
		f, err := p.Find(name)
		if file == "" && !errors.Is(err, ErrNotFound) || file != "" && (err != nil || f.String() != file) {
			t.Errorf("%s: got %v, %v; want %q", name, f, err, file)
		}
	}
}

func TestFoldersTellNamesakesApart(t *testing.T) {
	names := []string{"P/Content/Colour.uasset", "P/Plugins/Extra/Content/Set3/Maps/Colour.uasset", "Spare/Odd/Maps/Colour.uasset"}
	want := map[string]string{
		"/Game/Colour": names[0], "/Extra/Set3/Maps/Colour": names[1], "/Game/Odd/Maps/Colour": names[2],
		"/Game/Set99/Maps/Colour": "", "/Extra/Set4/Maps/Colour": "", "/Game/A/B/C/D/E/F/G/H/I/J/K/L/Set3/Maps/Colour": "",
	}
	for set := range 'z' - 'a' {
		below := "Set" + string('a'+set) + "/Maps/Colour"
		names = append(names, "P/Content/"+below+".uasset")
		want[strings.ToUpper("/Game/"+below)] = names[len(names)-1]
	}
	var p Path
	if err := p.AddFS(files(names...), ""); err != nil {
		t.Fatal(err)
	}
	expect(t, &p, want)
}

func TestFolderNamesDecideMounts(t *testing.T) {
	game := files(
		"Engine/Content/UI/Logo.uasset", "Proj/Content/UI/Logo.uasset", "Proj/Content/UI/Logo.uexp",
		"Proj/Content/Mods/Content/Deep.umap", "Proj/Plugins/Extra/Content/UI/Logo.uasset",
		"Store/a1b2/Content/UI/Logo.uasset", "Store/a1b2/Bought.uplugin", "Loose/Maps/Hall.umap",
		"Textures/Fire.utx",
	)
	game["System/Fire.int"] = &fstest.MapFile{Data: []byte("[Public]")}
	want := map[string]string{
		"/Engine/UI/Logo":         "Engine/Content/UI/Logo.uasset",
		"/game/ui/LOGO":           "Proj/Content/UI/Logo.uasset",
		"/Game/Mods/Content/Deep": "Proj/Content/Mods/Content/Deep.umap",
		"/Extra/UI/Logo":          "Proj/Plugins/Extra/Content/UI/Logo.uasset",
		"/Bought/UI/Logo":         "Store/a1b2/Content/UI/Logo.uasset",
		"/Game/Maps/Hall":         "Loose/Maps/Hall.umap",
		"/Loose/Maps/Hall":        "Loose/Maps/Hall.umap",
		"fire":                    "Textures/Fire.utx",
		"/Game/Logo":              "", "/Engine/Maps/Hall": "", "/a1b2/UI/Logo": "", "/": "", "": "",
	}
	var inMemory, inFolder Path
	onDisk(t, game)
	if _, err := inFolder.Add(".", ""); errors.Join(err, inMemory.AddFS(game, "")) != nil {
		t.Fatal(err)
	}
	expect(t, &inMemory, want)
	expect(t, &inFolder, want)

	var near Path
	if skipped := near.AddNeighbours(near.List(filepath.FromSlash("Store/a1b2/Content/UI/Logo.uasset"))); skipped != nil {
		t.Fatal(skipped)
	}
	expect(t, &near, map[string]string{"/Bought/UI/Logo": want["/Bought/UI/Logo"], "/Game/UI/Logo": ""})
}

func TestTexturesHideMusicOfTheSameName(t *testing.T) {
	onDisk(t, files("Music/Credits.umx", "Textures/credits.utx"))
	var p Path
	if _, err := p.Add(".", ""); err != nil {
		t.Fatal(err)
	}
	expect(t, &p, map[string]string{"Credits": "Textures/credits.utx"})
}

func TestAMountOverridesFolderNames(t *testing.T) {
	var p Path
	if err := p.AddFS(files("Content/A.uasset"), "/Mod"); err != nil {
		t.Fatal(err)
	}
	expect(t, &p, map[string]string{"/Mod/Content/A": "Content/A.uasset", "/Game/A": ""})
}

func TestPatchesOverrideAndDelete(t *testing.T) {
	pak := func(entries ...paktest.File) *fstest.MapFile {
		return &fstest.MapFile{Data: paktest.Pak{Version: 11, MountPoint: "../../../Proj/Content/", Files: entries}.Bytes()}
	}
	a, b, c := paktest.File{Name: "A.uasset"}, paktest.File{Name: "B.uasset"}, paktest.File{Name: "C.uasset"}
	onDisk(t, fstest.MapFS{
		"base.pak": pak(a, b, c), "fix_2_P.pak": pak(b, paktest.File{Name: "C.uasset", Deleted: true}), "fix_10_P.pak": pak(b),
	})
	var p Path
	defer p.Close()
	if _, err := p.Add(".", ""); err != nil {
		t.Fatal(err)
	}
	expect(t, &p, map[string]string{"/Game/A": "base.pak/A.uasset", "/Game/B": "fix_10_P.pak/B.uasset", "/Game/C": ""})
	if live := p.Files(); len(live) != 2 {
		t.Errorf("the files in effect are %v", live)
	}
}

func labels(inputs []Input) (all []string) {
	for _, in := range inputs {
		all = append(all, in.String())
	}
	return all
}

func TestListingAppliesPatchesOnlyInAGamesFolder(t *testing.T) {
	pak := &fstest.MapFile{Data: paktest.Pak{Version: 11, Files: []paktest.File{{Name: "A.uasset"}, {Name: "a.ini"}}}.Bytes()}
	onDisk(t, fstest.MapFS{
		"game/pakchunk0.pak": pak, "game/aaa_P.pak": pak, "game/zzz_P.pak": pak,
		"modded/zzz_P.pak": pak, "modded/~mods/Mod_P.pak": pak,
		"Paks/a.pak": pak, "Paks/b.pak": pak, "Paks/c.pak.off": pak,
		"versions/1.0.pak": pak, "versions/1.1.pak": pak,
		"cut/a.pak": {Data: pak.Data[:len(pak.Data)/2]}, "cut/chromium.pak": {Data: []byte("\x05\x00\x00\x00\x01\x00\x00\x00")},
	})
	for folder, want := range map[string]string{
		"game":     "game/zzz_P.pak/A.uasset game/zzz_P.pak/a.ini",
		"modded":   "modded/~mods/Mod_P.pak/A.uasset modded/~mods/Mod_P.pak/a.ini",
		"Paks":     "Paks/b.pak/A.uasset Paks/c.pak.off/A.uasset Paks/b.pak/a.ini Paks/c.pak.off/a.ini",
		"versions": "versions/1.0.pak/A.uasset versions/1.1.pak/A.uasset versions/1.0.pak/a.ini versions/1.1.pak/a.ini",
		"cut":      "cut/a.pak cut/chromium.pak", // the first as a package that cannot be opened
	} {
		var p Path
		l := p.List(folder)
		if got := strings.Join(labels(append(l.Packages, l.Others()...)), " "); got != want {
			t.Errorf("%s: got %s", folder, got)
		}
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	}
}
