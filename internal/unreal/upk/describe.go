package upk

import (
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

type flagName struct {
	bit  wire.PackageFlags
	name string
}

// flagsOf returns EPackageFlags without the PKG_ prefix. Each generation gave some bits a new meaning.
func flagsOf(generation int) []flagName {
	early := []flagName{{0x1, "AllowDownload"}, {0x2, "ClientOptional"}, {0x4, "ServerSideOnly"}, {0x10, "Unsecure"}, {0x8000, "Need"}}
	switch generation {
	case 1, 2:
		return append(early, flagName{0x8, "BrokenLinks"})
	case 3:
		return append(early, []flagName{
			{0x8, "Cooked"}, {0x20, "SavedWithNewerVersion"}, {0x10000, "Compiling"}, {0x20000, "ContainsMap"},
			{0x40000, "Trash"}, {0x80000, "DisallowLazyLoading"}, {0x100000, "PlayInEditor"}, {0x200000, "ContainsScript"},
			{0x400000, "ContainsDebugInfo"}, {0x800000, "RequireImportsAlreadyLoaded"}, {0x2000000, "StoreCompressed"},
			{0x4000000, "StoreFullyCompressed"}, {0x8000000, "ContainsInlinedShaders"}, {0x10000000, "ContainsFaceFXData"},
			{0x20000000, "NoExportAllowed"}, {0x40000000, "StrippedSource"}, {0x80000000, "FilterEditorOnly"},
		}...)
	}
	flags := []flagName{
		{0x1, "NewlyCreated"}, {0x2, "ClientOptional"}, {0x4, "ServerSideOnly"}, {0x10, "CompiledIn"}, {0x20, "ForDiffing"},
		{0x40, "EditorOnly"}, {0x80, "Developer"}, {0x100, "UncookedOnly"}, {0x200, "Cooked"}, {0x400, "ContainsNoAsset"},
		{0x2000, "UnversionedProperties"}, {0x4000, "ContainsMapData"}, {0x10000, "Compiling"}, {0x20000, "ContainsMap"},
		{0x40000, "RequiresLocalizationGather"}, {0x100000, "PlayInEditor"}, {0x200000, "ContainsScript"},
		{0x400000, "DisallowExport"}, {0x10000000, "DynamicImports"}, {0x20000000, "RuntimeGenerated"},
		{0x40000000, "ReloadingForCooker"}, {0x80000000, "FilterEditorOnly"},
	}
	if generation == 4 {
		return append(flags, flagName{0x2000000, "StoreCompressed"})
	}
	return append(flags, flagName{0x800, "NotExternallyReferenceable"}, flagName{0x8000000, "CookGenerated"})
}

// FlagNames names the package's flags from the lowest bit up. A bit without a name is given in hexadecimal.
func (f *File) FlagNames() (names []string) {
	known := flagsOf(f.Generation())
	for bit := wire.PackageFlags(1); bit != 0; bit <<= 1 {
		if f.Summary.Flags&bit == 0 {
			continue
		}
		if i := slices.IndexFunc(known, func(k flagName) bool { return k.bit == bit }); i >= 0 {
			names = append(names, known[i].name)
		} else {
			names = append(names, fmt.Sprintf("0x%X", uint32(bit)))
		}
	}
	return names
}

// ReleasesByVersion returns the releases, newest first, that save with the package's version
// numbers. They tell what cooked packages and source builds of the engine leave unsaid.
func (f *File) ReleasesByVersion() []wire.Release {
	return slices.DeleteFunc(wire.Releases(), func(r wire.Release) bool {
		var v wire.Version
		v.Assume(r)
		return v.UE4 != f.Summary.Version.UE4 || v.UE5 != f.Summary.Version.UE5
	})
}
