package zen

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/zentest"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

const spare = "/Game/Pier/Beacon.Beacon.Spare"

func lantern(release int) zentest.Package {
	p := zentest.Lamp("/Game/Quay/Lantern", 40, spare)
	p.Release, p.Names, p.Bulk = release, []string{"odd", "灯台"}, []zentest.Bulk{{Offset: 8, Size: 3, Flags: 0x100}}
	p.Imports = append(p.Imports, zentest.LampClass+".Light", "/Script/Harbour.Default__Lamp")
	return p
}

// game writes containers into a new Paks folder, and opens the first of those named.
func game(t *testing.T, containers map[string]zentest.Container, named ...string) *Volume {
	t.Helper()
	folder, library := filepath.Join(t.TempDir(), "Paks"), new(Library)
	t.Cleanup(func() { _ = library.Close() })
	for name, c := range containers {
		if err := c.Write(filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	var first *Volume
	for _, name := range slices.Backward(named) {
		var err error
		if first, err = library.Open(filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	return first
}

func read(t *testing.T, v *Volume, name string) *upk.File {
	t.Helper()
	from, chunk, ok := v.Find(name)
	if !ok {
		t.Fatalf("%s was not found", name)
	}
	f, err := from.Read(chunk, Request{})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func loose(p zentest.Package, r Request) (*upk.File, error) {
	return new(Library).ReadLoose(bytes.NewReader(p.Bytes()), r)
}

func wantImports(t *testing.T, f *upk.File, want ...string) {
	t.Helper()
	var got []string
	for i := range f.Imports {
		got = append(got, f.Reference(wire.Index(-i-1)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("imports:\n%q, want\n%q", got, want)
	}
}

func wantExports(t *testing.T, f *upk.File, p zentest.Package) {
	t.Helper()
	if len(f.Exports) != len(p.Exports) || f.Path(2) != "Lantern.Spare" || f.Names.Entries[1].Text != "灯台" {
		t.Fatalf("%d exports, the second %s; names %v", len(f.Exports), f.Path(2), f.Names.Entries)
	}
	for i, e := range p.Exports {
		if data, err := f.ExportData(i); err != nil || !bytes.Equal(data, e.Data) {
			t.Errorf("%s is %x, want %x; %v", e.Name, data, e.Data, err)
		}
	}
	if hasMap := len(f.BulkMap) == 1 && f.BulkMap[0].Offset == 8 && f.BulkMap[0].Size == 3; hasMap != (p.Release >= 502) {
		t.Errorf("bulk data: %+v", f.BulkMap)
	}
}

func TestHash(t *testing.T) {
	if got := Hash("/Game/Maps/Entry"); got != 0xF7FC956DC3CA83A8 {
		t.Errorf("a package's id is %#x", got)
	}
	if got := scriptRefOf(Hash("/Script/Engine/Actor")); got != 0x645926F283DC695C {
		t.Errorf("a class is %#x", got)
	}
}

func TestEveryRelease(t *testing.T) {
	fits := map[int]string{426: "4.26 to 4.27", 427: "4.26 to 4.27", 506: "5.6 to 5.8"}
	for _, release := range zentest.Releases() {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			f := read(t, game(t, map[string]zentest.Container{
				"global.utoc":   zentest.SampleGlobal(release),
				"Pier.utoc":     zentest.Of(release, zentest.Lamp("/Game/Pier/Beacon", 900, "")),
				"~mods/My.utoc": zentest.Of(release, zentest.Lamp("/Game/Other", 1, ""), lantern(release)),
			}, "~mods/My.utoc"), "/game/quay/lantern")
			if got := upk.Span(f.Fits); got != fits[release] && got != wire.Release(release).String() || f.Unnamed != nil {
				t.Errorf("read as %s; %v", got, f.Unnamed)
			}
			wantExports(t, f, lantern(release))
			wantImports(t, f, "Class'/Script/Harbour.Lamp'", "None'None'", "Lamp'"+spare+"'", "Package'/Script/Harbour'",
				"Function'/Script/Harbour.Lamp.Light'", "Lamp'/Script/Harbour.Default__Lamp'",
				"Package'/Game/Pier/Beacon'", "Lamp'/Game/Pier/Beacon.Beacon'")
		})
	}
}

func TestLoosePackages(t *testing.T) {
	for _, release := range zentest.Releases() {
		p := lantern(release)
		f, err := loose(p, Request{})
		if err != nil {
			t.Fatal(err)
		}
		wantExports(t, f, p)
		class := upk.HashName(uint64(scriptRefOf(Hash("/Script/Harbour/Lamp"))))
		if !slices.Contains(f.Fits, wire.Release(release)) || !errors.Is(f.Unnamed, ErrNoGlobal) || f.ClassName(1) != class || f.Name != "Lantern" {
			t.Errorf("%d: %s fits %v, of class %s; %v", release, f.Name, f.Fits, f.ClassName(1), f.Unnamed)
		}
	}
}

func TestGivenAndStoredVersions(t *testing.T) {
	p := lantern(506)
	if f, err := loose(p, Request{Release: 507}); err != nil || f.Assumed != 507 || f.Fits != nil {
		t.Errorf("a given release: %v", err)
	}
	if _, err := loose(p, Request{Release: 503}); err == nil || !strings.Contains(err.Error(), "but that of 5.6 to 5.8") {
		t.Errorf("a wrong release gives %v", err)
	}
	for release, version := range map[int]int32{500: 1004, 503: 1009, 504: 1012, 506: 1017} {
		p := lantern(release)
		p.UE5Version = int(version)
		f, err := loose(p, Request{Release: 427})
		if err != nil || f.UE5 != version || f.Assumed != 0 || len(f.Custom) != 1 || f.Unversioned() {
			t.Fatalf("version %d: %+v, %v", version, f, err)
		}
		wantExports(t, f, p)
	}
}

func TestExportsWithoutTags(t *testing.T) {
	const rig, mesh = "/Script/RigVM.RigVM", "/Script/Engine.StaticMesh"
	f, err := loose(zentest.Package{
		Name: "/Game/Rig", Release: 504, UE5Version: 1012, Imports: []string{rig, mesh, "/Script/RigVM"},
		Exports: []zentest.Export{{Name: "VM", Class: rig, Data: []byte{1}}, {Name: "Mesh", Class: mesh, Data: []byte{1}}},
	}, Request{})
	if err != nil || f.Exports[0].TagsEnd != 0 || f.Exports[1].TagsEnd != 1 {
		t.Errorf("%+v, %v", f, err)
	}
}

func TestNamesAreFoundByTheirHashes(t *testing.T) {
	encoded := zentest.SampleMappings()
	mappings, err := usmap.Read(bytes.NewReader(encoded), int64(len(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	for _, release := range []int{427, 505} {
		p := zentest.Lamp("/Game/Lantern", 1, "/Game/BP_Post.BP_Post_C")
		p.Release, p.Names = release, []string{"Bulb"}
		p.Imports = append(p.Imports, "/Game/BP_Post.Default__BP_Post_C", "/Game/BP_Post.Default__BP_Post_C.Bulb", "/Script/Engine.Texture2D")
		f, err := loose(p, Request{Folder: "/Harbour/Content", Classes: NewClassNames(mappings)})
		if err != nil || f.Unnamed != nil {
			t.Fatal(err, f.Unnamed)
		}
		wantImports(t, f, "Class'/Script/Harbour.Lamp'", "None'None'", "BlueprintGeneratedClass'/Game/BP_Post.BP_Post_C'",
			"Package'/Script/Harbour'", "BP_Post_C'/Game/BP_Post.Default__BP_Post_C'", "Object'/Game/BP_Post.Default__BP_Post_C.Bulb'",
			"Object'/Script/Engine.Texture2D'", "Package'/Game/BP_Post'", "Package'/Script/Engine'")
	}
}

func TestAbsentPackages(t *testing.T) {
	object, id := upk.HashName(Hash("Beacon/Spare")), upk.HashName(Hash("/Game/Pier/Beacon"))
	for release, want := range map[int]string{501: id + "." + object, 503: "/Game/Pier/Beacon." + object} {
		v := game(t, map[string]zentest.Container{"global.utoc": zentest.SampleGlobal(release), "A.utoc": zentest.Of(release, lantern(release))}, "A.utoc")
		if f := read(t, v, "/Game/Quay/Lantern"); f.Path(-3) != want || !errors.Is(f.Unnamed, ErrAbsent) {
			t.Errorf("%d: got %s, want %s; %v", release, f.Path(-3), want, f.Unnamed)
		}
	}
}

func TestAPatchWinsOnlyIfItWasNamed(t *testing.T) {
	containers := map[string]zentest.Container{
		"Base.utoc":   zentest.Of(505, zentest.Lamp("/Game/Lamp", 1, "")),
		"Base_P.utoc": zentest.Of(505, zentest.Lamp("/Game/Lamp", 2, "")),
	}
	for i, named := range [][]string{{"Base.utoc"}, {"Base.utoc", "Base_P.utoc"}} {
		data, err := read(t, game(t, containers, named...), "/Game/Lamp").ExportData(0)
		if err != nil || int(data[2]) != i+1 {
			t.Errorf("with %v: %x, %v", named, data, err)
		}
	}
}

// Before 5.3 a reference can move to another package without a change in the importer's own bytes.
func TestEqualBytesWithOtherImports(t *testing.T) {
	of := func(next string) zentest.Container { return zentest.Of(501, zentest.Lamp("/Game/Lamp", 1, next)) }
	containers := map[string]zentest.Container{"a.utoc": of("/Game/Old/X.X"), "b.utoc": of("/Game/New/X.X")}
	old, same, moved := game(t, containers, "a.utoc"), game(t, containers, "a.utoc"), game(t, containers, "b.utoc")
	chunk, _ := old.Package(Hash("/Game/Lamp"))
	movedChunk, _ := moved.Package(Hash("/Game/Lamp"))
	if !chunk.SameAs(movedChunk) || old.ImportsAlike(chunk, moved, movedChunk) || !old.ImportsAlike(chunk, same, chunk) {
		t.Error("the change was missed, or one was made up")
	}
}

func FuzzPackage(f *testing.F) {
	for _, release := range zentest.Releases() {
		p := lantern(release)
		f.Add(p.Bytes())
		p.UE5Version = 1012
		f.Add(p.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := new(Library).ReadLoose(bytes.NewReader(data), Request{})
		if err != nil {
			return
		}
		for i := range file.Imports {
			if !file.Holds(file.Imports[i].Outer) {
				t.Errorf("the outer of import %d is in no table", i)
			}
		}
		for i := range file.Exports {
			if data, err := file.ExportData(i); err == nil && int64(len(data)) != file.Exports[i].Size {
				t.Errorf("export %d has %d bytes", i, len(data))
			}
		}
		file.Directory()
	})
}

func FuzzScripts(f *testing.F) {
	f.Add(zentest.SampleGlobal(505).Chunks[0].Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		c := cursor.New(data, 0)
		all, _ := parseScripts(c, readNameBatch(c))
		l := newLinker(&header{}, all, nil)
		for r := range all {
			if n := l.script(r, 8); n != nil && strings.ToLower(all[r].name) != n.lowerName {
				t.Errorf("%q resolves to %q", all[r].name, n.name)
			}
		}
	})
}

func FuzzContainerHeader(f *testing.F) {
	for _, release := range zentest.Releases() {
		f.Add(zentest.ContainerHeader(release, []zentest.Package{lantern(release), zentest.Lamp("/Game/Other", 1, "")}))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, _ := parseStore(cursor.New(data, 0))
		for key := range s {
			if n := len(s.imports(key)); 8*n > len(data) {
				t.Errorf("%d imports from %d bytes", n, len(data))
			}
		}
	})
}

func TestContainerHeaders(t *testing.T) {
	for _, release := range zentest.Releases() {
		packages := []zentest.Package{zentest.Lamp("/Game/A", 1, ""), lantern(release), zentest.Lamp("/Game/B", 1, "/Game/A.A")}
		s, err := parseStore(cursor.New(zentest.ContainerHeader(release, packages), 0))
		got := s.imports(storeKey{id: Hash("/Game/B")})
		if err != nil || len(s) != 2 || len(got) != 1 || got[0].id != Hash("/Game/A") {
			t.Errorf("%d: %d lists, that of B %v; %v", release, len(s), got, err)
		}
	}
}
