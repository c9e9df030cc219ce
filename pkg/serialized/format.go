package serialized

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/treecodec"
)

// The formats at which the layout changed.
const (
	formatOldest         = 5
	formatExternalPrefix = 6
	formatUnityVersion   = 7
	formatPlatform       = 8
	formatMetadataFirst  = 9
	formatScripts        = 11
	formatHashes         = 13
	formatLongIDs        = 14
	formatObjectStripped = 15
	formatTypeIndex      = 16
	formatScriptInType   = 17
	formatRefTypes       = 20
	formatDependencies   = 21
	formatLargeFiles     = 22
	formatTreeHash       = treecodec.FormatTagged
	formatSubtrees       = treecodec.FormatSubtrees

	formatNewestWritten = 23
	formatNewestRead    = 26
	// From formatImplausible on, the number is taken as a sign of another kind of file.
	formatImplausible = 100
)

// FormatError reports bytes that do not follow the format. Get it
// with [errors.As] as a *FormatError. Every package of this module has the same
// type, with these fields:
//
//	File   string // such as level0.bundle/CAB-1f; empty for bare bytes
//	Offset int64  // from the start of File
//	Path   string // such as m_Materials[2].m_PathID; empty outside an object
//	Err    error  // the cause, which Unwrap returns
type FormatError = cursor.Error

var (
	// ErrNotSerialized is the cause when the bytes are no serialized file at all.
	ErrNotSerialized = errors.New("not a Unity serialized file")
	// ErrUnsupportedFormat is the cause when the file's format, or the version of its type trees, is not one that we know.
	ErrUnsupportedFormat = errors.New("unsupported serialized file format")
)
