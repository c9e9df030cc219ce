package input

import (
	"io"

	"github.com/assetlens/assetlens/internal/files/filekind"
)

// Kind and the names below it forward to package filekind, which new code should use.
type Kind = filekind.Kind

// The kinds.
const (
	Unknown       = filekind.Unknown
	Empty         = filekind.Empty
	Bundle        = filekind.Bundle
	WebData       = filekind.WebData
	Zip           = filekind.Zip
	Serialized    = filekind.Serialized
	Blob          = filekind.Blob
	UnrealPackage = filekind.UnrealPackage
	Pak           = filekind.Pak
	Utoc          = filekind.Utoc
	Usmap         = filekind.Usmap
	TPK           = filekind.TPK
	Assembly      = filekind.Assembly
	YAML          = filekind.YAML
	LFSPointer    = filekind.LFSPointer
	GzipData      = filekind.GzipData
	ZstdData      = filekind.ZstdData
)

// ErrWrongKind is [filekind.ErrWrongKind].
var ErrWrongKind = filekind.ErrWrongKind

// Identify is [filekind.Identify].
func Identify(r io.ReaderAt, size int64) Kind { return filekind.Identify(r, size) }

// IsResource is [filekind.IsResource].
func IsResource(name string) bool { return filekind.IsResource(name) }

// ContainerKind is [filekind.ContainerKind].
func ContainerKind(b []byte) Kind { return filekind.ContainerKind(b) }
