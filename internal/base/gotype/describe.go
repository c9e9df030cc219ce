package gotype

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// describer holds the types met so far, finished or not, so that recursion ends.
type describer map[reflect.Type]*Type

func (d describer) describe(goType reflect.Type) (*Type, error) {
	if t := d[goType]; t != nil {
		return t, nil
	}
	t := &Type{Go: goType, Kind: goType.Kind()}
	d[goType] = t
	var err error
	switch t.Kind {
	case reflect.Uintptr, reflect.Complex64, reflect.Complex128,
		reflect.Chan, reflect.Func, reflect.Interface, reflect.UnsafePointer:
		return nil, fmt.Errorf("%s has no stored form; skip it with the tag `asset:\"-\"`", goType)
	case reflect.Struct:
		return t, d.describeStruct(t)
	case reflect.Map:
		if t.Key, err = d.describe(goType.Key()); err != nil {
			return nil, err
		}
		fallthrough
	case reflect.Slice, reflect.Array, reflect.Pointer:
		t.Elem, err = d.describe(goType.Elem())
	}
	if hasTransfer(goType) {
		return nil, fmt.Errorf("%s has a Transfer method, which only a struct may have", goType)
	}
	return t, err
}

func (d describer) describeStruct(t *Type) error {
	own, err := ownTag(t.Go)
	if err != nil {
		return err
	}
	t.Name, t.Version, t.Boundary = cmp.Or(own.Name, t.Go.Name()), cmp.Or(own.version, 1), own.Boundary
	if hasTransfer(t.Go) {
		err = d.describeTransfer(t)
	} else {
		err = d.addFields(t, t.Go, nil, 0)
	}
	if err != nil {
		return err
	}
	return checkNames(t)
}

// NameOf returns the stored name of a struct type without describing its fields.
func NameOf(t reflect.Type) string {
	if t.Kind() != reflect.Struct {
		return t.Name()
	}
	own, _ := ownTag(t) // a bad tag is reported when t is described
	return cmp.Or(own.Name, t.Name())
}

// ownTag returns the tag that a struct's blank field gives to the struct.
func ownTag(t reflect.Type) (Tag, error) {
	for f := range t.Fields() {
		text := f.Tag.Get(tagKey)
		if f.Name != "_" || text == "" || text == "-" {
			continue
		}
		tag, err := parseTag(text)
		if err == nil && (tag.Former != nil || tag.TypeName != "" || tag.Align || tag.NoAlign) {
			err = errors.New("a blank field's tag takes a name, version=N and align=N only")
		}
		if err != nil {
			return Tag{}, Within(t, "_", err)
		}
		return tag, nil
	}
	return Tag{}, nil
}

// addFields adds the fields of from, which is t's struct or one embedded in it.
func (d describer) addFields(t *Type, from reflect.Type, index []int, offset uintptr) error {
	for f := range from.Fields() {
		f.Index, f.Offset = slices.Concat(index, f.Index), offset+f.Offset
		if err := d.addField(t, f); err != nil {
			return Within(from, f.Name, err)
		}
	}
	return nil
}

func (d describer) addField(t *Type, f reflect.StructField) error {
	if f.Name == "_" || IsSkipped(f) {
		t.Hidden = t.Hidden || f.Type.Size() > 0
		return nil
	}
	text := f.Tag.Get(tagKey)
	tag, err := parseFieldTag(text)
	if err != nil {
		return err
	}
	switch {
	case f.Anonymous && tag.Name == "" && f.Type.Kind() == reflect.Struct:
		return d.addEmbedded(t, f, tag)
	case !f.IsExported() && text != "":
		return errors.New("it has a tag but is not exported")
	case !f.IsExported():
		t.Hidden = t.Hidden || f.Type.Size() > 0
		return nil
	}
	tag.Name = cmp.Or(tag.Name, f.Name)
	fieldType, err := d.describe(f.Type)
	t.Fields = append(t.Fields, Field{Tag: tag, Type: fieldType, GoName: f.Name, Index: f.Index, Offset: f.Offset})
	return err
}

func parseFieldTag(text string) (Tag, error) {
	tag, err := parseTag(text)
	if err == nil && tag.version != 0 {
		err = errors.New("version=N belongs on a blank field of the struct that has the version")
	}
	return tag, err
}

func (d describer) addEmbedded(t *Type, f reflect.StructField, tag Tag) error {
	if hasTransfer(f.Type) {
		return errEmbeddedTransfer(t.Go)
	}
	if tag.Former != nil || tag.TypeName != "" || tag.NoAlign {
		return errors.New("an embedded struct needs a name to take these options")
	}
	own, err := ownTag(f.Type)
	if err != nil {
		return err
	}
	first := len(t.Fields)
	if err := d.addFields(t, f.Type, f.Index, f.Offset); err != nil {
		return err
	}
	if added := t.Fields[first:]; len(added) > 0 {
		added[0].Boundary = max(added[0].Boundary, tag.Boundary, own.Boundary)
		added[len(added)-1].Align = added[len(added)-1].Align || tag.Align
	}
	return nil
}

// checkNames refuses two fields that would both claim one stored field.
func checkNames(t *Type) error {
	owners := make(map[string]string, len(t.Fields))
	for _, f := range t.Fields {
		for _, name := range append([]string{f.Name}, f.Former...) {
			if owner, taken := owners[name]; taken {
				return Within(t.Go, f.GoName, fmt.Errorf("the name %q is also used by field %s", name, owner))
			}
			owners[name] = f.GoName
		}
	}
	return nil
}
