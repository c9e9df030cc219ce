package blob

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// plan says how to store one source type as one view type.
type plan struct {
	op     operation
	source *gotype.Type
	view   *blobfmt.Type
	stride uintptr // the size of the source
	key    *plan
	elem   *plan
	steps  []step
	// recursive marks a plan that can lead back to itself, so its values can form a cycle.
	recursive bool
}

type operation uint8

const (
	opStruct operation = iota
	opCopy             // the source's bytes are the view's, without padding
	opInteger
	opString
	opSlice
	opPointer
	opBox // an inline source behind a view's pointer
	opArray
	opMap
	opTransfer
)

// step stores one field, or without a plan copies several adjacent ones.
type step struct {
	from     uintptr
	to, size int
	plan     *plan
	name     string
}

type planKey struct {
	source reflect.Type
	view   *blobfmt.Type
}

// planner holds the plans into one view.
type planner struct {
	structs map[*blobfmt.Type]*gotype.Type

	mu    sync.Mutex
	plans map[planKey]*plan
	fresh map[planKey]*plan // plans of the compilation under way, dropped if it fails
}

func (c *planner) planFor(source *gotype.Type, view *blobfmt.Type) (*plan, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.plans[planKey{source.Go, view}]; p != nil {
		return p, nil
	}
	c.fresh = map[planKey]*plan{}
	p, err := c.compile(source, view)
	if err != nil {
		return nil, err
	}
	for _, p := range c.fresh {
		p.recursive = p.leadsTo(p, map[*plan]bool{})
	}
	maps.Copy(c.fresh, c.plans)
	c.plans = c.fresh
	return p, nil
}

func (p *plan) leadsTo(goal *plan, seen map[*plan]bool) bool {
	if p.op == opTransfer {
		return true // it may list any field
	}
	seen[p] = true
	return slices.ContainsFunc(append([]step{{plan: p.elem}}, p.steps...), func(s step) bool {
		return s.plan == goal || s.plan != nil && !seen[s.plan] && s.plan.leadsTo(goal, seen)
	})
}

// transfers reports whether storing a value can run a Transfer method.
func (p *plan) transfers(seen map[*plan]bool) bool {
	if p == nil || seen[p] {
		return false
	}
	seen[p] = true
	return p.op == opTransfer || p.elem.transfers(seen) || slices.ContainsFunc(p.steps, func(s step) bool { return s.plan.transfers(seen) })
}

func (c *planner) compile(source *gotype.Type, view *blobfmt.Type) (*plan, error) {
	key := planKey{source.Go, view}
	if p := c.plans[key]; p != nil {
		return p, nil
	}
	if p := c.fresh[key]; p != nil {
		return p, nil
	}
	p := &plan{source: source, view: view, stride: source.Go.Size()}
	c.fresh[key] = p
	if err := c.fill(p); err != nil {
		return nil, gotype.Within(source.Go, "", err)
	}
	return p, nil
}

func (c *planner) fill(p *plan) (err error) {
	source, view := p.source, p.view
	is := func(goKind reflect.Kind, kind blobfmt.Kind) bool { return source.Kind == goKind && view.Kind == kind }
	switch {
	case blobfmt.Kind(scalarKind(source.Kind)) == view.Kind:
		p.op = opCopy
	case isInteger(source.Kind) && view.Kind > blobfmt.Bool && view.Kind < blobfmt.Kind(typetree.Float32):
		p.op = opInteger
	case is(reflect.String, blobfmt.String):
		p.op = opString
	case is(reflect.Struct, blobfmt.Struct):
		return c.fillStruct(p)
	case is(reflect.Map, blobfmt.Map):
		return c.fillMap(p)
	case is(reflect.Slice, blobfmt.Slice):
		return c.fillElement(p, opSlice, source.Elem)
	case is(reflect.Pointer, blobfmt.Pointer):
		return c.fillElement(p, opPointer, source.Elem)
	case view.Kind == blobfmt.Pointer:
		return c.fillElement(p, opBox, source)
	case is(reflect.Array, blobfmt.Array) && source.Go.Len() == view.Len:
		if err = c.fillElement(p, opArray, source.Elem); err == nil && p.elem.op == opCopy {
			p.op = opCopy
		}
	default:
		err = fmt.Errorf("%s cannot be stored as the view's %s", source.Go, view)
	}
	return err
}

func isInteger(kind reflect.Kind) bool { return kind >= reflect.Int && kind <= reflect.Uint64 }

func (c *planner) fillElement(p *plan, op operation, source *gotype.Type) (err error) {
	p.op = op
	p.elem, err = c.compile(source, p.view.Elem)
	return err
}

func (c *planner) fillMap(p *plan) (err error) {
	p.op = opMap
	if p.key, err = c.compile(p.source.Key, p.view.Fields[0].Type.Elem); err != nil {
		return err
	}
	p.elem, err = c.compile(p.source.Elem, p.view.Fields[1].Type.Elem)
	return err
}

func (c *planner) fillStruct(p *plan) error {
	if p.source.Boundary > p.view.Align {
		return errUnalignedView(p.source.Boundary)
	}
	if p.source.Transfers {
		p.op = opTransfer
		return nil
	}
	for i := range p.view.Fields {
		wanted := &c.structs[p.view].Fields[i]
		at := matching(p.source.Fields, wanted)
		if at < 0 {
			return gotype.Within(p.source.Go, wanted.GoName, errors.New("the view has this field and the source does not"))
		}
		if err := c.addStep(p, &p.source.Fields[at], &p.view.Fields[i]); err != nil {
			return gotype.Within(p.source.Go, p.source.Fields[at].GoName, err)
		}
	}
	if len(p.steps) == 1 && p.steps[0].plan == nil && p.steps[0].size == p.view.Size && uintptr(p.view.Size) == p.stride {
		p.op = opCopy
	}
	return nil
}

// matching finds a field by its stored name, or failing that by its Go name.
func matching(fields []gotype.Field, want *gotype.Field) int {
	if at := slices.IndexFunc(fields, func(f gotype.Field) bool { return f.Name == want.Name }); at >= 0 {
		return at
	}
	return slices.IndexFunc(fields, func(f gotype.Field) bool { return f.GoName == want.GoName })
}

func errUnalignedView(boundary int) error {
	return fmt.Errorf("the source has align=%d, so the view needs that tag too", boundary)
}

func (c *planner) addStep(p *plan, from *gotype.Field, to *blobfmt.Field) error {
	if from.Boundary > p.view.Align || to.Offset%max(from.Boundary, 1) != 0 {
		return errUnalignedView(from.Boundary)
	}
	field, err := c.compile(from.Type, to.Type)
	if err != nil {
		return err
	}
	next := step{from: from.Offset, to: to.Offset, size: to.Type.Size, name: from.GoName}
	if field.op != opCopy {
		next.plan = field
	} else if n := len(p.steps); n > 0 && p.steps[n-1].continuedBy(next) {
		p.steps[n-1].size += next.size
		return nil
	}
	p.steps = append(p.steps, next)
	return nil
}

func (s step) continuedBy(next step) bool {
	return s.plan == nil && s.from+uintptr(s.size) == next.from && s.to+s.size == next.to
}
