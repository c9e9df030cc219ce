package search_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/zentest"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func listGame(t *testing.T, containers map[string]zentest.Container) (*search.Path, *search.Listing) {
	t.Helper()
	folder, on := t.TempDir(), new(search.Path)
	t.Cleanup(func() { _ = on.Close() })
	for name, c := range containers {
		if err := c.Write(filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	return on, on.List(folder)
}

func TestZenPackagesGoByTheirIDs(t *testing.T) {
	const name = "/Plugin/Lamp"
	base, mod := zentest.Of(505, zentest.Lamp(name, 1, "")), zentest.Of(505, zentest.Lamp(name, 2, ""))
	base.Chunks[0].Name, mod.Chunks[0].Name = "Lamp.uasset", "Elsewhere/Renamed.uasset"
	on, l := listGame(t, map[string]zentest.Container{"Base.utoc": base, "Mod_P.utoc": mod})
	found, err := on.Find(name)
	if err != nil || len(l.Packages) != 1 || l.Overridden != 1 || found != l.Packages[0].File || found.Path != "Elsewhere/Renamed.uasset" {
		t.Fatalf("found %v among %v; %v", found, l.Packages, err)
	}
	if got := on.Name(found); got != name {
		t.Errorf("it is named %s", got)
	}
}

func TestZenBulkDataFollowsItsPatch(t *testing.T) {
	const name = "/Game/Picture"
	p := zentest.Package{
		Name: name, Imports: []string{zentest.LampClass},
		Exports: []zentest.Export{{Name: "Picture", Class: zentest.LampClass, Data: []byte("\x00\x00\x00\x00\x01\x00\x00\x00small")}},
		Bulk:    []zentest.Bulk{{Offset: 2, Size: 3, Flags: bulk.InSeparateFile | bulk.AtEndOfFile}, {Size: 5, Flags: bulk.AlwaysInline}},
	}
	withBulk := func(c zentest.Container, data string) zentest.Container {
		c.Chunks = append(c.Chunks, zentest.Chunk{Name: "Picture.ubulk", ID: zentest.Hash(name), Type: 2, Data: []byte(data)})
		return c
	}
	base := withBulk(zentest.Of(505, p), "..old")
	_, old := listGame(t, map[string]zentest.Container{"Base.utoc": base})
	_, same := listGame(t, map[string]zentest.Container{"Other.utoc": base})
	_, patched := listGame(t, map[string]zentest.Container{"Base.utoc": base, "Base_P.utoc": withBulk(zentest.Of(505), "..new")})
	if a := old.Packages[0]; !a.SameAs(same.Packages[0].File) || a.SameAs(patched.Packages[0].File) {
		t.Error("the hashes miss the change, or make one up")
	}
	checkPayloads(t, patched.Packages[0], p, "new")

	folder, on := t.TempDir(), new(search.Path)
	defer on.Close()
	patch := filepath.Join(folder, "Base_P.utoc")
	if err := errors.Join(base.Write(filepath.Join(folder, "Base.utoc")), zentest.Of(505, p).Write(patch)); err != nil {
		t.Fatal(err)
	}
	checkPayloads(t, on.List(patch).Packages[0], p, "old") // the patch is named alone
}

func checkPayloads(t *testing.T, in search.Input, p zentest.Package, inSibling string) {
	t.Helper()
	f, err := in.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	r, a := bulk.NewReader(f), wire.Load(&f.Context, p.Exports[0].Data, f.Exports[0].Offset)
	defer r.Close()
	for _, want := range []string{inSibling, "small"} {
		got, err := r.Read(bulk.Load(a, f))
		if err = errors.Join(err, a.Err()); err != nil || string(got) != want {
			t.Errorf("got %q, want %q; %v", got, want, err)
		}
	}
}
