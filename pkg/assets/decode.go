package assets

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Decode reads the object into the struct that into points to, as
// [typetree.Decoder.Decode] describes. Its pointers can be followed, through a
// [Loader] of their own that knows no classes.
//
// An object without a type tree is read if the file's hash of its layout equals
// that of the struct.
func (o *Object) Decode(into any) error { return new(Loader).Decode(o, into) }

// Match says which reader [Object.Decode] uses for a struct like into, and why.
func (o *Object) Match(into any) (typetree.Match, error) { return o.valueFor(into).Match(into) }

// valueFor is [Object.Value]. If the object has no confirmed tree, but the stored
// hash is that of the Go type's tree, it reads with that tree.
func (o *Object) valueFor(into any) typetree.Value {
	found, err := o.layout()
	missing := errors.Is(err, ErrNoTypeTree)
	if !missing && !found.origin.Partial && !found.origin.Guessed {
		return o.Value()
	}
	type ownLayout struct {
		class  int32
		hash   typetree.Hash
		goType reflect.Type
	}
	own, err := once(&o.File.layouts, ownLayout{o.Class, o.Type.Hash, gotype.Pointee(into)}, func() (*typetree.Plan, error) {
		return o.planOf(into)
	})
	switch {
	case err == nil:
		return o.readWith(own)
	case missing:
		return typetree.Failed(err)
	}
	return o.Value()
}

func (o *Object) planOf(into any) (*typetree.Plan, error) {
	tree, err := typetree.TreeOf(into)
	if err != nil {
		return nil, err
	}
	if namedForClass(tree, o.Class).Hash() != o.Type.Hash {
		return nil, o.File.named(fmt.Errorf("%w for %s, and its layout hash is not that of %s", ErrNoTypeTree, o.TypeName(), gotype.Pointee(into)))
	}
	return typetree.Compile(tree, nil)
}

// namedForClass returns the tree under the name that goes with a class ID. A
// hash of that does not change when the Go type is renamed.
func namedForClass(tree *typetree.Node, class int32) *typetree.Node {
	root := *tree
	root.Type = classid.Name(class)
	return &root
}

// Loader reads objects into Go values, each object once, so pointers to one
// object give one value and cycles end. It keeps all that it has read.
//
// A Loader and the pointers that it has read are for one goroutine at a time.
// Any number of Loaders can share a [Build].
type Loader struct {
	classes *Registry
	decoder typetree.Decoder
	loaded  map[loadKey]loadResult
}

type loadKey struct {
	object *Object
	goType reflect.Type
}

type loadResult struct {
	value any
	err   error
}

// NewLoader returns a loader of the registered classes, which may be nil.
func NewLoader(classes *Registry, converters ...typetree.Converter) *Loader {
	return &Loader{classes: classes, decoder: typetree.NewDecoder(converters...)}
}

// Decode is [Object.Decode] with the loader's converters and classes. It reads
// the object anew, and keeps only what its pointers are followed to.
func (l *Loader) Decode(o *Object, into any) error {
	defer profile.Begin(profile.Decode).End()
	return l.decoder.WithLinker(fileLinker{l, o.File}).Decode(o.valueFor(into), into)
}

// Load returns a pointer to the object's value, of the Go type that its class is registered with.
func (l *Loader) Load(o *Object) (any, error) { return l.load(o, reflect.TypeFor[any]()) }

// Load returns the object as a T: the same value that a PPtr[T] to it gives.
//
// If T is registered, the object must be of that class or a derived one. If the
// object's own Go type embeds T, the result is a part of the value that
// [Loader.Load] returns. Any other struct is filled by field name.
func Load[T any](l *Loader, o *Object) (*T, error) {
	whole, err := l.load(o, reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return gotype.As[T](whole)
}

func (l *Loader) load(o *Object, as reflect.Type) (any, error) {
	goType, err := l.typeFor(o, as)
	if err != nil {
		return nil, err
	}
	key := loadKey{o, goType}
	if known, ok := l.loaded[key]; ok {
		return known.value, known.err
	}
	if l.loaded == nil {
		l.loaded = map[loadKey]loadResult{}
	}
	// It is listed before it is read, as AwakeFromLoad may follow a cycle back to it.
	value := reflect.New(goType).Interface()
	l.loaded[key] = loadResult{value: value}
	if err := l.Decode(o, value); err != nil {
		l.loaded[key] = loadResult{err: err}
		return nil, err
	}
	return value, nil
}

// typeFor returns the Go type to read an object into, when the caller asks for type as.
func (l *Loader) typeFor(o *Object, as reflect.Type) (reflect.Type, error) {
	own, wanted := l.classes.ofID(o.Class), l.classes.ofType(as)
	switch {
	case own == nil && (wanted != nil || as.Kind() == reflect.Interface):
		return nil, fmt.Errorf("%s: %w: %d, wanted as %s", o, ErrUnknownClass, o.Class, as)
	case own == nil:
		return as, nil
	case wanted != nil && !l.classes.IsA(o.Class, wanted.id):
		return nil, fmt.Errorf("%s: class %d (%s) does not derive from class %d (%s)", o, own.id, own.goType, wanted.id, as)
	}
	if _, embeds := gotype.BaseOffset(own.goType, as); embeds || as.Kind() == reflect.Interface {
		return own.goType, nil
	}
	return as, nil
}

// ErrUnknownClass is the cause when a [Registry] lacks a class ID or a Go type.
var ErrUnknownClass = errors.New("class is not registered")

// fileLinker follows the pointers that were read from one file.
type fileLinker struct {
	loader *Loader
	file   *File
}

func (f fileLinker) Load(p typetree.Pointer, as reflect.Type) (any, error) {
	o, err := f.file.Resolve(p)
	if err != nil {
		return nil, err
	}
	return f.loader.load(o, as)
}
