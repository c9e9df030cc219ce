package build

import (
	"cmp"
	"strings"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/assemble"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// structs is a [prop.Schema] of the structs that a description declares, by lower-case name.
type structs map[string]*prop.Layout

func (s structs) Layout(name string) *prop.Layout { return s[strings.ToLower(name)] }
func (s structs) Enum(string) []prop.Enumerator   { return nil }

func readStructs(declarations jsonedit.Value) (structs, error) {
	all := structs{}
	if !declarations.Exists() {
		return all, nil
	}
	for name, members := range declarations.Members() {
		if strings.HasPrefix(name, "@") {
			continue
		}
		if _, builtIn := assemble.BuiltIn(name); builtIn || all.Layout(name) != nil {
			return nil, members.Errorf("there is a struct of this name already")
		}
		if members.Kind() != jsonedit.Array || members.Len() == 0 {
			return nil, members.Errorf("want a list of the struct's members")
		}
		layout := &prop.Layout{Name: name}
		for _, v := range members.Elements() {
			m, err := readMember(v)
			if err != nil {
				return nil, err
			}
			layout.Members = append(layout.Members, m)
		}
		all[strings.ToLower(name)] = layout
	}
	return all, declarations.Expect(jsonedit.Object)
}

func readMember(v jsonedit.Value) (m prop.Member, err error) {
	if err := v.Only("name", "type", "of", "count"); err != nil {
		return m, err
	}
	name, nameErr := v.Get("name").Text()
	class, classErr := v.Get("type").Text()
	count, countErr := optional(v.Get("count"), 1)
	if err := cmp.Or(nameErr, classErr, countErr); err != nil {
		return m, err
	}
	if count == 0 || count >= limits.UnrealStaticArray {
		return m, v.Get("count").Errorf("want 1 to %d", limits.UnrealStaticArray-1)
	}
	params, err := prop.ParseParams(v.Get("of").Literal())
	if err != nil {
		return m, v.Get("of").Errorf("%w", err)
	}
	return prop.Member{Name: name, Count: int(count), Type: prop.TypeOf(class, params...)}, nil
}
