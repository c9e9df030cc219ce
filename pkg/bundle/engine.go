package bundle

import (
	"fmt"
	"slices"
)

// engine is the major, minor and patch number of a Unity version.
type engine [3]int

// parseEngine reads as many numbers as a version such as 2022.3.10f1 has.
func parseEngine(version string) (e engine) {
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &e[0], &e[1], &e[2]) // the rest stays zero
	return e
}

func (e engine) known() bool { return e[0] > 0 }

func (e engine) atLeast(other ...int) bool { return slices.Compare(e[:], other) >= 0 }

// padsBlocks reports whether the engine takes header flag 0x200 to mean padding.
func (e engine) padsBlocks() bool {
	return e.atLeast(2022, 1, 1) || e[0] == 2021 && e.atLeast(2021, 3, 2) || e[0] == 2020 && e.atLeast(2020, 3, 34)
}

// format returns the UnityFS format to write for the engine.
func (e engine) format() int {
	switch {
	case e.atLeast(2022, 1, 1):
		return firstAlignedHeader + 1
	case e.atLeast(2020):
		return firstAlignedHeader
	}
	return firstFSVersion
}
