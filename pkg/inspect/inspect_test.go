package inspect_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/inspect"
)

const (
	fixtures = "../../fixtures/"
	calm     = fixtures + "unity/lighthouse.bundle"
	storm    = fixtures + "unity/lighthouse-storm.bundle"
	ue4      = fixtures + "unreal/ue4.uasset"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func collect[T any](results iter.Seq2[T, error]) (all []T, errs error) {
	for result, err := range results {
		if errs = errors.Join(errs, err); err == nil {
			all = append(all, result)
		}
	}
	return all, errs
}

// everyJob runs each job with path as its input, and returns its error by name.
func everyJob(ctx context.Context, t *testing.T, path string, warn func(string)) map[string]error {
	t.Helper()
	unity, unreal := inspect.Unity{Warn: warn, Types: assets.TypeSources{IgnoreConfigured: true}}, inspect.Unreal{Warn: warn}
	errs := map[string]error{
		"Unity.Dump":   unity.Dump(ctx, io.Discard, path, inspect.DumpOptions{}),
		"Unity.Apply":  unity.Apply(ctx, io.Discard, path, strings.NewReader(`{"id":6,"data":{"m_Name":"x"}}`)),
		"Unreal.Dump":  unreal.Dump(ctx, io.Discard, path, inspect.UnrealDumpOptions{}),
		"Unreal.Apply": unreal.Apply(ctx, filepath.Join(t.TempDir(), "a.uasset"), path, strings.NewReader(`{"exports":[{"index":1}]}`)),
	}
	_, errs["Unity.Diff"] = collect(unity.Diff(ctx, calm, path))
	_, errs["Unreal.Diff"] = collect(unreal.Diff(ctx, ue4, path))
	_, errs["Unreal.Dependencies"] = unreal.Dependencies(ctx, path, inspect.DependencyOptions{})
	report, err := unity.Check(ctx, path, fixtures+"players/Game_Data")
	errs["Unity.Check"] = err
	for i := 0; report != nil && i < len(report.Findings); i++ {
		warn(report.Findings[i].Cause + report.Findings[i].Effect + report.Findings[i].Remedy)
	}
	return errs
}

func TestNothingNamesACommandOrFlag(t *testing.T) {
	command, heard := regexp.MustCompile(`binary2text|webextract|pkgdump|(^|\s)--[a-z]|already reported`), ""
	hear := func(text string) {
		heard += text + "\n"
		if command.MatchString(text) {
			t.Error(text)
		}
	}
	for _, name := range []string{
		"absent", "unity/formats/no-trees", "unity/released/format23", "unity/formats/format23", "players/Game_Data", "players/zoo/Zoo.dll", "players/src", "il2cpp/boss.bundle",
		"unreal/ue5-cooked.uasset", "unreal/ue5-cooked.usmap", "pak/locked.pak", "pak/locked-files.pak", "pak/sample.pak", "iostore/Locked.utoc", "iostore/Paks",
	} {
		for _, err := range everyJob(t.Context(), t, fixtures+name, hear) {
			if err != nil {
				hear(err.Error())
			}
		}
	}
	for _, want := range []string{"not fully decoded", "mappings", "encrypted"} {
		if !strings.Contains(heard, want) {
			t.Errorf("nothing said %q", want)
		}
	}
}

func TestDiffWarnsOfWhatItLeftOut(t *testing.T) {
	scene := must(os.ReadFile(fixtures + "unity/formats/no-trees"))
	folder := playertest.Write(t, t.TempDir(), map[string][]byte{"a/level0": scene, "b/level0": bytes.Replace(scene, []byte("Herring"), []byte("Haddock"), 1)})
	var warnings []string
	unity := inspect.Unity{Warn: func(message string) { warnings = append(warnings, message) }, Types: assets.TypeSources{IgnoreConfigured: true}}
	changes := must(collect(unity.Diff(t.Context(), filepath.Join(folder, "a"), filepath.Join(folder, "b"))))
	if len(changes) != 1 || changes[0].Field != "@bytes" || !slices.Equal(warnings, []string{"1 object compared as bytes for want of type trees"}) {
		t.Errorf("got %v and %q", changes, warnings)
	}
}

func TestMissingInput(t *testing.T) {
	for job, err := range everyJob(t.Context(), t, fixtures+"absent.uasset", func(string) {}) {
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", job, err)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for engine, path := range map[string]string{"Unity.": storm, "Unreal.": fixtures + "unreal/ue4-edited.uasset"} {
		for job, err := range everyJob(ctx, t, path, func(string) {}) {
			if strings.HasPrefix(job, engine) && !errors.Is(err, context.Canceled) {
				t.Errorf("%s: %v", job, err)
			}
		}
	}
}

func TestDamageHidesNothing(t *testing.T) {
	whole := must(os.ReadFile(storm))
	old := playertest.Write(t, t.TempDir(), map[string][]byte{"a.bundle": whole, "b.bundle": must(os.ReadFile(calm))})
	cut := playertest.Write(t, t.TempDir(), map[string][]byte{"a.bundle": whole[:80], "b.bundle": whole})
	var text strings.Builder
	dumpErr := inspect.Unity{}.Dump(t.Context(), &text, cut, inspect.DumpOptions{})
	changes, diffErr := collect(inspect.Unity{}.Diff(t.Context(), old, cut))
	for _, err := range []error{dumpErr, diffErr} {
		if format, ok := errors.AsType[*assets.FormatError](err); !ok || !strings.Contains(format.File, "a.bundle") {
			t.Errorf("got %v", err)
		}
	}
	if !strings.Contains(text.String(), "Lifeboat") || !slices.ContainsFunc(changes, func(c inspect.Change) bool { return c.Field == "rangeInMiles" }) {
		t.Errorf("b.bundle is missing from %d bytes of text or from %v", text.Len(), changes)
	}
	for range new(inspect.Unity).Diff(t.Context(), old, cut) {
		break // must not panic or hang
	}
}

func TestUnityApply(t *testing.T) {
	var unity inspect.Unity
	var records, edited bytes.Buffer
	if err := unity.Dump(t.Context(), &records, calm, inspect.DumpOptions{JSON: true}); err != nil {
		t.Fatal(err)
	}
	if err := unity.Apply(t.Context(), &edited, calm, strings.NewReader(strings.Replace(records.String(), "18.5", "7", 1))); err != nil {
		t.Fatal(err)
	}
	folder := playertest.Write(t, t.TempDir(), map[string][]byte{"a": edited.Bytes()})
	changes := must(collect(unity.Diff(t.Context(), calm, filepath.Join(folder, "a"))))
	if len(changes) != 1 || changes[0].String() != `MonoBehaviour "Lamp" #6: rangeInMiles: 18.5 -> 7` {
		t.Errorf("got %v", changes)
	}
	edited.Reset()
	if err := unity.Apply(t.Context(), &edited, calm, strings.NewReader(`{"id":6,"data":{"typo":1}}`)); err == nil || edited.Len() > 0 {
		t.Errorf("got %v and %d bytes", err, edited.Len())
	}
}

func TestUnrealApply(t *testing.T) {
	unreal := inspect.Unreal{Warn: func(message string) { t.Error(message) }}
	var record bytes.Buffer
	if err := unreal.Dump(t.Context(), &record, ue4, inspect.UnrealDumpOptions{JSON: true}); err != nil {
		t.Fatal(err)
	}
	output := filepath.Join(t.TempDir(), "ue4.uasset")
	if err := unreal.Apply(t.Context(), output, ue4, strings.NewReader(strings.Replace(record.String(), "Whale oil", "Paraffin", 1))); err != nil {
		t.Fatal(err)
	}
	changes := must(collect(unreal.Diff(t.Context(), ue4, output)))
	if len(changes) != 1 || changes[0].Op != inspect.Changed || string(changes[0].New.JSON) != `"Paraffin"` {
		t.Errorf("got %+v", changes)
	}
}

func TestBlueprintChangesAreNamed(t *testing.T) {
	kinds := map[string]bool{}
	for _, c := range must(collect(inspect.Unreal{}.Diff(t.Context(), fixtures+"blueprint/door.uasset", fixtures+"blueprint/door-locked.uasset"))) {
		kinds[c.Kind] = true
		if c.Object == "" && c.Kind != "package" {
			t.Errorf("%+v has no object", c)
		}
	}
	if !kinds["link"] || !kinds["export"] {
		t.Errorf("got %v", kinds)
	}
}

func TestDumpIsTheCommands(t *testing.T) {
	t.Chdir(fixtures + "unity")
	for _, name := range []string{"loose", "lighthouse.bundle"} {
		build := must(assets.OpenFS(os.DirFS("."), name))
		var got, want strings.Builder
		err := errors.Join(
			inspect.Unity{}.DumpBuild(t.Context(), &got, build, inspect.DumpOptions{HexFloat: true, Annotate: true}),
			dump.Run(t.Context(), &want, []string{name}, dump.Options{TextOptions: dump.TextOptions{HexFloat: true, Annotate: true}}, new(status.Log)),
			build.Close())
		if err != nil || got.String() != want.String() || !strings.Contains(got.String(), "18.5(0x41940000)") {
			t.Errorf("%s: %v\n%s", name, err, &got)
		}
	}
}

func TestSeverities(t *testing.T) {
	for s, want := range map[inspect.Severity]string{inspect.Harmless: "harmless", inspect.Copes: "copes", inspect.LosesData: "loses-data", inspect.Fails: "fails"} {
		if s.String() != want {
			t.Errorf("got %s, want %s", s, want)
		}
	}
}
