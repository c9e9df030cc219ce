package assets

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Class ties a Go struct to a class ID, for [NewRegistry].
type Class struct {
	id, parent int32
	hasParent  bool
	goType     reflect.Type

	// In a walk of the hierarchy, the class is number first and its descendants run up to last.
	first, last int
}

// ClassOf says that objects of the given class are held in a T. Files store the
// ID, so T is free to change its name. If T embeds a registered struct, that is
// its parent class.
func ClassOf[T any](id int32) Class { return Class{id: id, goType: reflect.TypeFor[T]()} }

// Extends gives the class a parent that its Go type need not embed.
func (c Class) Extends(parent int32) Class {
	c.parent, c.hasParent = parent, true
	return c
}

// Registry maps class IDs to Go types and back. It never changes, and a nil one is empty.
type Registry struct {
	byID   map[int32]*Class
	byType map[reflect.Type]*Class
}

// NewRegistry checks the classes, which may come in any order.
func NewRegistry(classes ...Class) (*Registry, error) {
	r := &Registry{map[int32]*Class{}, map[reflect.Type]*Class{}}
	for _, c := range classes {
		if err := r.add(&c); err != nil {
			return nil, err
		}
	}
	var roots []*Class
	children := map[int32][]*Class{}
	for _, listed := range classes {
		c := r.byID[listed.id]
		if base := r.embeddedIn(c.goType); base != nil && !c.hasParent {
			*c = c.Extends(base.id)
		}
		if c.hasParent {
			children[c.parent] = append(children[c.parent], c)
		} else {
			roots = append(roots, c)
		}
	}
	numberClasses(roots, children, 0)
	for _, listed := range classes {
		if err := r.checkAncestry(r.byID[listed.id]); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Registry) add(c *Class) error {
	switch {
	case c.goType == nil:
		return errors.New("a Class must come from ClassOf")
	case c.goType.Kind() != reflect.Struct:
		return fmt.Errorf("class %d: %s is not a struct", c.id, c.goType)
	case c.id < 0:
		return fmt.Errorf("class %d: the ID of %s is negative", c.id, c.goType)
	case r.byID[c.id] != nil:
		return fmt.Errorf("class %d is claimed by both %s and %s", c.id, r.byID[c.id].goType, c.goType)
	case r.byType[c.goType] != nil:
		return fmt.Errorf("%s is registered as both class %d and class %d", c.goType, r.byType[c.goType].id, c.id)
	}
	r.byID[c.id], r.byType[c.goType] = c, c
	_, err := typetree.TreeOf(reflect.New(c.goType).Interface())
	return err
}

// embeddedIn returns the first registered struct that t embeds, at any depth, or nil.
func (r *Registry) embeddedIn(t reflect.Type) *Class {
	for base := range gotype.Bases(t) {
		if c := r.ofType(base.Type); c != nil {
			return c
		}
	}
	return nil
}

// numberClasses numbers classes and their descendants from after+1, and returns the last number.
func numberClasses(classes []*Class, children map[int32][]*Class, after int) int {
	for _, c := range classes {
		c.first = after + 1
		c.last = numberClasses(children[c.id], children, c.first)
		after = c.last
	}
	return after
}

// checkAncestry explains a class that the walk from the roots did not reach.
func (r *Registry) checkAncestry(c *Class) error {
	if c.first > 0 {
		return nil
	}
	for range r.byID {
		if r.byID[c.parent] == nil {
			return fmt.Errorf("class %d (%s) extends class %d, which is not registered", c.id, c.goType, c.parent)
		}
		c = r.byID[c.parent]
	}
	return fmt.Errorf("class %d (%s) is its own ancestor", c.id, c.goType)
}

func (r *Registry) ofID(id int32) *Class {
	if r == nil {
		return nil
	}
	return r.byID[id]
}

func (r *Registry) ofType(t reflect.Type) *Class {
	if r == nil {
		return nil
	}
	return r.byType[t]
}

// Type returns the Go type of a class, or nil.
func (r *Registry) Type(class int32) reflect.Type {
	if c := r.ofID(class); c != nil {
		return c.goType
	}
	return nil
}

// ID returns the class of v, or of what v points to.
func (r *Registry) ID(v any) (class int32, ok bool) {
	if c := r.ofType(gotype.Pointee(v)); c != nil {
		return c.id, true
	}
	return 0, false
}

// Parent returns the class that a class extends.
func (r *Registry) Parent(class int32) (parent int32, ok bool) {
	if c := r.ofID(class); c != nil {
		return c.parent, c.hasParent
	}
	return 0, false
}

// IsA reports whether class is ancestor or derives from it, in the same time at any depth.
func (r *Registry) IsA(class, ancestor int32) bool {
	c, a := r.ofID(class), r.ofID(ancestor)
	return class == ancestor || c != nil && a != nil && a.first < c.first && c.first <= a.last
}
