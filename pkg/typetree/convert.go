package typetree

import (
	"errors"
	"reflect"

	"github.com/assetlens/assetlens/internal/base/gotype"
)

// The causes of a [ConversionError] that come from the reader itself.
var (
	// ErrLoss means that this value does not fit, though others of its type may.
	ErrLoss = errors.New("data would be lost")
	// ErrNoConversion means that the field needs a [Converter].
	ErrNoConversion = errors.New("no conversion")
)

// Converter fills one Go type from data that was stored as another.
type Converter struct {
	from, to reflect.Type
	run      func(r *reader, stored *program, to address) error
}

// Convert returns a converter for [NewDecoder]. It applies to a variable of
// type To when the stored field is laid out like From and not like To: the
// same kinds of numbers and, in any order, the same field names.
func Convert[From, To any](convert func(From) (To, error)) Converter {
	run := func(r *reader, stored *program, to address) (err error) {
		var from From
		r.read(stored, addressOf(reflect.ValueOf(&from).Elem()))
		if r.err == nil {
			*variable[To](to), err = convert(from)
		}
		return err
	}
	return Converter{reflect.TypeFor[From](), reflect.TypeFor[To](), run}
}

// converted binds a field through a converter, if one applies.
func (b *binder) converted(stored *Field, at place) bool {
	for _, c := range b.converters {
		if c.to != at.of.Go || laidOutLike(stored, at.of) {
			continue
		}
		from, err := learn(c.from)
		if err != nil || !laidOutLike(stored, from.shape.of) {
			continue
		}
		read := b.apart(stored, from.shape.of)
		b.call(at, func(r *reader, a address) {
			start := r.offset()
			r.refuse(start, c.run(r, read, a))
		})
		return true
	}
	return false
}

func laidOutLike(stored *Field, t *gotype.Type) bool {
	switch {
	case stored.Kind.IsScalar():
		return sameBits(stored.Kind, storedKind(t))
	case stored.Kind == String:
		return t.Kind == reflect.String
	case stored.Kind == Struct && t.Kind == reflect.Array:
		return len(stored.Fields) == t.Go.Len() && (len(stored.Fields) == 0 || laidOutLike(stored.Fields[0], t.Elem))
	case stored.Kind == Struct:
		return t.Kind == reflect.Struct && fieldsLike(stored.Fields, t.Fields)
	case t.Kind == reflect.Map:
		return fieldsLike(stored.Elem.Fields, partsOf(t))
	}
	return t.Elem != nil && laidOutLike(stored.Elem, t.Elem)
}

func fieldsLike(stored []*Field, fields []gotype.Field) bool {
	for _, f := range fields {
		if i := findField(stored, f.Tag); i < 0 || !laidOutLike(stored[i], f.Type) {
			return false
		}
	}
	return len(stored) == len(fields)
}
