package check_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/check"
	"github.com/assetlens/assetlens/internal/job/unity/check/checktext"
	"github.com/assetlens/assetlens/internal/testkit/clitest"
	"github.com/assetlens/assetlens/internal/testkit/mediatest"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
	"github.com/assetlens/assetlens/internal/testkit/sample"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
)

func (s scenario) run(t *testing.T, jobs int) (report *check.Report, text string) {
	dir := t.TempDir()
	options := check.Options{Content: playertest.Write(t, filepath.Join(dir, "player"), s.player), Jobs: jobs}
	if s.content != nil {
		options.Content, options.Player = playertest.Write(t, filepath.Join(dir, "content"), s.content), options.Content
	}
	if s.types != nil {
		options.Sources = assets.TypeSources{Paths: []string{playertest.Write(t, filepath.Join(dir, "types"), files{"a": s.types})}}
	}
	t.Chdir(dir)
	options.Content, options.Player = strings.TrimPrefix(options.Content, dir+string(filepath.Separator)), strings.TrimPrefix(options.Player, dir+string(filepath.Separator))
	report, err := check.Run(t.Context(), options, new(status.Log))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	checktext.Write(&out, report, s.all, false)
	return report, filepath.ToSlash(out.String())
}

func TestScenarios(t *testing.T) {
	playertest.WithoutUserSources(t)
	var golden bytes.Buffer
	seen := map[string]bool{}
	for _, s := range scenarios(t) {
		t.Run(s.name, func(t *testing.T) {
			report, text := s.run(t, 1)
			var got []string
			for _, p := range report.Shown(s.all) {
				got = append(got, p.Kind.String()+" "+p.Severity.String())
			}
			if got := strings.Join(got, ", "); got != s.want {
				t.Errorf("got %q, want %q:\n%s", got, s.want, text)
			}
			if s.want == "" && strings.Count(text, "\n") != 1 {
				t.Errorf("a healthy build takes more than a line:\n%s", text)
			}
			if _, threaded := s.run(t, 4); threaded != text {
				t.Errorf("threads change the report:\n%s", threaded)
			}
			for _, line := range recordsOf(t, report) {
				seen[line.Kind], seen[line.Kind+" "+line.Change] = true, true
			}
			fmt.Fprintf(&golden, "==== %s\n%s\n", s.name, text)
		})
	}
	wanted := []string{"layout added", "layout removed", "layout retyped", "layout moved", "layout realigned", "layout version"}
	for kind := range check.Unchecked + 1 {
		wanted = append(wanted, kind.String())
	}
	if lacking := slices.DeleteFunc(wanted, func(kind string) bool { return seen[kind] }); len(lacking) > 0 {
		t.Errorf("no scenario gives %q", lacking)
	}
	clitest.Golden(t, "testdata/scenarios.txt", golden.Bytes())
}

type finding struct{ Kind, Change, Severity, Message string }

func recordsOf(t *testing.T, report *check.Report) []finding {
	var out bytes.Buffer
	if err := report.WriteJSON(&out, true); err != nil {
		t.Fatal(err)
	}
	var all []finding
	for line := range bytes.Lines(out.Bytes()) {
		var f finding
		if err := json.Unmarshal(line, &f); err != nil || f.Kind == "" || f.Severity == "" || f.Message == "" {
			t.Errorf("incomplete record %s: %v", line, err)
		}
		all = append(all, f)
	}
	if len(all) < len(report.Problems) {
		t.Errorf("%d records for %d problems", len(all), len(report.Problems))
	}
	return all
}

func FuzzCheck(f *testing.F) {
	held := circus("Circus/Juggle", integer("balls"))
	for _, b := range []playertest.Build{shipped(), usual()} {
		data := b.Player(playertest.Turret(true), held)
		f.Add(data["globalgamemanagers"], data["globalgamemanagers.assets"], data["level0"])
	}
	code := files{
		"Managed/Assembly-CSharp.dll": playertest.Fixture(f, "Game_Data/Managed/Assembly-CSharp.dll"),
		"Managed/Zoo.dll":             playertest.Fixture(f, "zoo/Zoo.dll"),
	}
	dir := playertest.Write(f, f.TempDir(), code)
	f.Fuzz(func(t *testing.T, managers, scripts, scene []byte) {
		playertest.Write(t, dir, files{"globalgamemanagers": managers, "globalgamemanagers.assets": scripts, "level0": scene})
		report, err := check.Run(t.Context(), check.Options{Content: dir, Jobs: 1}, new(status.Log))
		if err != nil {
			return
		}
		var text, records bytes.Buffer
		checktext.Write(&text, report, true, false)
		if err := report.WriteJSON(&records, true); err != nil || bytes.ContainsAny(text.Bytes(), "\x1b\x00\r") {
			t.Errorf("error %v, text %q", err, text.Bytes())
		}
	})
}

// BenchmarkBundles shows that the cost of a bundle does not grow with their number.
func BenchmarkBundles(b *testing.B) {
	for _, count := range []int{200, 2000} {
		bundles := files{}
		for i := range count {
			bundles[fmt.Sprint(i)] = usual().Bundle(fmt.Sprint("CAB-", i), playertest.Turret(i%2 == 0))
		}
		options := check.Options{Content: playertest.Write(b, b.TempDir(), bundles), Player: "../../../../fixtures/players/Game_Data"}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if report, err := check.Run(b.Context(), options, new(status.Log)); err != nil || report.Problems[0].Count != count/2 {
					b.Fatal(report, err)
				}
			}
		})
	}
}

func TestStreamsThatCannotBeFoundAreSaidToBeUnchecked(t *testing.T) {
	playertest.WithoutUserSources(t)
	header := sample.Header()
	header.TypeTrees = false
	data, err := mediatest.File(header, mediatest.Object{Class: classid.Texture2D, Value: &struct{ Unheard int32 }{}})
	if err != nil {
		t.Fatal(err)
	}
	report, _ := scenario{player: files{"level0": data}}.run(t, 1)
	if summary := report.Summary(false); !strings.Contains(summary, "streamed data was not checked, for want of a type tree for Texture2D") {
		t.Error(summary)
	}
}
