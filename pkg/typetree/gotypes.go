package typetree

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/assetlens/assetlens/internal/base/gotype"
)

// Transfer is the parameter of two optional methods of a struct:
//
//	Transfer(t *typetree.Transfer)  // lists the fields, in place of tags
//	Upgrade(old *typetree.Transfer) // reads what an older version stored
//
// It is valid only during the call, and has these methods:
//
//	Field(tag string, pointer any) bool // reads or writes one variable; false if the data lacks it
//	Version() int                       // of the data being read, else of the type
//	Reading() bool                      // Field fills variables
//	Describing() bool                   // the one call, on a zero value, that finds the type's tree
//	Fail(err error)                     // ends the reading or writing with an error
//
// A tag is as in a struct tag: "m_Speed,was=speed,align".
type Transfer = gotype.Transfer

// TypeError refuses a Go type. Get it with [errors.As] as a *TypeError. Its fields are:
//
//	Type  reflect.Type
//	Field string // Go names from Type down, such as Parts.Owner; empty for Type itself
//	Err   error  // the cause
type TypeError = gotype.Error

// Pair is an entry of a map. A slice of pairs is stored as a map, and unlike a
// Go map keeps its order and repeated keys.
type Pair[K, V any] struct {
	_     struct{} `asset:"pair"`
	Key   K        `asset:"first"`
	Value V        `asset:"second"`
}

// TreeOf returns the type tree of v's type, or of the type that v points to.
// The tree is shared: [Node.Clone] it before changing it.
func TreeOf(v any) (*Node, error) {
	known, err := learnValue(v)
	if err != nil {
		return nil, err
	}
	return known.tree, nil
}

// knownType is what is worked out once for a Go type.
type knownType struct {
	shape *shape
	tree  *Node
}

var knownTypes sync.Map // reflect.Type to *knownType

func learnValue(v any) (*knownType, error) {
	t := gotype.Pointee(v)
	if t == nil {
		return nil, errors.New("nil has no type tree")
	}
	return learn(t)
}

func learn(t reflect.Type) (*knownType, error) {
	if known, ok := knownTypes.Load(t); ok {
		return known.(*knownType), nil
	}
	root, err := shapeOfGo(t, gotype.Tag{Name: "Base"})
	if err != nil {
		return nil, err
	}
	known, _ := knownTypes.LoadOrStore(t, &knownType{root, root.node()})
	return known.(*knownType), nil
}

// The optional methods of a struct.
type (
	resetter      interface{ Reset() }
	upgrader      interface{ Upgrade(*Transfer) }
	awaker        interface{ AwakeFromLoad() }
	checkedAwaker interface{ AwakeFromLoad() error }
)

func has[Methods any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Methods]())
}

// checkMethods refuses a method that is plainly meant for us but would never be called.
func checkMethods(t *gotype.Type) error {
	pointer := reflect.PointerTo(t.Go)
	if _, ok := pointer.MethodByName("Upgrade"); ok && t.Version > 1 && !has[upgrader](t.Go) {
		return fmt.Errorf("the Upgrade method of %s must be func(*typetree.Transfer)", t.Go)
	}
	if _, ok := pointer.MethodByName("AwakeFromLoad"); ok && !awakes(t.Go) {
		return fmt.Errorf("the AwakeFromLoad method of %s must be func() or func() error", t.Go)
	}
	return nil
}

// checkEmbedding refuses a PPtr whose two IDs would become plain numbers of t.
func checkEmbedding(t *gotype.Type) error {
	for _, f := range t.Fields {
		if n := len(f.Index); n > 1 && pointerTarget(t.Go.FieldByIndex(f.Index[:n-1]).Type) != nil {
			return gotype.Within(t.Go, "PPtr", errors.New("an embedded PPtr needs a name in its tag"))
		}
	}
	return nil
}

func awakes(t reflect.Type) bool { return has[awaker](t) || has[checkedAwaker](t) }

func awake(v any) error {
	switch v := v.(type) {
	case awaker:
		v.AwakeFromLoad()
	case checkedAwaker:
		return v.AwakeFromLoad()
	}
	return nil
}

// scalars gives the stored kind and Unity's type name of each Go scalar.
var scalars = [...]struct {
	kind Kind
	name string
}{
	reflect.Bool:    {Bool, "bool"},
	reflect.Int8:    {Int8, "SInt8"},
	reflect.Uint8:   {Uint8, "UInt8"},
	reflect.Int16:   {Int16, "SInt16"},
	reflect.Uint16:  {Uint16, "UInt16"},
	reflect.Int32:   {Int32, "int"},
	reflect.Uint32:  {Uint32, "unsigned int"},
	reflect.Int64:   {Int64, "SInt64"},
	reflect.Uint64:  {Uint64, "UInt64"},
	reflect.Int:     {Int64, "SInt64"},
	reflect.Uint:    {Uint64, "UInt64"},
	reflect.Float32: {Float32, "float"},
	reflect.Float64: {Float64, "double"},
}

// storedKind returns how a Go scalar is stored, and Invalid for other types.
func storedKind(t *gotype.Type) Kind {
	if int(t.Kind) >= len(scalars) {
		return Invalid
	}
	return scalars[t.Kind].kind
}

// memoryKind is storedKind, except for int and uint on a 32-bit machine.
func memoryKind(t *gotype.Type) Kind {
	switch kind := storedKind(t); {
	case kind == Int64 && t.Go.Size() == 4:
		return Int32
	case kind == Uint64 && t.Go.Size() == 4:
		return Uint32
	default:
		return kind
	}
}

// sameBits reports whether every value of the stored kind is the same bytes in a Go kind.
func sameBits(stored, kind Kind) bool {
	return stored == kind || stored == Char && (kind == Uint8 || kind == Int8)
}
