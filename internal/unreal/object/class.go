package object

import "github.com/assetlens/assetlens/internal/unreal/wire"

// loadScriptStructDefaults finds the defaults at the end of a UE3 struct.
func (r *reading) loadScriptStructDefaults() {
	// Super, next, children, script size and flags; then four that consoles leave out.
	words := ifNewer(r.c.Has(wire.StoredScriptSize), 6, 5)
	_ = r.loadDefaults(func() { r.c.Take(4 * (words + 4)) }) || r.loadDefaults(func() { r.c.Take(4 * words) })
}

// loadClassDefaults finds the defaults at the end of a UE1 or UE2 class. Branches of
// UE2 differ in two fields under the same version numbers, so it tries each layout.
func (r *reading) loadClassDefaults() {
	for _, flagBytes := range []int{0, 4} {
		for _, cppText := range []bool{r.c.Has(wire.CppText), !r.c.Has(wire.CppText)} {
			if r.loadDefaults(func() { r.skipStruct(cppText, flagBytes); r.skipClass() }) {
				return
			}
		}
	}
}

func (r *reading) skipStruct(cppText bool, flagBytes int) {
	r.skipState()
	r.skipObjects(4) // super, next, script text, children
	r.skipNames(1)
	if cppText {
		r.skipObjects(1)
	}
	r.c.Take(flagBytes + 8) // and where the text starts
	var scriptSize int32
	r.c.I32(&scriptSize)
	skipBytecode(r.c.Archive, int(scriptSize))
}

func (r *reading) skipClass() {
	c := r.c
	c.Take(8 + 8 + 2 + 4) // as a state: two masks, the label table and flags
	if !c.Has(wire.ClassWithin) {
		c.Take(4)
	}
	c.Take(4 + 16) // flags and GUID
	for n := c.Count(0, 9); n > 0 && c.OK(); n-- {
		r.skipObjects(1) // a dependency, with its depth and checksum
		c.Take(8)
	}
	r.skipNames(c.Count(0, 1)) // imported packages
	if c.Has(wire.ClassWithin) {
		r.skipObjects(1)
		r.skipNames(1)
	}
	if c.Has(wire.HideCategories) {
		r.skipNames(c.Count(0, 1))
	}
}
