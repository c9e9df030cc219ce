package assets

import (
	"github.com/assetlens/assetlens/internal/unity/fieldpath"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Reference is a pointer that an object holds. [File.Resolve] follows it.
type Reference struct {
	typetree.Pointer
	Field string // such as m_Materials[2]
	Type  string // the class that the field is declared with, such as Material
}

// References returns the object's pointers that are not null, in stored order.
// With an error come those before it: a script without its code still has a
// GameObject and a MonoScript.
func (o *Object) References() ([]Reference, error) {
	var found []Reference
	var walk fieldpath.Pointers
	walk.Found = func(f *typetree.Field, p typetree.Pointer) {
		if !p.IsNull() {
			found = append(found, Reference{p, walk.String(), fieldpath.Target(f)})
		}
	}
	err := o.Value().Walk(&walk)
	return found, err
}

// FollowValue is [Object.Follow] for a pointer that is part of this object and
// has been reached already, such as an element from [typetree.Value.All].
func (o *Object) FollowValue(pointer typetree.Value) (*Object, error) {
	p, err := pointer.Pointer()
	if err != nil {
		return nil, err
	}
	return o.File.Resolve(p)
}
