package object_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/render/tables"
	"github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// savesBack fails the test if an export that decodes regularly saves as other bytes.
func savesBack(t testing.TB, d *object.Decoder, export int) *object.Object {
	t.Helper()
	o := d.Decode(export)
	if o.Err != nil || o.Irregular {
		return o
	}
	ctx := d.File.Context
	ctx.Names = ctx.Names.Clone()
	a := wire.Save(&ctx, d.File.Exports[export].Offset)
	o.Save(prop.NewCoder(a, &d.Env))
	if want, _ := d.File.ExportData(export); !a.OK() || !bytes.Equal(a.Data(), want) {
		t.Errorf("%s %s saves as\n%.200x, %v, want\n%.200x", d.File.Name, d.File.Path(wire.Index(export+1)), a.Data(), a.Err(), want)
	}
	return o
}

func FuzzPackage(f *testing.F) {
	for _, p := range upktest.Samples(f) {
		file, sidecar := p.Bytes(f)
		f.Add(file, sidecar)
	}
	f.Add(upktest.Zlib.Whole(upktest.Sample(f, "whole", upktest.UE3).Files(f)["whole.upk"]), []byte(nil))
	classes, err := os.ReadFile("../../../fixtures/built/Beacon.u")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(classes, []byte(nil))
	fuzzPackages(f)
}

func fuzzPackages(f *testing.F) {
	mappings := upktest.Sample(f, "mapped", upktest.UE5Cooked).Mappings
	f.Fuzz(func(t *testing.T, data, sidecar []byte) {
		file, err := upk.Read(upk.Source{File: bytes.NewReader(data), Sidecar: bytes.NewReader(sidecar)})
		if err != nil {
			return
		}
		_, _ = file.SoftPackages()
		d := object.NewDecoder(file, mappings)
		rendersValidly(t, render.Package{File: d.File, WriteTable: tables.Write, Decode: func(i int) *object.Object { return savesBack(t, d, i) }})
	})
}

func rendersValidly(t *testing.T, p render.Package) {
	all := render.Sections{Names: true, Imports: true, Exports: true, Properties: true}
	rendered := func(write func(*parallel.Buffer) error) []byte {
		var out bytes.Buffer
		if err := parallel.Stream(&out, 1, parallel.Count(1), func(_ int, b *parallel.Buffer) error { return write(b) }); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	if record := rendered(func(b *parallel.Buffer) error { return render.JSON(b, p, all) }); !json.Valid(record) {
		t.Errorf("not JSON: %s", record)
	}
	text := rendered(func(b *parallel.Buffer) error { return render.Text(b, p, all, false) })
	if bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' }) {
		t.Errorf("the text has a control code: %q", text)
	}
}

// vocabulary is names that lead the decoders to every kind of value. The fuzzer cannot add names itself.
var vocabulary = []string{
	"ByteProperty", "DoubleProperty", "Int64Property", "OptionalProperty", "DelegateProperty", "MulticastInlineDelegateProperty",
	"FieldPathProperty", "LazyObjectProperty", "Utf8StrProperty", "Guid", "Color", "Box", "Matrix", "Rotator", "SoftObjectPath",
	"InstancedStruct", "PerPlatformFloat", "PerQualityLevelInt", "GameplayTagContainer", "RichCurveKey", "EdGraphPinType",
	"ColorMaterialInput", "MovieSceneFloatChannel", "MovieSceneFrameRange", "NiagaraVariable", "FontData", "SmartName",
}

// fuzzExports gives fuzzed bytes to the exports of the samples that keep says to.
func fuzzExports(f *testing.F, keep func(*upktest.Package) bool) {
	type target struct {
		*upktest.Package
		file   *upk.File
		export int
	}
	var targets []target
	for _, p := range slices.DeleteFunc(upktest.Samples(f), func(p *upktest.Package) bool { return !keep(p) }) {
		for _, class := range []string{"CurveTable", "UserDefinedStruct", "ScriptStruct", "LightComponent"} {
			p.Export(class, 0, "Empty")
		}
		file := p.Read(f)
		for _, name := range vocabulary {
			file.Names.Entries = append(file.Names.Entries, wire.NameEntry{String: wire.String{Text: name}})
		}
		for i := range file.Exports {
			data, _ := file.ExportData(i)
			f.Add(uint8(len(targets)), data)
			targets = append(targets, target{p, file, i})
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		at := targets[int(which)%len(targets)]
		file := *at.file
		file.Data, file.Exports = bytes.NewReader(data), slices.Clone(file.Exports)
		e := &file.Exports[at.export]
		e.Offset, e.Size = 0, int64(len(data))
		savesBack(t, object.NewDecoder(&file, at.Mappings), at.export)
	})
}

func FuzzTagged(f *testing.F) {
	fuzzExports(f, func(p *upktest.Package) bool { return p.Mappings == nil })
}

func FuzzUnversioned(f *testing.F) {
	fuzzExports(f, func(p *upktest.Package) bool { return p.Mappings != nil })
}
