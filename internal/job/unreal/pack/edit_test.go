package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// subject is a package to edit.
type subject struct {
	*upk.File
	mappings *usmap.Mappings
}

func subjectOf(t testing.TB, p *upktest.Package) subject { return subject{p.Read(t), p.Mappings} }

func (s subject) dump(t testing.TB) string {
	t.Helper()
	var text strings.Builder
	d := object.NewDecoder(s.File, s.mappings)
	all := render.Sections{Names: true, Imports: true, Exports: true, Properties: true}
	err := parallel.Stream(&text, 1, parallel.Count(1), func(_ int, out *parallel.Buffer) error {
		return render.JSON(out, render.Package{File: d.File, Decode: d.Decode}, all)
	})
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// try returns the edited package, which is s itself if nothing changed.
func (s subject) try(edit string) (subject, error) {
	for record, err := range jsonedit.Records("e.json", strings.NewReader(edit)) {
		var result *Result
		if err == nil {
			result, err = Apply(context.Background(), s.File, s.mappings, record)
		}
		if err != nil || result.File == nil {
			return s, err
		}
		s.File, err = result.read(s.File)
		return s, err
	}
	return s, errors.New("no record")
}

func (s subject) edited(t testing.TB, edit string) subject {
	t.Helper()
	after, err := s.try(edit)
	if err != nil {
		t.Fatalf("%s: %v", s.Name, err)
	}
	return after
}

// replaced edits the first place in the dump where each old text stands.
func (s subject) replaced(t testing.TB, oldNew ...string) string {
	t.Helper()
	text := s.dump(t)
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			t.Fatalf("%s: the dump has no %s", s.Name, oldNew[i])
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

var placeInFile = regexp.MustCompile(`"size":\d+,"offset":\d+,`)

// values returns the part of a dump's exports that does not depend on the layout.
func (s subject) values(t testing.TB) string {
	_, exports, _ := strings.Cut(s.dump(t), `"exports":`)
	return placeInFile.ReplaceAllString(exports, "")
}

func TestUnchangedDumpChangesNothing(t *testing.T) {
	for _, p := range upktest.Samples(t) {
		if s := subjectOf(t, p); s.edited(t, s.dump(t)).File != s.File {
			t.Errorf("%s changed", p.Name)
		}
	}
}

// An edit is written as the dump of its result would be, so that the two can be compared whole.
func TestEditsReadBackAndChangeNothingElse(t *testing.T) {
	const watts = `{"name":"Watts","type":"IntProperty","index":0,"value":60},`
	edits := []struct {
		since    wire.Gate
		old, new string
	}{
		{0, `"value":40`, `"value":-41`},
		{0, `"value":true`, `"value":false`},
		{0, `"Zoë"`, `"灯台守 of the north pier"`},
		{0, `"Zoë"`, `""`},
		{0, `"value":"North"`, `"value":"South_12"`},
		{0, `"Z":0.5`, `"Z":-0.0`},
		{0, watts, ``},
		{0, watts, watts + `{"name":"Tag","type":"NameProperty","index":0,"value":"Added"},`},
		{0, `"value":2,"target":"Harbour.Lamp_0"`, `"value":3,"target":"Harbour.Lamp_1"`},
		{wire.Engine4, `"Tallow"}]`, `"Tallow"}],[{"name":"Cost","type":"IntProperty","index":0,"value":9}]`},
		{wire.Engine4, `[6,18]`, `[6,12,18]`},
		{wire.Engine4, `"value":"EMode::Flash"`, `"value":"EMode::Steady"`},
		{wire.Engine4, `{"key":"Wicks","value":3}`, `{"key":"Wicks","value":3},{"key":"Matches","value":0}`},
		{wire.Engine4, `"Shine on"`, `"Shine on and on"`},
		{wire.Engine4, `"value":"/Game/Maps/Bay.Bay"`, `"value":"/Game/Maps/Reef.Reef"`},
		{wire.Engine4, `"rows":[`, `"rows":[{"name":"Peat","properties":[{"name":"Cost","type":"IntProperty","index":0,"value":2}]},`},
		{wire.Engine4, `"Keep out"}`, `"Keep out"},{"key":"Slow","value":"Dead slow"}`},
	}
	for _, p := range upktest.Samples(t) {
		s := subjectOf(t, p)
		for _, e := range edits {
			if !s.Has(e.since) {
				continue
			}
			after := s.edited(t, s.replaced(t, e.old, e.new))
			if got, want := after.values(t), strings.Replace(s.values(t), e.old, e.new, 1); got != want {
				t.Errorf("%s with %s:\n got %s\nwant %s", p.Name, e.new, got, want)
			}
			checkSections(t, s.File, after.File)
		}
	}
}

// withImport adds the import of a texture beside Brass, and makes it the lamp's skin.
func withImport(t testing.TB, s subject) string {
	brass := s.Imports[3]
	path := s.Path(-4)
	return s.replaced(t,
		`],"exports"`, fmt.Sprintf(`,{"classPackage":%q,"className":"Texture","outer":%d,"name":"Copper"}],"exports"`, brass.ClassPackage.Text, brass.Outer),
		`"target":"`+path, `"target":"`+strings.Replace(path, "Brass", "Copper", 1))
}

func TestAddedImportCanBeReferredToByPath(t *testing.T) {
	for _, p := range upktest.Samples(t) {
		s := subjectOf(t, p)
		after := s.edited(t, withImport(t, s))
		skin := prop.Find(object.NewDecoder(after.File, s.mappings).Decode(1).Properties.Fields, "Skin")
		if path := after.Path(skin.Value.Index()); !strings.HasSuffix(path, "Textures.Copper") {
			t.Errorf("%s: the skin is %s", p.Name, path)
		}
	}
}

func TestExportsThatAreLeftOutAreKept(t *testing.T) {
	s := subjectOf(t, upktest.Sample(t, "a", upktest.UE4))
	after := s.edited(t, `{"version": 522.0, "exports": [{"path": "Signs", "namespace": "Port"}]}`)
	if got, want := after.values(t), strings.Replace(s.values(t), `"namespace":"Harbour"`, `"namespace":"Port"`, 1); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEditorOnlyNameIsOpenedToTheGame(t *testing.T) {
	const editorOnly, everywhere = "North\x00\x10\x00\x04\x00", 0x70010
	file, _ := upktest.Sample(t, "a", upktest.UE1).Bytes(t)
	at := bytes.Index(file, []byte("North\x00"))
	copy(file[at:], editorOnly)
	f, err := upk.Read(upk.Source{File: bytes.NewReader(file)})
	if err != nil {
		t.Fatal(err)
	}
	after := subject{File: f}.edited(t, `{"exports": [{"path": "Harbour.Lamp_1", "properties": [{"name": "North", "type": "IntProperty", "value": 1}]}]}`)
	for i, entry := range after.Names.Entries {
		if entry.Flags != everywhere || entry.Text == "North" && f.Names.Entries[i].Flags == everywhere {
			t.Errorf("%s has the flags %#x, and %#x in the base", entry.Text, entry.Flags, f.Names.Entries[i].Flags)
		}
	}
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	s := subjectOf(t, upktest.Sample(t, "a", upktest.UE4))
	for cause, change := range map[string][2]string{
		"dumped from another file":        {`"guid":"0`, `"guid":"1`},
		"not in the base's name table":    {`"names":["None"`, `"names":["Some"`},
		"flags cannot be edited":          {`"guid":`, `"flagNames":["Cooked"],"guid":`},
		"cannot be added or renamed":      {`"path":"Harbour.Lamp_1"`, `"path":"Harbour.Lamp_9"`},
		`did you mean "properties"`:       {`"properties":[]`, `"propertis":[]`},
		"this export has no rows":         {`"properties":[]`, `"rows":[{}]`},
		"cannot be null":                  {`"properties":[]`, `"properties":null`},
		"Watts is given twice":            {`"name":"Radius","type":"FloatProperty"`, `"name":"Watts","type":"FloatProperty"`},
		`two entries called "oil"`:        {`"name":"Gas"`, `"name":"oil"`},
		"properties[0].value: want a":     {`"value":40`, `"value":"many"`},
		`has both "value" and "raw"`:      {`"value":40`, `"value":40,"raw":""`},
		"Harbour.Lamb":                    {`"target":"Harbour.Lamp_0"`, `"target":"Harbour.Lamb"`},
		"className: cannot be empty":      {`"className":"Package"`, `"className":""`},
		"only explains":                   {`"path":"/Game/Textures.Brass"`, `"path":"/Game/Textures.Tin"`},
		"imports[0]":                      {`"outer":0`, `"outer":-1`},
		"Harbour.Lamp_1 is given twice":   {`"exports":[`, `"exports":[{"path":"Harbour.Lamp_1"},`},
		"properties[6].value":             {`,"Z":0.5`, ``},
		"exports[2].properties[1].value:": {`"value":2,"target":"Harbour.Lamp_0"`, `"value":99`},
	} {
		_, err := s.try(s.replaced(t, change[:]...))
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.HasPrefix(err.Error(), "e.json: line 1") {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestExportThatDoesNotDecodeCannotBeEdited(t *testing.T) {
	s := subjectOf(t, upktest.Sample(t, "a", upktest.UE5Cooked))
	edit := s.replaced(t, `"value":40`, `"value":41`)
	s.mappings = nil
	if _, err := s.try(edit); err == nil || !strings.Contains(status.WithAdvice(err.Error(), err), "--usmap") {
		t.Errorf("got %v", err)
	}
}

func TestCookedExportPreloadsWhatItNowRefersTo(t *testing.T) {
	checkPreloads(t, upktest.Sample(t, "tagged", upktest.UE4Cooked))
	checkPreloads(t, upktest.Sample(t, "unversioned", upktest.UE5Cooked))
}

func checkPreloads(t *testing.T, p *upktest.Package) {
	for i := range 2 {
		p.Exports[1+i].FirstPreload, p.Exports[1+i].Preloads = int32(i), [4]int32{2: 1}
	}
	p.Sections = func(s *table.Summary, a *wire.Archive) {
		s.Preloads = table.Section{Count: 2, Offset: int32(a.Offset())}
		words(a, -6, -2)
	}
	s := subjectOf(t, p)
	after := s.edited(t, withImport(t, s))
	lamp, next := after.Exports[1], after.Exports[2]
	got := fmt.Sprint(wordsAt(t, after.File, int64(after.Summary.Preloads.Offset), int(after.Summary.Preloads.Count)), lamp.FirstPreload, lamp.Preloads, next.FirstPreload)
	if want := "[-11 -6 -2] 0 [0 1 1 0] 2"; got != want {
		t.Errorf("%s: got %s, want %s", p.Name, got, want)
	}
}

// editorSample has a thumbnail and registry data.
func editorSample(t testing.TB) *upktest.Package {
	p := upktest.Sample(t, "editor", upktest.UE5)
	p.Sections = func(s *table.Summary, a *wire.Archive) {
		picture := int32(a.Offset())
		words(a, 1, 1, 4, 0x474E5089)
		s.ThumbnailsOffset = int32(a.Offset())
		words(a, 1)
		(&table.Thumbnail{Class: wire.String{Text: "Light"}, Offset: picture}).Serialize(a)
		s.RegistryOffset = int32(a.Offset())
		words(a, int64(s.RegistryOffset)+12, 0, 0)
		words(a, int64(len(p.Imports)), 0b101, 0) // which imports and soft packages the game needs
	}
	return p
}

func TestEditorLearnsOfNewDependencies(t *testing.T) {
	s := subjectOf(t, editorSample(t))
	after := s.edited(t, strings.Replace(withImport(t, s), `"value":"/Game/Maps/Bay.Bay"`, `"value":"/Game/Maps/Reef.Reef"`, 1))
	checkSections(t, s.File, after.File)
	soft, err := after.SoftPackages()
	bits := wordsAt(t, after.File, wordsAt(t, after.File, int64(after.Summary.RegistryOffset), 1)[0], 4)
	if got, want := fmt.Sprint(soft, bits, err), fmt.Sprint("[/Game/Maps/Reef] ", []int{11, 1<<10 | 0b101, 1, 1}, nil); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzApply changes both the JSON and the base. What is written must read back, and then be a fixed point.
func FuzzApply(f *testing.F) {
	packages := append(upktest.Samples(f), editorSample(f))
	for _, c := range offsetCases() {
		packages = append(packages, c.sample())
	}
	files, sidecars := make([][]byte, len(packages)), make([][]byte, len(packages))
	for i, p := range packages {
		files[i], sidecars[i] = p.Bytes(f)
		s := subjectOf(f, p)
		f.Add(uint8(i), growEach(f, s), uint16(0), []byte{})
		if strings.Contains(s.dump(f), "Brass") {
			f.Add(uint8(i), withImport(f, s), uint16(0), []byte{})
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, edit string, at uint16, damage []byte) {
		i := int(which) % len(packages)
		data := append(bytes.Clone(files[i]), sidecars[i]...)
		copy(data[int(at)%len(data):], damage)
		src := upk.Source{File: bytes.NewReader(data[:len(files[i])]), Release: packages[i].Release}
		if sidecars[i] != nil {
			src.Sidecar = bytes.NewReader(data[len(files[i]):])
		}
		base, err := upk.Read(src)
		if err != nil {
			return
		}
		after, err := subject{base, packages[i].Mappings}.try(edit)
		if err != nil || after.File == base || len(damage) > 0 {
			return
		}
		checkSections(t, base, after.File)
		if after.edited(t, after.dump(t)).File != after.File {
			t.Error("the result's own dump changes it")
		}
	})
}

func TestPreloadsThatExportsShareAreRefused(t *testing.T) {
	p := upktest.Sample(t, "shared", upktest.UE4Cooked)
	for i := range p.Exports {
		p.Exports[i].FirstPreload, p.Exports[i].Preloads = 0, [4]int32{2: 2}
	}
	p.Sections = func(s *table.Summary, a *wire.Archive) {
		s.Preloads = table.Section{Count: 2, Offset: int32(a.Offset())}
		words(a, -6, -2)
	}
	s := subjectOf(t, p)
	if _, err := s.try(withImport(t, s)); err == nil || !strings.Contains(err.Error(), "preload table is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestResourceInAnEmptyExportFarOutsideTheFile(t *testing.T) {
	far := []table.Export{{Offset: math.MaxInt64}}
	l := &layout{editor: &editor{base: &upk.File{Exports: far}}, exports: far}
	resource := table.DataResource{Outer: 1}
	l.moveInlineResource(&resource, 0)
	if l.err != nil || resource.Offset != 0 {
		t.Errorf("moved to %d, %v", resource.Offset, l.err)
	}
}
