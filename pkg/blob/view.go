package blob

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/offsetptr"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// view is what is worked out once for each view type.
type view struct {
	stored *blobfmt.Schema // as every machine writes it
	native *blobfmt.Schema // as this machine's Go lays it out
	table  []byte          // of native
	align  int
	plans  planner
}

var views sync.Map // reflect.Type to *view

func viewOf(t reflect.Type) (*view, error) {
	if known, ok := views.Load(t); ok {
		return known.(*view), nil
	}
	stored, err := layOut(t, wideModel{})
	if err != nil {
		return nil, err
	}
	native, err := layOut(t, nativeModel{})
	if err != nil {
		return nil, err
	}
	v := &view{stored: stored.schema, native: native.schema, align: native.schema.Align()}
	v.table = v.native.Encode(blobfmt.HostIsBigEndian())
	v.plans.structs = stored.structs
	known, _ := views.LoadOrStore(t, v)
	return known.(*view), nil
}

// layouter turns a view type into a type table.
type layouter struct {
	model   model
	schema  *blobfmt.Schema
	types   map[reflect.Type]*blobfmt.Type
	structs map[*blobfmt.Type]*gotype.Type
	// pending holds the targets of offsets. They wait until the inline parts of
	// the current type are in the table, so that a type can refer to itself.
	pending []func() error
}

func layOut(root reflect.Type, m model) (*layouter, error) {
	l := &layouter{
		model: m, schema: &blobfmt.Schema{},
		types: map[reflect.Type]*blobfmt.Type{}, structs: map[*blobfmt.Type]*gotype.Type{},
	}
	var err error
	l.schema.Root, err = l.typeOf(root)
	for i := 0; i < len(l.pending) && err == nil; i++ {
		err = l.pending[i]()
	}
	return l, err
}

func (l *layouter) typeOf(goType reflect.Type) (*blobfmt.Type, error) {
	if t := l.types[goType]; t != nil {
		return t, nil
	}
	t, err := l.newType(goType)
	if err != nil {
		return nil, gotype.Within(goType, "", err)
	}
	l.types[goType] = t
	return t, nil
}

func (l *layouter) newType(goType reflect.Type) (*blobfmt.Type, error) {
	if goType.Size() > blobfmt.MaxSize {
		return nil, ErrTooLarge
	}
	switch goType.Kind() {
	case reflect.Array:
		elem, err := l.element(goType.Elem())
		if err != nil {
			return nil, err
		}
		n := goType.Len()
		return l.schema.Add(&blobfmt.Type{Kind: blobfmt.Array, Size: n * elem.Size, Align: elem.Align, Elem: elem, Len: n}), nil
	case reflect.Struct:
		if goType.PkgPath() == reflect.TypeFor[offsetptr.String]().PkgPath() {
			return l.offsetType(goType)
		}
		return l.structType(goType)
	case reflect.Int, reflect.Uint:
		return nil, fmt.Errorf("the size of %s depends on the machine; a view needs %[2]s32 or %[2]s64", goType, goType.Kind())
	}
	if kind := scalarKind(goType.Kind()); kind != typetree.Invalid {
		return l.schema.Of(blobfmt.Kind(kind), nil), nil
	}
	return nil, fmt.Errorf("a view cannot hold a %s; use a type of package offsetptr", goType.Kind())
}

// scalarKind relies on both packages naming each kind as Go does.
func scalarKind(goKind reflect.Kind) typetree.Kind {
	for kind := typetree.Bool; kind.IsScalar(); kind++ {
		if kind.String() == goKind.String() {
			return kind
		}
	}
	return typetree.Invalid
}

// element is typeOf for a type that is stored back to back.
func (l *layouter) element(goType reflect.Type) (*blobfmt.Type, error) {
	t, err := l.typeOf(goType)
	if err == nil && t.Size%t.Align != 0 {
		padding := blobfmt.AlignUp(t.Size, t.Align) - t.Size
		err = fmt.Errorf("to keep each element aligned to %d, end %s with `_ [%d]byte`", t.Align, goType, padding)
		return nil, gotype.Within(goType, "", err)
	}
	return t, err
}

func (l *layouter) offsetType(goType reflect.Type) (*blobfmt.Type, error) {
	switch name, _, _ := strings.Cut(goType.Name(), "["); name {
	case "String":
		return l.schema.Of(blobfmt.String, nil), nil
	case "Ptr":
		return l.reference(blobfmt.Pointer, goType, l.typeOf), nil
	case "Slice":
		return l.reference(blobfmt.Slice, goType, l.element), nil
	}
	t := &blobfmt.Type{Kind: blobfmt.Map, Size: int(goType.Size()), Align: goType.Align()}
	for field := range goType.Fields() {
		slice, err := l.typeOf(field.Type)
		if err != nil {
			return nil, err
		}
		t.Fields = append(t.Fields, blobfmt.Field{Name: field.Name, Type: slice, Offset: int(field.Offset)})
	}
	return l.schema.Add(t), nil
}

func (l *layouter) reference(kind blobfmt.Kind, goType reflect.Type, target func(reflect.Type) (*blobfmt.Type, error)) *blobfmt.Type {
	// Reflection shows a type argument only through a method that returns it.
	get, _ := reflect.PointerTo(goType).MethodByName("Get")
	t := l.schema.Add(&blobfmt.Type{Kind: kind})
	l.pending = append(l.pending, func() (err error) {
		t.Elem, err = target(get.Type.Out(0).Elem())
		return err
	})
	return t
}

func (l *layouter) structType(goType reflect.Type) (*blobfmt.Type, error) {
	described, err := describeView(goType)
	if err != nil {
		return nil, err
	}
	t := &blobfmt.Type{Kind: blobfmt.Struct, Name: described.Name}
	t.Size, t.Align = l.model.measure(goType)
	t.Align = max(t.Align, described.Boundary)
	for i := range described.Fields {
		if err := l.addField(t, goType, &described.Fields[i]); err != nil {
			return nil, gotype.Within(goType, described.Fields[i].GoName, err)
		}
	}
	if t.Align > blobfmt.MaxAlign {
		return nil, fmt.Errorf("a blob aligns to at most %d bytes, not %d", blobfmt.MaxAlign, t.Align)
	}
	l.structs[t] = described
	return l.schema.Add(t), nil
}

func (l *layouter) addField(t *blobfmt.Type, goType reflect.Type, field *gotype.Field) error {
	fieldType, err := l.typeOf(field.Type.Go)
	if err != nil {
		return err
	}
	offset := l.model.offset(goType, field)
	if wanted := requestedAlign(field); offset%wanted != 0 {
		return fmt.Errorf("to align it to %d, put `_ [%d]byte` before it", wanted, blobfmt.AlignUp(offset, wanted)-offset)
	}
	t.Align = max(t.Align, requestedAlign(field))
	t.Fields = append(t.Fields, blobfmt.Field{Name: field.Name, Type: fieldType, Offset: offset})
	return nil
}

// requestedAlign returns the largest alignment that a tag asks of a field or of its inline parts.
func requestedAlign(field *gotype.Field) int {
	t := field.Type
	for t.Kind == reflect.Array {
		t = t.Elem
	}
	align := max(1, field.Boundary, t.Boundary)
	for i := range t.Fields {
		align = max(align, requestedAlign(&t.Fields[i]))
	}
	return align
}

func describeView(goType reflect.Type) (*gotype.Type, error) {
	described, err := gotype.Of(goType)
	if err != nil {
		return nil, err
	}
	if described.Transfers {
		return nil, errors.New("a view cannot have a Transfer method")
	}
	return described, checkAllValidated(goType)
}

// checkAllValidated refuses a field that would expose bytes which validation skips.
func checkAllValidated(goType reflect.Type) error {
	for field := range goType.Fields() {
		var err error
		switch {
		case field.Name == "_":
			if !isPadding(field.Type) {
				err = errors.New("a blank field of a view must be a number or an array of numbers")
			}
		case gotype.IsSkipped(field) || !field.IsExported() && !field.Anonymous:
			err = errors.New("a view cannot have a skipped or unexported field")
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			err = checkAllValidated(field.Type)
		case !field.IsExported():
			err = errors.New("a view cannot embed an unexported type that is not a struct")
		}
		if err != nil {
			return gotype.Within(goType, field.Name, err)
		}
	}
	return nil
}

func isPadding(t reflect.Type) bool {
	for t.Kind() == reflect.Array {
		t = t.Elem()
	}
	return scalarKind(t.Kind()) != typetree.Invalid || t.Kind() == reflect.Struct && t.NumField() == 0
}
