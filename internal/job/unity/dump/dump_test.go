package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/testkit/corpus"
	"github.com/assetlens/assetlens/internal/testkit/sample"
	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func dumpTo(t testing.TB, out, messages io.Writer, path string, options Options) {
	t.Helper()
	var log status.Log
	if err := errors.Join(Run(t.Context(), out, []string{path}, options, &log), log.Err()); err != nil {
		fmt.Fprintln(messages, err)
	}
	for _, message := range log.Messages() {
		fmt.Fprintln(messages, message)
	}
}

func dumped(t testing.TB, path string, options Options) (out, messages string) {
	t.Helper()
	var text, heard strings.Builder
	dumpTo(t, &text, &heard, path, options)
	return text.String(), heard.String()
}

// fileOf writes a file whose objects share a tree. The apple, if any, is its one managed type.
func fileOf(t *testing.T, tree, apple *typetree.Node, objects ...[]byte) string {
	t.Helper()
	w, err := serialized.NewWriter(sample.Header())
	if apple != nil {
		managed := serialized.NewType(114, apple)
		managed.Managed = tt.Apple
		err = w.AddRefType(managed)
	}
	class := serialized.NewType(114, tree)
	for i := 0; i < len(objects) && err == nil; i++ {
		err = w.Add(int64(i+1), class, objects[i])
	}
	var file bytes.Buffer
	if err == nil {
		_, err = w.WriteTo(&file)
	}
	path := filepath.Join(t.TempDir(), "level0")
	if err == nil {
		err = os.WriteFile(path, file.Bytes(), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func fields(text string) string { return text[strings.Index(text, "\n\t")+1:] }

func TestOneLineFormsAndRows(t *testing.T) {
	number := func(name string) *typetree.Node { return tt.Node("int", name) }
	typeless := tt.Node("TypelessData", "image data", number("size"), tt.Node("UInt8", "data"))
	typeless.TypeFlags = typetree.IsArray
	tree := tt.Node("MonoBehaviour", "Base",
		tt.Node("GUID", "guid", number("a"), number("b"), number("c"), number("d")),
		tt.Node("ColorRGBA", "tint", tt.Node("unsigned int", "rgba")),
		tt.Node("RectOffset", "margin", number("m_Left"), number("m_Right")),
		tt.Vector("letters", tt.Node("char", "data")), tt.Vector("names", tt.String("data")), tt.String("noisy"), typeless)
	path := fileOf(t, tree, nil, tt.Data(0x21, 0, 0, 0xf, 0x04030201, 1, -2, "a b", 1, "x", "\x1b[2J\xff", 2, []byte{0, 255}))
	const want = `	guid 120000000000000000000000f0000000 (GUID)
	tint (1 2 3 4) (ColorRGBA)
	margin (m_Left 1 m_Right -2) (RectOffset)
	letters  (vector)
		size 3 (int)
		data (char) #0: a 32 b
	names  (vector)
		size 1 (int)
		data "x" (string)

	noisy "\x1b[2J\xff" (string)
	size 2 (int)
	data (UInt8) #0: 0 255
`
	if got, _ := dumped(t, path, Options{}); fields(got) != want {
		t.Errorf("got\n%swant\n%s", fields(got), want)
	}
}

func TestManagedReferences(t *testing.T) {
	root, apple, data := tt.Managed(2)
	path := fileOf(t, root, apple, data)
	const want = `	references  (ManagedReferencesRegistry)
		version 2 (int)
		rid 1000 (class: Apple, ns: Fruit, asm: Game)
			Apple
				pips 7 (int)
		rid -2 (class: , ns: , asm: )
	last 99 (int)
`
	if got, _ := dumped(t, path, Options{}); fields(got) != want {
		t.Errorf("got\n%swant\n%s", fields(got), want)
	}
	root, apple, data = tt.Managed(1)
	got, _ := dumped(t, fileOf(t, root, apple, data), Options{JSON: true})
	if want := `"RefIds":[{"type":{"class":"Apple","ns":"Fruit","asm":"Game"},"data":{"pips":7}},{"type":{"class":"","ns":"","asm":""}}]},"last":99}`; !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s in it", got, want)
	}
}

func TestLongValuesSurviveTheirPieces(t *testing.T) {
	text, binary := strings.Repeat("灯台\r\n\"", 30_000), strings.Repeat("\xff\x00\x01\x02\x03", 50_000)
	tree := tt.Node("T", "Base", tt.String("text"), tt.String("binary"), tt.Vector("bytes", tt.Node("UInt8", "data")))
	path := fileOf(t, tree, nil, tt.Data(text, binary, binary))
	records, _ := dumped(t, path, Options{JSON: true})
	var record struct {
		Data struct {
			Text   string
			Binary map[string][]byte
			Bytes  []byte
		}
	}
	if err := json.Unmarshal([]byte(strings.Split(records, "\n")[1]), &record); err != nil {
		t.Fatal(err)
	}
	if d := record.Data; d.Text != text || string(d.Binary["$base64"]) != binary || string(d.Bytes) != binary {
		t.Error("a long value changed in JSON")
	}
	if got, _ := dumped(t, path, Options{}); !strings.Contains(got, text) || !strings.Contains(got, "#249975: 255 0 1 2 3 255") {
		t.Error("a long value changed in text")
	}
}

func TestThreadsDoNotChangeOutput(t *testing.T) {
	tree := tt.Node("T", "Base", tt.Vector("bytes", tt.Node("UInt8", "data")))
	objects := make([][]byte, 400)
	for i := range objects {
		objects[i] = tt.Data(strings.Repeat(fmt.Sprint(i), i*i%3000))
		if i%50 == 7 {
			objects[i] = tt.Data(-1)
		}
	}
	path := fileOf(t, tree, nil, objects...)
	for _, asJSON := range []bool{false, true} {
		want, wantMessages := dumped(t, path, Options{JSON: asJSON, Options: inputs.Options{Jobs: 1}})
		got, messages := dumped(t, path, Options{JSON: asJSON, Options: inputs.Options{Jobs: 8}})
		if got != want || messages != wantMessages || strings.Count(messages, "does not fit") != 8 {
			t.Errorf("JSON %t: the output or these messages differ:\n%s", asJSON, messages)
		}
	}
}

// FuzzDump checks that any damage leaves well-formed JSON, and text without control codes.
func FuzzDump(f *testing.F) {
	for _, header := range []serialized.Header{sample.Header(), {Format: 9, BigEndian: true, TypeTrees: true}} {
		file, err := sample.Scene{}.File(header)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(file)
	}
	path := filepath.Join(f.TempDir(), "level0")
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := os.WriteFile(path, file, 0o644); err != nil {
			t.Fatal(err)
		}
		records, _ := dumped(t, path, Options{JSON: true, Options: inputs.Options{Jobs: 1}})
		for line := range strings.Lines(records) {
			if !json.Valid([]byte(line)) {
				t.Errorf("not JSON: %s", line)
			}
		}
		if text, _ := dumped(t, path, Options{TextOptions: TextOptions{true, true, true, true, true}, Options: inputs.Options{Jobs: 1}}); strings.ContainsAny(text, "\x00\x1b") {
			t.Errorf("control codes in %q", text)
		}
	})
}

func BenchmarkCorpus(b *testing.B) {
	path := corpus.Path(b, "unity/dokotas/localscenes.bundle")
	for name, asJSON := range map[string]bool{"text": false, "json": true} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				dumpTo(b, io.Discard, io.Discard, path, Options{JSON: asJSON, Options: inputs.Options{Jobs: 1}})
			}
		})
	}
}

func TestRootThatIsNoStruct(t *testing.T) {
	for want, path := range map[string]string{
		"\tBase 7 (int)\n":         fileOf(t, tt.Node("int", "Base"), nil, tt.Data(7)),
		"\tBase \"hi\" (string)\n": fileOf(t, tt.String("Base"), nil, tt.Data("hi")),
		"\t\tdata (int) #0: 7\n":   fileOf(t, tt.Vector("Base", tt.Node("int", "data")), nil, tt.Data(1, 7)),
	} {
		if text, messages := dumped(t, path, Options{Options: inputs.Options{Jobs: 1}}); !strings.HasSuffix(text, want) || messages != "" {
			t.Errorf("got %q and %q, want it to end with %q", text, messages, want)
		}
	}
}
