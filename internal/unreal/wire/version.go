package wire

// Version says which fields a package has. UE4 restarted the numbering, so the
// three counters are kept apart.
type Version struct {
	Legacy   int32 // negative from UE4 on, zero before
	UE3      int32 // the one version of UE1 to UE3
	UE4, UE5 int32
	Licensee int32
	Custom   []CustomVersion

	// Assumed is the release that stands in for version numbers which the file
	// leaves out. It is zero when the file has them.
	Assumed Release
}

// CustomVersion is the version of one engine subsystem.
type CustomVersion struct {
	Key     GUID
	Version int32
	Label   String // stored by UE4.0 to 4.9 only
}

// Number returns the version that a package is known by: UE4's, or else the one before.
func (v *Version) Number() int32 {
	if v.Legacy < 0 {
		return v.UE4
	}
	return v.UE3
}

// Generation returns 1 to 5.
func (v *Version) Generation() int {
	switch {
	case v.UE5 != 0:
		return 5
	case v.Legacy < 0:
		return 4
	case v.Has(Engine3):
		return 3
	case v.Has(Engine2):
		return 2
	}
	return 1
}

// Gate is the version at which the format changed. Gates of all generations
// share one scale, so a UE4 package has every UE3 gate.
type Gate int32

const (
	ue4 Gate = 1 << 16
	ue5 Gate = 2 << 16
)

// Has reports whether the package is at least as new as the gate.
func (v *Version) Has(g Gate) bool {
	switch {
	case v.UE5 != 0:
		return ue5+Gate(v.UE5) >= g
	case v.Legacy < 0:
		return ue4+Gate(v.UE4) >= g
	}
	return Gate(v.UE3) >= g
}

// Within reports whether the package has the first gate and not yet the second.
func (v *Version) Within(from, until Gate) bool { return v.Has(from) && !v.Has(until) }

// Gates of UE1 to UE3.
const (
	ClassWithin        Gate = 62
	LazyArrayOffsets   Gate = 62
	CountedNames       Gate = 64
	Generations        Gate = 68
	PrimitiveCasts     Gate = 95
	HideCategories     Gate = 99
	Engine2            Gate = 100
	TaggedStructs      Gate = 118
	CppText            Gate = 120
	Engine3            Gate = 178 // no more compact indices
	StateStack         Gate = 189
	WideFlags          Gate = 195
	DefaultObjects     Gate = 219
	Archetypes         Gate = 220
	NamedTagTypes      Gate = 223
	ComponentTemplates Gate = 224
	StructFlags        Gate = 242
	EngineNumber       Gate = 245
	ExportFlags        Gate = 247
	HeaderSize         Gate = 249
	BulkData           Gate = 266
	FolderName         Gate = 269
	CookerNumber       Gate = 277
	NetObjects         Gate = 322
	Compression        Gate = 334
	NumberedNames      Gate = 343
	ArrayEnums         Gate = 401
	DependsTable       Gate = 415
	ExportPackageFlags Gate = 475
	PackageSource      Gate = 482
	ExtraPackages      Gate = 516
	NoComponentMap     Gate = 543
	ShortLatentAction  Gate = 566
	Thumbnails         Gate = 584
	GUIDTables         Gate = 623
	ByteTagEnums       Gate = 633
	StoredScriptSize   Gate = 639
	ByteBools          Gate = 673
	ShortProbeMask     Gate = 691
	SuperInStruct      Gate = 756
	TextureAllocations Gate = 767
)

// Gates of UE4.
const (
	Engine4              = ue4
	WorldTiles           = ue4 + 224
	ChunkID              = ue4 + 278
	ArrayTagTypes        = ue4 + 282
	NativePinTypes       = ue4 + 324
	ChunkIDs             = ue4 + 326
	EngineVersions       = ue4 + 336
	PinMemberReferences  = ue4 + 355
	EditorGameExports    = ue4 + 365
	NativeCurveKeys      = ue4 + 366
	TextHistories        = ue4 + 368
	SoftPackages         = ue4 + 384
	TextCurrencies       = ue4 + 389
	TextTimeZones        = ue4 + 422
	StructTagGUIDs       = ue4 + 441
	CompatibleVersion    = ue4 + 444
	ConstPins            = ue4 + 456
	GatherableText       = ue4 + 459
	ImportDataJSON       = ue4 + 464
	SoftPackageNamesOnly = ue4 + 484
	AssetExports         = ue4 + 485
	InnerArrayTags       = ue4 + 500
	TagGUIDs             = ue4 + 503
	NameHashes           = ue4 + 504
	PreloadDependencies  = ue4 + 507
	Templates            = ue4 + 508
	MapTagTypes          = ue4 + 509
	SearchableNames      = ue4 + 510
	WideExportSizes      = ue4 + 511
	SoftObjectPaths      = ue4 + 514
	LocalizationID       = ue4 + 516
	PersistentGUID       = ue4 + 518
	ImportPackageNames   = ue4 + 520
	RegistryDependencies = ue4 + 521
)

// Gates of UE5.
const (
	Engine5            = ue5
	ExportDataNames    = ue5 + 1001
	PayloadTable       = ue5 + 1002
	OptionalResources  = ue5 + 1003
	LargeWorlds        = ue5 + 1004
	NoExportGUID       = ue5 + 1005
	InheritedExports   = ue5 + 1006
	TopLevelAssetPaths = ue5 + 1007
	SoftPathList       = ue5 + 1008
	DataResources      = ue5 + 1009
	TagRanges          = ue5 + 1010
	TagExtensions      = ue5 + 1011
	TypeTrees          = ue5 + 1012
	MetadataTable      = ue5 + 1014
	VerseCells         = ue5 + 1015
	SavedHash          = ue5 + 1016
	ImportHierarchies  = ue5 + 1018
	Unreleased         = ue5 + 1019
)

// Gates on the legacy version, which counts down.
const (
	LegacyEnumCustomVersions = -2
	LegacyNoUE3Version       = -4
	LegacyNoCustomLabels     = -6
	LegacyNoAllocations      = -7
	LegacyUE5Version         = -8
	LegacyNewest             = -9
)

// Feature is a change that a subsystem's custom version records.
type Feature struct {
	key     GUID
	version int32
	since   Release // decides for a file that stores no versions
}

// Uses reports whether the package was saved with the feature.
func (v *Version) Uses(f Feature) bool {
	if v.Assumed != 0 {
		return v.Assumed >= f.since
	}
	for i := range v.Custom {
		if v.Custom[i].Key == f.key {
			return v.Custom[i].Version >= f.version
		}
	}
	return false
}

// The features that the decoders ask about. Nothing changes them.
var (
	coreKey       = GUID{0x375EC13C, 0x06E448FB, 0xB50084F0, 0x262A717E}
	editorKey     = GUID{0xE4B068ED, 0xF49442E9, 0xA231DA0B, 0x2E46BB41}
	frameworkKey  = GUID{0xCFFC743F, 0x43B04480, 0x939114DF, 0x171D2073}
	releaseKey    = GUID{0x9C54D522, 0xA8264FBE, 0x94210746, 0x61B482D0}
	mainBranchKey = GUID{0x601D1886, 0xAC644F84, 0xAA16D3DE, 0x0DEAC7D6}
	ue5ReleaseKey = GUID{0xD89B5E42, 0x24BD4D46, 0x8412ACA8, 0xDF641779}
	blueprintsKey = GUID{0xB0D832E4, 0x1F894F0D, 0xACCF7EB7, 0x36FD4AA2}
	sequencerKey  = GUID{0x7B5AE74C, 0xD2704C10, 0xA9585798, 0x0B212A5A}
	animationKey  = GUID{0x29E575DD, 0xE0A34627, 0x9D10D276, 0x232CDCEA}
	gameBranchKey = GUID{0xE7086368, 0x6B234C58, 0x84391B70, 0x16265E91}
	instancedKey  = GUID{0xE21E1CAA, 0xAF47425E, 0x89BF6AD4, 0x4C44A8BB}

	NativeMaterialInputs = Feature{coreKey, 1, 412}
	FieldProperties      = Feature{coreKey, 4, 425}
	TypedTextArguments   = Feature{editorKey, 5, 413}
	FontFaces            = Feature{editorKey, 9, 415}
	AlwaysSignOption     = Feature{editorKey, 21, 419}
	InvariantText        = Feature{editorKey, 32, 423}
	PinContainerTypes    = Feature{frameworkKey, 26, 417}
	ChildArrays          = Feature{frameworkKey, 29, 418}
	PinNames             = Feature{frameworkKey, 31, 419}
	StructDefaults       = Feature{frameworkKey, 32, 419}
	FieldPathOwners      = Feature{releaseKey, 30, 425}
	WrapperPins          = Feature{releaseKey, 32, 426}
	CurveTableModes      = Feature{mainBranchKey, 23, 422}
	ChannelShowCurve     = Feature{mainBranchKey, 53, 500}
	LinearColorInputs    = Feature{mainBranchKey, 171, 506}
	UTF8SubPaths         = Feature{mainBranchKey, 192, 506}
	TextNotes            = Feature{mainBranchKey, 260, 508}
	WideTextArguments    = Feature{ue5ReleaseKey, 12, 500}
	SinglePrecisionPins  = Feature{ue5ReleaseKey, 36, 500}
	PinMapsAndSets       = Feature{blueprintsKey, 6, 414}
	FrameNumbers         = Feature{sequencerKey, 7, 420}
	EvaluationTrees      = Feature{sequencerKey, 5, 419}
	NativeChannels       = Feature{sequencerKey, 12, 425}
	NoSmartNameID        = Feature{animationKey, 5, 417}
	NoSmartNameGUID      = Feature{animationKey, 10, 418}
	EditorOnlyNanite     = Feature{gameBranchKey, 11, 503}
	BareInstancedStructs = Feature{instancedKey, 0, 503}
)
