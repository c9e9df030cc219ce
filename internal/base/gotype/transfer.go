package gotype

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Lister is a struct that lists its own fields, so that it can branch.
type Lister interface{ Transfer(*Transfer) }

// Transfer is what a Transfer method lists its fields to. It is valid only during the call.
type Transfer struct {
	mode    Mode
	version int
	visit   Visitor
	err     error
}

// Mode says why a Transfer method is being run.
type Mode uint8

// The modes.
const (
	Describing Mode = iota
	Writing
	Reading
)

// Visitor handles one field, which is addressable, and reports whether the data has it.
type Visitor func(tag Tag, field reflect.Value) (found bool, err error)

// Field reads or writes the variable that pointer points to. The tag is as in
// a struct tag: a name, then options. It reports false when the data being
// read has no such field, and after a failure.
func (t *Transfer) Field(tag string, pointer any) bool {
	if t.err != nil {
		return false
	}
	parsed, err := parseFieldTag(tag)
	v := reflect.ValueOf(pointer)
	switch {
	case err != nil:
	case parsed.Name == "":
		err = errors.New("the name is empty")
	case v.Kind() != reflect.Pointer || v.IsNil():
		err = fmt.Errorf("it needs a pointer to the variable, not %T", pointer)
	default:
		found, err := t.visit(parsed, v.Elem())
		t.err = err
		return found && err == nil
	}
	t.err = fmt.Errorf("in Field(%q): %w", tag, err)
	return false
}

// Version returns the version of the data being read, and otherwise the type's own.
func (t *Transfer) Version() int { return t.version }

// Reading reports whether Field fills variables rather than looks at them.
func (t *Transfer) Reading() bool { return t.mode == Reading }

// Describing reports the one call, on a zero value, that finds the type's layout.
func (t *Transfer) Describing() bool { return t.mode == Describing }

// Fail ends the transfer with err, unless err is nil or it has failed already.
func (t *Transfer) Fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// Run calls method, which is a value's Transfer method or one like it, and
// passes each field that it lists to visit. It returns the first failure.
func Run(method func(*Transfer), mode Mode, version int, visit Visitor) error {
	t := Transfer{mode: mode, version: version, visit: visit}
	method(&t)
	return t.err
}

// Each calls visit with every field that the struct v has for writing, however
// its type is described. A field of a Transfer method may be a local variable
// that changes after visit returns.
func (t *Type) Each(v reflect.Value, visit func(f *Field, value reflect.Value) error) error {
	if !t.Transfers {
		for i := range t.Fields {
			if err := visit(&t.Fields[i], v.FieldByIndex(t.Fields[i].Index)); err != nil {
				return err
			}
		}
		return nil
	}
	if !v.CanAddr() {
		addressable := reflect.New(t.Go).Elem()
		addressable.Set(v)
		v = addressable
	}
	return Run(v.Addr().Interface().(Lister).Transfer, Writing, t.Version, func(tag Tag, value reflect.Value) (bool, error) {
		fieldType, err := Of(value.Type())
		if err != nil {
			return false, Within(t.Go, tag.Name, err)
		}
		return true, visit(&Field{Tag: tag, Type: fieldType, GoName: tag.Name}, value)
	})
}

func hasTransfer(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Lister]())
}

func (d describer) describeTransfer(t *Type) (err error) {
	if t.Go.Implements(reflect.TypeFor[Lister]()) {
		return fmt.Errorf("the Transfer method of %s needs a pointer receiver and cannot come from an embedded pointer", t.Go)
	}
	t.Transfers, t.Hidden = true, true
	if t.Fields, err = d.listed(t.Go, t.Version); err != nil {
		return err
	}
	return d.checkPromotion(t)
}

// listed returns the fields that the Transfer method of a zero value lists.
func (d describer) listed(goType reflect.Type, version int) (fields []Field, err error) {
	zero := reflect.New(goType).Interface().(Lister)
	err = Run(zero.Transfer, Describing, version, func(tag Tag, value reflect.Value) (bool, error) {
		fieldType, err := d.describe(value.Type())
		if err != nil {
			return false, Within(goType, tag.Name, err)
		}
		fields = append(fields, Field{Tag: tag, Type: fieldType, GoName: tag.Name})
		return true, nil
	})
	return fields, err
}

// checkPromotion refuses a struct that merely inherits Transfer from one that
// it embeds, since its own fields would be dropped in silence.
func (d describer) checkPromotion(t *Type) error {
	stored := slices.DeleteFunc(slices.Collect(t.Go.Fields()), func(f reflect.StructField) bool {
		return !f.IsExported() && !f.Anonymous || IsSkipped(f)
	})
	for _, f := range stored {
		if len(stored) == 1 || !f.Anonymous || !hasTransfer(f.Type) {
			continue
		}
		inherited, err := d.listed(f.Type, t.Version)
		if err == nil && slices.EqualFunc(inherited, t.Fields, func(a, b Field) bool { return a.Name == b.Name }) {
			return Within(t.Go, f.Name, errEmbeddedTransfer(t.Go))
		}
	}
	return nil
}

func errEmbeddedTransfer(outer reflect.Type) error {
	return fmt.Errorf("it is embedded and has a Transfer method, so %s needs its own, which calls that one and lists the other fields", outer)
}
