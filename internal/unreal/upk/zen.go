package upk

import (
	"fmt"
	"strings"
)

// A Zen package stores only a hash of each import.
const (
	// UnknownClass is the class of an import whose target is not at hand, or is native code of an unknown kind.
	UnknownClass = "Object"

	// HashPrefix starts the name of an import that could not be identified. No real name has it.
	HashPrefix = "#"
)

// HashName returns the name of an object of which only a hash is known.
func HashName(hash uint64) string { return fmt.Sprintf("%s%016x", HashPrefix, hash) }

// IsHashName reports whether a name only stands in for one that is unknown.
func IsHashName(name string) bool { return strings.HasPrefix(name, HashPrefix) }

// StoresNoProperties reports whether the objects of a class hold only native data. A
// classic package with tags says that of each export from 5.4 on, and no other package does.
func StoresNoProperties(class string) bool {
	return class == "RigVM" || class == "RigHierarchy" || class == "NNEModelData"
}
