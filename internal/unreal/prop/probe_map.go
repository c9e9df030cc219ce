package prop

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Before UE5.4 a map's tag names neither its structs nor its enums. Several types can
// then fill the same bytes, and a wrong one invents keys. These checks turn those down.

const tagContainer = "GameplayTagContainer"

// markMixedBytes marks a map of bytes to bytes as guessed if only one side holds names, since either side would fit.
func markMixedBytes(params []Type, declared *Type) {
	if len(params) == 2 && params[0].Text == ByteType && params[1].Text == ByteType && !declared.known() &&
		params[0].Param(0).known() != params[1].Param(0).known() {
		params[0].Guessed, params[1].Guessed = true, true
	}
}

// plausibleMap reports whether the engine could have saved the entries with types that were guessed.
func (c *Coder) plausibleMap(t *Type, v *Value) bool {
	if !t.AnyGuessed() || v.Kind != List {
		return true
	}
	for side := range 2 {
		column := Value{Kind: List, Items: make([]Value, len(v.Items))}
		for i := range v.Items {
			column.Items[i] = v.Items[i].Items[side]
		}
		if !plausibleColumn(t.Param(side), &column) || side == 0 && repeatsKey(column.Items) {
			return false
		}
	}
	return true
}

func plausibleColumn(t *Type, column *Value) bool {
	switch param := t.Param(0).Text; {
	case !t.Guessed:
		return true
	case t.Text == ByteType && param == anyEnum:
		// Zeros read as the table's first name.
		allZeros := len(column.Items) > 0 && !slices.ContainsFunc(column.Items, func(v Value) bool { return v.Bits != 0 || strings.Contains(v.Text, "::") })
		return !allZeros && !slices.ContainsFunc(column.Items, func(v Value) bool { return !couldBeEnumerator(&v) })
	case param == "Guid":
		return !slices.ContainsFunc(column.Items, func(v Value) bool { return holdsSmallWords(v.Text) })
	}
	return plausible(t, column)
}

func repeatsKey(keys []Value) bool {
	type scalar struct {
		text string
		bits uint64
	}
	seen := make(map[scalar]bool, len(keys))
	for i := range keys {
		key := scalar{keys[i].Text, keys[i].Bits}
		if keys[i].Kind < List && seen[key] {
			return true
		}
		seen[key] = true
	}
	return false
}

// nameNumber returns the number that a loaded name was stored with.
func nameNumber(v *Value) uint32 { return uint32(v.Bits) }

// couldBeEnumerator turns down the names that a read which is one byte out gives: one
// with a large number, or one of the first in the table, such as a package's or a type's.
func couldBeEnumerator(v *Value) bool {
	return nameNumber(v) < 1<<16 && !strings.HasPrefix(v.Text, "/") && !isTypeName(v.Text)
}

func isTypeName(name string) bool {
	return strings.HasSuffix(name, "Property") && !strings.ContainsAny(name, ":._")
}

// holdsSmallWords reports whether a GUID is more likely counts and indices: a real one is random, or all zeros.
func holdsSmallWords(text string) bool {
	g, _ := wire.ParseGUID(text)
	return g != wire.GUID{} && max(g[0], g[1], g[2], g[3]) < 1<<16
}

// plausibleTags reports whether values hold at least one name, and only such as a gameplay tag could have.
// Without one, their zeros are as likely numbers.
func plausibleTags(values *Value) bool {
	ok, found := true, false
	values.Walk(func(v *Value) bool {
		if v.Kind == Name {
			ok, found = ok && couldBeEnumerator(v) && v.Text != wire.None, true
		}
		return ok
	})
	return ok && found
}
