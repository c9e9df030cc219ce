package inputs

import "github.com/assetlens/assetlens/pkg/assets"

// formatOpaqueRegistry is the first format whose managed references are of version 3.
const formatOpaqueRegistry = 25

// OpaqueRegistryNote tells the user what [HasOpaqueRegistry] means.
const OpaqueRegistryNote = "[SerializeReference] values of Unity 6000.7 are not decoded, as their layout is not public; " +
	"they are the bytes in references.undecoded"

// HasOpaqueRegistry reports whether a file has managed references that stay bytes.
func HasOpaqueRegistry(f *assets.File) bool {
	return f.Format >= formatOpaqueRegistry && len(f.Tables.RefTypes) > 0
}
