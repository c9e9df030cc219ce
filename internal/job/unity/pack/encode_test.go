package pack

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/testkit/corpus"
	tt "github.com/assetlens/assetlens/internal/testkit/treetest"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func compile(t testing.TB, root, apple *typetree.Node) *typetree.Plan {
	t.Helper()
	plan, err := typetree.Compile(root, func(name typetree.ManagedType) *typetree.Node {
		if name == tt.Apple {
			return apple
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func encodeText(plan *typetree.Plan, text string, stored []byte) ([]byte, error) {
	for data, err := range jsonedit.Records("edits", strings.NewReader(text)) {
		if err != nil {
			return nil, err
		}
		return encodeOver(plan, data, stored, false)
	}
	return nil, errors.New("no record")
}

// buoy holds all that JSON hides: a signalling NaN, a true of 2, and junk in the padding.
func buoy(t testing.TB) (*typetree.Plan, []byte) {
	root := tt.Node("Buoy", "Base", tt.Node("float", "depth"), tt.Aligned(tt.Node("bool", "lit")), tt.String("name"),
		tt.Vector("bells", tt.Node("Bell", "data", tt.Aligned(tt.Node("SInt8", "pitch")), tt.Node("int", "rings"))))
	return compile(t, root, nil), tt.Data(0x7f800001, []byte{2, 9, 9, 9}, "red", 1, 5, 6)
}

func TestEditsKeepWhatJSONHides(t *testing.T) {
	plan, stored := buoy(t)
	for text, want := range map[string][]byte{
		`{"depth":"NaN","lit":true,"name":"red","bells":[{"pitch":5,"rings":6}]}`: stored,
		`{}`: stored,
		`{"@note":1,"bells":[{"rings":7}],"name":{"$base64":"/w=="}}`:        tt.Data(0x7f800001, 2, "\xff", 1, 5, 7),
		`{"depth":2,"bells":[{"rings":1,"pitch":-1},{"pitch":0,"rings":2}]}`: tt.Data(float32(2), 2, "red", 2, 255, 1, 0, 2),
	} {
		if got, err := encodeText(plan, text, stored); !bytes.Equal(got, want) {
			t.Errorf("%s\ngot  % x (%v)\nwant % x", text, got, err, want)
		}
	}
}

func TestMistakesNameLineAndField(t *testing.T) {
	plan, stored := buoy(t)
	for text, want := range map[string][]string{
		"{\n\"dept\":1}":                      {"line 2", `did you mean "depth"`},
		`{"bells":[{"pitch":128}]}`:           {"bells[0].pitch", "127"},
		`{"bells":[{"pitch":1},{"pitch":2}]}`: {"bells[0]", "rings"},
		`{"name":5}`:                          {"name"},
		`{"lit":true,"lit":false}`:            {"lit"},
		`{"depth":1e39}`:                      {"depth"},
	} {
		_, err := encodeText(plan, text, stored)
		for _, part := range want {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s: got %v, want %q in it", text, err, part)
			}
		}
	}
}

func TestManagedReferencesEncode(t *testing.T) {
	for version := 1; version <= 2; version++ {
		root, apple, stored := tt.Managed(version)
		plan := compile(t, root, apple)
		dumped, err := dumpedData(plan.Open(typetree.Source{Data: stored}))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := encodeOver(plan, dumped, nil, false); !bytes.Equal(got, stored) {
			t.Errorf("version %d: got % x: %v", version, got, err)
		}
		edited, err := encodeText(plan, `{"references":{"RefIds":[{"data":{"pips":8}},{}]}}`, stored)
		if pips, _ := plan.Open(typetree.Source{Data: edited}).Field("references.RefIds[0].data.pips").Int(); pips != 8 || len(edited) != len(stored) {
			t.Errorf("version %d: %d pips: %v", version, pips, err)
		}
	}
}

// FuzzEncode checks that whatever is accepted gives bytes that fit the tree.
func FuzzEncode(f *testing.F) {
	plan, stored := buoy(f)
	root, apple, managed := tt.Managed(1)
	plans, bases := []*typetree.Plan{plan, compile(f, root, apple)}, [][]byte{stored, managed}
	f.Add(uint8(0), `{"depth":"NaN","lit":true,"name":"red","bells":[{"pitch":5,"rings":6}]}`)
	f.Add(uint8(1), `{"references":{"RefIds":[{"type":{"class":"Apple","ns":"Fruit","asm":"Game"},"data":{"pips":8}}]}}`)
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		plan := plans[which%2]
		if data, err := encodeText(plan, text, bases[which%2]); err == nil {
			if err := plan.Open(typetree.Source{Data: data}).Walk(nil); err != nil {
				t.Error(err)
			}
		}
	})
}

// TestCorpusRoundTrip encodes each object's JSON twice. With the base it must
// give the stored bytes. From the JSON alone it may differ in what JSON hides.
func TestCorpusRoundTrip(t *testing.T) {
	build, err := assets.Open(corpus.Path(t, "unity"))
	if err != nil {
		t.Fatal(err)
	}
	defer build.Close()
	total, needBase := 0, map[string]int{}
	for o, err := range build.Objects() {
		if err != nil {
			t.Fatal(err)
		}
		if !o.File.TypeTrees {
			continue
		}
		total++
		plan, planErr := o.Plan()
		stored, readErr := o.Bytes()
		data, dumpErr := dumpedData(o.Value())
		if err := errors.Join(planErr, readErr, dumpErr); err != nil {
			t.Fatal(o, err)
		}
		alone, err := encodeOver(plan, data, nil, o.File.BigEndian)
		if bytes.Equal(alone, stored) {
			continue
		}
		needBase[o.TypeName()+" in "+o.File.String()]++
		if got, baseErr := encodeOver(plan, data, stored, o.File.BigEndian); !bytes.Equal(got, stored) || len(alone) != len(stored) {
			t.Errorf("%s does not encode back: %v, %v", o, err, baseErr)
		}
	}
	t.Logf("%d objects; these need their base: %v", total, needBase)
}

// encodeOver returns the bytes of data, which are those of the base if nothing changed. The base may be nil.
func encodeOver(plan *typetree.Plan, data jsonedit.Value, old []byte, bigEndian bool) ([]byte, error) {
	base := stored{SectionReader: io.NewSectionReader(bytes.NewReader(old), 0, int64(len(old)))}
	if old != nil {
		base.view = plan.Open(typetree.Source{Data: old, BigEndian: bigEndian})
	}
	encoded, err := encode(plan, data, base, bigEndian, newLargeInts)
	if err == nil && encoded == nil {
		return old, nil
	}
	if old != nil && new(verbatim).spells(plan, data, old, bigEndian) {
		panic("the quick check passes a record that the encoder takes for an edit, or refuses")
	}
	return encoded, err
}
