package pack

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// checkNativeData refuses an edit to pins, bytecode and the like. A dump shows them, but they are saved as they were.
func checkNativeData(old *object.Object, j jsonedit.Value) error {
	var stored []object.Part
	for _, name := range object.DataPartNames() {
		given := j.Get(name)
		if !given.Exists() {
			continue
		}
		if stored == nil {
			stored = old.DataParts()
		}
		base := &prop.Value{}
		for _, part := range stored {
			if part.Name == name {
				base = part.Value
			}
		}
		if !matches(base, given) {
			return given.Errorf("cannot be edited, and differs from the base; leave it as it was dumped, or leave it out")
		}
	}
	return nil
}

// matches reports whether JSON is what a dump of v would show.
func matches(v *prop.Value, j jsonedit.Value) bool {
	switch v.Kind {
	case prop.List:
		if j.Kind() != jsonedit.Array || j.Len() != len(v.Items) {
			return false
		}
		for i, element := range j.Elements() {
			if !matches(&v.Items[i], element) {
				return false
			}
		}
		return true
	case prop.Record:
		return j.Kind() == jsonedit.Object && j.Len() == len(v.Items) &&
			!slices.ContainsFunc(v.Items, func(m prop.Value) bool { return !matches(&m, j.Get(m.Label)) })
	}
	return j.Exists() && same(v, j)
}
