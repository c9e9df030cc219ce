package assets

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// ErrNoTypeTree is the cause when nothing describes an object's fields. See [Types].
var ErrNoTypeTree = errors.New("no type tree")

// TreeOrigin says where an object's type tree came from.
type TreeOrigin struct {
	// Source names a file, a class database or an assembly. It is empty if the
	// object's own file carries the tree.
	Source string
	// Guessed is set if the hash that the file stores does not confirm the tree.
	// A guess that has the object's size can still have a wrong name or type.
	Guessed bool
	// Partial is set for a script whose code is missing. Its tree has the
	// fields of every MonoBehaviour, and reading on gives [ErrNoTypeTree].
	Partial bool
}

// layout is how the objects of one type are read.
type layout struct {
	plan   *typetree.Plan
	origin TreeOrigin
}

// layoutKey separates objects that have one type entry but different layouts,
// which happens in early formats and in damaged files.
type layoutKey struct {
	of     *serialized.Type
	class  int32
	script typetree.Pointer
}

// Plan returns the compiled type tree that the object is read with.
func (o *Object) Plan() (*typetree.Plan, error) {
	l, err := o.layout()
	return l.plan, err
}

// TreeOrigin says where the tree of [Object.Plan] came from.
func (o *Object) TreeOrigin() TreeOrigin {
	l, _ := o.layout()
	return l.origin
}

// foundLayout is the result of looking for a layout, which the objects of one key share.
type foundLayout struct {
	layout
	err error
}

func (o *Object) layout() (layout, error) {
	found := o.knownLayout.Load()
	if found == nil {
		found, _ = once(&o.File.layouts, o.layoutKey(), func() (*foundLayout, error) {
			defer profile.Begin(profile.Types).End()
			l, err := o.findLayout()
			return &foundLayout{l, o.File.named(err)}, nil
		})
		o.knownLayout.Store(found)
	}
	return found.layout, found.err
}

// layoutKey returns a *serialized.Type, which costs no allocation, or a layoutKey.
func (o *Object) layoutKey() any {
	if o.Class == classid.MonoBehaviour && !o.File.TypeTrees && !o.typeNamesScript() {
		script, _ := o.scriptPointer()
		return layoutKey{o.Type, o.Class, script}
	}
	if o.Class != o.Type.Class {
		return layoutKey{of: o.Type, class: o.Class}
	}
	return o.Type
}

func (o *Object) findLayout() (layout, error) {
	f := o.File
	tree, err := o.Type.Tree()
	if err != nil {
		return layout{}, err
	}
	if tree != nil {
		plan, err := typetree.Compile(tree, f.managedTree)
		return layout{plan: plan}, err
	}
	found := f.typeSources().Extracted(o.Type)
	if found.Lacking != nil {
		return layout{}, found.Lacking
	}
	if found.Tree == nil && o.Class == classid.MonoBehaviour {
		return o.scriptLayout()
	}
	if found.Tree == nil {
		found = f.typeSources().ByHash(o.Class, o.Type.Hash, f.versions())
	}
	if found.Tree == nil {
		found, err = f.typeSources().Guess(o.Class, o.Type.Hash, f.versions(), func(tree *typetree.Node) bool { return o.fits(tree, nil) })
	}
	if err != nil {
		return layout{}, fmt.Errorf("%w: %w", ErrNoTypeTree, err)
	}
	return o.borrowedLayout(found, f.managedTree)
}

// foreignLayout compiles a tree from outside the file, so that its errors name its source.
func foreignLayout(found typesource.Found, resolve typetree.Resolver) (layout, error) {
	plan, err := typetree.Compile(found.Tree, resolve)
	if err != nil {
		return layout{}, fmt.Errorf("%s: %w", found.Source, err)
	}
	verb := "guessed"
	if found.Confirmed {
		verb = "taken"
	}
	plan.Explain = func(cause error) error {
		if errors.Is(cause, typetree.ErrUnknownManagedType) {
			return fmt.Errorf("%w: %w", ErrNoTypeTree, cause)
		}
		cause = fmt.Errorf("%w (layout %s from %s)", cause, verb, found.Source)
		if found.Lacking != nil {
			return fmt.Errorf("%w: %w: %w", ErrNoTypeTree, found.Lacking, cause)
		}
		return cause
	}
	return layout{plan, TreeOrigin{Source: found.Source, Guessed: !found.Confirmed}}, nil
}

func (f *File) versions() []unityver.Version {
	return f.typeSources().Versions(f.EngineVersion(), f.Format)
}

// managedTree finds the type of a managed reference without the help of code.
func (f *File) managedTree(name typetree.ManagedType) *typetree.Node {
	if tree := f.Tables.ManagedTree(name); tree != nil {
		return tree
	}
	for _, t := range f.Tables.RefTypes {
		if t.Managed == name {
			return f.typeSources().Extracted(t).Tree
		}
	}
	if f.TypeTrees {
		return nil
	}
	return f.typeSources().BorrowReference(name, f.Tables.RefTypes)
}

// A guess is tried on this many objects. They are the first of their type, not
// the first asked for, so that the order of reading never changes the guess.
const samplesPerLayout = 16

type samplesKey struct{}

// fits reports whether objects of this one's type have the size that a tree gives them.
func (o *Object) fits(tree *typetree.Node, resolve typetree.Resolver) bool {
	plan, err := typetree.Compile(tree, resolve)
	if err != nil {
		return false
	}
	samples, _ := once(&o.File.layouts, samplesKey{}, func() (map[any][]*Object, error) {
		samples := map[any][]*Object{}
		for other := range o.File.Objects() {
			if key := other.layoutKey(); len(samples[key]) < samplesPerLayout {
				samples[key] = append(samples[key], other)
			}
		}
		return samples, nil
	})
	for _, sample := range samples[o.layoutKey()] {
		if sample.readWith(plan).Walk(nil) != nil {
			return false
		}
	}
	return true
}
