package prop

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Env is what the coders of one package share. It is not safe for concurrent use.
type Env struct {
	Schema Schema // may be nil

	// ObjectName names the structs that values refer to. It may be nil.
	ObjectName func(wire.Index) string

	// SoftPaths is the package's list of soft paths, which values then index. Saving may add to it.
	SoftPaths []Value

	// NewSoftPaths collects the soft paths that were saved without having been loaded.
	NewSoftPaths []string

	// Sources holds the text that values to be saved were written as.
	Sources []Source

	// FindObject resolves a reference that is given as a path. It may be nil.
	FindObject func(path string) (wire.Index, error)

	softPathSlots map[string]uint32 // of SoftPaths, once one is looked up
	natives       map[string]codec
	slots         map[string]*slotTable
	spareLists    [][]Property // reused while loading tags
	memory        *memory
}

// Source is a scalar of an edit, such as a JSON value. Its errors give its position.
type Source interface {
	Kind() jsonedit.Kind
	Literal() string
	Bool() (bool, error)
	Int(bits int) (int64, error)
	Uint(bits int) (uint64, error)
	Float(bits int) (float64, error)
	Text() (string, error)
	Bytes() ([]byte, error)
	Errorf(format string, args ...any) error
}

// Coder loads or saves the values of one export. To "move" a value is to load or
// save it, by the direction of the archive.
type Coder struct {
	*wire.Archive
	env *Env

	current      wire.Name // the innermost property
	depth        int
	budget       int   // values that may still be loaded; failed guesses count too
	retryBytes   int64 // bytes that failed guesses may still read
	loadingZeros bool  // loading the value that a zero mask stands for
	scratch      wire.String
}

// codec loads or saves a value of one type.
type codec func(*Coder, *Value)

// NewCoder returns a coder over a. The env may be nil.
func NewCoder(a *wire.Archive, env *Env) *Coder {
	if env == nil {
		env = &Env{}
	}
	size := int64(a.Len())
	budget := min(int64(limits.UnrealFreeValues(a.ExportCount))+limits.ValuesPerByte*size, limits.UnrealValues)
	return &Coder{Archive: a, env: env, budget: int(budget), retryBytes: limits.UnrealRereads * size}
}

// Properties moves the properties of an object or struct, as the Fields of v.
// The owner is its class or struct, which unversioned properties need.
// After a failure to load, v holds what came before it.
func (c *Coder) Properties(owner string, v *Value) {
	if !c.Loading() && (v.Kind != List || len(v.Items) > 0) && !c.expect(v, Struct, "a list of properties") {
		return
	}
	if c.Loading() {
		v.Kind = Struct
	}
	c.depth++
	if c.depth > limits.Depth/4 {
		c.Failf("structs nest more than %d deep", limits.Depth/4)
	}
	outer := c.current
	switch {
	case c.loadingZeros || !c.OK():
	case c.Unversioned():
		c.unversioned(owner, v)
	case c.Loading():
		c.loadTagged(owner, v)
	default:
		c.saveTagged(v)
	}
	c.current = outer
	c.depth--
}

// Value moves a value with no tag, as it is stored inside an array.
func (c *Coder) Value(t *Type, v *Value) {
	if !c.Loading() && v.Kind == Raw {
		c.Bytes([]byte(v.Text))
		return
	}
	if scalar := c.scalarCodec(t.Text); scalar != nil {
		scalar(c, v)
		return
	}
	c.depth++
	if c.depth > limits.Depth {
		c.Failf("values nest more than %d deep", limits.Depth)
	} else {
		c.composite(t, v)
	}
	c.depth--
}

func (c *Coder) composite(t *Type, v *Value) {
	switch t.Text {
	case StructType:
		c.structure(t, v)
	case ArrayType:
		c.array(t.Param(0), v)
	case SetType, MapType:
		c.collection(t, v)
	case OptionalType:
		c.optional(t.Param(0), v)
	case ByteType:
		if t.Tagged || t.Param(0).known() && !t.Binary {
			name(c, v)
		} else {
			u8(c, v)
		}
	case "VectorProperty", "RotatorProperty":
		c.native(strings.TrimSuffix(t.Text, "Property"))(c, v)
	case "":
		c.refuse(v, "the type of the elements is not known")
	default:
		c.refuse(v, "the type %s is not known", t.Text)
	}
}

// scalarCodec returns the codec of a property class that takes no parameters, or nil.
func (c *Coder) scalarCodec(class string) codec {
	switch class {
	case ObjectType, "ClassProperty", "ComponentProperty", "InterfaceProperty",
		"WeakObjectProperty", "ObjectPtrProperty", "ClassPtrProperty":
		return object
	case NameType, EnumType:
		return name
	case BoolType:
		return bool8
	case StrType:
		return str
	case "Utf8StrProperty", "AnsiStrProperty", "VerseStringProperty":
		return utf8Str
	case "StringProperty":
		return bareStr
	case TextType:
		return text
	case "SoftObjectProperty", "SoftClassProperty", "AssetObjectProperty", "AssetClassProperty":
		return softPath
	case "LazyObjectProperty":
		return guid
	case "DelegateProperty":
		return delegate
	case "MulticastDelegateProperty", "MulticastInlineDelegateProperty", "MulticastSparseDelegateProperty":
		return delegates
	case "FieldPathProperty":
		return fieldPath
	}
	return numberCodec(class)
}

func numberCodec(class string) codec {
	switch class {
	case IntType:
		return i32
	case FloatType:
		return f32
	case "DoubleProperty":
		return f64
	case "Int8Property":
		return i8
	case "Int16Property":
		return i16
	case "Int64Property":
		return i64
	case "UInt16Property":
		return u16
	case "UInt32Property":
		return u32
	case "UInt64Property":
		return u64
	}
	return nil
}

func (c *Coder) structure(t *Type, v *Value) {
	structName := t.Param(0).Text
	if t.Tagged {
		c.Properties(structName, v)
		return
	}
	if native := c.native(structName); native != nil {
		native(c, v)
		return
	}
	if c.Has(wire.TaggedStructs) && !t.Binary {
		c.Properties(structName, v)
		return
	}
	c.untagged(structName, v)
}

// spend accounts for n more loaded values.
func (c *Coder) spend(n int) bool {
	if !c.Loading() {
		return true
	}
	if n > c.budget {
		c.Failf("the export holds more values than are decoded from one")
		return false
	}
	c.budget -= n
	return true
}

// refuse fails. If the value came from an edit, the error gives its position there.
func (c *Coder) refuse(v *Value, format string, args ...any) {
	switch {
	case v.Source != 0:
		c.Failf("%w", c.source(v).Errorf(format, args...))
	case c.current.Text != "":
		c.Failf("%s: "+format, append([]any{c.current.Text}, args...)...)
	default:
		c.Failf(format, args...)
	}
}

func (c *Coder) source(v *Value) Source { return c.env.Sources[v.Source-1] }

// expect checks the kind of a value that is to be saved.
func (c *Coder) expect(v *Value, kind Kind, what string) bool {
	if v.Kind != kind && (v.Kind != None || v.Source != 0) {
		c.refuse(v, "want %s", what)
	}
	return c.OK()
}

func (c *Coder) check(err error) {
	if err != nil {
		c.Failf("%w", err)
	}
}

func (c *Coder) layout(owner string) *Layout {
	if c.env.Schema == nil || owner == "" {
		return nil
	}
	return c.env.Schema.Layout(owner)
}
