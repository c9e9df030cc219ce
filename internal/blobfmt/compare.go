package blobfmt

import (
	"cmp"
	"fmt"
	"slices"
)

// TypeError reports a blob that holds another type than the one asked for.
type TypeError struct {
	Field  string // the struct and its field, such as State.Speed
	Stored string // what the blob has there
	Wanted string // what the Go type has there
}

func (e *TypeError) Error() string {
	return fmt.Sprintf("wrong type: %s is %s in the blob and %s in the Go type", e.Field, e.Stored, e.Wanted)
}

type typePair struct{ stored, wanted *Type }

// Compare checks that two types have the same fields, and reports whether they
// also put them in the same places.
func Compare(stored, wanted *Type) (sameLayout bool, err error) {
	c := comparison{seen: map[typePair]bool{}, sameLayout: true}
	c.push(stored, wanted, cmp.Or(wanted.Name, "the root"))
	for i := 0; i < len(c.queue); i++ {
		if err := c.compare(c.queue[i].typePair, c.queue[i].field); err != nil {
			return false, err
		}
	}
	return c.sameLayout, nil
}

type comparison struct {
	queue      []namedPair
	seen       map[typePair]bool
	sameLayout bool
}

type namedPair struct {
	typePair
	field string
}

func (c *comparison) push(stored, wanted *Type, field string) {
	if pair := (typePair{stored, wanted}); !c.seen[pair] {
		c.seen[pair] = true
		c.queue = append(c.queue, namedPair{pair, field})
	}
}

func (c *comparison) compare(pair typePair, field string) error {
	stored, wanted := pair.stored, pair.wanted
	if stored.Kind != wanted.Kind || stored.Len != wanted.Len {
		return &TypeError{field, stored.String(), wanted.String()}
	}
	c.sameLayout = c.sameLayout && stored.Size == wanted.Size && stored.Align >= wanted.Align
	if wanted.Elem != nil {
		c.push(stored.Elem, wanted.Elem, field+"[]")
	}
	if wanted.Kind == Struct {
		field = cmp.Or(wanted.Name, field)
	}
	if err := compareNames(stored.Fields, wanted.Fields, field+"."); err != nil {
		return err
	}
	for i, want := range wanted.Fields {
		c.sameLayout = c.sameLayout && stored.Fields[i].Offset == want.Offset
		c.push(stored.Fields[i].Type, want.Type, field+"."+want.Name)
	}
	return nil
}

func compareNames(stored, wanted []Field, prefix string) error {
	for i, want := range wanted {
		if i < len(stored) && stored[i].Name == want.Name {
			continue
		}
		at := indexOf(stored, want.Name)
		if at < 0 {
			return &TypeError{prefix + want.Name, "absent", want.Type.String()}
		}
		if i < len(stored) && indexOf(wanted, stored[i].Name) < 0 {
			return &TypeError{prefix + stored[i].Name, stored[i].Type.String(), "absent"}
		}
		return &TypeError{prefix + want.Name, fmt.Sprint("field ", at+1), fmt.Sprint("field ", i+1)}
	}
	if len(stored) > len(wanted) {
		extra := stored[len(wanted)]
		return &TypeError{prefix + extra.Name, extra.Type.String(), "absent"}
	}
	return nil
}

func indexOf(fields []Field, name string) int {
	return slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
}
