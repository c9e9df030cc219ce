// Package usmap reads .usmap files: the class and struct layouts without which
// the unversioned properties of a cooked Unreal package cannot be decoded.
//
// The format is a convention of the modding community, written by tools such as
// UE4SS and Dumper-7.
package usmap

import (
	"strconv"
	"strings"
)

// Mappings holds the layouts of one build of one game. It is never changed
// after parsing, so it is safe for concurrent use.
type Mappings struct {
	// Version is that of the .usmap format.
	Version Version

	// Engine is nil when the file does not say which engine it came from.
	Engine *Engine

	Enums   []Enum
	Structs []Struct

	enums   map[string]*Enum
	structs map[string]*Struct
}

// Version is a revision of the .usmap format.
type Version uint8

// Each version is named after what it added.
const (
	Initial Version = iota
	EngineVersions
	LongNames
	LargeEnums
	ExplicitEnumValues

	Latest = ExplicitEnumValues
)

// Engine holds the package versions of the build that the mappings describe.
type Engine struct {
	UE4, UE5   int32
	Custom     []CustomVersion
	Changelist uint32
}

// CustomVersion is the version of one engine subsystem.
type CustomVersion struct {
	GUID    [16]byte
	Version int32
}

// Enum names the values of an enumeration.
type Enum struct {
	Name    string
	Members []Member
}

// Member is one value of an [Enum].
type Member struct {
	Name  string
	Value int64
}

// Struct is the layout of a class or struct, less what it inherits.
type Struct struct {
	Name  string
	Super string // empty for a root; it may be missing from the file or lead round in a circle

	// Slots counts the struct's own properties, a static array once an element.
	// A property that is never saved has a slot but no entry in Properties.
	Slots      int
	Properties []Property
}

// Property fills ArraySize slots of its struct, starting at Slot.
type Property struct {
	Name      string
	Slot      int
	ArraySize int
	Type      Type
}

// Type is the type of a property or of a container's elements.
type Type struct {
	Kind Kind
	Name string // of the struct or enum
	Elem *Type  // element of an array, set or optional; key of a map; integer under an enum
	Val  *Type  // value of a map
}

// Struct returns the class or struct of that name, ignoring case as Unreal
// does, or nil.
func (m *Mappings) Struct(name string) *Struct { return m.structs[strings.ToLower(name)] }

// Enum returns the enumeration of that name, ignoring case, or nil.
func (m *Mappings) Enum(name string) *Enum { return m.enums[strings.ToLower(name)] }

// index makes the lookup tables. Names lack their module, so two types can
// share one. Other readers settle that for the first enum and the last struct,
// and mappings are tested against those readers.
func (m *Mappings) index() {
	m.enums = make(map[string]*Enum, len(m.Enums))
	for i := len(m.Enums) - 1; i >= 0; i-- {
		m.enums[strings.ToLower(m.Enums[i].Name)] = &m.Enums[i]
	}
	m.structs = make(map[string]*Struct, len(m.Structs))
	for i := range m.Structs {
		m.structs[strings.ToLower(m.Structs[i].Name)] = &m.Structs[i]
	}
}

// Kind is a property class, numbered as the file numbers it.
type Kind uint8

// The kinds whose [Type] holds more than the kind.
const (
	ArrayKind    Kind = 8
	StructKind   Kind = 9
	MapKind      Kind = 24
	SetKind      Kind = 25
	EnumKind     Kind = 26
	OptionalKind Kind = 28
)

var kindNames = [...]string{
	"ByteProperty", "BoolProperty", "IntProperty", "FloatProperty", "ObjectProperty",
	"NameProperty", "DelegateProperty", "DoubleProperty", "ArrayProperty", "StructProperty",
	"StrProperty", "TextProperty", "InterfaceProperty", "MulticastDelegateProperty", "WeakObjectProperty",
	"LazyObjectProperty", "AssetObjectProperty", "SoftObjectProperty", "UInt64Property", "UInt32Property",
	"UInt16Property", "Int64Property", "Int16Property", "Int8Property", "MapProperty",
	"SetProperty", "EnumProperty", "FieldPathProperty", "OptionalProperty", "Utf8StrProperty",
	"AnsiStrProperty", "ClassProperty", "MulticastInlineDelegateProperty", "SoftClassProperty", "VerseStringProperty",
	"VerseDynamicProperty", "VerseFunctionProperty",
}

// String returns the name that a property tag would carry, such as IntProperty.
// A kind that the dumper did not know is UnknownProperty and its number.
func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return "UnknownProperty" + strconv.Itoa(int(k))
}

// KindNamed is the inverse of [Kind.String] for the kinds that have a name.
func KindNamed(name string) (Kind, bool) {
	for i, known := range kindNames {
		if known == name {
			return Kind(i), true
		}
	}
	return 0, false
}
