// Package limits holds the bounds past which input is refused. Each lies well
// above what real files need; docs/general/limits.md lists them for users.
package limits

const (
	// Depth bounds the nesting of type trees and of the values read through them.
	// A stored tree keeps each node's depth in one byte.
	Depth = 255

	// NameLength bounds the name of a field or type, which many nodes can share.
	NameLength = 1024

	// Metadata bounds the tables of a serialized file. A million objects take 24 MB.
	Metadata = 256 << 20

	// ContainerDepth bounds containers inside containers.
	ContainerDepth = 8

	// ValuesPerByte bounds the values that one object may hold. Empty structs
	// take no bytes, so its size alone does not bound the work.
	ValuesPerByte = 16

	// FreeValues is how many more an object of any size may hold. A file
	// can claim them again for each of its objects, so they are few.
	FreeValues = 1 << 12

	// ObjectOverlap bounds how many times the objects of a file may cover it.
	ObjectOverlap = 16
)
