package assets

import (
	"io"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
)

// Kind is what a file holds. Later releases may tell more kinds apart.
type Kind string

// The kinds that [Open] takes.
const (
	KindSerialized Kind = "serialized" // such as level0 or resources.assets
	KindBundle     Kind = "bundle"
	KindWebData    Kind = "web-data" // of a WebGL build
	KindZip        Kind = "zip"      // also .apk, .aab, .ipa and .obb; it may hold nothing of Unity's
	KindBlob       Kind = "blob"
)

// The kinds that it does not take.
const (
	KindUnknown       Kind = ""
	KindYAML          Kind = "yaml"        // an asset that the editor saved as text
	KindLFSPointer    Kind = "lfs-pointer" // stands for a file that Git LFS has not fetched
	KindUnrealPackage Kind = "unreal-package"
	KindUnrealPak     Kind = "unreal-pak"
	KindUnrealIoStore Kind = "unreal-iostore" // a .utoc
)

// CanOpen reports whether [Open] takes files of this kind.
func (k Kind) CanOpen() bool {
	return k == KindSerialized || k == KindBundle || k == KindWebData || k == KindZip || k == KindBlob
}

// Identify tells what the first size bytes of r hold, by their content. It sees
// through the compression that [Open] does. A file that is damaged after its header
// keeps its kind, and one that cannot be read is [KindUnknown].
func Identify(r io.ReaderAt, size int64) Kind {
	file, err := input.New("", io.NewSectionReader(r, 0, max(size, 0)))
	if err != nil {
		return KindUnknown
	}
	defer file.Close()
	return map[filekind.Kind]Kind{
		filekind.Serialized: KindSerialized, filekind.Bundle: KindBundle, filekind.WebData: KindWebData, filekind.Zip: KindZip,
		filekind.Blob: KindBlob, filekind.YAML: KindYAML, filekind.LFSPointer: KindLFSPointer,
		filekind.UnrealPackage: KindUnrealPackage, filekind.Pak: KindUnrealPak, filekind.Utoc: KindUnrealIoStore,
	}[filekind.Identify(file, file.Size())]
}
