package table

import "github.com/assetlens/assetlens/internal/unreal/wire"

// Generation records the size of the tables at one save, for network play.
type Generation struct{ Exports, Names, NetObjects int32 }

func serializeGeneration(a *wire.Archive, g *Generation) {
	a.I32(&g.Exports)
	a.I32(&g.Names)
	if a.Within(wire.NetObjects, wire.Engine4) {
		a.I32(&g.NetObjects)
	}
}

// EngineVersion names a build of the engine. UE3 and early UE4 store only a number, kept in Changelist.
type EngineVersion struct {
	Major, Minor, Patch uint16
	Changelist          uint32
	Branch              wire.String
}

// Serialize loads or saves the version.
func (v *EngineVersion) Serialize(a *wire.Archive) {
	a.U16(&v.Major)
	a.U16(&v.Minor)
	a.U16(&v.Patch)
	a.U32(&v.Changelist)
	a.String(&v.Branch)
}

// Chunk maps a compressed part of the file to its place in the expanded one.
type Chunk struct{ Offset, Size, StoredOffset, StoredSize int32 }

func serializeChunk(a *wire.Archive, c *Chunk) {
	a.I32(&c.Offset)
	a.I32(&c.Size)
	a.I32(&c.StoredOffset)
	a.I32(&c.StoredSize)
}

// TextureAllocation lists the exports that are textures of one shape.
type TextureAllocation struct {
	Shape   [5]int32 // width, height, mips, format, flags
	Exports []int32
}

func serializeAllocation(a *wire.Archive, t *TextureAllocation) {
	for i := range t.Shape {
		a.I32(&t.Shape[i])
	}
	wire.Slice(a, &t.Exports, 4, (*wire.Archive).I32)
}

// Thumbnail is a row of the editor's thumbnail table.
type Thumbnail struct {
	Class, Object wire.String
	Offset        int32
}

// Serialize loads or saves the row.
func (t *Thumbnail) Serialize(a *wire.Archive) {
	a.String(&t.Class)
	a.String(&t.Object)
	a.I32(&t.Offset)
}

// SoftPackage is a row of the table of packages that are referred to by path.
type SoftPackage struct{ wire.Name }

// Serialize loads or saves the row.
func (p *SoftPackage) Serialize(a *wire.Archive) {
	if a.Has(wire.SoftObjectPaths) {
		a.Name(&p.Name)
		return
	}
	text := wire.String{Text: p.Text}
	a.String(&text)
	p.Text = text.Text
}

// DataResources is the table of bulk data in a cooked UE5 package.
type DataResources struct {
	Version uint32
	Rows    []DataResource
}

// DataResource locates one payload: an FObjectDataResource.
type DataResource struct {
	Flags                   uint32
	CookedIndex             uint8
	Offset, DuplicateOffset int64
	StoredSize, Size        int64
	Outer                   wire.Index
	BulkFlags               uint32
}

// Serialize loads or saves the table.
func (t *DataResources) Serialize(a *wire.Archive) {
	const withCookedIndex = 2
	a.U32(&t.Version)
	if t.Version > withCookedIndex {
		a.Failf("the data resource table has the unknown version %d", t.Version)
	}
	wire.Slice(a, &t.Rows, 44, func(a *wire.Archive, r *DataResource) {
		a.U32(&r.Flags)
		if t.Version >= withCookedIndex {
			a.U8(&r.CookedIndex)
		}
		a.I64(&r.Offset)
		a.I64(&r.DuplicateOffset)
		a.I64(&r.StoredSize)
		a.I64(&r.Size)
		a.Index(&r.Outer)
		a.U32(&r.BulkFlags)
	})
}
