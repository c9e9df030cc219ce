package archive_test

import (
	"bytes"
	"errors"
	"reflect"
	"sync"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/pkg/archive"
)

// readSample reads the sample from memory, less its last cut bytes.
func readSample(t *testing.T, engine upktest.Engine, cut int, options ...archive.Option) (*archive.Package, error) {
	t.Helper()
	file, sidecar := upktest.Sample(t, "Lamps", engine).Bytes(t)
	if sidecar != nil {
		options = append(options, archive.WithExportData(bytes.NewReader(sidecar), int64(len(sidecar))))
	}
	return archive.NewPackage(bytes.NewReader(file), int64(len(file)-cut), options...)
}

func TestFieldPaths(t *testing.T) {
	p, err := readSample(t, upktest.UE4Cooked, 0, archive.WithName("Given"))
	if err != nil {
		t.Fatal(err)
	}
	if want := (archive.Version{Generation: 4, Number: 522, Assumed: true}); p.Name != "Given" || p.Version != want {
		t.Errorf("package %s of version %+v", p.Name, p.Version)
	}
	lamp, err := p.Export("harbour.LAMP_0").Contents()
	if err != nil {
		t.Fatal(err)
	}
	field := lamp.Properties.Field
	for _, c := range [][2]any{
		{field("watts").Int(), int64(40)}, {field("Watts[0]").Uint(), uint64(40)}, {field("Beats[1]").Int(), int64(7)},
		{field("bLit").Bool(), true}, {field("Motto").Text(), "Shine on"}, {field("Hours").Len(), 2},
		{field("Stock[0].key").Text(), "Wicks"}, {field("Spares").Field("[0].Cost").Int(), int64(1)},
		{field("Keeper").Int(), int64(0)}, {field("Watts").Bytes(), []byte(nil)},
		{lamp.Properties.Properties()[9].Of, "StructProperty(Fuel)"},
	} {
		if !reflect.DeepEqual(c[0], c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
	for _, absent := range []string{"", "Ohms", "Beats", "Hours[2]", "Hours[-1]", "Hours[", "Watts.X", "Ohms[0].X"} {
		if kind := field(absent).Kind(); kind != archive.KindNone {
			t.Errorf("%q is a %v", absent, kind)
		}
	}
	if signs, err := p.Export("Signs").Contents(); err != nil || signs.Namespace != "Harbour" || signs.Strings[0] != (archive.StringEntry{Key: "Keep", Value: "Keep out"}) {
		t.Errorf("got %+v, %v", signs, err)
	}
	if p.Export("Lamp_0") != nil || p.Export("/Game/Textures.Brass") != nil {
		t.Error("a partial path or an import gives an export")
	}
}

func TestReadingErrors(t *testing.T) {
	if _, err := readSample(t, upktest.UE4, 0, archive.WithEngine("3.5"), archive.WithName("Given")); err == nil {
		t.Error("engine 3.5 passes")
	}
	if _, err := readSample(t, upktest.UE1, 10); !errors.As(err, new(*archive.FormatError)) {
		t.Errorf("a cut table gives %v", err)
	}
	p, err := readSample(t, upktest.UE5Cooked, 0)
	if err != nil {
		t.Fatal(err)
	}
	lamp := p.Export("Harbour.Lamp_1")
	if got, err := lamp.Contents(); !errors.Is(err, archive.ErrNoMappings) || int64(len(got.Undecoded)) != lamp.Size {
		t.Errorf("without mappings: %d bytes undecoded, %v", len(got.Undecoded), err)
	}
}

func TestCausesCanBeToldApart(t *testing.T) {
	text := bytes.NewReader([]byte("this is no package at all"))
	if _, err := archive.NewPackage(text, text.Size()); !errors.Is(err, archive.ErrNotPackage) {
		t.Errorf("text gives %v", err)
	}
	header, _ := upktest.Sample(t, "Lamps", upktest.UE4Cooked).Bytes(t)
	p, err := archive.NewPackage(bytes.NewReader(header), int64(len(header)))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Exports[0].Contents(); !errors.Is(err, archive.ErrNoExportData) {
		t.Errorf("half a package gives %v", err)
	}
}

func TestConcurrentReads(t *testing.T) {
	p, err := readSample(t, upktest.UE3Console, 0)
	if err != nil {
		t.Fatal(err)
	}
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			lamp := p.Export("Harbour.Lamp_1")
			data, readErr := lamp.Bytes()
			got, err := lamp.Contents()
			if err = errors.Join(err, readErr); err != nil || int64(len(data)) != lamp.Size || got.Properties.Field("Watts").Int() != 60 {
				t.Errorf("%d bytes, %v", len(data), err)
			}
		})
	}
	readers.Wait()
}
