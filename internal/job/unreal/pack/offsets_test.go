package pack

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func words(a *wire.Archive, values ...int64) {
	for _, v := range values {
		a.I32(new(int32(v)))
	}
}

func bytesAt(t testing.TB, f *upk.File, offset, n int64) []byte {
	t.Helper()
	data, err := f.Range(offset, n)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wordsAt(t testing.TB, f *upk.File, offset int64, n int) (values []int64) {
	t.Helper()
	for word := range slices.Chunk(bytesAt(t, f, offset, 4*int64(n)), 4) {
		values = append(values, int64(int32(cursor.Uint(word, f.BigEndian))))
	}
	return values
}

// place is where native data is written: in a package with this summary, and so far from where it first was.
type place struct {
	table.Summary
	moved int64
}

// An offsetCase writes native data as the engine would.
type offsetCase struct {
	name    string
	engine  upktest.Engine
	class   string
	native  func(a *wire.Archive, s place)
	refusal string
}

// sample returns a package of an export that holds no offsets, and one that does.
func (c offsetCase) sample() *upktest.Package {
	p := upktest.New(c.name, c.engine)
	var summary table.Summary
	p.Sections = func(s *table.Summary, _ *wire.Archive) { summary = *s }
	p.Export("Light", 0, "Lamp", upktest.Str("Label", "Lamp"))
	p.At(p.Export(c.class, 0, "Holder", upktest.Str("Label", "Holder"))).Native = func(w *prop.Coder) { c.native(w.Archive, place{summary, 0}) }
	return p
}

func offsetCases() []offsetCase {
	pixels := []byte("sixteen pixels..")
	mips := func(a *wire.Archive, s place) {
		a.Count(3, 0)
		for _, mip := range [][]byte{pixels, pixels[:4], nil} {
			media.LazyArray(a, &mip)
			words(a, a.Offset()+9-s.moved, 1) // a size that happens to look like an offset
		}
	}
	coincidence := func(a *wire.Archive, s place) {
		words(a, a.Offset()+4+1+16-s.moved)
		a.Count(4, 0)
		a.Bytes(pixels)
	}
	mesh := func(a *wire.Archive, s place) {
		coincidence(a, s)
		words(a, a.Offset()+4+1+60+84)
		a.Count(2, 0)
		for sets := range int64(2) {
			a.Bytes(make([]byte, 36))
			words(a, sets)
			a.Bytes(make([]byte, 24*sets+20))
		}
		words(a, 13, 0)
	}
	bulk3 := func(a *wire.Archive, _ place) {
		words(a, 1, 64, 64, 700) // in a texture cache
		words(a, 0, 16, 16, a.Offset()+16)
		a.Bytes(pixels)
	}
	bulk4 := func(a *wire.Archive, flags, size, offset int64) {
		words(a, flags, size, size)
		a.I64(&offset)
	}
	texture := func(streamed int64, origin func(place) int64) func(*wire.Archive, place) {
		return func(a *wire.Archive, s place) {
			a.Name(&wire.Name{Text: "PF_G8"})
			a.I64(new(a.Offset() + 8 + 3*20 + 16))
			bulk4(a, streamed, 256, origin(s))
			bulk4(a, streamed, 64, origin(s)+256)
			bulk4(a, bulk.AlwaysInline|8, 16, a.Offset()+20)
			a.Bytes(pixels)
		}
	}
	const streamed = bulk.AtEndOfFile | bulk.InSeparateFile | bulk.NeverInline
	zero := func(place) int64 { return 0 }
	return []offsetCase{
		{name: "mips of UE1", engine: upktest.UE1, class: "Texture", native: mips},
		{name: "light maps of UE2", engine: upktest.UE2, class: "Model", native: mips},
		{name: "triangles of UE2", engine: upktest.UE2, class: "StaticMesh", native: mesh},
		{name: "bulk data of UE3", engine: upktest.UE3, class: "Texture2D", native: bulk3},
		{name: "compressed big-endian UE3", engine: upktest.UE3Console, class: "Texture2D", native: bulk3},
		{name: "ubulk of UE4.15", engine: upktest.UE4Cooked, class: "Texture2D", native: texture(streamed, zero)},
		{name: "ubulk of UE4.20", engine: upktest.UE4Cooked, class: "Texture2D", native: texture(streamed, func(s place) int64 { return -s.BulkOffset })},
		{name: "ubulk of UE4.26", engine: upktest.UE4Cooked, class: "Texture2D", native: texture(streamed|bulk.NoOffsetFixUp, zero)},
		{name: "bulk area", engine: upktest.UE4, class: "Texture2D", native: func(a *wire.Archive, _ place) { bulk4(a, bulk.AtEndOfFile, 4, 0) }},
		{name: "unknown elements", engine: upktest.UE1, class: "LodMesh", native: coincidence, refusal: "may be an offset"},
		{name: "a game's own mips", engine: upktest.UE2, class: "Texture", native: coincidence, refusal: "may be an offset"},
		{name: "shader cache", engine: upktest.UE3, class: "ShaderCache", native: bulk3, refusal: "shaders"},
		{
			name: "gap in a ubulk", engine: upktest.UE4Cooked, class: "Texture2D", refusal: "may be an offset",
			native: texture(streamed, func(s place) int64 { return 100 - s.BulkOffset }),
		},
	}
}

// growEach returns an edit that changes the size of every export that it can.
func growEach(t testing.TB, s subject) string {
	var dump struct {
		Exports []map[string]any `json:"exports"`
	}
	decoder := json.NewDecoder(strings.NewReader(s.dump(t)))
	decoder.UseNumber()
	if decoder.Decode(&dump) != nil {
		t.Fatal("the dump is not JSON")
	}
	for _, export := range dump.Exports {
		list, ok := export["properties"].([]any)
		switch {
		case !ok || export["error"] != nil || export["class"] == "Class":
		case export["undecoded"] == export["size"] || export["class"] == "RigVMLink": // stored without tags
		case !s.Unversioned():
			export["properties"] = append(list, map[string]any{"name": "Added", "type": "IntProperty", "value": 1})
		case len(list) > 0 && export["rows"] == nil:
			export["properties"] = list[1:]
		}
	}
	text, err := json.Marshal(dump)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// After an edit, native data must be what the engine would have written in its new place.
func TestOffsetsInNativeDataStayRight(t *testing.T) {
	for _, c := range offsetCases() {
		s := subjectOf(t, c.sample())
		for what, edit := range map[string]string{
			"growing":         growEach(t, s),
			"shrinking":       s.replaced(t, `"value":"Holder"`, `"value":"H"`),
			"a longer header": s.replaced(t, `"name":"Label"`, `"name":"`+strings.Repeat("Long", 15)+`"`),
		} {
			after, err := s.try(edit)
			switch {
			case err != nil && (c.refusal == "" || !strings.Contains(err.Error(), c.refusal)), err == nil && c.refusal != "" && what == "growing":
				t.Errorf("%s, %s: want %q, got %v", c.name, what, c.refusal, err)
			case err == nil:
				got, row := object.NewDecoder(after.File, nil).Decode(1).Tail, after.Exports[1]
				want := wire.Save(&after.Context, row.Offset+row.Size-int64(len(got)))
				c.native(want, place{after.Summary, row.Offset + row.Size - s.Exports[1].Offset - s.Exports[1].Size})
				if !bytes.Equal(got, want.Data()) {
					t.Errorf("%s, %s:\n got %x\nwant %x", c.name, what, got, want.Data())
				}
			}
		}
	}
}

func TestSourceDataOfTheUE5EditorIsFollowed(t *testing.T) {
	for payload, refusal := range map[string]string{"\xB7\x75\x63\x62....": "<nil>", "no buffer": "may be an offset"} {
		file, _ := offsetCase{engine: upktest.UE5, class: "Texture2D", native: func(a *wire.Archive, s place) {
			words(a, -1, -1, -1)
			a.I64(&s.BulkOffset)
			words(a, 1)
		}}.sample().Bytes(t)
		base, err := upk.Read(upk.Source{File: bytes.NewReader(slices.Insert(file, len(file)-4, []byte(payload)...))})
		if err != nil {
			t.Fatal(err)
		}
		s := subject{File: base}
		after, err := s.try(growEach(t, s))
		if bulk := after.Summary.BulkOffset; !strings.Contains(fmt.Sprint(err), refusal) || wordsAt(t, after.File, bulk-12, 1)[0] != bulk {
			t.Errorf("%q: want %s, got %v, or a stale offset", payload, refusal, err)
		}
	}
}

func TestDataResourcesAreFollowed(t *testing.T) {
	for _, fromExport := range []bool{true, false} {
		var at, export int64
		p := offsetCase{engine: upktest.UE5, class: "Texture2D", native: func(a *wire.Archive, _ place) {
			words(a, 0)
			at = a.Offset()
			a.Bytes([]byte("pixels"))
		}}.sample()
		p.Flags = wire.NoEditorData
		p.Sections = func(s *table.Summary, a *wire.Archive) {
			s.DataResourcesOffset = int32(a.Offset())
			(&table.DataResources{Version: 1, Rows: []table.DataResource{{Offset: at - export, StoredSize: 6, Size: 6, Outer: 2}}}).Serialize(a)
		}
		if fromExport {
			export = p.Read(t).Exports[1].Offset
		}
		s := subjectOf(t, p)
		after := s.edited(t, growEach(t, s))
		if fromExport {
			export = after.Exports[1].Offset
		}
		if got := bytesAt(t, after.File, export+resources(t, after.File)[0].Offset, 6); string(got) != "pixels" {
			t.Errorf("counted from the export: %v; the payload is %q", fromExport, got)
		}
	}
}

func parsed(t testing.TB, f *upk.File, offset int32, load func(*wire.Archive)) {
	t.Helper()
	if offset <= 0 {
		return
	}
	if _, err := f.Parse(int64(offset), 4096, limits.UnrealTable, load); err != nil {
		t.Fatal(err)
	}
}

func resources(t testing.TB, f *upk.File) []table.DataResource {
	var all table.DataResources
	parsed(t, f, f.Summary.DataResourcesOffset, all.Serialize)
	return all.Rows
}

// landmarks returns the bytes that the header points to and that no edit changes.
func landmarks(t testing.TB, f *upk.File) map[string]string {
	s, found := &f.Summary, map[string]string{}
	mark := func(name string, offset, n int64) {
		if offset > 0 {
			found[name] = string(bytesAt(t, f, offset, min(n, f.Data.Size()-offset)))
		}
	}
	mark("bulk area", s.BulkOffset, f.Data.Size())
	mark("trailer", s.PayloadsOffset, f.Data.Size())
	mark("depends table", int64(s.DependsOffset), 4*int64(len(f.Exports)))
	mark("gatherable text", int64(s.GatherableText.Offset), 16*int64(s.GatherableText.Count))
	mark("searchable names", int64(s.SearchableNamesOffset), 4)
	mark("metadata", int64(s.MetadataOffset), 8)
	var thumbnails []table.Thumbnail
	parsed(t, f, s.ThumbnailsOffset, func(a *wire.Archive) { table.Rows(a, &thumbnails, int32(a.Count(0, 12))) })
	for i, row := range thumbnails {
		mark(fmt.Sprint("thumbnail ", i), int64(row.Offset), 12)
	}
	if f.Has(wire.RegistryDependencies) && f.Editor() && s.RegistryOffset > 0 {
		found["registry"] = fmt.Sprint(wordsAt(t, f, int64(s.RegistryOffset), 1)[0] - int64(s.RegistryOffset))
	}
	return found
}

func checkSections(t testing.TB, before, after *upk.File) {
	t.Helper()
	now := landmarks(t, after)
	for name, was := range landmarks(t, before) {
		if now[name] != was {
			t.Errorf("%s: the %s is not where the header says", before.Name, name)
		}
	}
}

// pointersAhead returns, by distance from the export's end, the numbers in its
// undecoded bytes that hold the offset just past themselves, as inline bulk data does.
func pointersAhead(d *object.Decoder, i int) (places []int) {
	tail, row := d.Decode(i).Tail, d.File.Exports[i]
	for at := 0; at+4 <= len(tail); at++ {
		if gap := int64(cursor.Uint(tail[at:at+4], d.File.BigEndian)) - (row.Offset + row.Size - int64(len(tail)-at)); gap == 4 || gap == 8 {
			places = append(places, len(tail)-at)
		}
	}
	return places
}

// numberAt returns the four bytes at a place that pointersAhead gave.
func numberAt(d *object.Decoder, i, place int) []byte {
	tail := d.Decode(i).Tail
	return tail[len(tail)-place:][:4]
}

func TestCorpusSurvivesGrowingEveryExport(t *testing.T) {
	root := corpus.Path(t, "unreal")
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if f, openErr := search.Open(upk.Place{Path: path}, 0); openErr == nil && filepath.Ext(path) != ".uexp" {
			if !f.Zen { // which cannot be edited
				t.Run(strings.TrimPrefix(path, root), func(t *testing.T) { growReal(t, subject{File: f}) })
			}
			return f.Close()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func growReal(t *testing.T, s subject) {
	if beside, _ := filepath.Glob(filepath.Join(filepath.Dir(s.Place.Path), "*.usmap")); len(beside) > 0 {
		s.mappings, _ = sources.ReadMappings(beside[0])
	}
	was := object.NewDecoder(s.File, s.mappings)
	s.File = was.File
	after, err := s.try(growEach(t, s))
	if err != nil && strings.Contains(err.Error(), "would store this edit differently") {
		t.Skip("the release must be named: ", err)
	} else if err != nil {
		t.Fatal(err)
	}
	checkSections(t, s.File, after.File)
	now := object.NewDecoder(after.File, s.mappings)
	for i := range s.Exports {
		class := s.ClassName(wire.Index(i + 1))
		if !s.Has(wire.BulkData) || !slices.ContainsFunc([]string{"Texture", "Sound", "Mesh", "BodySetup"}, func(kind string) bool { return strings.Contains(class, kind) }) {
			continue
		}
		before, got := pointersAhead(was, i), pointersAhead(now, i)
		// A number that the edit left alone may look like an offset after the move, by chance.
		got = slices.DeleteFunc(got, func(place int) bool {
			return !slices.Contains(before, place) && bytes.Equal(numberAt(was, i, place), numberAt(now, i, place))
		})
		if !slices.Equal(before, got) {
			t.Errorf("%s had offsets at %v from its end, and now at %v", s.Path(wire.Index(i+1)), before, got)
		}
	}
}
