package diff_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/diff"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	gen "github.com/assetlens/assetlens/internal/testkit/gamegen"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func options() diff.Options {
	return diff.Options{JSON: true, Options: scan.Options{Open: func(path string) (*assets.Build, error) { return assets.Open(path) }}}
}

// outcome is a result, and the problems that were reported.
type outcome struct {
	diff.Result
	Problems []error
}

type recorder struct {
	status.Log
	problems []error
}

func (r *recorder) Problem(err error) { r.problems = append(r.problems, err) }

func run(w io.Writer, before, after string, o diff.Options) (outcome, error) {
	var r recorder
	result, err := diff.Run(context.Background(), w, before, after, o, &r)
	return outcome{result, r.problems}, err
}

// compare writes two builds and returns a line for each record of their diff.
func compare(t *testing.T, write func(folder string, isNew bool)) ([]string, outcome) {
	t.Helper()
	before, after := t.TempDir(), t.TempDir()
	write(before, false)
	write(after, true)
	var out bytes.Buffer
	result, err := run(&out, before, after, options())
	check(t, err)
	var lines []string
	for line := range bytes.Lines(out.Bytes()) {
		var r struct {
			Kind, Change, Input, Type, Name, GameObject, Field string
			OldID                                              int64
		}
		check(t, json.Unmarshal(line, &r))
		if r.OldID != 0 && r.Field == "" {
			r.Change = "renumbered"
		}
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(r.Change, r.Kind, r.Input, r.Type, r.Name+r.GameObject, r.Field)), " "))
	}
	return lines, result
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n\t%s\nwant:\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func withoutRenumbered(lines []string) []string {
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "renumbered") })
}

func pick[T any](isNew bool, before, after T) T {
	if isNew {
		return after
	}
	return before
}

func textures(name, first string) *gen.File {
	f := &gen.File{Name: name}
	f.Add(1, gen.Texture2D{Name: "first", Stream: f.Stream([]byte(first))})
	f.Add(2, gen.Texture2D{Name: "neighbour", Stream: f.Stream([]byte("the same pixels"))})
	return f
}

func TestStreamsBelongToTheirObjects(t *testing.T) {
	for _, pixels := range []string{"RED", "longer, so that the neighbour moves"} {
		got, _ := compare(t, func(folder string, isNew bool) {
			check(t, gen.WriteBundle(filepath.Join(folder, "a"), bundle.LZ4, textures("CAB-a", pick(isNew, "red", pixels))))
			check(t, textures("sharedassets0.assets", pick(isNew, "red", pixels)).WriteLoose(folder))
		})
		expect(t, got, "changed object a Texture2D first m_StreamData", "changed object sharedassets0.assets Texture2D first m_StreamData")
	}
}

func TestBytesAfterAFileAreCompared(t *testing.T) {
	for tail, want := range map[string][]string{"\x00\x00\x00": {"changed storage a padding", "changed storage level0 padding"}, "more": {"added entry a", "added entry level0"}} {
		got, _ := compare(t, func(folder string, isNew bool) {
			check(t, gen.WriteBundle(filepath.Join(folder, "a"), bundle.LZ4, textures("CAB-a", "red")))
			check(t, textures("level0", "red").WriteLoose(folder))
			for _, name := range []string{"a", "level0"} {
				data, err := os.ReadFile(filepath.Join(folder, name))
				check(t, errors.Join(err, os.WriteFile(filepath.Join(folder, name), append(data, pick(isNew, "", tail)...), 0o600)))
			}
		})
		expect(t, got, want...)
	}
}

func TestBytesAfterANestedBundleAreCompared(t *testing.T) {
	inner := bundletest.FS{Version: 7}.Build([]bundletest.File{{Name: "notes", Data: []byte("text")}})
	got, _ := compare(t, func(folder string, isNew bool) {
		entry := bundletest.File{Name: "a", Data: slices.Concat(inner, []byte(pick(isNew, "", "more")))}
		check(t, os.WriteFile(filepath.Join(folder, "a.apk"), bundletest.Zip(zip.Store, []bundletest.File{entry}), 0o600))
	})
	expect(t, got, "added entry a.apk")
}

func TestMissingStream(t *testing.T) {
	for _, onBothSides := range []bool{false, true} {
		_, result := compare(t, func(folder string, isNew bool) {
			check(t, textures("level0", pick(isNew, "red", "green")).WriteLoose(folder))
			if isNew || onBothSides {
				check(t, os.Remove(filepath.Join(folder, "level0.resS")))
			}
		})
		if len(result.Problems) != pick(onBothSides, 1, 0) || result.WithoutStreams != pick(onBothSides, 0, 2) {
			t.Errorf("missing on both sides %v: %+v", onBothSides, result)
		}
	}
}

func TestNoStreamFileIsMissedWhenNeitherSideHasOne(t *testing.T) {
	_, result := compare(t, func(folder string, isNew bool) {
		f := &gen.File{Name: "level0"}
		f.Add(1, gen.Texture2D{Stream: pick(isNew, gen.StreamingInfo{Size: 3, Path: "level0.resS"}, gen.StreamingInfo{})})
		check(t, f.WriteLoose(folder))
	})
	if len(result.Problems) != 0 || result.WithoutStreams != 1 || !result.Differs {
		t.Errorf("%+v", result)
	}
}

func TestDamageInsideAnObjectMarksItsFileAsChanged(t *testing.T) {
	got, result := compare(t, func(folder string, isNew bool) {
		check(t, textures("level0", "red").WriteLoose(folder))
		if isNew {
			check(t, os.Truncate(filepath.Join(folder, "level0.resS"), 4))
		}
	})
	expect(t, got, "changed input level0")
	if len(result.Problems) != 1 {
		t.Errorf("problems: %v", result.Problems)
	}
}

func TestStorageIsNotContent(t *testing.T) {
	got, result := compare(t, func(folder string, isNew bool) {
		check(t, gen.WriteBundle(filepath.Join(folder, "compressed"), pick(isNew, bundle.Uncompressed, bundle.LZMA), textures("CAB-a", "red")))
		check(t, gen.WriteBundle(filepath.Join(folder, "named_"+pick(isNew, "0123abcd", "4567ef01")), bundle.LZ4, textures("CAB-b", "red")))

		files := pick(isNew, []string{"CAB-c", "CAB-d"}, []string{"CAB-d", "CAB-c"})
		check(t, gen.WriteBundle(filepath.Join(folder, "ordered"), bundle.LZ4, textures(files[0], "red"), textures(files[1], "red")))

		padded := &gen.File{Name: "padded"}
		padded.Stream(make([]byte, pick(isNew, 0, 16)))
		padded.Add(1, gen.Texture2D{Stream: padded.Stream([]byte("red"))})
		check(t, padded.WriteLoose(folder))

		swapped := &gen.File{Name: "swapped", BigEndian: isNew}
		swapped.Add(1, gen.AnimationClip{Curve: []float32{1, 2}})
		check(t, swapped.WriteLoose(folder))
	})
	expect(t, got, "changed storage compressed compression", "changed storage named_4567ef01 name",
		"changed storage ordered order", "changed storage padded padding", "changed storage swapped format")
	if result.Differs {
		t.Error("the content is said to differ")
	}
}

func meshes(name string, count int, firstID int64, edited bool) *gen.File {
	f := &gen.File{Name: name}
	for i := range int64(count) {
		f.Add(firstID+i, gen.Mesh{Name: fmt.Sprint("mesh", firstID+i), Compression: pick[uint8](edited && i == 0, 0, 1)})
	}
	return f
}

func TestBundlesPairByNameThenContent(t *testing.T) {
	hash := func(digit string) string { return strings.Repeat(digit, 32) }
	got, _ := compare(t, func(folder string, isNew bool) {
		write := func(path string, f *gen.File) { check(t, gen.WriteBundle(filepath.Join(folder, path), bundle.LZ4, f)) }
		write("android/same", meshes("CAB-a", 1, 100, false))
		write("ios/same", meshes("CAB-a", 1, 100, isNew))
		write("ui_"+hash(pick(isNew, "1", "2")), meshes("CAB-b", 1, 200, isNew))
		// Names that are only hashes, and sort the other way round in the new build.
		write(hash(pick(isNew, "3", "6")), meshes("CAB-c", 1, 300, false))
		write(hash(pick(isNew, "4", "5")), meshes(pick(isNew, "CAB-d", "CAB-e"), pick(isNew, 9, 10), -400, false))
		write(hash(pick(isNew, "7", "8")), meshes(pick(isNew, "CAB-f", "CAB-g"), 1, pick[int64](isNew, 500, 600), false))
		check(t, os.WriteFile(filepath.Join(folder, "catalog.json"), []byte(pick(isNew, "1", "2")), 0o600))
	})
	expect(t, got,
		"changed storage "+hash("5")+" name", "changed file "+hash("5")+" name", "added object "+hash("5")+" Mesh mesh-391",
		"changed storage "+hash("6")+" name",
		"removed input "+hash("7"), "removed file "+hash("7"), "removed object "+hash("7")+" Mesh mesh500",
		"added input "+hash("8"), "added file "+hash("8"), "added object "+hash("8")+" Mesh mesh600",
		"changed input catalog.json @bytes",
		"changed object ios/same Mesh mesh100 m_MeshCompression",
		"changed storage ui_"+hash("2")+" name", "changed object ui_"+hash("2")+" Mesh mesh200 m_MeshCompression")
}

func TestBundleThatWasOnlyRenamedIsOpenedOnce(t *testing.T) {
	folders := []string{t.TempDir(), t.TempDir()}
	const bundles = 3
	for i := range 2 * bundles {
		path := filepath.Join(folders[i%2], fmt.Sprintf("%032x", i))
		check(t, gen.WriteBundle(path, bundle.LZ4, meshes(fmt.Sprint("CAB-", i/2), 1, 100, false)))
	}
	var opens atomic.Int32
	counting := options()
	counting.Open = func(path string) (*assets.Build, error) {
		opens.Add(1)
		return assets.Open(path)
	}
	result, err := run(new(bytes.Buffer), folders[0], folders[1], counting)
	if err != nil || result.Differs || opens.Load() != bundles {
		t.Errorf("opened %d files: %+v, %v", opens.Load(), result, err)
	}
}

func TestPointersCompareByTarget(t *testing.T) {
	got, _ := compare(t, func(folder string, isNew bool) {
		for _, platform := range []string{"moved", "still"} {
			names := pick(isNew && platform == "moved", []string{"rock", "tree"}, []string{"bush", "rock", "tree"})
			shared := &gen.File{Name: "sharedassets0.assets"}
			for i, name := range names {
				shared.Add(int64(i+1), gen.Mesh{Name: name})
			}
			// One level is rebuilt to match. The other keeps its bytes, and so gets another mesh.
			rebuilt, stale := &gen.File{Name: "level0"}, &gen.File{Name: "level1"}
			if isNew {
				rebuilt.External("sharedassets0.assets", 0)
			} else {
				rebuilt.External("other.assets", 0)
			}
			rebuilt.External("other.assets", 0)
			rebuilt.Add(1, gen.MeshFilter{Mesh: rebuilt.External(shared.Name, int64(len(names)))})
			stale.Add(1, gen.MeshFilter{Mesh: stale.External(shared.Name, 2)})
			for _, f := range []*gen.File{shared, rebuilt, stale} {
				check(t, f.WriteLoose(filepath.Join(folder, platform)))
			}
		}
	})
	expect(t, got, "changed storage moved/level0 pointers", "changed object moved/level1 MeshFilter m_Mesh",
		"added object moved/sharedassets0.assets Mesh bush",
		"renumbered object moved/sharedassets0.assets Mesh rock", "renumbered object moved/sharedassets0.assets Mesh tree",
		"changed storage still/level0 pointers")
}

// node is a GameObject of a scene. Its key is its place along the x axis.
type node struct {
	name        string
	key, parent int
}

// scene numbers objects as Unity does: all GameObjects, then all Transforms.
func scene(nodes []node) *gen.File {
	f, count := &gen.File{Name: "level0"}, int64(len(nodes))
	transform := func(key int) gen.Pointer {
		if i := slices.IndexFunc(nodes, func(n node) bool { return n.key == key }); i >= 0 {
			return gen.Local(count + int64(i) + 1)
		}
		return gen.Pointer{}
	}
	for i, n := range nodes {
		f.Add(int64(i+1), gen.GameObject{Name: n.name, Components: []gen.Pointer{transform(n.key)}})
	}
	for i, n := range nodes {
		f.Add(count+int64(i+1), gen.Transform{GameObject: gen.Local(int64(i + 1)), Position: gen.Vector3f{X: float32(n.key)}, Father: transform(n.parent)})
	}
	return f
}

func TestOneInsertionIntoASceneIsOneChange(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 7))
	for range 20 {
		var nodes []node
		for key := 1; key <= 40; key++ {
			nodes = append(nodes, node{[]string{"Cube", "Light"}[r.IntN(2)], key, r.IntN(key)})
		}
		longer := slices.Insert(slices.Clone(nodes), r.IntN(len(nodes)), node{"Cube", 99, r.IntN(40)})
		got, _ := compare(t, func(folder string, isNew bool) { check(t, scene(pick(isNew, nodes, longer)).WriteLoose(folder)) })
		expect(t, withoutRenumbered(got), "added object level0 GameObject Cube", "added object level0 Transform Cube")
	}
}

func TestRenameKeepsTheObject(t *testing.T) {
	got, _ := compare(t, func(folder string, isNew bool) {
		check(t, scene([]node{{pick(isNew, "Ship", "Boat"), 1, 0}, {"Mast", 2, 1}, {"Mast", 3, 1}}).WriteLoose(folder))
	})
	expect(t, got, "changed object level0 GameObject Boat m_Name")
}

func TestRenamedAndRenumberedAssetPairsByItsValues(t *testing.T) {
	got, _ := compare(t, func(folder string, isNew bool) {
		f := &gen.File{Name: "sharedassets0.assets"}
		if isNew {
			f.Add(1, gen.AnimationClip{Name: "jump", Curve: []float32{9}})
		}
		f.Add(pick[int64](isNew, 1, 2), gen.AnimationClip{Name: pick(isNew, "walk", "stroll"), Curve: []float32{1, 2}})
		check(t, f.WriteLoose(folder))
	})
	expect(t, got, "added object sharedassets0.assets AnimationClip jump", "changed object sharedassets0.assets AnimationClip stroll m_Name")
}

func TestWithoutTypeTrees(t *testing.T) {
	got, result := compare(t, func(folder string, isNew bool) {
		f := textures("level0", pick(isNew, "red", "RED"))
		f.Stripped = true
		f.Add(3, gen.Mesh{Name: pick(isNew, "a", "b")})
		f.Add(4, gen.MonoBehaviour{Name: pick(isNew, "x", "y"), Sound: gen.Local(pick[int64](isNew, 1, 2))})
		check(t, f.WriteLoose(folder))
	})
	expect(t, got, "changed object level0 Mesh b @bytes", "changed object level0 MonoBehaviour y m_Name",
		"changed object level0 MonoBehaviour y @bytes", "changed stream level0 @bytes")
	if result.WithoutTrees != 2 {
		t.Errorf("%d objects lack trees", result.WithoutTrees)
	}
}

func TestBrokenFilesHideNothingElse(t *testing.T) {
	got, result := compare(t, func(folder string, isNew bool) {
		for _, name := range []string{"always broken", "now broken", "whole"} {
			path := filepath.Join(folder, name)
			check(t, gen.WriteBundle(path, bundle.LZ4, meshes("CAB-"+name, 1, 1, isNew && name == "whole")))
			if name == "always broken" || isNew && name == "now broken" {
				check(t, os.Truncate(path, 40))
			}
		}
	})
	expect(t, got, "changed input now broken", "changed object whole Mesh mesh1 m_MeshCompression")
	if text := fmt.Sprint(result.Problems); len(result.Problems) != 2 || !strings.Contains(text, "always broken") || !strings.Contains(text, "now broken") {
		t.Errorf("problems: %v", result.Problems)
	}
}

func writeGames(t testing.TB, bundles int) (before, after string) {
	before, after = t.TempDir(), t.TempDir()
	check(t, gen.Game{Bundles: bundles}.Write(before))
	check(t, gen.Game{Bundles: bundles, Patched: true}.Write(after))
	return before, after
}

func TestThreadsDoNotChangeOutput(t *testing.T) {
	before, after := writeGames(t, 20)
	check(t, meshes("many", 3*scan.BatchSize, 1, false).WriteLoose(before))
	check(t, meshes("many", 3*scan.BatchSize, scan.BatchSize, true).WriteLoose(after))
	var outputs [2]bytes.Buffer
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for i, threads := range []int{1, 8} {
		runtime.GOMAXPROCS(threads)
		_, err := run(&outputs[i], before, after, options())
		check(t, err)
	}
	if outputs[0].Len() == 0 || !bytes.Equal(outputs[0].Bytes(), outputs[1].Bytes()) {
		t.Error("the output depends on the number of threads")
	}
}

func TestChangesAreTheRecords(t *testing.T) {
	before, after := writeGames(t, 20)
	var out bytes.Buffer
	_, err := run(&out, before, after, options())
	check(t, err)
	type record struct {
		Kind, Change, Input, File, Type, Name, GameObject, Field string
		ID, OldID, Size, OldSize                                 int64
		Old, New                                                 json.RawMessage
	}
	records := json.NewDecoder(&out)
	for c, err := range diff.Changes(t.Context(), before, after, scan.Options{}, new(status.Log)) {
		var want record
		check(t, errors.Join(err, records.Decode(&want)))
		got := record{c.Kind, string(c.Op), c.Input, c.File, c.Type, c.Name, c.GameObject, c.Field, c.ID, c.OldID, c.Size, c.OldSize, c.Old, c.New}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	}
	if records.More() || records.InputOffset() == 0 {
		t.Error("some records were not yielded")
	}
	for range diff.Changes(t.Context(), before, after, scan.Options{}, new(status.Log)) {
		break // this must not hang
	}
}

func TestCancelledRunStops(t *testing.T) {
	before, after := writeGames(t, 3)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := diff.Run(ctx, io.Discard, before, after, options(), new(status.Log)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSummaryIsBounded(t *testing.T) {
	before, after := t.TempDir(), t.TempDir()
	check(t, meshes("many", 1, 1, false).WriteLoose(before))
	check(t, meshes("many", 151, 1, false).WriteLoose(after))
	for all, want := range map[bool]int{false: 100, true: 150} {
		var out strings.Builder
		_, err := run(&out, before, after, diff.Options{Options: options().Options, All: all})
		check(t, err)
		if got := strings.Count(out.String(), "+ Mesh"); got != want || strings.Contains(out.String(), "and 50 more objects") == all {
			t.Errorf("all is %v:\n%s", all, out.String())
		}
	}
}

func FuzzCompare(f *testing.F) {
	folder := f.TempDir()
	original := scene([]node{{"Ship", 1, 0}, {"Mast", 2, 1}})
	original.Add(9, gen.Material{Floats: map[string]float32{"a": 1}})
	original.Add(10, gen.AnimationClip{Curve: []float32{1, 2}})
	check(f, original.WriteLoose(folder))
	good := filepath.Join(folder, original.Name)
	seed, err := os.ReadFile(good)
	check(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(t.TempDir(), original.Name)
		check(t, os.WriteFile(path, data, 0o600))
		var out bytes.Buffer
		_, _ = run(&out, good, path, options())
		_, _ = run(&out, path, good, options())
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) {
				t.Fatalf("not JSON: %q", line)
			}
		}
		if result, _ := run(&out, path, path, options()); result.Differs {
			t.Fatal("a file differs from itself")
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	for _, bundles := range []int{500, 5000} {
		b.Run(fmt.Sprint("bundles=", bundles), func(b *testing.B) {
			before, after := writeGames(b, bundles)
			for b.Loop() {
				_, err := run(new(bytes.Buffer), before, after, options())
				check(b, err)
			}
		})
	}
}
