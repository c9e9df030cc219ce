package typetree

import (
	"errors"
	"reflect"

	"github.com/assetlens/assetlens/internal/base/gotype"
)

// PPtr is a field that refers to another object, of class T or one derived
// from it. Its zero value is null. Use PPtr[any] for an object of any class,
// and a Go conversion to change the class: PPtr[Texture](PointTo(&cubemap)).
type PPtr[T any] struct {
	FileID int32 `asset:"m_FileID"` // 0 is the pointer's own file; n is its nth external
	PathID int64 `asset:"m_PathID"` // the object's ID in that file
	link   Linker
}

// Linker loads the objects that the pointers of one file refer to. An
// assets.Loader supplies one.
type Linker interface {
	// Load returns a pointer to a Go value that holds the object. Its type is
	// as, or embeds as. If as is an interface, the object's class decides.
	Load(p Pointer, as reflect.Type) (any, error)
}

// ErrUnlinked is returned for following a pointer that has only its two IDs.
var ErrUnlinked = errors.New("the pointer was not read through a loader, so its file is unknown")

// PointTo returns a pointer to a Go value. It gets its IDs when it is written.
func PointTo[T any](target *T) PPtr[T] {
	if target == nil {
		return PPtr[T]{}
	}
	return PPtr[T]{link: inMemory{target}}
}

// inMemory links a pointer to a value that is in no file yet.
type inMemory struct{ target any }

func (m inMemory) Load(Pointer, reflect.Type) (any, error) { return m.target, nil }

// IsNull reports whether the pointer refers to nothing.
func (p PPtr[T]) IsNull() bool {
	_, direct := p.link.(inMemory)
	return p.PathID == 0 && !direct
}

// Get returns the object, reading it on first use, or nil for a null pointer.
// Of an object whose Go type embeds T, it returns that part.
func (p PPtr[T]) Get() (*T, error) {
	loaded, err := p.Object()
	if loaded == nil || err != nil {
		return nil, err
	}
	return gotype.As[T](loaded)
}

// Object is [PPtr.Get] for a type switch: it returns a pointer to the whole
// object, as the Go type of its own class.
func (p PPtr[T]) Object() (any, error) {
	switch {
	case p.IsNull():
		return nil, nil
	case p.link == nil:
		return nil, ErrUnlinked
	}
	return p.link.Load(Pointer{p.FileID, p.PathID}, p.target())
}

func (PPtr[T]) target() reflect.Type { return reflect.TypeFor[T]() }

// anyPPtr has the layout of every PPtr.
type anyPPtr = PPtr[struct{}]

// pointerTarget returns T if t is PPtr[T], and otherwise nil.
func pointerTarget(t reflect.Type) reflect.Type {
	if t.Kind() != reflect.Struct || !t.ConvertibleTo(reflect.TypeFor[anyPPtr]()) {
		return nil
	}
	if p, ok := reflect.Zero(t).Interface().(interface{ target() reflect.Type }); ok {
		return p.target()
	}
	return reflect.TypeFor[any]() // a type defined from a PPtr has lost its methods
}
