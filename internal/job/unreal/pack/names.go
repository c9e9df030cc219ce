package pack

import (
	"slices"

	"github.com/assetlens/assetlens/internal/unreal/assemble"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// useNames makes the names that save writes load everywhere. Before UE4, a
// game reads a name that only the editor needed as None.
func (e *editor) useNames(save func(*wire.Archive)) {
	if e.ctx.Has(wire.Engine4) {
		return
	}
	fresh := e.ctx
	fresh.Names = &wire.Names{}
	save(wire.Save(&fresh, 0))
	for _, entry := range fresh.Names.Entries {
		e.usedNames[entry.Text] = true
	}
}

// widenNames sets the flags that useNames asked for, and reports whether any was missing.
func (e *editor) widenNames() (widened bool) {
	everywhere := uint64(assemble.LoadEverywhere)
	if e.ctx.Has(wire.WideFlags) {
		everywhere <<= 32
	}
	entries := slices.Clone(e.ctx.Names.Entries) // they are the base's too
	for i := range entries {
		if entry := &entries[i]; e.usedNames[entry.Text] && entry.Flags&everywhere != everywhere {
			entry.Flags, widened = entry.Flags|everywhere, true
		}
	}
	e.ctx.Names.Entries = entries
	return widened
}

// nameTable returns the old table as it was, followed by the new names. Call it once nothing more will be added.
func (l *layout) nameTable() []byte {
	f, entries := l.base, l.ctx.Names.Entries
	s := &l.summary
	s.Names.Count = int32(len(entries))
	if last := len(s.Generations) - 1; last >= 0 && s.Generations[last].Names == f.Summary.Names.Count {
		s.Generations[last].Names = s.Names.Count
	}
	// Converting to an IoStore container drops the names past this count, and the edit may use any.
	if f.Has(wire.ExportDataNames) && len(l.bodies) > 0 {
		s.ExportDataNames = s.Names.Count
	}
	if f.Summary.Names.Count == 0 || l.widened {
		return rowsOf(l, entries)
	}
	return slices.Concat(l.old[f.Summary.Names.Offset:f.Ends.Names], rowsOf(l, entries[len(f.Names.Entries):]))
}
