package iostore_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/internal/testkit/paktest"
	"github.com/assetlens/assetlens/internal/testkit/zentest"
	"github.com/assetlens/assetlens/pkg/archive"
	"github.com/assetlens/assetlens/pkg/iostore"
	"github.com/assetlens/assetlens/pkg/pak"
)

const fixtures = "../../fixtures/iostore/"

func open(t *testing.T, path string, options ...iostore.Option) *iostore.Container {
	t.Helper()
	c, err := iostore.Open(path, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

func write(t *testing.T, c zentest.Container) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "Game.utoc")
	if err := c.Write(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFS(t *testing.T) {
	if err := fstest.TestFS(open(t, fixtures+"Paks/Pier.utoc"), "Pier/Beacon.uasset", "Pier/Beacon.ubulk"); err != nil {
		t.Error(err)
	}
}

func TestPartitionsAndCodecs(t *testing.T) {
	data := []byte(strings.Repeat("a block ", 40))
	path := write(t, zentest.Container{
		Version: 8, Method: "Homemade", BlockSize: 64, PartitionSize: 128, Chunks: []zentest.Chunk{{Name: "a.ubulk", Type: 2, Data: data}},
	})
	if _, err := open(t, path).Open("a.ubulk"); !errors.Is(err, pak.ErrNoCodec) {
		t.Errorf("an unknown method gives %v", err)
	}
	c := open(t, path, iostore.WithCodec("HOMEMADE", paktest.Reverse))
	if got, err := fs.ReadFile(c, "a.ubulk"); err != nil || !bytes.Equal(got, data) || c.Entries()[0].Method != "Homemade" {
		t.Errorf("%q, %v", got, err)
	}
	wrong := open(t, path, iostore.WithCodec("Homemade", func(dst, src []byte) error { copy(dst, src); return nil }))
	if err := wrong.Entries()[0].Verify(); !errors.Is(err, iostore.ErrHash) || !strings.Contains(err.Error(), "Game.utoc/a.ubulk") {
		t.Errorf("wrong bytes give %v", err)
	}
}

func TestListingNeedsNoData(t *testing.T) {
	path := write(t, zentest.Many(300))
	if err := os.Remove(strings.TrimSuffix(path, "utoc") + "ucas"); err != nil {
		t.Fatal(err)
	}
	c := open(t, path)
	names, err := fs.Glob(c, "*/*/*.uasset")
	if err != nil || len(names) != 299 {
		t.Fatalf("%d names, %v", len(names), err)
	}
	if _, err := c.Open(names[0]); !errors.Is(err, iostore.ErrNoData) || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening gives %v", err)
	}
}

func TestRefusals(t *testing.T) {
	for name, want := range map[string]error{"Locked.utoc": pak.ErrEncrypted, "Locked.ucas": iostore.ErrNotContainer, "None.utoc": fs.ErrNotExist} {
		if _, err := iostore.Open(fixtures + name); !errors.Is(err, want) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestClosed(t *testing.T) {
	c := open(t, fixtures+"Paks/Pier.utoc")
	r, err := c.Entries()[0].Open()
	if err = errors.Join(err, c.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := r.Read(make([]byte, 1)); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("a read after Close gives %v", err)
	}
	if _, err := archive.OpenFS(c, c.Entries()[0].Name); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("opening a package after Close gives %v", err)
	}
}

type Lamp struct {
	archive.Identity
	Watts int32
	Next  *Lamp
}

func TestLoaderLinksAcrossContainers(t *testing.T) {
	encoded := zentest.SampleMappings()
	mappings, err := archive.ReadMappings(bytes.NewReader(encoded), int64(len(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	game, some := archive.NewLoader(archive.WithMappings(mappings)), archive.NewLoader(archive.WithMappings(mappings))
	defer game.Close()
	defer some.Close()
	if err := errors.Join(game.AddPath(fixtures+"Paks"), some.AddFS(open(t, fixtures+"Paks/Quay.utoc"), ""), some.AddPath(fixtures+"Paks/Pier.utoc")); err != nil {
		t.Fatal(err)
	}
	for loader, watts := range map[*archive.Loader]int32{game: 75, some: 40} {
		lamp, err := archive.Load[*Lamp](loader, "/Game/Quay/Lantern.Lantern")
		if err != nil || lamp.Watts != watts || lamp.Next == nil || lamp.Next.Name != "Spare" || lamp.Next.Watts != 1 {
			t.Errorf("want %d watts: %+v, %v", watts, lamp, err)
		}
	}
}

func TestPackageFromMemory(t *testing.T) {
	data, err := fs.ReadFile(open(t, fixtures+"Paks/Quay.utoc"), "Quay/Torch.uasset")
	if err != nil {
		t.Fatal(err)
	}
	p, err := archive.NewPackage(bytes.NewReader(data), int64(len(data)))
	if err != nil || p.Name != "Torch" || p.Export("Torch.Spare") == nil || p.Version.UE5 != 1013 {
		t.Errorf("%+v, %v", p, err)
	}
}

func TestRealContainersMatchTheirHashes(t *testing.T) {
	for _, name := range []string{"Tagged-Zlib", "Tagged-OodlePartitioned", "Unversioned-Oodle"} {
		entries := open(t, corpus.Path(t, "unreal/cue4parse/iostore/"+name+".utoc")).Entries()
		for _, e := range entries {
			if err := e.Verify(); err != nil {
				t.Error(err)
			}
		}
		if len(entries) != 111 {
			t.Errorf("%s has %d entries", name, len(entries))
		}
	}
}
