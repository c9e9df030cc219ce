package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/internal/testkit/playertest"
)

// kindsFound returns the kinds of problem that check finds in some files.
func kindsFound(t *testing.T, files build) string {
	var stdout, stderr bytes.Buffer
	code := app().Run([]string{"check", playertest.Write(t, t.TempDir(), files), "--json"}, &stdout, &stderr)
	var kinds []string
	for line := range bytes.Lines(stdout.Bytes()) {
		var record struct{ Kind string }
		must[int](t)(0, json.Unmarshal(line, &record))
		kinds = append(kinds, record.Kind)
	}
	if code != min(len(kinds), 1) {
		t.Errorf("exit code %d for %q: %s", code, kinds, &stderr)
	}
	return strings.Join(kinds, " ")
}

// changed returns files with new content for one. Nil removes it.
func changed(files build, name string, data []byte) build {
	files = maps.Clone(files)
	files[name] = data
	maps.DeleteFunc(files, func(_ string, data []byte) bool { return data == nil })
	return files
}

func apk(files build) []byte { return bundletest.Zip(zip.Store, entriesOf(files, "assets/bin/Data/")) }

// contentDirectory has a root that points into a second file, which streams from a third.
func contentDirectory(t *testing.T) build {
	root, texture := &gen.File{Name: "aa.cf"}, &gen.File{Name: "bb.cf"}
	root.Add(1, gen.RenderSettings{Skybox: root.External("2.cfid", 1)})
	texture.Add(1, gen.Texture2D{Name: "sky", Stream: gen.StreamingInfo{Size: 3, Path: "cah:/cc"}})
	files := generated(t, root.WriteLoose, texture.WriteLoose)
	files["cc.resS"], files["BuildManifestHash.txt"] = []byte("red"), []byte("dd\r\n")
	files["dd.json"] = []byte(`{"SerializedFiles":[{"ID":"1.cfid","ContentHash":"aa"},{"StableId":"2","ContentHash":"bb"}]}`)
	return files
}

func TestCheckReadsAllThatThePlayerWould(t *testing.T) {
	player, content := playerWithTrees(t), contentDirectory(t)
	const stream, absent = "sharedassets0.assets.resS", "missing-dependency"
	base, expansion := apk(changed(player, "level0", nil)), apk(build{"level0": player["level0"]})
	archived := build{"BuildManifestHash.txt": content["BuildManifestHash.txt"]}
	for name, files := range map[string]build{"content0.archive": {"dd.json": content["dd.json"], "aa.cf": content["aa.cf"]}, "content1.archive": {"bb.cf": content["bb.cf"], "cc.resS": content["cc.resS"]}} {
		archived[name] = bundletest.WebData(entriesOf(files, ""))
	}
	early := &gen.File{Name: "level0"}
	early.Add(1, gen.Material{Shader: early.External("library/cache/59/5923", 1)})
	for name, c := range map[string]struct {
		files build
		want  string
	}{
		"sound":                {player, ""},
		"the editor's cache":   {generated(t, early.WriteLoose), ""},
		"no scene":             {changed(player, "level0", nil), absent},
		"empty scene":          {changed(player, "level0", []byte{}), "damaged"},
		"zeroed scene in .apk": {build{"a.apk": apk(changed(player, "level0", make([]byte, 900)))}, "damaged"},
		"no stream":            {changed(player, stream, nil), absent},
		"cut stream":           {changed(player, stream, player[stream][:2]), "damaged"},
		"bad checksum":         {build{"a.apk": bytes.Replace(apk(player), []byte("pixels"), []byte("voxels"), 1)}, "damaged"},
		".apk without .obb":    {build{"a.apk": base}, absent},
		".apk with .obb":       {build{"a.apk": base, "main.1.a.obb": expansion}, ""},
		"content directory":    {content, ""},
		"the same in archives": {archived, ""},
		"no root file":         {changed(content, "aa.cf", nil), absent},
		"no content file":      {changed(content, "bb.cf", nil), absent},
		"no manifest":          {changed(content, "dd.json", nil), absent},
	} {
		if got := kindsFound(t, c.files); got != c.want {
			t.Errorf("%s: found %q, want %q", name, got, c.want)
		}
	}
}

func TestPointersLeadIntoCompanions(t *testing.T) {
	player := playerWithTrees(t)
	for name, files := range map[string]build{
		"day": {"Game.apk": apk(changed(player, "level0", nil)), "Other.apk": apk(build{"mainData": player["globalgamemanagers"]}), "Game.main.obb": apk(build{"level0": player["level0"]})},
		"sky": contentDirectory(t),
	} {
		folder, db := playertest.Write(t, t.TempDir(), files), filepath.Join(t.TempDir(), "i.db")
		var out bytes.Buffer
		for _, args := range [][]string{{"index", folder, "-o", db}, {"why", db, name}} {
			app().Run(args, &out, &out)
		}
		if !strings.Contains(out.String(), "m_SkyboxMaterial -> ") {
			t.Errorf("no chain leads to %s:\n%s", name, &out)
		}
		if name == "day" && complaint("check", filepath.Join(folder, "Game.main.obb")) != "" {
			t.Error("the .obb alone does not find its .apk")
		}
	}
}

func TestFailOn(t *testing.T) {
	playertest.WithoutUserSources(t)
	b := playertest.Windows()
	b.TypeTrees, b.Externals = true, []string{"archive:/CAB-b/CAB-b"}
	folder := playertest.Write(t, t.TempDir(), build{"a": b.Bundle("CAB-a")}) // it loses data
	for severity, want := range map[string]int{"fails": 0, "loses-data": 1, "copes": 1, "harmless": 1, "some": 2} {
		var stdout bytes.Buffer
		got := app().Run([]string{"check", folder, "--fail-on", severity}, &stdout, io.Discard)
		if got != want || got < 2 && !strings.Contains(stdout.String(), "LOSES DATA") {
			t.Errorf("--fail-on %s exits %d, want %d:\n%s", severity, got, want, &stdout)
		}
	}
}

func TestReportSaysWhenItLacksTrees(t *testing.T) {
	playertest.WithoutUserSources(t)
	for _, stripped := range []bool{false, true} {
		f, page := &gen.File{Name: "level0", Stripped: stripped}, filepath.Join(t.TempDir(), "r.html")
		f.Add(1, gen.Shader{Name: "lit"})
		if said := complaint("report", playertest.Write(t, t.TempDir(), generated(t, f.WriteLoose)), "-o", page); said != "" {
			t.Fatal(said)
		}
		packed := regexp.MustCompile(`type="text/plain">([^<]*)`).FindSubmatch(must[[]byte](t)(os.ReadFile(page)))[1]
		data := must[*gzip.Reader](t)(gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(packed))))
		var shown struct{ Notice string }
		must[int](t)(0, json.NewDecoder(data).Decode(&shown))
		if strings.Contains(shown.Notice, "no type tree for 1 object (Shader)") != stripped || !stripped && shown.Notice != "" {
			t.Errorf("stripped is %v, and the notice is %q", stripped, shown.Notice)
		}
	}
}

func TestEditMayStreamFromBesideTheOutput(t *testing.T) {
	files := changed(playerWithTrees(t), "out/cc.resS", []byte("other pixels"))
	files["e.json"] = []byte(`{"id":1,"data":{"m_StreamData":{"path":"cah:/cc"}}}`)
	t.Chdir(playertest.Write(t, t.TempDir(), files))
	if said := complaint("pack", "e.json", "--base", "sharedassets0.assets", "-o", "out/aa.cf"); said != "" {
		t.Error(said)
	}
}
