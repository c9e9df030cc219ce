package object

import "github.com/assetlens/assetlens/internal/unreal/wire"

// Native returns an archive over the Tail of o, which was decoded from an export, counted from zero.
func (d *Decoder) Native(export int, o *Object) *wire.Archive {
	e := &d.File.Exports[export]
	return wire.Load(&d.File.Context, o.Tail, e.Offset+e.Size-int64(len(o.Tail)))
}
