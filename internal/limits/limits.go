// Package limits holds the bounds past which input is refused. Each lies well
// above what real files need; docs/limits.md lists them for users.
package limits

const (
	// Depth bounds the nesting of type trees and of the values read through them.
	Depth = 256

	// ContainerDepth bounds containers inside containers.
	ContainerDepth = 8

	// ValuesPerByte and FreeValues bound the values that one object may hold.
	// Empty structs take no bytes, so its size alone does not bound the work.
	ValuesPerByte = 16
	FreeValues    = 1 << 16
)
