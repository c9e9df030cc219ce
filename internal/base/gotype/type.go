// Package gotype is the one description of a Go type that every serializer
// works from. It knows no file format.
//
// A struct is described by its exported fields and their `asset` tags (see
// [Tag]), or by its Transfer method if it has one (see [Transfer]). The fields
// of an embedded struct count as the outer struct's own, unless its tag gives
// it a name. A blank field's tag describes the struct itself:
//
//	type Light struct {
//		_     struct{} `asset:"SpotLight,version=2"`
//		Range float32  `asset:"m_Range,was=m_Radius"`
//		Cache []byte   `asset:"-"`
//	}
//
// [Of] allows pointers and recursive types. A format that has neither calls
// [Type.RequireInline].
package gotype

import (
	"errors"
	"reflect"
	"sync"
)

// Type describes a Go type. It is shared and must not be changed. One Go type
// may have several equal descriptions, so key caches by Go.
type Type struct {
	Go reflect.Type
	// Kind is Bool, a number (store Int and Uint in 64 bits), String, Slice,
	// Array, Map, Pointer or Struct.
	Kind reflect.Kind
	Key  *Type // of a map
	Elem *Type // of a slice, array, map or pointer

	// The rest is for structs.
	Name     string // from the blank field's tag, else the Go name, which may be empty
	Version  int    // 1 unless the blank field's tag says otherwise
	Boundary int    // align=N in the blank field's tag, else zero
	Fields   []Field
	// Hidden says that the struct holds data that Fields does not cover.
	Hidden bool
	// Transfers says that a Transfer method describes the struct. Fields is
	// then what the method lists for a zero value; other values may list
	// others, which only [Type.Each] shows.
	Transfers bool
}

// Field is one serialized field of a struct.
type Field struct {
	Tag
	Type *Type
	// GoName is for messages. A field of a Transfer method has its stored name here.
	GoName string
	// Index and Offset locate the field in the outermost struct. A field of a
	// Transfer method may be a local variable, so it has neither.
	Index  []int
	Offset uintptr
}

// Error refuses a type, naming the field at fault.
type Error struct {
	Type  reflect.Type
	Field string // Go names from Type down, such as Parts.Owner; empty for Type itself
	Err   error
}

func (e *Error) Error() string {
	if e.Field == "" {
		return "cannot serialize " + e.Type.String() + ": " + e.Err.Error()
	}
	return "cannot serialize " + e.Type.String() + ": field " + e.Field + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Within returns err as lying in the named field of t, or in t itself if the
// name is empty. Applied from the inside out, it builds the field's path.
func Within(t reflect.Type, field string, err error) error {
	inner, ok := err.(*Error) //nolint:errorlint // a wrapper has already fixed its text
	if !ok {
		return &Error{t, field, err}
	}
	if field != "" && inner.Field != "" {
		field += "."
	}
	return &Error{t, field + inner.Field, inner.Err}
}

var described sync.Map // reflect.Type to *Type

// Of returns the description of t, or an [*Error].
func Of(t reflect.Type) (*Type, error) {
	if known, ok := described.Load(t); ok {
		return known.(*Type), nil
	}
	d, err := make(describer).describe(t)
	if err != nil {
		return nil, Within(t, "", err)
	}
	known, _ := described.LoadOrStore(t, d)
	return known.(*Type), nil
}

// Field returns the field with the given stored name, or nil.
func (t *Type) Field(name string) *Field {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// RequireInline returns an [*Error] unless all of t can be stored in place, in
// a layout of finite depth: it has no Go pointers and does not contain itself.
// It also refuses structs such as time.Time, of which nothing would be stored.
func (t *Type) RequireInline() error {
	return t.requireInline(map[reflect.Type]bool{})
}

// finished holds false for the types that enclose t, and true for those that passed.
func (t *Type) requireInline(finished map[reflect.Type]bool) error {
	done, seen := finished[t.Go]
	switch {
	case done:
		return nil
	case seen:
		return Within(t.Go, "", errors.New(t.Go.String()+" contains itself"))
	case t.Kind == reflect.Pointer:
		return Within(t.Go, "", errors.New("a Go pointer cannot be stored in place"))
	case t.isOpaque():
		return Within(t.Go, "", errors.New(t.Go.String()+" has no exported fields and no Transfer method"))
	}
	finished[t.Go] = false
	for _, part := range append([]Field{{Type: t.Key}, {Type: t.Elem}}, t.Fields...) {
		if part.Type == nil {
			continue
		}
		if err := part.Type.requireInline(finished); err != nil {
			return Within(t.Go, part.GoName, err)
		}
	}
	finished[t.Go] = true
	return nil
}

// isOpaque reports a struct that has data, none of it exported or skipped on purpose.
func (t *Type) isOpaque() bool {
	if !t.Hidden || t.Transfers || len(t.Fields) > 0 {
		return false
	}
	for field := range t.Go.Fields() {
		if IsSkipped(field) {
			return false
		}
	}
	return true
}
