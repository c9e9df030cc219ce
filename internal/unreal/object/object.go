// Package object decodes an export, as UObject::Serialize and its overrides write it: a prefix,
// the properties, and then native data, which native.go dispatches by class.
package object

import (
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Object is a decoded export, with its fields in stored order. A value that the export lacks has the kind None.
type Object struct {
	Prefix     []byte     // script state, net index and the like
	Properties prop.Value // a Struct
	Identity   []byte     // from UE4: a flag and perhaps a GUID
	Middle     []byte     // the declaration of a class or struct that has defaults

	Defaults  prop.Value // a Struct
	Rows      prop.Value // a List
	Namespace prop.Value // of a string table
	Strings   prop.Value // a List

	Tail []byte // what the class stores for itself

	// Err says why decoding stopped. The values then hold what came before the
	// failure, Tail starts with the part that failed, and the object cannot be saved.
	Err error

	// Irregular is set when saving would give other bytes with the same meaning.
	Irregular bool

	decoder *Decoder
	index   wire.Index
	native  *nativeData // nil until Data is called

	class, defaultsOf, rowStruct string
	curveTable, rigLink          bool
	curveMode                    uint8
}

// Part is one of an object's values, under the name that output gives it.
type Part struct {
	Name  string
	Value *prop.Value
}

// The names of the parts.
const (
	PropertiesPart = "properties"
	DefaultsPart   = "defaults"
	RowsPart       = "rows"
	NamespacePart  = "namespace"
	StringsPart    = "strings"
)

// Parts returns every value that an object can have.
func (o *Object) Parts() [5]Part {
	return [...]Part{
		{PropertiesPart, &o.Properties}, {DefaultsPart, &o.Defaults}, {RowsPart, &o.Rows},
		{NamespacePart, &o.Namespace}, {StringsPart, &o.Strings},
	}
}

// Walk calls visit for the values of every part, as [prop.Value.Walk] does.
func (o *Object) Walk(visit func(*prop.Value) bool) {
	for _, part := range o.Parts() {
		part.Value.Walk(visit)
	}
}

// Undecoded returns the number of bytes outside the values that are not decoded.
func (o *Object) Undecoded() int { return len(o.Middle) + len(o.Rest()) }

// Rest returns the part of the Tail that [Object.DataParts] does not describe.
func (o *Object) Rest() []byte {
	if !o.IsDescribed() {
		return o.Tail
	}
	_, rest, _ := o.Data() // what cannot be read stays in rest
	return rest
}

// RawBytes returns the number of bytes inside the values that were not decoded.
func (o *Object) RawBytes() (n int) {
	o.Walk(func(v *prop.Value) bool {
		if v.Kind == prop.Raw {
			n += len(v.Text)
		}
		return true
	})
	return n
}

// Save writes the object, and returns the offset at which its properties end.
func (o *Object) Save(c *prop.Coder) (propertiesEnd int64) {
	if o.rigLink {
		o.saveRigLink(c)
		return c.Offset()
	}
	c.Bytes(o.Prefix)
	if o.Properties.Kind != prop.None {
		o.properties(c)
	}
	propertiesEnd = c.Offset()
	c.Bytes(o.Identity)
	c.Bytes(o.Middle)
	switch {
	case o.Defaults.Kind != prop.None:
		o.defaults(c)
	case o.Rows.Kind != prop.None:
		o.rows(c)
	case o.Strings.Kind != prop.None:
		o.strings(c)
	}
	c.Bytes(o.Tail)
	return propertiesEnd
}

func (o *Object) properties(c *prop.Coder) { c.Properties(o.class, &o.Properties) }

func (o *Object) defaults(c *prop.Coder) { c.Properties(o.defaultsOf, &o.Defaults) }

func (o *Object) rows(c *prop.Coder) {
	const simpleCurves = 1
	c.Rows(&o.Rows, func() string {
		if !o.curveTable {
			return o.rowStruct
		}
		if c.Uses(wire.CurveTableModes) {
			c.U8(&o.curveMode)
		}
		if o.curveMode == simpleCurves {
			return "SimpleCurve"
		}
		return "RichCurve"
	})
}

func (o *Object) strings(c *prop.Coder) {
	text := prop.TypeOf(prop.StrType)
	c.Value(&text, &o.Namespace)
	c.Strings(&o.Strings)
}
