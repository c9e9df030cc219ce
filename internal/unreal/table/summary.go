// Package table describes the summary and the tables at the start of an Unreal
// package: FPackageFileSummary, FObjectImport, FObjectExport and the smaller records.
// Each has one Serialize, which both loads and saves it.
package table

import "github.com/assetlens/assetlens/internal/unreal/wire"

// Magic starts every package, in the package's byte order.
const Magic = 0x9E2A83C1

// Section locates a table.
type Section struct{ Count, Offset int32 }

// Serialize loads or saves the section.
func (s *Section) Serialize(a *wire.Archive) {
	a.I32(&s.Count)
	a.I32(&s.Offset)
}

// Summary is the start of a package. A field that its version lacks is zero.
type Summary struct {
	Version wire.Version // as stored
	Flags   wire.PackageFlags

	SavedHash      [20]byte
	HeaderSize     int32
	Folder         wire.String // the package's own name in UE5
	LocalizationID wire.String

	Names, Exports, Imports   Section
	Heritage, SoftPaths       Section
	GatherableText            Section
	CellExports, CellImports  Section
	SoftPackages, Hierarchies Section
	Preloads                  Section

	MetadataOffset, DependsOffset, SearchableNamesOffset int32
	GUIDsOffset, ImportGUIDs, ExportGUIDs                int32
	ThumbnailsOffset, RegistryOffset, TilesOffset        int32
	DataResourcesOffset                                  int32
	BulkOffset, PayloadsOffset                           int64

	GUID, PersistentGUID, OwnerGUID wire.GUID
	Generations                     []Generation
	SavedBy, CompatibleWith         EngineVersion
	CookerVersion                   int32
	Compression                     uint32
	Chunks                          []Chunk
	Source                          uint32
	ExtraPackages                   []wire.String
	Allocations                     []TextureAllocation
	ChunkIDs                        []int32
	ExportDataNames                 int32
}

// Unversioned reports whether a cooker left the version numbers out.
func (s *Summary) Unversioned() bool {
	return s.Version.Legacy < 0 && s.Version.UE4 == 0 && s.Version.UE5 == 0
}

// Serialize loads or saves the summary, and sets the archive's version and
// flags from it. An unversioned summary goes by the release that the archive assumes.
func (s *Summary) Serialize(a *wire.Archive) {
	s.SerializeStart(a)
	if !a.Has(wire.Generations) {
		s.Heritage.Serialize(a)
		return
	}
	s.serializeOffsets(a)
	s.serializeIdentity(a)
	s.serializeCooking(a)
	if a.Has(wire.Engine4) {
		s.serializeEnd(a)
	}
}

// SerializeStart loads or saves the summary as far as the places of the three tables.
// Licensees seldom change that part.
func (s *Summary) SerializeStart(a *wire.Archive) {
	s.SerializeVersion(a)
	if a.Has(wire.SavedHash) {
		a.Bytes(s.SavedHash[:])
		a.I32(&s.HeaderSize)
	}
	if a.Has(wire.Engine4) {
		wire.Slice(a, &s.Version.Custom, 8, serializeCustomVersion)
		a.Custom = s.Version.Custom
	}
	if a.Within(wire.HeaderSize, wire.SavedHash) {
		a.I32(&s.HeaderSize)
	}
	if a.Has(wire.FolderName) {
		a.String(&s.Folder)
	}
	a.U32((*uint32)(&s.Flags))
	a.Flags = s.Flags
	s.Names.Serialize(a)
	if a.Has(wire.SoftPathList) {
		s.SoftPaths.Serialize(a)
	}
	if a.Has(wire.LocalizationID) && a.Editor() {
		a.String(&s.LocalizationID)
	}
	if a.Has(wire.GatherableText) {
		s.GatherableText.Serialize(a)
	}
	s.Exports.Serialize(a)
	s.Imports.Serialize(a)
}

// SerializeVersion loads or saves the magic number and the version numbers alone.
func (s *Summary) SerializeVersion(a *wire.Archive) {
	magic := uint32(Magic)
	a.U32(&magic)
	if magic != Magic {
		a.Failf("not an Unreal package")
	}
	v := &s.Version
	first := v.Legacy
	if first == 0 {
		first = v.Licensee<<16 | v.UE3
	}
	// A UE1 licensee version can set the sign bit too, but never all the bits below it.
	a.I32(&first)
	if first>>16 == -1 {
		v.Legacy = first
		serializeModernVersion(a, v)
	} else {
		v.UE3, v.Licensee = first&0xFFFF, first>>16&0xFFFF
	}
	assumed := a.Assumed
	a.Version = *v
	if s.Unversioned() && assumed != 0 {
		a.Assume(assumed)
	}
}

func serializeModernVersion(a *wire.Archive, v *wire.Version) {
	if v.Legacy < wire.LegacyNewest {
		a.Failf("the summary has layout %d, newer than the last known, %d", v.Legacy, wire.LegacyNewest)
	}
	if v.Legacy != wire.LegacyNoUE3Version {
		a.I32(&v.UE3)
	}
	a.I32(&v.UE4)
	if v.Legacy <= wire.LegacyUE5Version {
		a.I32(&v.UE5)
	}
	a.I32(&v.Licensee)
	if v.UE4 < 0 || v.UE4 > 0xFFFF || v.UE5 < 0 || v.UE5 > 0xFFFF {
		a.Failf("%d and %d are not package versions", v.UE4, v.UE5)
	}
}

func serializeCustomVersion(a *wire.Archive, c *wire.CustomVersion) {
	if a.Legacy >= wire.LegacyEnumCustomVersions {
		a.U32(&c.Key[3])
		a.I32(&c.Version)
		return
	}
	a.GUID(&c.Key)
	a.I32(&c.Version)
	if a.Legacy > wire.LegacyNoCustomLabels {
		a.String(&c.Label)
	}
}

func (s *Summary) serializeOffsets(a *wire.Archive) {
	if a.Has(wire.VerseCells) {
		s.CellExports.Serialize(a)
		s.CellImports.Serialize(a)
	}
	if a.Has(wire.MetadataTable) {
		a.I32(&s.MetadataOffset)
	}
	if a.Has(wire.DependsTable) {
		a.I32(&s.DependsOffset)
	}
	if a.Has(wire.SoftPackages) {
		s.SoftPackages.Serialize(a)
	}
	if a.Has(wire.SearchableNames) {
		a.I32(&s.SearchableNamesOffset)
	}
	if a.Within(wire.GUIDTables, wire.Engine4) {
		a.I32(&s.GUIDsOffset)
		a.I32(&s.ImportGUIDs)
		a.I32(&s.ExportGUIDs)
	}
	if a.Has(wire.Thumbnails) {
		a.I32(&s.ThumbnailsOffset)
	}
	if a.Has(wire.ImportHierarchies) {
		s.Hierarchies.Serialize(a)
	}
}

func (s *Summary) serializeIdentity(a *wire.Archive) {
	if !a.Has(wire.SavedHash) {
		a.GUID(&s.GUID)
	}
	if a.Has(wire.PersistentGUID) && a.Editor() {
		a.GUID(&s.PersistentGUID)
		if !a.Has(wire.ImportPackageNames) {
			a.GUID(&s.OwnerGUID)
		}
	}
	count := int32(len(s.Generations)) // not compact even in UE1
	a.I32(&count)
	wire.Elements(a, &s.Generations, a.Fit(count, 8), serializeGeneration)
	switch {
	case a.Has(wire.EngineVersions):
		s.SavedBy.Serialize(a)
	case a.Has(wire.EngineNumber):
		a.U32(&s.SavedBy.Changelist)
	}
	if a.Has(wire.CompatibleVersion) {
		s.CompatibleWith.Serialize(a)
	}
}

func (s *Summary) serializeCooking(a *wire.Archive) {
	if a.Within(wire.CookerNumber, wire.Engine4) {
		a.I32(&s.CookerVersion)
	}
	if a.Has(wire.Compression) {
		a.U32(&s.Compression)
		wire.Slice(a, &s.Chunks, 16, serializeChunk)
	}
	if a.Has(wire.PackageSource) {
		a.U32(&s.Source)
	}
	if a.Has(wire.ExtraPackages) {
		wire.Slice(a, &s.ExtraPackages, 4, (*wire.Archive).String)
	}
	if a.Has(wire.TextureAllocations) && a.Legacy > wire.LegacyNoAllocations {
		wire.Slice(a, &s.Allocations, 24, serializeAllocation)
	}
}

func (s *Summary) serializeEnd(a *wire.Archive) {
	a.I32(&s.RegistryOffset)
	a.I64(&s.BulkOffset)
	if a.Has(wire.WorldTiles) {
		a.I32(&s.TilesOffset)
	}
	switch {
	case a.Has(wire.ChunkIDs):
		wire.Slice(a, &s.ChunkIDs, 4, (*wire.Archive).I32)
	case a.Has(wire.ChunkID):
		s.ChunkIDs = append(s.ChunkIDs, -1)[:1]
		a.I32(&s.ChunkIDs[0])
	}
	if a.Has(wire.PreloadDependencies) {
		s.Preloads.Serialize(a)
	}
	if a.Has(wire.ExportDataNames) {
		a.I32(&s.ExportDataNames)
	}
	if a.Has(wire.PayloadTable) {
		a.I64(&s.PayloadsOffset)
	}
	if a.Has(wire.DataResources) {
		a.I32(&s.DataResourcesOffset)
	}
}

// Offsets returns every 32-bit field that holds a place in the file, or zero or -1 for none.
func (s *Summary) Offsets() []*int32 {
	return []*int32{
		&s.Names.Offset, &s.SoftPaths.Offset, &s.GatherableText.Offset, &s.MetadataOffset,
		&s.Imports.Offset, &s.Exports.Offset, &s.CellImports.Offset, &s.CellExports.Offset,
		&s.DependsOffset, &s.SoftPackages.Offset, &s.SearchableNamesOffset, &s.Hierarchies.Offset,
		&s.GUIDsOffset, &s.ThumbnailsOffset, &s.RegistryOffset, &s.TilesOffset,
		&s.Preloads.Offset, &s.DataResourcesOffset, &s.Heritage.Offset, &s.HeaderSize,
	}
}
