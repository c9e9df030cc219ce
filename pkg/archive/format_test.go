package archive_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/pkg/archive"
)

func lamp(t *testing.T) archive.Value {
	t.Helper()
	p, err := readSample(t, upktest.UE4, 0)
	if err != nil {
		t.Fatal(err)
	}
	contents, err := p.Export("Harbour.Lamp_0").Contents()
	if err != nil {
		t.Fatal(err)
	}
	return contents.Properties
}

func TestValuesPrintAndMarshal(t *testing.T) {
	values := lamp(t)
	for path, want := range map[string][2]string{
		"Location": {`{X: 1, Y: -2, Z: 0.5}`, `{"X":1.0,"Y":-2.0,"Z":0.5}`},
		"Spares":   {`[{Cost: 1}, {Label: "Tallow"}]`, `[{"Cost":1},{"Label":"Tallow"}]`},
		"Stock":    {`[{key: Wicks, value: 3}]`, `[{"key":"Wicks","value":3}]`},
		"bLit":     {`true`, `true`},
		"Skin":     {`#-4`, `-4`},
		"Absent":   {`none`, `null`},
	} {
		v := values.Field(path)
		data, err := json.Marshal(v)
		if got := [2]string{fmt.Sprint(v), string(data)}; got != want || err != nil {
			t.Errorf("%s: %q, %v", path, got, err)
		}
	}
}

func TestLookupSaysWhereAPathEnds(t *testing.T) {
	values := lamp(t)
	if v, err := values.Lookup("spares[1].Label"); v.Text() != "Tallow" || err != nil {
		t.Errorf("got %v, %v", v, err)
	}
	for path, want := range map[string]string{
		"Locatoin.X":      "Location",
		"Spares[2].Label": "field Spares[2] was not found in a list of 2",
		"Watts.X":         "field Watts.X was not found in a value of kind int",
	} {
		if _, err := values.Lookup(path); !errors.Is(err, archive.ErrNotFound) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestReadsAfterClose(t *testing.T) {
	for _, engine := range []upktest.Engine{upktest.UE4, upktest.UE3Zlib} {
		p, err := archive.Open(upktest.Sample(t, "Lamps", engine).Write(t, t.TempDir()))
		if err != nil {
			t.Fatal(err)
		}
		if err := p.Close(); err != nil {
			t.Fatal(err)
		}
		_, bytesErr := p.Exports[1].Bytes()
		if _, err := p.Exports[1].Contents(); !errors.Is(err, fs.ErrClosed) || !errors.Is(bytesErr, fs.ErrClosed) {
			t.Errorf("got %v and %v", err, bytesErr)
		}
	}
}

func TestErrorsNameNoCommand(t *testing.T) {
	for _, name := range []string{"pak/sample.pak", "unreal/ue4-cooked.uexp"} {
		_, err := archive.Open("../../fixtures/" + name)
		if !errors.Is(err, archive.ErrNotPackage) || strings.Contains(err.Error(), "pkgdump") || strings.Contains(err.Error(), "--") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
