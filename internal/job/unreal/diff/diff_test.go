package diff_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	fielddiff "github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/deps"
	"github.com/assetlens/assetlens/internal/job/unreal/diff"
	"github.com/assetlens/assetlens/internal/job/unreal/dump"
	"github.com/assetlens/assetlens/internal/job/unreal/extract"
	"github.com/assetlens/assetlens/internal/job/unreal/pack"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/testkit/paktest"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
)

type files map[string][]byte

func (f files) write(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	for name, data := range f {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func (f files) pak(mount string) []byte {
	p := paktest.Pak{Version: 11, MountPoint: mount}
	for i, name := range slices.Sorted(maps.Keys(f)) {
		p.Files = append(p.Files, paktest.File{Name: name, Data: f[name], Method: [...]string{"", "Zlib"}[i%2]})
	}
	return p.Bytes()
}

const pixels = "Pixels that no export holds, long enough for a cut to land in them. "

// editorTexture has bulk data before its closing tag.
func editorTexture(t *testing.T, payload string) files {
	file, _ := upktest.Sample(t, "A", upktest.UE4).Bytes(t)
	return files{"A.uasset": slices.Insert(file, len(file)-4, []byte(strings.Repeat(payload, 20))...)}
}

func cookedTexture(t *testing.T, payload string) files {
	f := files(upktest.Sample(t, "A", upktest.UE4Cooked).Files(t))
	f["A.ubulk"] = []byte(strings.Repeat(payload, 20))
	return f
}

// differences returns a line for each changed field or whole subject.
func differences(t *testing.T, before, after string) (lines []string) {
	t.Helper()
	var log status.Log
	for d, err := range diff.Differences(t.Context(), before, after, diff.Options{}, &log) {
		if err != nil {
			t.Fatal(err)
		}
		if d.Fields == nil {
			lines = append(lines, string(d.Op)+" "+d.Subject.Title)
		}
		for _, change := range d.Fields {
			lines = append(lines, string(change.Op())+" "+d.Subject.Title+" "+change.Field)
		}
	}
	if log.Err() != nil || log.Clean() != (lines == nil) {
		t.Errorf("clean %t with %q: %v", log.Clean(), lines, log.Err())
	}
	return lines
}

func TestWhatLiesOutsideTheExports(t *testing.T) {
	cooked, other := cookedTexture(t, pixels), strings.ToUpper(pixels)
	with := func(f files, name, data string) files {
		f = maps.Clone(f)
		f[name] = []byte(data)
		return f
	}
	inPak := func(mount string, f files) files { return files{"a.pak": f.pak(mount)} }
	deep := files{}
	for name, data := range cooked {
		deep["Game/Content/"+name] = data
	}
	for name, c := range map[string]struct {
		before, after files
		want          string
	}{
		"end of file": {editorTexture(t, pixels), editorTexture(t, other), "changed package A.uasset @bulk[end of file]"},
		".ubulk":      {cooked, cookedTexture(t, other), "changed package A.uasset @bulk[.ubulk]"},
		"no .ubulk":   {cooked, upktest.Sample(t, "A", upktest.UE4Cooked).Files(t), "removed package A.uasset @bulk[.ubulk]"},
		"other files": {
			inPak("/", with(with(cooked, "a.ini", "1"), "b.ini", "")), inPak("/", with(with(cooked, "a.ini", "2"), "c.ini", "")),
			"removed file a.pak/b.ini; changed file a.pak/a.ini @contents; added file a.pak/c.ini",
		},
		"loose files": {
			with(with(cooked, "a.ini", "1"), "b.tfc", "1"), with(with(cooked, "a.ini", "2"), "c.tfc", "1"),
			"removed file b.tfc; changed file a.ini @contents; added file c.tfc",
		},
		"mounted deeper":    {inPak("../../../", deep), inPak("../../../Game/Content/", cooked), ""},
		"mounted elsewhere": {inPak("../../../A/", cooked), inPak("../../../B/", cooked), "changed package a.pak/A.uasset @path"},
		"a patch of one file": {
			inPak("/", cooked), files{"a.pak": cooked.pak("/"), "a_P.pak": files{"A.ubulk": []byte(other)}.pak("/")},
			"changed package a.pak/A.uasset @bulk[.ubulk]",
		},
	} {
		if got := strings.Join(differences(t, c.before.write(t), c.after.write(t)), "; "); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAPatchNamedAloneHasThePartsOfItsBase(t *testing.T) {
	cooked := cookedTexture(t, pixels)
	folder := files{
		"a.pak": cooked.pak("/"), "a_P.pak": files{"A.uasset": cooked["A.uasset"]}.pak("/"),
		"other_P.pak": files{"A.ubulk": []byte("not beneath it")}.pak("/"),
	}.write(t)
	if got := differences(t, filepath.Join(folder, "a.pak"), filepath.Join(folder, "a_P.pak")); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestFlagsAreComparedAndOtherBytesAreNoted(t *testing.T) {
	saved := func(edit func(*upktest.Export)) string {
		p := upktest.Sample(t, "A", upktest.UE4)
		edit(p.At(1))
		return p.Write(t, t.TempDir())
	}
	plain := saved(func(*upktest.Export) {})
	if got := differences(t, plain, saved(func(e *upktest.Export) { e.Flags ^= 1 })); len(got) != 1 || !strings.HasSuffix(got[0], " @flags") {
		t.Errorf("another flag: got %q", got)
	}
	for other, notes := range map[string]int{plain: 0, saved(func(e *upktest.Export) { e.PackageGUID[0]++ }): 1} {
		var log status.Log
		err := diff.Run(t.Context(), io.Discard, plain, other, diff.Options{}, fielddiff.Style{}, &log)
		if said := strings.Join(log.Messages(), ""); err != nil || !log.Clean() || strings.Count(said, "not compared") != notes {
			t.Errorf("want %d notes, got %q, %v", notes, said, err)
		}
	}
}

func TestOnlyADamagedThumbnailFailsADiff(t *testing.T) {
	saved := func(width, lost int) string {
		var picture bytes.Buffer
		if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
			t.Fatal(err)
		}
		p := upktest.New("A", upktest.UE4)
		p.Thumbnails("Lamp", picture.Bytes()[:picture.Len()-lost])
		return p.Write(t, t.TempDir())
	}
	for lost, want := range map[int]bool{0: true, 20: false} {
		var log status.Log
		err := diff.Run(t.Context(), io.Discard, saved(1, 0), saved(2, lost), diff.Options{}, fielddiff.Style{}, &log)
		if err != nil || log.Clean() != want {
			t.Errorf("%d bytes lost: %v, %v", lost, err, log.Err())
		}
	}
}

func TestACancelledDiffStops(t *testing.T) {
	folder := cookedTexture(t, pixels).write(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := diff.Run(ctx, io.Discard, folder, folder, diff.Options{}, fielddiff.Style{}, &status.Log{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// clean reports whether a command would exit with 0.
func clean(job func(status.Reporter) error) bool {
	var log status.Log
	return job(&log) == nil && log.Clean()
}

// complaints names the other jobs that find fault with an input.
func complaints(t *testing.T, path, scratch string, hints sources.Hints) (names []string) {
	ctx := t.Context()
	jobs := map[string]func(status.Reporter) error{
		"dump": func(r status.Reporter) error {
			return dump.Run(ctx, io.Discard, []string{path}, dump.Options{Sections: render.Sections{Properties: true}, Hints: hints, Jobs: 1}, r)
		},
		"deps": func(r status.Reporter) error {
			_, err := deps.Build(ctx, []string{path}, deps.Options{Hints: hints, Depth: 1, Jobs: 1}, r)
			return err
		},
		"extract": func(r status.Reporter) error {
			return extract.Extract(ctx, io.Discard, path, extract.Options{Hints: hints, Output: filepath.Join(scratch, "out"), Raw: true, Jobs: 1}, r)
		},
	}
	if filepath.Ext(path) != ".pak" {
		jobs["pack"] = func(r status.Reporter) error {
			return pack.Pack(ctx, filepath.Join(scratch, "e.json"), path, filepath.Join(scratch, filepath.Base(path)), hints, r)
		}
	}
	for name, job := range jobs {
		if !clean(job) {
			names = append(names, name)
		}
	}
	return names
}

// damage cuts, flips or removes one file, and reports whether bytes were lost.
func damage(random *rand.Rand, sound files) (damaged files, lost bool) {
	damaged = maps.Clone(sound)
	name := slices.Sorted(maps.Keys(sound))[random.IntN(len(sound))]
	data := bytes.Clone(sound[name])
	switch at := random.IntN(len(data)); random.IntN(6) {
	case 0:
		delete(damaged, name)
	case 1, 2:
		damaged[name] = data[:min(at, len(data)-5)] // a cooked package may lack just its closing tag
	default:
		data[at] ^= 1 << random.IntN(8)
		damaged[name] = data
		return damaged, false
	}
	return damaged, true
}

func TestDamageThatAnyJobFindsFailsADiff(t *testing.T) {
	type sample struct {
		input string
		files
		hints sources.Hints
	}
	inPak := cookedTexture(t, pixels)
	inPak["Game.ini"] = []byte(pixels)
	samples := []sample{
		{input: "A.uasset", files: editorTexture(t, pixels)},
		{input: "A.uasset", files: cookedTexture(t, pixels)},
		{input: "a.pak", files: files{"a.pak": inPak.pak("../../../Game/Content/")}},
	}
	for _, p := range upktest.Samples(t) {
		samples = append(samples, sample{p.Name + p.Extension, p.Files(t), sources.Hints{Mappings: p.Mappings}})
	}
	random, scratch, found := rand.New(rand.NewPCG(13, 2)), files{"e.json": []byte(`{"exports":[]}`)}.write(t), 0
	for _, s := range samples {
		original := filepath.Join(s.write(t), s.input)
		if by := complaints(t, original, scratch, s.hints); by != nil {
			t.Fatalf("%s: %v find fault with a sound input", s.input, by)
		}
		for round := range 12 {
			damaged, lost := damage(random, s.files)
			path := filepath.Join(damaged.write(t), s.input)
			by := complaints(t, path, scratch, s.hints)
			found += min(len(by), 1)
			if (by != nil || lost) && clean(func(r status.Reporter) error {
				return diff.Run(t.Context(), io.Discard, original, path, diff.Options{Hints: s.hints, Jobs: 1}, fielddiff.Style{}, r)
			}) {
				t.Errorf("%s, round %d: the diff is clean, though bytes were lost (%t) or %v found damage", s.input, round, lost, by)
			}
		}
	}
	if found < 3*len(samples) {
		t.Errorf("only %d damaged inputs were noticed, so the test shows little", found)
	}
}
