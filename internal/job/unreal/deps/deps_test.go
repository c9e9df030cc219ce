package deps

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/render/tables"
	"github.com/assetlens/assetlens/internal/testkit/paktest"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// asset returns a UE4 package with one export, which imports the hard paths and has a soft one.
func asset(t *testing.T, name string, flags wire.PackageFlags, soft string, hard ...string) []byte {
	t.Helper()
	n := func(text string) wire.Name { return wire.Name{Text: text} }
	d := upk.Draft{Summary: table.Summary{Version: wire.Version{Legacy: -7, UE3: 864, UE4: 522}, Flags: flags}}
	for _, path := range append([]string{"/Script/Engine.Thing"}, hard...) {
		pkg, object, _ := strings.Cut(path, ".")
		d.Imports = append(d.Imports, table.Import{ClassName: n("Package"), Name: n(pkg)})
		d.Imports = append(d.Imports, table.Import{ClassName: n("Thing"), Name: n(object), Outer: wire.Index(-len(d.Imports))})
	}
	d.Exports = []table.Export{{Class: -2, Name: n(name)}}
	d.Body = func(_ int, a *wire.Archive) {
		property := prop.New("Later", prop.TypeOf("SoftObjectProperty"), prop.StringValue(soft))
		prop.NewCoder(a, nil).Properties("", &prop.Value{Kind: prop.Struct, Fields: []prop.Property{property}})
		a.I32(new(int32))
	}
	if pkg, _, _ := strings.Cut(soft, "."); pkg != "" && flags == 0 {
		d.Sections = func(s *table.Summary, a *wire.Archive) {
			s.SoftPackages = table.SaveRows(a, []table.SoftPackage{{Name: n(pkg)}})
		}
	}
	data, err := d.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// project has a cycle, a cooked package in a pak, and two broken references.
func project(t *testing.T) {
	cooked := paktest.File{Name: "C.uasset", Data: asset(t, "C", wire.NoEditorData, "/Game/Gone.Gone", "/Game/B.Old")}
	t.Chdir(t.TempDir())
	err := os.CopyFS("P", fstest.MapFS{
		"Content/A.uasset": {Data: asset(t, "A", 0, "/Extra/C.C", "/Game/B.B")},
		"Content/B.uasset": {Data: asset(t, "B", 0, "", "/Game/A.A")},
		"extra.pak":        {Data: paktest.Pak{Version: 11, MountPoint: "../../../P/Plugins/Extra/Content/", Files: []paktest.File{cooked}}.Bytes()},
	})
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, o Options, arg string, wantCode int, want string) {
	t.Helper()
	var out bytes.Buffer
	var log status.Log
	err := Run(t.Context(), &out, []string{arg}, o, Style{WriteTable: tables.Write}, &log)
	if err != nil || log.Err() != nil || log.Clean() != (wantCode == 0) || "\n"+out.String() != want {
		t.Errorf("%v, %v, clean %t:\n%s", err, log.Err(), log.Clean(), &out)
	}
}

func TestHardSoftAndCycles(t *testing.T) {
	project(t)
	expect(t, Options{Path: []string{"P"}}, "/Game/A.A", 1, `
/Game/A  P/Content/A.uasset
├── /Extra/C  P/extra.pak/C.uasset  (soft)
│   ├── /Game/B  P/Content/B.uasset  (shown elsewhere)
│   ├── /Game/Gone  (soft, not found)
│   └── native: Engine
├── /Game/B  P/Content/B.uasset
│   ├── /Game/A  P/Content/A.uasset  (cycle)
│   └── native: Engine
└── native: Engine

1 unresolved import:
Package   Class  Import       Why
/Extra/C  Thing  /Game/B.Old  P/Content/B.uasset has no such object
`)
	expect(t, Options{HardOnly: true, Depth: 1}, "P/Content/A.uasset", 0, `
/Game/A  P/Content/A.uasset
├── /Game/B  P/Content/B.uasset
└── native: Engine
`)
}

func TestUsersOfAPackageThatIsGone(t *testing.T) {
	project(t)
	expect(t, Options{Path: []string{"/Game=P/Content", "P/extra.pak"}, Reverse: true, Depth: 2}, "/Game/Gone", 0, `
/Game/Gone  (not found)
└── /Extra/C  P/extra.pak/C.uasset  (soft)
    └── /Game/A  P/Content/A.uasset  (soft)
`)
}

func TestTwoNamesOfOnePackageAreOneLink(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.CopyFS("P", fstest.MapFS{
		"A.uasset": {Data: asset(t, "A", 0, "/Game/B.B", "/P/B.B")},
		"B.uasset": {Data: asset(t, "B", 0, "")},
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, Options{}, "P/A.uasset", 0, `
A  P/A.uasset
├── /P/B  P/B.uasset
│   └── native: Engine
└── native: Engine
`)
}

func TestMapOwnsItsExternalActors(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.CopyFS("Content", fstest.MapFS{
		"Bay.umap":                             {Data: asset(t, "Bay", 0, "")},
		"Boat.uasset":                          {Data: asset(t, "Boat", 0, "")},
		"__ExternalActors__/Bay/0/1A/X.uasset": {Data: asset(t, "X", 0, "", "/Game/Bay.Bay", "/Game/Boat.Boat")},
		"__ExternalActors__/Bay/Pier/0/1A/Y.uasset": {Data: asset(t, "Y", 0, "")},
		"__ExternalActors__/Bay2/0/1A/Z.uasset":     {Data: asset(t, "Z", 0, "")},
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, Options{HardOnly: true}, "Content/Bay.umap", 0, `
/Game/Bay  Content/Bay.umap
├── /Game/__ExternalActors__/Bay/0/1A/X  Content/__ExternalActors__/Bay/0/1A/X.uasset  (external actor)
│   ├── /Game/Bay  Content/Bay.umap  (cycle)
│   ├── /Game/Boat  Content/Boat.uasset
│   │   └── native: Engine
│   └── native: Engine
└── native: Engine
`)
	expect(t, Options{Reverse: true, Depth: 1}, "Content/__ExternalActors__/Bay/0/1A/X.uasset", 0, `
/Game/__ExternalActors__/Bay/0/1A/X  Content/__ExternalActors__/Bay/0/1A/X.uasset
└── /Game/Bay  Content/Bay.umap  (external actor)
`)
}

func TestAbsentMountIsNotChecked(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.CopyFS(".", fstest.MapFS{
		"Content/A.uasset": {Data: asset(t, "A", 0, "", "/Engine/Cube.Cube", "/Engine/Cone.Cone")},
		"empty/readme":     {},
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, Options{Path: []string{"Content"}}, "/Game/A", 0, `
/Game/A  Content/A.uasset
├── /Engine/Cone  (not checked)
├── /Engine/Cube  (not checked)
└── native: Engine
`)
	for path, want := range map[string]string{"empty": "0 [{/Engine 2}]", "/Engine=empty": "2 []"} {
		g, err := Build(t.Context(), []string{"/Game/A"}, Options{Path: []string{"Content", path}}, new(status.Log))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(len(g.Unresolved), g.Unchecked); got != want {
			t.Errorf("with %s: %s, want %s", path, got, want)
		}
	}
}
