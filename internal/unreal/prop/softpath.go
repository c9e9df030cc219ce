package prop

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// softPath moves a path such as /Game/Maps/Hall.Hall:PersistentLevel.Door, as a String.
func softPath(c *Coder, v *Value) {
	paths := &c.env.SoftPaths
	if len(*paths) == 0 || c.loadingZeros {
		c.SoftPath(v)
		return
	}
	slot := uint32(v.Bits)
	if text := c.textToSave(v); !c.Loading() && (uint64(slot) >= uint64(len(*paths)) || (*paths)[slot].Text != text) {
		slot = c.env.softPathSlot(text)
	}
	c.U32(&slot)
	if uint64(slot) >= uint64(len(*paths)) {
		c.Failf("soft path %d is not in a list of %d", slot, len(*paths))
	} else if c.Loading() {
		v.Kind, v.Text, v.Bits = String, (*paths)[slot].Text, uint64(slot)
	}
}

// softPathSlot returns the place of a path in SoftPaths, and adds it if it is new.
func (e *Env) softPathSlot(text string) uint32 {
	if e.softPathSlots == nil {
		e.SoftPaths, e.softPathSlots = slices.Clip(e.SoftPaths), map[string]uint32{} // another Env may share the list
		for i, path := range slices.Backward(e.SoftPaths) {
			e.softPathSlots[path.Text] = uint32(i)
		}
	}
	slot, listed := e.softPathSlots[text]
	if !listed {
		slot = uint32(len(e.SoftPaths))
		e.softPathSlots[text], e.SoftPaths = slot, append(e.SoftPaths, StringValue(text))
	}
	return slot
}

// SoftPath moves a soft path that is spelled out. Its parts are kept in Items,
// since the joined text does not always give them back.
func (c *Coder) SoftPath(v *Value) {
	moves := []codec{str}
	switch {
	case c.Uses(wire.UTF8SubPaths):
		moves = []codec{name, name, utf8Str}
	case c.Has(wire.TopLevelAssetPaths):
		moves = []codec{name, name, str}
	case c.Has(wire.SoftObjectPaths):
		moves = []codec{name, str}
	}
	parts := v.Items
	if c.Loading() {
		parts = c.newItems(len(moves))
	} else if text := c.textToSave(v); len(parts) != len(moves) || joinPath(parts) != text {
		parts = splitPath(text, len(moves))
		c.env.NewSoftPaths = append(c.env.NewSoftPaths, text)
	}
	for i, move := range moves {
		move(c, &parts[i])
	}
	if c.Loading() {
		v.Kind, v.Text, v.Items = String, joinPath(parts), parts
	}
}

func joinPath(parts []Value) string {
	var path string
	for i := range parts {
		part := parts[i].Text
		switch {
		case part == "" || parts[i].Kind == Name && part == wire.None:
		case i == 0:
			path = part
		case i == len(parts)-1:
			path += ":" + part
		default:
			path += "." + part
		}
	}
	return path
}

func splitPath(path string, parts int) []Value {
	asset, inner, _ := strings.Cut(path, ":")
	switch parts {
	case 1:
		return []Value{StringValue(path)}
	case 2:
		return []Value{StringValue(asset), StringValue(inner)}
	}
	pkg, asset, _ := strings.Cut(asset, ".")
	return []Value{StringValue(pkg), StringValue(asset), StringValue(inner)}
}
