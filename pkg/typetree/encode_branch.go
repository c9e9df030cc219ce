package typetree

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// shapeGrower adds to a shape the fields that Transfer methods list for one
// value. An array has one layout for all its elements, so that must be the
// union of their branches.
type shapeGrower struct{ grew bool }

func (g *shapeGrower) grow(s *shape, v reflect.Value, depth int) error {
	switch {
	case !s.branches:
		return nil
	case depth > limits.Depth/2: // an array takes two levels of a tree
		return fmt.Errorf("nested more than %d deep", limits.Depth/2)
	case s.of.Kind == reflect.Struct:
		return g.growFields(s, v, depth+1)
	case s.of.Kind == reflect.Map:
		return g.growEntries(s, v, depth+1)
	}
	for i := range v.Len() {
		if err := g.grow(s.parts[0], v.Index(i), depth+1); err != nil {
			return under(indexStep(i), err)
		}
	}
	return nil
}

func (g *shapeGrower) growEntries(s *shape, v reflect.Value, depth int) error {
	entries, err := sortedEntries(v)
	for i, entry := range entries {
		if err := errors.Join(g.grow(s.parts[0], entry[0], depth), g.grow(s.parts[1], entry[1], depth)); err != nil {
			return under(indexStep(i), err)
		}
	}
	return err
}

func (g *shapeGrower) growFields(s *shape, v reflect.Value, depth int) error {
	next := 0
	return s.of.Each(v, func(f *gotype.Field, value reflect.Value) error {
		i := s.partIndex(f.Name)
		if i < 0 {
			part, err := shapeOfGo(f.Type.Go, f.Tag)
			if err != nil {
				return under(f.Name, err)
			}
			i, s.parts, g.grew = next, slices.Insert(s.parts, next, part), true
		}
		next = i + 1
		if listed := s.parts[i].of.Go; listed != f.Type.Go {
			return under(f.Name, fmt.Errorf("it is listed as both %s and %s; give each branch its own name", listed, f.Type.Go))
		}
		if err := g.grow(s.parts[i], value, depth); err != nil {
			return under(f.Name, err)
		}
		return nil
	})
}

func (s *shape) partIndex(name string) int {
	return slices.IndexFunc(s.parts, func(part *shape) bool { return part.Name == name })
}

// transferred writes the fields that v lists in the order of the shape, which
// need not be the order of this value's branch.
func (w *writer) transferred(s *shape, v reflect.Value) error {
	values := make([]reflect.Value, len(s.parts))
	err := s.of.Each(v, func(f *gotype.Field, value reflect.Value) error {
		i := s.partIndex(f.Name)
		switch {
		case i < 0 || s.parts[i].of.Go != f.Type.Go:
			return under(f.Name, errors.New("two calls of Transfer on one value listed different fields"))
		case values[i].IsValid():
			return under(f.Name, errors.New("it is listed twice"))
		}
		values[i] = copyOf(value)
		return nil
	})
	if err != nil {
		return err
	}
	for i, part := range s.parts {
		if !values[i].IsValid() {
			w.zero(part)
		} else if err := w.value(part, values[i]); err != nil {
			return under(part.Name, err)
		}
	}
	return nil
}

// zero writes a field that is on a branch not taken.
func (w *writer) zero(s *shape) {
	switch {
	case s.counted():
		w.I32(0)
	case s.of.Kind == reflect.Array:
		for range s.of.Go.Len() {
			w.zero(s.parts[0])
		}
	default:
		w.Zeros(storedKind(s.of).Size())
		for _, part := range s.parts {
			w.zero(part)
		}
	}
	if s.padded() {
		w.Align(4)
	}
}
