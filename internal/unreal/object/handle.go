package object

import (
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
)

// Handle lets a public type carry an export to another public package, without showing it in its API.
type Handle struct {
	file     *upk.File
	mappings *usmap.Mappings
	export   int
}

// NewHandle returns the handle of an export, counted from zero.
func NewHandle(f *upk.File, mappings *usmap.Mappings, export int) Handle {
	return Handle{f, mappings, export}
}

// Holder is a type that embeds a [Handle].
type Holder interface{ handle() Handle }

func (h Handle) handle() Handle { return h }

// Held returns what a holder carries. The file is nil for a zero Handle.
func Held(holder Holder) (f *upk.File, mappings *usmap.Mappings, export int) {
	h := holder.handle()
	return h.file, h.mappings, h.export
}
