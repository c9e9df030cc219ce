package utoc_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/zentest"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
	"github.com/assetlens/assetlens/pkg/pak"
)

var key, otherKey = [32]byte{1, 2, 3}, [32]byte{4}

func sample(c zentest.Container) zentest.Container {
	noise := make([]byte, 700)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	c.MountPoint, c.BlockSize = "../../../Spiel ü/", 512
	for i, name := range []string{"Maps/Bay.umap", "Maps.txt", "Maps/地図/Pier.umap", "Maps-old/Empty.ubulk", "a.uasset"} {
		data := slices.Concat(bytes.Repeat([]byte(name), 60*(i%3)), noise[:i%2*len(noise)])
		if strings.Contains(name, "Empty") {
			data = nil
		}
		c.Chunks = append(c.Chunks, zentest.Chunk{Name: name, ID: uint64(i), Type: 2, Data: data})
	}
	return c
}

type partition struct{ *bytes.Reader }

func (partition) Close() error { return nil }

func open(toc []byte, partitions [][]byte, keys ...pak.Key) (*utoc.Container, *utoc.Directory, error) {
	c, err := utoc.New(bytes.NewReader(toc), func(n int) (utoc.Partition, error) {
		if n >= len(partitions) {
			return nil, utoc.ErrNoData
		}
		return partition{bytes.NewReader(partitions[n])}, nil
	}, utoc.Options{Keys: keys})
	if err != nil {
		return nil, nil, err
	}
	d, err := c.Directory()
	return c, d, err
}

func forms() (all []zentest.Container) {
	for version := 2; version <= 10; version++ {
		all = append(all, zentest.Container{Version: version, Method: "Zlib", Signed: version%2 == 0, SHA1: version%3 == 0})
	}
	return append(all,
		zentest.Container{Version: 8, Method: "Oodle", Key: &key, PartitionSize: 600},
		zentest.Container{Version: 3, Key: &key, Signed: true, PartitionSize: 1024},
		zentest.Container{Version: 10, Method: "Zlib", Key: &key, CounterMode: true},
		zentest.Container{Version: 5, Method: "Zlib", Packed: true},
		zentest.Container{Version: 5, NoHashes: true},
	)
}

func TestEveryForm(t *testing.T) {
	for i, form := range forms() {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			want := sample(form)
			toc, partitions := want.Bytes()
			c, d, err := open(toc, partitions, otherKey, key, otherKey)
			if err != nil {
				t.Fatal(err)
			}
			byName := func(a, b utoc.File) int { return strings.Compare(a.Name, b.Name) }
			if d.MountPoint != want.MountPoint || len(d.Files) != len(want.Chunks) || !slices.IsSortedFunc(d.Files, byName) {
				t.Fatalf("%d files at %s, or they are not sorted", len(d.Files), d.MountPoint)
			}
			for _, chunk := range want.Chunks {
				got, err := fs.ReadFile(d, chunk.Name)
				byID, found := c.Find(utoc.NewChunkID(chunk.ID, chunk.Type))
				if err != nil || !bytes.Equal(got, chunk.Data) || !found || byID.Size() != int64(len(got)) || byID.Verify() != nil {
					t.Errorf("%s: %d bytes, want %d; %v", chunk.Name, len(got), len(chunk.Data), err)
				}
			}
		})
	}
}

func TestChunksWithoutNames(t *testing.T) {
	for version, types := range map[int][3]uint8{1: {2, 3, 10}, 8: {1, 2, 6}} {
		toc, partitions := zentest.Container{Version: version, Chunks: []zentest.Chunk{
			{ID: 0xAB, Type: types[0]}, {ID: 0xAB, Type: types[1]}, {ID: 1, Type: types[2]},
		}}.Bytes()
		_, d, err := open(toc, partitions)
		if err != nil || len(d.Files) != 2 || d.Files[0].Name != "00000000000000ab.uasset" || d.Files[1].Name != "00000000000000ab.ubulk" {
			t.Errorf("version %d: %v, %v", version, d, err)
		}
	}
}

func TestKeys(t *testing.T) {
	toc, partitions := sample(zentest.Container{Version: 8, Key: &key}).Bytes()
	if _, _, err := open(toc, partitions); !errors.Is(err, pak.ErrEncrypted) {
		t.Errorf("no key gives %v", err)
	}
	if _, _, err := open(toc, partitions, otherKey); !errors.Is(err, pak.ErrWrongKey) {
		t.Errorf("a wrong key gives %v", err)
	}
}

func TestDamageStaysWithItsChunk(t *testing.T) {
	toc, partitions := sample(zentest.Container{Version: 8}).Bytes()
	partitions[0][0]++
	partitions[0] = partitions[0][:len(partitions[0])-1]
	_, d, err := open(toc, partitions)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]error{"Maps.txt": utoc.ErrHash, "a.uasset": io.ErrUnexpectedEOF}
	for _, f := range d.Files {
		if err := f.Verify(); !errors.Is(err, want[f.Name]) {
			t.Errorf("%s: got %v, want %v", f.Name, err, want[f.Name])
		}
	}
}

func TestBadTables(t *testing.T) {
	good, partitions := sample(zentest.Container{Version: 8}).Bytes()
	root := bytes.Index(good, []byte{0xFF, 0xFF, 0xFF, 0xFF, 3, 0, 0, 0}) // its name, and its first child
	for want, change := range map[string]struct {
		at    int
		value byte
	}{
		"not an IoStore container":   {0, 0},
		"version 11 is not":          {16, 11},
		"chunk ids of":               {27, 1},
		"described in 16 bytes":      {32, 16},
		"more than a block can name": {39, 0x7F},
		"is not a block size":        {47, 2},
		"leaves its table":           {root + 4, 99},
		"goes round in a circle":     {root + 3*16 + 8, 3},
		"name 99 is not in a table ": {root + 16, 99},
	} {
		toc := slices.Clone(good)
		toc[change.at] = change.value
		if _, _, err := open(toc, partitions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzContainer(f *testing.F) {
	for _, form := range forms() {
		toc, partitions := sample(form).Bytes()
		f.Add(toc, partitions[0])
	}
	f.Fuzz(func(t *testing.T, toc, data []byte) {
		_, d, err := open(toc, [][]byte{data}, key)
		if err != nil {
			return
		}
		for _, file := range d.Files[:min(len(d.Files), 16)] {
			var out bytes.Buffer
			if _, err := file.Copy(&out); err == nil && int64(out.Len()) != file.Size() {
				t.Errorf("%s gave %d bytes of %d, and no error", file.Name, out.Len(), file.Size())
			}
		}
	})
}
