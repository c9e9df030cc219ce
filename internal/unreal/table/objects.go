package table

import "github.com/assetlens/assetlens/internal/unreal/wire"

// Import is an object of another package. Its outermost import is that package.
type Import struct {
	ClassPackage, ClassName wire.Name
	Outer                   wire.Index
	Name                    wire.Name
	Package                 wire.Name // set when the object is stored apart from its outer
	Optional                bool
}

// Serialize loads or saves the import.
func (m *Import) Serialize(a *wire.Archive) {
	a.Name(&m.ClassPackage)
	a.Name(&m.ClassName)
	a.I32((*int32)(&m.Outer))
	a.Name(&m.Name)
	if a.Has(wire.ImportPackageNames) && (a.Editor() || a.WideImports) {
		a.Name(&m.Package)
	}
	if a.Has(wire.OptionalResources) {
		a.Bool(&m.Optional, 4)
	}
}

// Export is an object of this package. References are not checked here, so that
// one damaged row leaves the others readable.
type Export struct {
	Class    wire.Index // zero for a class before UE4
	Super    wire.Index
	Template wire.Index // the archetype in UE3
	Outer    wire.Index
	Name     wire.Name

	Flags    uint32 // all of them, except in UE3, where they are the upper half
	LowFlags uint32 // UE3 only
	Size     int64
	Offset   int64

	Components   []Component
	ExportFlags  uint32
	NetObjects   []int32
	PackageGUID  wire.GUID
	PackageFlags uint32

	Forced, NotForClient, NotForServer   bool
	Inherited, NotForEditorGame, IsAsset bool
	PublicHash                           bool

	// FirstPreload is the export's place in the preload table, or -1. Four runs
	// start there: what must be serialized and what created before this export
	// is serialized, then the same before it is created.
	FirstPreload int32
	Preloads     [4]int32

	TagsStart, TagsEnd int64 // within the export
}

// Component names a subobject, in early UE3.
type Component struct {
	Name   wire.Name
	Export int32
}

// Serialize loads or saves the export.
func (e *Export) Serialize(a *wire.Archive) {
	a.Compact((*int32)(&e.Class))
	a.Compact((*int32)(&e.Super))
	if a.Has(wire.Templates) {
		a.I32((*int32)(&e.Template))
	}
	a.I32((*int32)(&e.Outer))
	a.Name(&e.Name)
	if a.Within(wire.Archetypes, wire.Engine4) {
		a.I32((*int32)(&e.Template))
	}
	e.serializeFlags(a)
	serializeExtent(a, &e.Size)
	if e.Size != 0 || a.Has(wire.HeaderSize) {
		serializeExtent(a, &e.Offset)
	}
	if a.Has(wire.Engine4) {
		e.serializeModern(a)
		return
	}
	e.serializeUE3(a)
}

func (e *Export) serializeFlags(a *wire.Archive) {
	if !a.Within(wire.WideFlags, wire.Engine4) {
		a.U32(&e.Flags)
		return
	}
	flags := uint64(e.Flags)<<32 | uint64(e.LowFlags)
	a.U64(&flags)
	if a.Loading() {
		e.Flags, e.LowFlags = uint32(flags>>32), uint32(flags)
	}
}

func serializeExtent(a *wire.Archive, v *int64) {
	if a.Has(wire.WideExportSizes) {
		a.I64(v)
		return
	}
	short := int32(*v)
	if int64(short) != *v {
		a.Failf("this engine version cannot store a package of more than 2 GiB")
	}
	a.Compact(&short)
	if a.Loading() {
		*v = int64(short)
	}
}

func (e *Export) serializeUE3(a *wire.Archive) {
	if a.Within(wire.Engine3, wire.NoComponentMap) {
		wire.Slice(a, &e.Components, 8, func(a *wire.Archive, c *Component) {
			a.Name(&c.Name)
			a.I32(&c.Export)
		})
	}
	if a.Has(wire.ExportFlags) {
		a.U32(&e.ExportFlags)
	}
	if a.Has(wire.NetObjects) {
		wire.Slice(a, &e.NetObjects, 4, (*wire.Archive).I32)
		a.GUID(&e.PackageGUID)
	}
	if a.Has(wire.ExportPackageFlags) {
		a.U32(&e.PackageFlags)
	}
}

func (e *Export) serializeModern(a *wire.Archive) {
	a.Bool(&e.Forced, 4)
	a.Bool(&e.NotForClient, 4)
	a.Bool(&e.NotForServer, 4)
	if !a.Has(wire.NoExportGUID) {
		a.GUID(&e.PackageGUID)
	}
	if a.Has(wire.InheritedExports) {
		a.Bool(&e.Inherited, 4)
	}
	a.U32(&e.PackageFlags)
	if a.Has(wire.EditorGameExports) {
		a.Bool(&e.NotForEditorGame, 4)
	}
	if a.Has(wire.AssetExports) {
		a.Bool(&e.IsAsset, 4)
	}
	if a.Has(wire.OptionalResources) {
		a.Bool(&e.PublicHash, 4)
	}
	if a.Has(wire.PreloadDependencies) {
		a.I32(&e.FirstPreload)
		for i := range e.Preloads {
			a.I32(&e.Preloads[i])
		}
	}
	if a.Has(wire.TagRanges) && !a.Unversioned() {
		a.I64(&e.TagsStart)
		a.I64(&e.TagsEnd)
	}
}

// HasStack reports whether the object starts with the state of its script.
func (e *Export) HasStack(v *wire.Version) bool {
	return !v.Has(wire.Engine4) && e.Flags&0x02000000 != 0
}

// IsDefaultObject reports whether the object holds the defaults of a class.
func (e *Export) IsDefaultObject(v *wire.Version) bool {
	if v.Has(wire.Engine4) {
		return e.Flags&0x10 != 0
	}
	return e.LowFlags&0x200 != 0
}

// IsStandalone reports whether the object is an asset of its own, and not a part of one (RF_Standalone).
func (e *Export) IsStandalone(v *wire.Version) bool {
	if v.Has(wire.Engine4) {
		return e.Flags&0x2 != 0
	}
	return e.Flags&0x80000 != 0
}

// Row is an entry of any table.
type Row[T any] interface {
	*T
	Serialize(*wire.Archive)
}

// Rows loads or saves n rows.
func Rows[T any, P Row[T]](a *wire.Archive, rows *[]T, n int32) {
	wire.Elements(a, rows, a.Fit(n, 4), func(a *wire.Archive, row *T) { P(row).Serialize(a) })
}

// SaveRows saves a table and returns where it lies.
func SaveRows[T any, P Row[T]](a *wire.Archive, rows []T) Section {
	at := Section{Count: int32(len(rows)), Offset: int32(a.Offset())}
	Rows[T, P](a, &rows, at.Count)
	return at
}
