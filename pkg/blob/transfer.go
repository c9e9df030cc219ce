package blob

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/assetlens/assetlens/internal/base/gotype"
)

// listing is what the Transfer method of one plan has listed, over all values.
type listing struct {
	plan    *plan
	filled  []bool         // for each field of the view
	leftOut []gotype.Field // those that the view lacks
}

func (e *encoder) listingOf(p *plan) *listing {
	if i := slices.IndexFunc(e.listings, func(l *listing) bool { return l.plan == p }); i >= 0 {
		return e.listings[i]
	}
	l := &listing{plan: p, filled: make([]bool, len(p.view.Fields))}
	for i := range p.source.Fields {
		e.match(l, &p.source.Fields[i])
	}
	e.listings = append(e.listings, l)
	return l
}

// match returns the index of the view's field that takes a listed one, or -1.
func (e *encoder) match(l *listing, field *gotype.Field) int {
	at := matching(e.plans.structs[l.plan.view].Fields, field)
	if at >= 0 {
		l.filled[at] = true
	} else if !slices.ContainsFunc(l.leftOut, func(f gotype.Field) bool { return f.Name == field.Name }) {
		l.leftOut = append(l.leftOut, *field)
	}
	return at
}

// checkListings catches a misspelt name: a field of the view that was never listed,
// beside a listed one that would fit it and has no place. Either alone is no mistake,
// since a method may branch and a view may leave fields out.
func (e *encoder) checkListings() error {
	for _, l := range e.listings {
		for i, filled := range l.filled {
			to := l.plan.view.Fields[i]
			fits := func(f gotype.Field) bool {
				_, err := e.plans.planFor(f.Type, to.Type)
				return err == nil
			}
			if filled {
				continue
			}
			if at := slices.IndexFunc(l.leftOut, fits); at >= 0 {
				return gotype.Within(l.plan.source.Go, l.leftOut[at].Name, fmt.Errorf(
					"the view has no such field, and Transfer never lists the view's %s; if that is meant, list it when Describing", to.Name))
			}
		}
	}
	return nil
}

func (e *encoder) transfer(draft []byte, p *plan, source reflect.Value) {
	e.transfers++
	defer func() { e.transfers-- }()
	var name string
	l := e.listingOf(p)
	err := p.source.Each(source, func(field *gotype.Field, value reflect.Value) error {
		name = field.GoName
		at := e.match(l, field)
		if at < 0 {
			return nil
		}
		to := &p.view.Fields[at]
		fieldPlan, err := e.plans.planFor(field.Type, to.Type)
		if err != nil {
			return gotype.Within(p.source.Go, name, err)
		}
		outer := e.read.current
		if !isPartOf(value, source) {
			e.read.current = nil
		}
		e.value(draft[to.Offset:], fieldPlan, addressOf(value.Addr()))
		e.read.current = outer
		return e.err
	})
	if err != nil {
		e.failIn(p, name, err)
	}
}

// isPartOf reports whether a listed variable is a field of the receiver, or a copy
// of one of its slices, pointers or maps.
func isPartOf(value, receiver reflect.Value) bool {
	if offset := value.UnsafeAddr() - receiver.UnsafeAddr(); offset < receiver.Type().Size() {
		return true
	}
	kind := value.Kind()
	if kind != reflect.Slice && kind != reflect.Pointer && kind != reflect.Map {
		return false
	}
	for i := range receiver.NumField() {
		if field := receiver.Field(i); field.Kind() == kind && field.Pointer() == value.Pointer() {
			return true
		}
	}
	return false
}
