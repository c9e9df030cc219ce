package assets

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// GameObject returns the GameObject that a component is attached to, and for a
// GameObject itself. It returns nil for any other object, such as a texture or a
// ScriptableObject. The component needs no type tree.
func (o *Object) GameObject() (*Object, error) {
	if o.Class == classid.GameObject {
		return o, nil
	}
	plan, err := o.Plan()
	switch {
	case errors.Is(err, ErrNoTypeTree):
		return o.listedOwner()
	case err != nil || plan.Root.Node.Child("m_GameObject") == nil:
		return nil, err
	}
	return o.followTo(o.Field("m_GameObject"), classid.GameObject)
}

// Components yields the components of the object's GameObject, in the order of the
// Inspector. One that cannot be reached is yielded as an error, and the rest follow.
func (o *Object) Components() iter.Seq2[*Object, error] {
	return func(yield func(*Object, error) bool) {
		owner, err := o.GameObject()
		if err != nil {
			yield(nil, err)
		}
		if owner == nil {
			return
		}
		for pointer := range owner.componentPointers() {
			if !yield(owner.FollowValue(pointer)) {
				return
			}
		}
	}
}

// Parent returns the GameObject above the object's GameObject, or nil if there is none.
func (o *Object) Parent() (*Object, error) {
	transform, err := o.transform()
	if transform == nil {
		return nil, err
	}
	father, err := transform.followTo(transform.Field("m_Father"), classid.Transform)
	if father == nil {
		return nil, err
	}
	return father.GameObject()
}

// Children yields the GameObjects directly below the object's GameObject, in order.
// One that cannot be reached is yielded as an error, and the rest follow. In a
// damaged file, an object can be its own descendant.
func (o *Object) Children() iter.Seq2[*Object, error] {
	return func(yield func(*Object, error) bool) {
		transform, err := o.transform()
		if err != nil {
			yield(nil, err)
		}
		if transform == nil {
			return
		}
		for pointer := range transform.Field("m_Children").All() {
			child, err := transform.followTo(pointer, classid.Transform)
			if child != nil {
				child, err = child.GameObject()
			}
			if (child != nil || err != nil) && !yield(child, err) {
				return
			}
		}
	}
}

// componentPointers yields the pointers in a GameObject's m_Component. Each is the
// last field of its element: before Unity 5.5, a class ID comes first.
func (o *Object) componentPointers() iter.Seq[typetree.Value] {
	return func(yield func(typetree.Value) bool) {
		for element := range o.Field("m_Component").All() {
			if f := element.Layout(); f != nil && len(f.Fields) > 0 && !f.Node.IsPointer() {
				element = element.Field(f.Fields[len(f.Fields)-1].Name)
			}
			if !yield(element) {
				return
			}
		}
	}
}

// transform returns the Transform of the object's GameObject, or nil.
func (o *Object) transform() (*Object, error) {
	if o.isA(classid.Transform) {
		return o, nil
	}
	var failure error
	for component, err := range o.Components() {
		if err == nil && component.isA(classid.Transform) {
			return component, nil
		}
		if !errors.Is(err, ErrNullPointer) {
			failure = cmp.Or(failure, err)
		}
	}
	return nil, failure
}

func (o *Object) isA(class int32) bool {
	return o.Class == class || class == classid.Transform && o.Class == classid.RectTransform
}

// followTo follows a pointer that must lead to a class. A null pointer gives nil.
func (o *Object) followTo(pointer typetree.Value, class int32) (*Object, error) {
	target, err := o.FollowValue(pointer)
	switch {
	case errors.Is(err, ErrNullPointer):
		return nil, nil //nolint:nilnil // as the exported methods document
	case err == nil && !target.isA(class):
		cause := fmt.Errorf("points at %s %d, which is not a %s", target.TypeName(), target.ID, classid.Name(class))
		return nil, &FormatError{File: o.File.String(), Offset: o.Offset + pointer.Offset(), Path: pointer.Layout().Name, Err: cause}
	}
	return target, err
}

type ownersKey struct{}

// listedOwner returns the GameObject that lists an object among its components, or nil.
// It fails only if none does and some GameObject of the file cannot be read.
func (o *Object) listedOwner() (*Object, error) {
	if classid.IsNamed(o.Class) {
		return nil, nil //nolint:nilnil // an asset, and so no component
	}
	owners, err := once(&o.File.layouts, ownersKey{}, o.File.componentOwners)
	if owner := owners[o.ID]; owner != nil {
		return owner, nil
	}
	return nil, err
}

// componentOwners returns the GameObjects of the file by the IDs of their components.
func (f *File) componentOwners() (owners map[int64]*Object, failure error) {
	owners = map[int64]*Object{}
	for o := range f.Objects() {
		if o.Class != classid.GameObject {
			continue
		}
		for pointer := range o.componentPointers() {
			p, err := pointer.Pointer()
			if err == nil && p.FileID == 0 && !p.IsNull() {
				owners[p.PathID] = o
			}
			failure = cmp.Or(failure, err)
		}
	}
	return owners, failure
}
