package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/testkit/dbtest"
	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// applicationID is the PRAGMA application_id of every index.
const applicationID = 0x414c4e53

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func plainOptions() Options {
	return Options{Options: scan.Options{Open: func(path string) (*assets.Build, error) { return assets.Open(path) }}}
}

func update(t testing.TB, path, folder string) index.Outcome {
	t.Helper()
	outcome, err := Run(t.Context(), folder, path, plainOptions(), new(status.Log))
	check(t, err)
	return outcome
}

func indexOf(t testing.TB, folder string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "it's a #1 build.db")
	update(t, path, folder)
	return path
}

// harbour has a duplicate, a dangling reference and equal names in two folders.
func harbour(t testing.TB) string {
	folder := t.TempDir()
	check(t, gen.Game{Bundles: 20}.Write(folder))
	return folder
}

var query, expect, execute = dbtest.Rows, dbtest.Expect, dbtest.Execute

func TestViews(t *testing.T) {
	db := indexOf(t, harbour(t))
	expect(t, db, "SELECT count(*) FROM asset_bundles", "20")
	expect(t, db, "SELECT name, copies, size, wasted_size, pretty_wasted_size FROM view_duplicates", "wood_grain|6|4192|20960|20.5 KB")
	expect(t, db, "SELECT container, type, property_path, reason FROM view_dangling_refs", "docks/cart.bundle|MonoBehaviour|sound|missing file")
	expect(t, db, "SELECT DISTINCT width, height, format, mip_count, rw_enabled, streamed_size FROM texture_view WHERE name = 'wood_grain'", "64|64|DXT5|1|0|4096")
	expect(t, db, "SELECT DISTINCT sub_meshes, indices / vertices, vertex_size, channels, blend_shapes IS NULL FROM mesh_view", "1|3|20|Vertex Float[3]\nNormal Float16[3]\n|1")
	expect(t, db, "SELECT DISTINCT frequency, load_type, format, streamed_size > 0 FROM audio_clip_view", "44100|Decompress on Load|Vorbis|1")
	expect(t, db, "SELECT name, decompressed_size, sub_programs, unique_programs, keywords FROM shader_view", "Harbour/Lit|120000|3|2|FOG,\nSHADOWS")
	expect(t, db, "SELECT namespace, class_name, count(*) FROM script_object_view", "Harbour|Prop|18")
	expect(t, db, "SELECT name, container FROM scene_view", "Assets/Scenes/Harbour.unity|harbour.bundle")
	expect(t, db, "SELECT asset_name, type FROM asset_view WHERE name = 'crate' ORDER BY 1",
		"Assets/Props/docks/crate.prefab|GameObject", "Assets/Props/market/crate.prefab|GameObject")
	expect(t, db, "SELECT count(*), count(DISTINCT shader_id) FROM view_material_shader_refs", "18|1")
	expect(t, db, "SELECT count(*) FROM view_material_texture_refs", "24")
	expect(t, db, "SELECT DISTINCT owner.type FROM object_view AS part JOIN object_view AS owner ON owner.id = part.game_object", "GameObject")
	expect(t, db, "SELECT (SELECT sum(byte_size) FROM view_breakdown_by_type) = sum(size) FROM objects", "1")
}

// contentOf returns all that an index says, without row IDs.
func contentOf(t *testing.T, path string) []string {
	return slices.Concat(
		query(t, path, "SELECT path, kind, size FROM containers ORDER BY 1"),
		query(t, path, "SELECT type, name, copies, wasted_size FROM view_duplicates ORDER BY 1, 2, 3"),
		query(t, path, "SELECT message FROM problems ORDER BY 1"),
		query(t, path, "SELECT container, object_id, type, name, size, hash FROM object_view ORDER BY 1, 2"),
		query(t, path, "SELECT container, asset_name FROM asset_view ORDER BY 1, 2"),
		query(t, path, "SELECT container, property_path, target_id, reason FROM view_dangling_refs ORDER BY 1, 2, 3"),
		query(t, path, `SELECT a.container, a.object_id, property_path, b.container, b.object_id FROM refs
			JOIN object_view AS a ON a.id = object JOIN object_view AS b ON b.id = referenced_object ORDER BY 1, 2, 3`),
		query(t, path, `SELECT (SELECT count(*) FROM pointers), (SELECT count(*) FROM externals), (SELECT count(*) FROM roots),
			(SELECT count(*) FROM textures), (SELECT count(*) FROM meshes), (SELECT count(*) FROM shaders)`))
}

func TestUpdateEqualsAFreshIndex(t *testing.T) {
	folder, aside := harbour(t), t.TempDir()
	loose := &gen.File{Name: "level0"}
	loose.Add(1, gen.Texture2D{Stream: loose.Stream([]byte("red"))})
	check(t, loose.WriteLoose(folder))
	path, shared := filepath.Join(folder, "build.db"), filepath.Join(folder, "shared.bundle")
	steps := []struct {
		change func() error
		want   index.Outcome
	}{
		{func() error { return nil }, index.Outcome{Read: 21}},
		{func() error { return nil }, index.Outcome{Kept: 21}},
		{func() error { return os.Rename(shared, filepath.Join(aside, "s")) }, index.Outcome{Kept: 20, Dropped: 1}},
		{func() error { return os.Rename(filepath.Join(aside, "s"), shared) }, index.Outcome{Read: 1, Kept: 20}},
		{func() error { return os.Truncate(filepath.Join(folder, "docks", "crate.bundle"), 90) }, index.Outcome{Read: 1, Kept: 20}},
		{func() error { return os.WriteFile(filepath.Join(folder, "level0.resS"), []byte("blue"), 0o600) }, index.Outcome{Read: 1, Kept: 20}},
	}
	for i, step := range steps {
		check(t, step.change())
		if got := update(t, path, folder); got != step.want {
			t.Errorf("step %d: %+v, want %+v", i, got, step.want)
		}
		fresh := filepath.Join(t.TempDir(), "fresh.db")
		build, err := plainOptions().build(folder, path)
		check(t, err)
		_, err = index.Update(t.Context(), fresh, build, "", new(status.Log))
		check(t, err)
		if !slices.Equal(contentOf(t, path), contentOf(t, fresh)) {
			t.Errorf("step %d: the updated index differs from a fresh one", i)
		}
	}
}

func TestOtherTypeSourcesRereadOnlyStrippedFiles(t *testing.T) {
	folder := t.TempDir()
	for _, f := range []*gen.File{{Name: "with"}, {Name: "without", Stripped: true}} {
		f.Add(1, gen.Mesh{Name: "rock"})
		check(t, f.WriteLoose(folder))
	}
	path, options := indexOf(t, folder), plainOptions()
	expect(t, path, "SELECT name, decoded, hash IS NOT NULL FROM objects", "rock|1|1", "rock|0|1")
	options.UnityVersion = "2022.3.10f1"
	if got, err := Run(t.Context(), folder, path, options, new(status.Log)); err != nil || got != (index.Outcome{Read: 1, Kept: 1}) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestPreviousDatabaseStaysUntilTheEnd(t *testing.T) {
	folder := harbour(t)
	path := indexOf(t, folder)
	before, err := os.ReadFile(path)
	check(t, err)
	check(t, gen.Game{Bundles: 30, Patched: true}.Write(folder))

	var last sync.Once
	options := plainOptions()
	options.Open = func(input string) (*assets.Build, error) {
		if filepath.Base(input) == "shared.bundle" {
			last.Do(func() {
				if during, _ := os.ReadFile(path); !bytes.Equal(during, before) {
					t.Error("the database changed while the last input was still unread")
				}
			})
		}
		return assets.Open(input)
	}
	_, err = Run(t.Context(), folder, path, options, new(status.Log))
	check(t, err)
	last.Do(func() { t.Error("the last input was not read") })
	expect(t, path, "SELECT count(*) FROM containers", "30")
}

func TestOnlyAnIndexIsReplaced(t *testing.T) {
	folder, path := harbour(t), filepath.Join(t.TempDir(), "other.db")
	execute(t, path, "CREATE TABLE mine (x)")
	for _, victim := range []string{path, filepath.Join(folder, "shared.bundle")} {
		if _, err := Run(t.Context(), folder, victim, plainOptions(), new(status.Log)); !strings.Contains(fmt.Sprint(err), "so it is not replaced") {
			t.Errorf("%s: %v", victim, err)
		}
	}
	execute(t, path, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = 99", applicationID))
	if err := Why(t.Context(), io.Discard, path, Question{}, new(status.Log)); !strings.Contains(fmt.Sprint(err), "another version") {
		t.Errorf("reading another version: %v", err)
	}
	if got := update(t, path, folder); got != (index.Outcome{Read: 20}) {
		t.Errorf("rebuilding another version: %+v", got)
	}
}

func TestNearestFileOfANameIsTheTarget(t *testing.T) {
	folder := t.TempDir()
	for _, platform := range []string{"android", "ios", "ios-old"} {
		shared, user := &gen.File{Name: "CAB-shared"}, &gen.File{Name: "CAB-user"}
		shared.Add(1, gen.Mesh{Name: platform})
		user.Add(1, gen.MeshFilter{Mesh: user.External("archive:/cab-SHARED/cab-SHARED", 1)})
		user.Add(2, gen.MeshRenderer{Materials: []gen.Pointer{
			user.External("Library/unity default resources", 5), {FileID: 1, PathID: 404}, {FileID: 77, PathID: 1},
		}})
		check(t, gen.WriteBundle(filepath.Join(folder, platform, "shared"), bundle.LZ4, shared))
		check(t, gen.WriteBundle(filepath.Join(folder, platform, "a", "user"), bundle.LZ4, user))
	}
	db := indexOf(t, folder)
	expect(t, db, `SELECT a.container, b.name FROM refs JOIN object_view AS a ON a.id = object JOIN objects AS b ON b.id = referenced_object ORDER BY 2`,
		"android/a/user|android", "ios/a/user|ios", "ios-old/a/user|ios-old")
	expect(t, db, "SELECT DISTINCT property_path, reason FROM view_dangling_refs ORDER BY 1", "m_Materials[1]|missing object", "m_Materials[2]|missing file")
}

func TestWhyInAPlayer(t *testing.T) {
	folder := t.TempDir()
	shared, level, settings := &gen.File{Name: "sharedassets0.assets"}, &gen.File{Name: "level0"}, &gen.File{Name: "globalgamemanagers"}
	shared.Add(1, gen.Shader{Name: "it's \x1b lit"})
	shared.Add(2, gen.Material{Name: "sky", Shader: gen.Local(1)})
	shared.Add(3, gen.Mesh{Name: "orphan"})
	shared.Add(4, gen.MeshFilter{Mesh: gen.Local(3)})
	level.Add(1, gen.RenderSettings{Skybox: level.External(shared.Name, 2)})
	settings.Add(1, gen.BuildSettings{Scenes: []string{"Assets/Main.unity"}})
	settings.Add(2, gen.ResourceManager{Container: map[string]gen.Pointer{"skies/day": settings.External(shared.Name, 2)}})
	for _, f := range []*gen.File{shared, level, settings} {
		check(t, f.WriteLoose(folder))
	}
	path := indexOf(t, folder)
	for name, want := range map[string]string{
		"IT'S*": `Shader "it's \x1b lit" #1, 36 B, in sharedassets0.assets
  from the resource skies/day
    Material "sky" #2 in sharedassets0.assets
    m_Shader -> Shader "it's \x1b lit" #1
  from the scene Assets/Main.unity
    RenderSettings #1 in level0
    m_SkyboxMaterial -> Material "sky" #2 in sharedassets0.assets
    m_Shader -> Shader "it's \x1b lit" #1
`,
		`skies\day`: "  is the resource skies/day\n",
		"orphan":    "the longest chain is\n    MeshFilter #4 in",
		"4":         "no object refers to it",
		"#4":        "no object refers to it",
		"orphen":    `did you mean "orphan"?`,
		"ORPH":      `did you mean "orphan"?`,
		"main":      `"Assets/Main.unity" is a scene`,
	} {
		var out strings.Builder
		err := Why(t.Context(), &out, path, Question{Name: name}, new(status.Log))
		if got := fmt.Sprint(out.String(), err); !strings.Contains(got, want) {
			t.Errorf("why %s:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

func TestDamagedObjectsHaveNoDanglingReferences(t *testing.T) {
	folder, f := t.TempDir(), &gen.File{Name: "level0"}
	f.Add(1, gen.Material{Shader: gen.Local(404), Floats: map[string]float32{"marker": 1}})
	check(t, f.WriteLoose(folder))
	const counts = "SELECT (SELECT count(*) FROM problems), (SELECT count(*) FROM pointers), count(*) FROM view_dangling_refs"
	expect(t, indexOf(t, folder), counts, "0|1|1")

	path := filepath.Join(folder, f.Name)
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, bytes.Replace(data, []byte("\x00marker"), []byte("\x7fmarker"), 1), 0o600))
	expect(t, indexOf(t, folder), counts, "1|1|0")
}

func TestFaultOfTheMachineIsNotRemembered(t *testing.T) {
	folder, path := harbour(t), filepath.Join(t.TempDir(), "build.db")
	full := plainOptions()
	full.Open = func(input string) (*assets.Build, error) {
		if filepath.Base(input) == "shared.bundle" {
			return nil, fmt.Errorf("%s: %w", input, syscall.ENOSPC)
		}
		return assets.Open(input)
	}
	_, err := Run(t.Context(), folder, path, full, new(status.Log))
	check(t, err)
	expect(t, path, "SELECT count(*) FROM problems", "1")
	if got := update(t, path, folder); got != (index.Outcome{Read: 1, Kept: 19}) {
		t.Errorf("the second run: %+v", got)
	}
	expect(t, path, "SELECT count(*) FROM problems", "0")
}

func TestCancelledRunLeavesNoDatabase(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	path := filepath.Join(t.TempDir(), "build.db")
	if _, err := Run(ctx, harbour(t), path, Options{}, new(status.Log)); !errors.Is(err, context.Canceled) || index.IsDatabase(path) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkUpdate(b *testing.B) {
	for _, bundles := range []int{500, 5000} {
		b.Run(fmt.Sprint("bundles=", bundles), func(b *testing.B) {
			folder := b.TempDir()
			check(b, gen.Game{Bundles: bundles}.Write(folder))
			for b.Loop() {
				indexOf(b, folder)
			}
		})
	}
}
