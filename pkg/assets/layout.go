package assets

import (
	"errors"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// ErrNoTypeTree is the cause when nothing describes an object's fields.
var ErrNoTypeTree = errors.New("no type tree")

// Plan returns the compiled type tree that the object is read with.
func (o *Object) Plan() (*typetree.Plan, error) {
	return once(&o.File.layouts, o.Type, func() (*typetree.Plan, error) {
		plan, err := o.File.compile(o)
		return plan, o.File.named(err)
	})
}

func (f *File) compile(o *Object) (*typetree.Plan, error) {
	tree, err := o.Type.Tree()
	if err != nil {
		return nil, err
	}
	if tree == nil {
		tree = f.member.source.build.types.extractedTree(o.Type)
	}
	if tree == nil {
		return nil, ErrNoTypeTree
	}
	return typetree.Compile(tree, f.managedTree)
}

func (f *File) managedTree(name typetree.ManagedType) *typetree.Node {
	if tree := f.Tables.ManagedTree(name); tree != nil {
		return tree
	}
	for _, t := range f.Tables.RefTypes {
		if t.Managed == name {
			return f.member.source.build.types.extractedTree(t)
		}
	}
	return nil
}
