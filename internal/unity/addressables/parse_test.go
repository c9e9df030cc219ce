package addressables_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/catalogtest"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

const (
	hash = "000102030405060708090a0b0c0d0e0f"
	guid = "9c000000000000000000000000000001"
)

func sample() []catalogtest.Location {
	return []catalogtest.Location{
		catalogtest.Bundle(catalogtest.Local, "ui.bundle", catalogtest.Options{Hash: hash, CRC: 4000000000, Name: "ui_all", Size: 12}),
		catalogtest.Bundle("https://host/content/?path=/", "sea.bundle", catalogtest.Options{Hash: hash, Name: "sea", Size: 345}),
		{Keys: []string{"Ships/灯台", guid, "coast"}, ID: "Assets/No#1/灯台.png", Type: "UnityEngine.Texture2D", Needs: []int{1, 0, 1}},
		{Keys: []string{"Ships/灯台", guid, "coast"}, ID: "Assets/No#1/灯台.png", Type: "UnityEngine.Sprite", Needs: []int{1, 0, 1}},
		{Keys: []string{"Intro"}, Number: 3, ID: "Scenes/Intro", Type: catalogtest.SceneType},
		{Keys: []string{"Indirect"}, ID: "0", Type: "Game.Atlas", Needs: []int{3}},
	}
}

const sampleText = `ui.bundle ` + catalogtest.Local + `ui.bundle ui_all ` + hash + ` 4000000000 12 true
sea.bundle https://host/content/?path=/sea.bundle sea ` + hash + ` 0 345 false
Ships/灯台 ` + guid + ` [coast] [] Assets/No#1/灯台.png Texture2D [sea.bundle ui.bundle]
Ships/灯台 ` + guid + ` [coast] [] Assets/No#1/灯台.png Sprite [sea.bundle ui.bundle]
Intro  [] [3] Scenes/Intro Scene []
Indirect  [] [] 0 Atlas [sea.bundle ui.bundle]
`

func describe(c *addressables.Catalog) string {
	var text strings.Builder
	for _, b := range c.Bundles {
		fmt.Fprintln(&text, b.Name, b.Location, b.CacheName, b.Hash, b.CRC, b.Size, b.IsLocal())
	}
	for _, a := range c.Addresses {
		fmt.Fprintln(&text, a.Address, a.GUID(), a.Labels(), a.Numbers, a.Path, a.ShortType(), addressables.Names(a.Bundles))
	}
	return text.String()
}

func parse(data []byte) (*addressables.Catalog, error) {
	return addressables.Parse(bytes.NewReader(data), int64(len(data)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// written returns the bytes of the file that write makes.
func written(t testing.TB, write func(path string) error) []byte {
	path := filepath.Join(t.TempDir(), "file")
	if err := write(path); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(path))
}

func everyFormat(t testing.TB) map[string][]byte {
	plain := catalogtest.JSON(sample(), catalogtest.JSONStyle{})
	var indented bytes.Buffer
	_ = json.Indent(&indented, plain, "\r", "\t")
	var members map[string]json.RawMessage
	_ = json.Unmarshal(plain, &members)
	keys := members["m_KeyDataString"]
	delete(members, "m_KeyDataString")
	return map[string][]byte{
		"json reordered":      fmt.Appendf(nil, `{"m_KeyDataString":%s,%s`, keys, must(json.Marshal(members))[1:]),
		"json":                plain,
		"json with m_Keys":    catalogtest.JSON(sample(), catalogtest.JSONStyle{PrimaryKeys: true}),
		"json with prefixes":  catalogtest.JSON(sample(), catalogtest.JSONStyle{Prefixes: true}),
		"json with a BOM":     append([]byte("\ufeff"), indented.Bytes()...),
		"json in UTF-16":      must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain)),
		"binary 1":            catalogtest.Binary(sample(), catalogtest.BinaryStyle{Version: 1, FirstPartFirst: true}),
		"binary 1, from 1.28": catalogtest.Binary(sample(), catalogtest.BinaryStyle{Version: 1}),
		"binary 2":            catalogtest.Binary(sample(), catalogtest.BinaryStyle{Version: 2}),
		"binary 3":            catalogtest.Binary(sample(), catalogtest.BinaryStyle{Version: 3}),
		"bundled":             written(t, func(path string) error { return catalogtest.WriteBundled(path, plain) }),
	}
}

func TestEveryFormatReadsAlike(t *testing.T) {
	for name, data := range everyFormat(t) {
		if c, err := parse(data); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := describe(c); got != sampleText {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, sampleText)
		}
	}
}

func manifest(t testing.TB) []byte {
	return written(t, func(path string) error { return catalogtest.WriteManifest(path, "paints", "ships/tug") })
}

func TestManifest(t *testing.T) {
	c := must(parse(manifest(t)))
	tug := c.Bundles[1]
	if c.Format != addressables.Manifest || tug.Name != "ships/tug" || !tug.IsCached() || len(tug.Dependencies) != 1 || tug.Dependencies[0] != c.Bundles[0] {
		t.Errorf("got %s with %+v", c.Format, tug)
	}
}

func TestCutCatalogsAreRefused(t *testing.T) {
	for name, data := range everyFormat(t) {
		for size := 0; size < len(data); size += 7 {
			if _, err := parse(data[:size]); err == nil {
				t.Errorf("%s: %d of %d bytes were accepted", name, size, len(data))
			}
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	if _, err := parse(catalogtest.Binary(sample(), catalogtest.BinaryStyle{Version: 4})); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a later version: %v", err)
	}
	text := bytes.Replace(everyFormat(t)["json"], []byte(`"Scenes/Intro",`), nil, 1)
	_, err := parse(text)
	if failure, ok := errors.AsType[*cursor.Error](err); !ok || failure.Path != "m_EntryDataString" || failure.Offset != 4+5*28 {
		t.Errorf("an index past the IDs: %v", err)
	}
}

func TestLoopsAndRepeatsAreBounded(t *testing.T) {
	// The primary key of the only location becomes a chain that leads to itself.
	data := catalogtest.Binary([]catalogtest.Location{{Keys: []string{"a/b"}, ID: "c", Type: "T"}}, catalogtest.BinaryStyle{Version: 2})
	first := bytes.Index(data, []byte("\x01\x00\x00\x00a")) + 5
	binary.LittleEndian.PutUint32(data[first+4:], uint32(first))
	if _, err := parse(data); err == nil || !strings.Contains(err.Error(), "parts") {
		t.Errorf("a loop: %v", err)
	}

	long, locations := strings.Repeat("x", 1<<16), make([]catalogtest.Location, 200)
	for i := range locations {
		locations[i] = catalogtest.Location{Keys: []string{fmt.Sprint(i)}, ID: long, Type: "T"}
	}
	for _, data := range [][]byte{catalogtest.JSON(locations, catalogtest.JSONStyle{}), catalogtest.Binary(locations, catalogtest.BinaryStyle{Version: 2})} {
		if _, err := parse(data); err == nil || !strings.Contains(err.Error(), "repeats") {
			t.Errorf("a repeated string: %v", err)
		}
	}

	cycle := []catalogtest.Location{{Keys: []string{"a"}, Type: "T", Needs: []int{1}}, {Keys: []string{"b"}, Type: "T", Needs: []int{0}}}
	if c, err := parse(catalogtest.JSON(cycle, catalogtest.JSONStyle{})); err != nil || len(c.Addresses) != 2 {
		t.Errorf("addresses that need each other: %v", err)
	}
}

func TestUpdateChangesOnlyWhatWasAsked(t *testing.T) {
	for name, data := range everyFormat(t) {
		file := &addressables.File{Path: filepath.Join(t.TempDir(), "catalog")}
		if err := os.WriteFile(file.Path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		// The numbers change their length, and the two bundles had one hash.
		found := &addressables.Found{Catalog: must(file.Parse()), File: file}
		one := must(parse(must(found.Update(map[*addressables.Bundle]addressables.Measure{found.Bundles[0]: {CRC: 7, Size: 123}}))))
		want := strings.Replace(sampleText, hash+" 4000000000 12", one.Bundles[0].Hash+" 7 123", 1)
		if got := describe(one); got != want || one.Bundles[0].Hash == hash {
			t.Errorf("%s:\n%s", name, got)
		}
		both := must(parse(must(found.Update(map[*addressables.Bundle]addressables.Measure{found.Bundles[0]: {CRC: 7}, found.Bundles[1]: {CRC: 8, Size: 9}}))))
		if sea := both.Bundles[1]; both.Bundles[0].CRC != 7 || sea.CRC != 0 || sea.Size != 9 || sea.Hash == hash {
			t.Errorf("%s: a bundle without a CRC became %+v", name, sea)
		}
	}
}

func fuzz(f *testing.F, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := parse(data)
		if (c == nil) == (err == nil) {
			t.Fatalf("got %v with the error %v", c, err)
		}
		if c != nil {
			describe(c)
			c.Labels()
		}
	})
}

func FuzzBinary(f *testing.F) { fuzz(f, everyFormat(f)["binary 1"], everyFormat(f)["binary 2"]) }

func FuzzBundled(f *testing.F) { fuzz(f, everyFormat(f)["bundled"], manifest(f)) }

// FuzzJSON changes the tables themselves, since most changes to their base64 only break that.
func FuzzJSON(f *testing.F) {
	var seed struct {
		Keys    []byte `json:"m_KeyDataString"`
		Buckets []byte `json:"m_BucketDataString"`
		Entries []byte `json:"m_EntryDataString"`
		Extra   []byte `json:"m_ExtraDataString"`
	}
	text := everyFormat(f)["json with prefixes"]
	_ = json.Unmarshal(text, &seed)
	f.Add(text, seed.Keys, seed.Buckets, seed.Entries, seed.Extra)
	f.Fuzz(func(t *testing.T, text, keys, buckets, entries, extra []byte) {
		tables := seed
		tables.Keys, tables.Buckets, tables.Entries, tables.Extra = keys, buckets, entries, extra
		// The later of two equal members wins.
		c, err := parse(fmt.Appendf(nil, "%s,%s", bytes.TrimSuffix(text, []byte("}")), must(json.Marshal(tables))[1:]))
		if (c == nil) == (err == nil) {
			t.Fatalf("got %v with the error %v", c, err)
		}
	})
}
