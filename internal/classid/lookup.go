package classid

import "slices"

// The classes that hold a player's tables of layout hashes.
const (
	MonoManager   = 116
	BuildSettings = 141
)

// IsName reports whether a built-in class has this name.
func IsName(name string) bool {
	return slices.ContainsFunc(classes, func(c class) bool { return c.name == name })
}
