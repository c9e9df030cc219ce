package gotype

import (
	"fmt"
	"iter"
	"reflect"
	"unsafe"
)

// Bases yields the structs that t embeds at any depth, each before its own,
// with Offset counted from the start of t. They stand for parent classes.
func Bases(t reflect.Type) iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) { eachBase(t, 0, yield) }
}

func eachBase(t reflect.Type, offset uintptr, yield func(reflect.StructField) bool) bool {
	if t.Kind() != reflect.Struct {
		return true
	}
	for f := range t.Fields() {
		f.Offset += offset
		if f.Anonymous && f.Type.Kind() == reflect.Struct && (!yield(f) || !eachBase(f.Type, f.Offset, yield)) {
			return false
		}
	}
	return true
}

// BaseOffset returns where t holds base, if it is or embeds it.
func BaseOffset(t, base reflect.Type) (offset uintptr, ok bool) {
	if t == base {
		return 0, true
	}
	for f := range Bases(t) {
		if f.Type == base {
			return f.Offset, true
		}
	}
	return 0, false
}

// As takes a pointer to a struct and returns the T that the struct is or
// embeds, or, if T is an interface that the pointer has, one that holds it.
func As[T any](pointer any) (*T, error) {
	if implementation, ok := pointer.(T); ok {
		return &implementation, nil
	}
	v, want := reflect.ValueOf(pointer), reflect.TypeFor[T]()
	offset, ok := BaseOffset(v.Type().Elem(), want)
	if !ok {
		return nil, fmt.Errorf("the object is a %T, which is not a %s", pointer, want)
	}
	// Package reflect would not hand out an embedded struct whose name is unexported.
	return (*T)(unsafe.Add(v.UnsafePointer(), offset)), nil
}

// Pointee returns the type of v, or of what v points to.
func Pointee(v any) reflect.Type {
	t := reflect.TypeOf(v)
	if t != nil && t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
