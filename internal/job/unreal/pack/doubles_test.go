package pack

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/dump"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// throughDoubles does to JSON what JavaScript does: every number becomes a double, and zero loses its sign.
func throughDoubles(t *testing.T, text string) string {
	t.Helper()
	var record any
	if err := json.Unmarshal([]byte(text), &record); err != nil {
		t.Fatal(err)
	}
	rounded, err := json.Marshal(record)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`-0([,}\]])`).ReplaceAllString(string(rounded), "0$1")
}

func int64s(name string, values ...int64) prop.Property {
	items := make([]prop.Value, len(values))
	for i, n := range values {
		items[i] = prop.IntValue(n)
	}
	return upktest.Array(name, prop.TypeOf("Int64Property"), items...)
}

func addAwkwardNumbers(p *upktest.Package, random *rand.Rand) {
	if p.Mappings != nil { // they would need new layouts
		return
	}
	numbers := []prop.Property{upktest.Float("Zero", math.Copysign(0, -1)), upktest.Float("Any", random.NormFloat64()*1e20)}
	if p.Has(wire.Engine4) {
		numbers = append(numbers,
			int64s("IDs", random.Int64(), -random.Int64(), math.MaxInt64, 1<<53+1),
			prop.New("Mask", prop.TypeOf("UInt64Property"), prop.Value{Kind: prop.Uint, Bits: random.Uint64() | 1<<63}),
			prop.New("Exact", prop.TypeOf("DoubleProperty"), prop.Value{Kind: prop.Float64, Bits: math.Float64bits(random.ExpFloat64() * 1e18)}))
	}
	p.Export("Light", 0, "Numbers", numbers...)
}

func TestUneditedDumpsPackToTheSameBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 3))
	for round := range 4 {
		for _, p := range upktest.Samples(t) {
			addAwkwardNumbers(p, random)
			file, sidecar := p.Bytes(t)
			files, last := map[string][]byte{p.Extension: file}, p.Extension
			if sidecar != nil {
				files[".uexp"], last = sidecar, ".uexp"
			}
			for range round * random.IntN(100) {
				files[last] = append(slices.Clip(files[last]), byte(random.Uint32()))
			}
			checkRepack(t, p, files, round == 3)
		}
	}
}

// checkRepack writes a package's files, given by extension, and packs their dump.
func checkRepack(t *testing.T, p *upktest.Package, files map[string][]byte, quote bool) {
	t.Helper()
	folder := t.TempDir()
	at := func(name string) string { return filepath.Join(folder, name) }
	write := func(name string, data []byte) {
		if err := os.WriteFile(at(name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for extension, data := range files {
		write("a"+extension, data)
	}
	var text strings.Builder
	var log status.Log
	hints := sources.Hints{Release: p.Release, Mappings: p.Mappings}
	o := dump.Options{Sections: render.Sections{Names: true, Imports: true, Properties: true}, Hints: hints, JSON: true, QuoteLargeInts: quote}
	if err := dump.Run(t.Context(), &text, []string{at("a" + p.Extension)}, o, &log); err != nil {
		t.Fatal(err)
	}
	write("edit.json", []byte(throughDoubles(t, text.String())))
	if err := Pack(t.Context(), at("edit.json"), at("a"+p.Extension), at("b"+p.Extension), hints, &log); err != nil || !log.Clean() {
		t.Fatalf("%s: %v, %v", p.Name, err, log.Err())
	}
	for extension, want := range files {
		if got, err := os.ReadFile(at("b" + extension)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: the %s differs: %v", p.Name, extension, err)
		}
	}
}

func TestRoundedIntegersKeepTheirValuesInAnEditedList(t *testing.T) {
	const a, b, besideB = 1234567890123456789, -7654321098765432101, -7654321098765432102
	for name, c := range map[string]struct {
		base []int64
		edit string
		want []int64 // nil for a refusal
	}{
		"inserted before": {[]int64{a, b}, `5, 1234567890123456800, -7654321098765432000`, []int64{5, a, b}},
		"swapped":         {[]int64{a, b}, `-7654321098765432000, 1234567890123456800`, []int64{b, a}},
		"exact":           {[]int64{a}, `1234567890123456790, "1234567890123456800"`, []int64{a + 1, 1234567890123456800}},
		"either of two":   {[]int64{b, besideB}, `-7654321098765432000`, nil},
	} {
		p := upktest.New("Lamps", upktest.UE4)
		p.Export("Light", 0, "Lamp", int64s("IDs", c.base...))
		after, err := subjectOf(t, p).try(`{"exports": [{"path": "Lamp", "properties": [{"name": "IDs", "value": [` + c.edit + `]}]}]}`)
		if c.want == nil {
			if err == nil || !strings.Contains(err.Error(), "as a string") {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		var got []int64
		for _, v := range object.NewDecoder(after.File, nil).Decode(0).Properties.Fields[0].Value.Items {
			got = append(got, int64(v.Bits))
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestEditsThatWouldBeIgnoredAreRefused(t *testing.T) {
	s := subjectOf(t, upktest.Sample(t, "Lamps", upktest.UE4))
	for want, edit := range map[string]string{
		"named after its file":    `{"input": "a/Lamps.uasset", "package": "Lanterns", "exports": []}`,
		"generation: is":          `{"generation": 5, "exports": []}`,
		"bigEndian: is":           `{"bigEndian": true, "exports": []}`,
		"change only one of them": `{"exports": [{"path": "Harbour.Lamp_1", "properties": [{"name": "Next", "value": 1, "target": "Fuels"}]}]}`,
	} {
		if _, err := s.try(edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
