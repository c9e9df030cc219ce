package object

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// prefix skips one thing that may precede an export's properties.
type prefix func(*reading)

// prefixes returns the candidates, most likely first.
func (r *reading) prefixes() []prefix {
	switch {
	case r.c.Unversioned():
		return []prefix{func(*reading) {}}
	case r.c.Has(wire.Engine4):
		if r.c.Has(wire.ImportDataJSON) && !r.c.Has(wire.TagRanges) && strings.HasSuffix(r.class, "ImportData") {
			return []prefix{(*reading).skipImportData, (*reading).skipControl}
		}
		return []prefix{(*reading).skipControl, (*reading).skipImportData}
	}
	all := []prefix{(*reading).skipStateAndNetIndex}
	if r.c.Has(wire.ComponentTemplates) {
		all = r.componentPrefixes()
	}
	if r.c.Licensee == 0 {
		return all
	}
	// Some games start every object with a few numbers of their own.
	for words := 1; words <= 4; words++ {
		all = append(all, func(r *reading) {
			r.c.Take(4 * words)
			r.skipStateAndNetIndex()
		})
	}
	return all
}

func (r *reading) skipControl() {
	const hasOperation = 2
	r.c.Take(int(min(r.export.TagsStart, r.export.Size+1)))
	var control uint8
	if r.c.Has(wire.TagExtensions) {
		r.c.U8(&control)
	}
	if control&hasOperation != 0 {
		r.c.Take(1)
	}
}

func (r *reading) skipImportData() {
	r.c.String(new(wire.String))
	r.skipControl()
}

func (r *reading) skipStateAndNetIndex() {
	r.skipState()
	r.skipNetIndex()
}

func (r *reading) skipNetIndex() {
	if r.c.Has(wire.NetObjects) {
		r.c.Take(4)
	}
}

func (r *reading) skipState() {
	c := r.c
	if !r.export.HasStack(&c.Version) {
		return
	}
	node := r.skipObjects(1)
	r.skipObjects(1)
	c.Take(ifNewer(c.Has(wire.ShortProbeMask), 4, 8))
	c.Take(ifNewer(c.Has(wire.ShortLatentAction), 2, 4))
	if c.Has(wire.StateStack) {
		const pushedState = 12
		c.Take(pushedState * c.Count(0, pushedState))
	}
	if node != 0 {
		c.Compact(new(int32))
	}
}

func ifNewer(newer bool, now, before int) int {
	if newer {
		return now
	}
	return before
}

// skipObjects skips n references and returns the last.
func (r *reading) skipObjects(n int) (last wire.Index) {
	for i := 0; i < n && r.c.OK(); i++ {
		r.c.Index(&last)
	}
	return last
}

func (r *reading) skipNames(n int) {
	for i := 0; i < n && r.c.OK(); i++ {
		r.c.Name(new(wire.Name))
	}
}

func (r *reading) componentPrefixes() []prefix {
	component := func(named bool) prefix {
		return func(r *reading) {
			r.skipState()
			r.skipObjects(1)
			if named {
				r.skipNames(1)
			}
			r.skipNetIndex()
		}
	}
	inDefaults := r.inDefaultObject()
	all := []prefix{component(inDefaults), component(!inDefaults)}
	if strings.HasPrefix(r.class, "Dominant") {
		all = slices.Insert(all, 0, func(r *reading) {
			r.c.Take(2 * r.c.Count(0, 2)) // the shadow map
			component(inDefaults)(r)
		})
	}
	likely := strings.HasSuffix(r.class, "Component") || strings.HasPrefix(r.class, "Distribution")
	if likely && !r.export.IsDefaultObject(&r.c.Version) {
		return append(all, (*reading).skipStateAndNetIndex)
	}
	return slices.Insert(all, 0, (*reading).skipStateAndNetIndex)
}

func (r *reading) inDefaultObject() bool {
	i := r.index
	for range limits.UnrealOuters {
		i = r.File.Outer(i)
		if i <= 0 {
			break
		}
		if r.File.Exports[i-1].IsDefaultObject(&r.c.Version) {
			return true
		}
	}
	return false
}
