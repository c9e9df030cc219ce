package bundle

import "github.com/assetlens/assetlens/internal/unity/unityver"

// padsBlocks reports whether an engine takes header flag 0x200 to mean padding.
func padsBlocks(engine unityver.Version) bool {
	return engine >= unityver.At(2022, 1, 1) ||
		engine >= unityver.At(2021, 3, 2) && !engine.Since(2022, 0) ||
		engine >= unityver.At(2020, 3, 34) && !engine.Since(2021, 0)
}

// formatFor returns the UnityFS format to write for an engine.
func formatFor(engine unityver.Version) int {
	switch {
	case engine >= unityver.At(2022, 1, 1):
		return firstAlignedHeader + 1
	case engine.Since(2020, 0):
		return firstAlignedHeader
	}
	return firstFSVersion
}
