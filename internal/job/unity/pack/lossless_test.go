package pack

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/testkit/bundletest"
	"github.com/assetlens/assetlens/internal/testkit/sample"
	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// raft holds what a double spoils: 64-bit integers, alone and in lists, and signed zeros.
type raft struct {
	Name  string `asset:"m_Name"`
	Hash  uint64
	Ties  []typetree.PPtr[any]
	Ticks []int64
	Drift []float32
	Depth float64
}

// rafts returns a file of objects with the given IDs, which point at each other.
func rafts(random *rand.Rand, header serialized.Header, ids ...int64) []byte {
	w := must(serialized.NewWriter(header))
	var class *serialized.Type
	zero := func() float64 { return math.Copysign(0, random.NormFloat64()) }
	for i, id := range ids {
		r := raft{Name: fmt.Sprint("raft ", i), Hash: math.MaxUint64 - random.Uint64()>>random.IntN(64), Depth: zero()}
		for range 1 + random.IntN(4) {
			r.Ties = append(r.Ties, typetree.PPtr[any]{PathID: ids[random.IntN(len(ids))]})
			r.Ticks = append(r.Ticks, int64(random.Uint64())>>random.IntN(20))
			r.Drift = append(r.Drift, float32(zero()), float32(random.NormFloat64()))
		}
		encoder := typetree.Encoder{BigEndian: header.BigEndian}
		tree, data, err := encoder.Encode(&r)
		if class == nil {
			class = serialized.NewType(114, tree)
		}
		must(0, errors.Join(err, w.Add(id, class, data)))
	}
	var file bytes.Buffer
	must(w.WriteTo(&file))
	return file.Bytes()
}

func randomIDs(random *rand.Rand) []int64 {
	neighbour := int64(random.Uint64())
	return []int64{1, int64(random.Uint64()), int64(random.Uint64()), math.MaxInt64, neighbour, neighbour + 1, neighbour + 2}
}

func noise(random *rand.Rand, size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(1 + random.IntN(255))
	}
	return data
}

func bundleOf(name string, file []byte) []byte {
	return bundletest.FS{Version: 7, Flags: bundletest.LZ4, BlockFlags: bundletest.LZ4, BlockSize: 512}.Build([]bundletest.File{{Name: name, Data: file}})
}

// forms are the ways in which a base can hold a file called CAB-a.
func forms(other []byte) map[string]func(file []byte) []byte {
	entry := func(file []byte) []bundletest.File { return []bundletest.File{{Name: "CAB-a", Data: file}} }
	return map[string]func([]byte) []byte{
		"file":   func(file []byte) []byte { return file },
		"bundle": func(file []byte) []byte { return bundleOf("CAB-a", file) },
		"joined": func(file []byte) []byte { return slices.Concat(bundleOf("CAB-a", file), bundleOf("CAB-b", other)) },
		"web":    func(file []byte) []byte { return bundletest.WebData(entry(file)) },
		"zip":    func(file []byte) []byte { return bundletest.Zip(zip.Store, entry(file)) },
	}
}

func saved(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func dumpOf(t *testing.T, path string, quote bool) string {
	t.Helper()
	var text strings.Builder
	var log status.Log
	options := dump.Options{JSON: true, JSONOptions: dump.JSONOptions{QuoteLargeInts: quote}}
	if err := errors.Join(dump.Run(t.Context(), &text, []string{path}, options, &log), log.Err()); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// throughDoubles does to records what JavaScript does, and lets edit change the data of each.
func throughDoubles(records string, edit func(data map[string]any)) string {
	var out strings.Builder
	for line := range strings.Lines(records) {
		var record map[string]any
		must(0, json.Unmarshal([]byte(line), &record))
		if data, ok := record["data"].(map[string]any); ok && edit != nil {
			edit(data)
		}
		text := strings.NewReplacer("-0,", "0,", "-0]", "0]", "-0}", "0}").Replace(string(must(json.Marshal(record))))
		out.WriteString(text + "\n")
	}
	return out.String()
}

func packed(t *testing.T, base, records string) (out []byte, messages string, err error) {
	t.Helper()
	var result bytes.Buffer
	var log status.Log
	_, err = Apply(t.Context(), &result, base, jsonedit.Records("edits", strings.NewReader(records)), &log)
	return result.Bytes(), strings.Join(log.Messages(), "\n"), err
}

func TestUneditedDumpsGiveTheSameBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 3))
	for round := range 12 {
		header := serialized.Header{Format: []int{15, 17, 22, 23}[round%4], UnityVersion: sample.Engine, TypeTrees: true, BigEndian: round%3 == 0}
		for name, form := range forms(rafts(random, header, randomIDs(random)...)) {
			data := append(form(rafts(random, header, randomIDs(random)...)), noise(random, random.IntN(2)*random.IntN(3000))...)
			base := saved(t, "base", data)
			for _, records := range []string{dumpOf(t, base, false), throughDoubles(dumpOf(t, base, false), nil), throughDoubles(dumpOf(t, base, true), nil)} {
				if got, _, err := packed(t, base, records); !bytes.Equal(got, data) {
					t.Fatalf("round %d, %s: the bytes differ: %v", round, name, err)
				}
			}
		}
	}
}

func TestEditsKeepWhatFollowsTheBase(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 4))
	for name, form := range forms(rafts(random, sample.Header(), 1)) {
		for _, label := range []string{"", "raft X", strings.Repeat("a long name ", 9)} {
			rest := noise(random, 1+random.IntN(3000))
			data := append(form(rafts(random, sample.Header(), 1, 2)), rest...)
			got, messages, err := packed(t, saved(t, "base", data), fmt.Sprintf(`{"file":"CAB-a","id":1,"data":{"m_Name":%q}}`, label))
			if err != nil || !bytes.HasSuffix(got, rest) || !strings.Contains(dumpOf(t, saved(t, "edited", got), false), `"m_Name":"`+label+`"`) {
				t.Fatalf("%s, %q: the edit or what follows is lost: %v", name, label, err)
			}
			moved := len(got) != len(data)
			if name == "file" && moved != (len(label) > 50) || name != "web" && name != "zip" && moved != strings.Contains(messages, "offset") {
				t.Errorf("%s, %q: %d bytes became %d, with %q", name, label, len(data), len(got), messages)
			}
		}
	}
}

// An edit through doubles must give what the same edit gives with exact numbers.
func TestListsThatChangeKeepTheirNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 5))
	for range 20 {
		base := saved(t, "base", rafts(random, sample.Header(), int64(random.Uint64()), int64(random.Uint64()), int64(random.Uint64())))
		edit := func(data map[string]any) {
			ties, ticks := data["Ties"].([]any), data["Ticks"].([]any)
			slices.Reverse(ticks)
			data["Ties"], data["Drift"] = append(ties, ties[0]), append([]any{7}, data["Drift"].([]any)...)
		}
		want, _, wantErr := packed(t, base, throughDoubles(dumpOf(t, base, true), edit))
		got, _, err := packed(t, base, throughDoubles(dumpOf(t, base, false), edit))
		if err := errors.Join(err, wantErr); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("the results differ: %v", err)
		}
		before, after := dumpOf(t, base, false), dumpOf(t, saved(t, "edited", got), false)
		if strings.Count(before, "-0.0,") != strings.Count(after, "-0.0,") {
			t.Fatalf("a zero lost its sign:\n%s\n%s", before, after)
		}
	}
}

func TestRefusals(t *testing.T) {
	const twin = 1234567890123456789
	random := rand.New(rand.NewPCG(13, 6))
	pair := saved(t, "rafts", rafts(random, sample.Header(), twin, twin+1))
	scene := saved(t, "scene.bundle", must(sample.Scene{}.Bundle(0)))
	repeated := saved(t, "twice", bytes.Repeat(bundleOf("CAB-a", rafts(random, sample.Header(), 1)), 2))
	for _, c := range []struct{ base, records, want string }{
		{pair, `{"id":1234567890123456800,"data":{"m_Name":"x"}}`, "may be a rounded"},
		{pair, `{"file":"a","id":"1234567890123456789","data":{}} {"file":"b","id":"1234567890123456790","data":{}}`, `is for "a"`},
		{repeated, `{"id":1,"data":{}}`, "several files called"},
		{scene, `{"id":6,"data":{"paint":{"m_FileID":1}}}`, "no such external"},
		{scene, `{"id":3,"data":{"m_Children":[{"m_FileID":0,"m_PathID":5},{"m_FileID":0,"m_PathID":50}]}}`, "m_Children[1]: the pointer would lead nowhere"},
		{scene, `{"kind":"file","externals":[{"path":"CAB-lighthouse"}]} {"id":6,"data":{"paint":{"m_FileID":1,"m_PathID":50}}}`, "holds no object 50"},
		{scene, `{"kind":"file","externals":[{"path":""}]}`, "needs a path"},
		{scene, `{"kind":"file","externals":[{"path":"a"}]} {"kind":"file","externals":[{"path":"b"}]}`, "changes this external too"},
		{scene, `{"id":8,"data":{"m_StreamData":{"path":"other.resS"}}}`, "neither in the base nor beside it"},
		{scene, `{"id":8,"data":{"m_StreamData":{"path":""}}}`, "no path"},
		{scene, `{"id":4,"data":null,"unread":{"size":1,"start":"ff"}}`, "cannot be edited"},
	} {
		if out, _, err := packed(t, c.base, c.records); err == nil || !strings.Contains(err.Error(), c.want) || len(out) > 0 {
			t.Errorf("%s: got %v, want %q", c.records, err, c.want)
		}
	}
	_, messages, err := packed(t, scene, `{"id":6,"data":{"paint":{"m_FileID":1}}} {"kind":"file","externals":[{"path":"elsewhere"}]}`)
	if err != nil || !strings.Contains(messages, "not checked") {
		t.Errorf("a pointer into an absent file: %q, %v", messages, err)
	}
}

func TestManagedReferenceMustLeadSomewhere(t *testing.T) {
	root, apple, data := tt.Managed(2)
	root.Children[1] = tt.Node("managedReference", "fruit", tt.Node("SInt64", "rid"))
	w, managed := must(serialized.NewWriter(sample.Header())), serialized.NewType(114, apple)
	managed.Managed = tt.Apple
	must(0, errors.Join(w.AddRefType(managed), w.Add(1, serialized.NewType(114, root), append(data[:len(data)-4], tt.Data(int64(1000))...))))
	var file bytes.Buffer
	must(w.WriteTo(&file))
	base := saved(t, "base", file.Bytes())
	for data, refused := range map[string]bool{
		`{"fruit":{"rid":-2}}`: false, `{"fruit":{"rid":5}}`: true, `{"references":{"RefIds":[]}}`: true,
	} {
		if _, _, err := packed(t, base, `{"id":1,"data":`+data+`}`); (err != nil) != refused {
			t.Errorf("%s: got %v", data, err)
		}
	}
}

func TestDamagedZipEntryGetsNoFreshChecksum(t *testing.T) {
	file := must(sample.Scene{}.File(sample.Header()))
	plain := bundletest.FS{Version: 7}.Build([]bundletest.File{{Name: "level0", Data: file}})
	for _, content := range [][]byte{file, plain} {
		good := bundletest.Zip(zip.Store, []bundletest.File{{Name: "data", Data: content}})
		const edit = `{"id":4,"data":{"m_Name":"x"}}`
		out, _, err := packed(t, saved(t, "good.apk", good), edit)
		if err != nil || must(zip.NewReader(bytes.NewReader(out), int64(len(out)))).File[0].Flags&8 != 0 {
			t.Errorf("the entry's sizes follow its data, or: %v", err)
		}
		if _, _, err := packed(t, saved(t, "bad.apk", bytes.Replace(good, []byte("Herring"), []byte("Herrinz"), 1)), edit); !errors.Is(err, zip.ErrChecksum) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSplitBaseInPlace(t *testing.T) {
	whole := filepath.Join(t.TempDir(), "level0")
	long := strings.Repeat("x", 3000)
	file, _, _ := packed(t, saved(t, "base", must(sample.Scene{}.File(sample.Header()))), `{"id":10,"data":{"m_Script":"`+long+`"}}`)
	for i, part := range slices.Collect(slices.Chunk(file, 1000)) {
		must(0, os.WriteFile(input.PartName(whole, i), part, 0o600))
	}
	const edit = `{"id":10,"data":{"m_Script":"short"}}`
	first := input.PartName(whole, 0)
	want, _, _ := packed(t, first, edit)
	must(0, Run(t.Context(), Options{Edits: saved(t, "e.json", []byte(edit)), Base: first, Output: first}, new(status.Log)))
	joined := must(input.Open(first))
	defer joined.Close()
	if got := must(io.ReadAll(io.NewSectionReader(joined, 0, joined.Size()))); !bytes.Equal(got, want) || must(os.Stat(first)).Size() != 1000 {
		t.Errorf("the parts hold %d bytes, want %d", len(got), len(want))
	}
}
