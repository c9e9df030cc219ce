package assets_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// corpusObjects returns the objects of the corpus whose files carry type trees.
func corpusObjects(t *testing.T) (objects []*assets.Object) {
	root := os.Getenv("ASSETLENS_CORPUS")
	if root == "" {
		t.Skip("ASSETLENS_CORPUS is not set")
	}
	build, err := assets.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = build.Close() })
	for o, err := range build.Objects() {
		if err == nil && o.File.TypeTrees {
			objects = append(objects, o)
		}
	}
	return objects
}

func TestOneStructReadsEveryTextureOfTheCorpus(t *testing.T) {
	const texture2D = 28
	byVersion, files := map[string]int{}, map[string]bool{}
	for _, o := range corpusObjects(t) {
		if o.Class != texture2D {
			continue
		}
		var got struct {
			Name   string `asset:"m_Name"`
			Width  int    `asset:"m_Width"`
			Height int    `asset:"m_Height"`
		}
		err := o.Decode(&got)
		name, noName := o.Field("m_Name").Text()
		width, noWidth := o.Field("m_Width").Int()
		height, noHeight := o.Field("m_Height").Int()
		if err := errors.Join(err, noName, noWidth, noHeight); err != nil || got.Name != name || int64(got.Width) != width || int64(got.Height) != height {
			t.Errorf("%s: got %+v, %v", o, got, err)
		}
		major, _, _ := strings.Cut(o.File.EngineVersion(), ".")
		byVersion[major]++
		files[o.File.String()] = true
	}
	for _, major := range slices.Sorted(maps.Keys(byVersion)) {
		t.Logf("Unity %q: %d textures", major, byVersion[major])
	}
	t.Logf("in %d files", len(files))
	if len(files) == 0 {
		t.Error("the corpus has no texture with a type tree")
	}
}

// goTypeOf returns a Go type with the layout of a stored field.
func goTypeOf(f *typetree.Field) reflect.Type {
	if f.Kind == typetree.Array {
		return reflect.SliceOf(goTypeOf(f.Elem))
	}
	if f.Kind != typetree.Struct {
		return reflect.TypeOf([]any{
			typetree.Bool: false, typetree.Char: uint8(0), typetree.String: "",
			typetree.Int8: int8(0), typetree.Int16: int16(0), typetree.Int32: int32(0), typetree.Int64: int64(0),
			typetree.Uint8: uint8(0), typetree.Uint16: uint16(0), typetree.Uint32: uint32(0), typetree.Uint64: uint64(0),
			typetree.Float32: float32(0), typetree.Float64: 0.0,
		}[f.Kind])
	}
	var fields []reflect.StructField
	for i, child := range f.Fields {
		tag := fmt.Sprintf(`asset:"%s,noalign"`, child.Name)
		if child.Aligned {
			tag = fmt.Sprintf(`asset:"%s,align"`, child.Name)
		}
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: goTypeOf(child), Tag: reflect.StructTag(tag)})
	}
	return reflect.StructOf(fields)
}

// describable reports whether tags can describe a layout. They cannot reach
// managed references, nor change the padding of an array's elements.
func describable(f *typetree.Field) bool {
	if e := f.Elem; e != nil {
		return describable(e) && e.Aligned == (e.Kind == typetree.Array || e.Kind == typetree.String)
	}
	return f.Role == typetree.Ordinary && !slices.ContainsFunc(f.Fields, func(child *typetree.Field) bool { return !describable(child) })
}

func TestCorpusObjectsSurviveGoValues(t *testing.T) {
	goTypes, read, rewritten := map[*typetree.Plan]reflect.Type{}, 0, 0
	for _, o := range corpusObjects(t) {
		if o.Value().Walk(nil) != nil {
			continue
		}
		plan, _ := o.Plan()
		if goTypes[plan] == nil {
			goTypes[plan] = goTypeOf(plan.Root)
		}
		value := reflect.New(goTypes[plan]).Interface()
		if err := o.Decode(value); err != nil {
			t.Errorf("%s: %v", o, err)
		}
		read++
		if !describable(plan.Root) {
			continue
		}
		want, _ := o.Bytes()
		_, got, err := typetree.Encoder{BigEndian: o.File.BigEndian}.Encode(value)
		rewritten++
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: its %d bytes came back as %d others, %v", o, len(want), len(got), err)
		}
	}
	t.Logf("%d objects read, %d of them written back", read, rewritten)
}
