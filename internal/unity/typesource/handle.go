package typesource

// Handle lets a public type carry a [Set] without exporting its methods. The type
// embeds a Handle, and other packages of this module get the set with [Of].
type Handle struct {
	loaded *Set
	zero   Set
}

// Holder is a type that embeds a [Handle].
type Holder interface{ handle() *Handle }

func (h *Handle) handle() *Handle { return h }

// Attach makes a holder carry a set.
func Attach(h Holder, set *Set) { h.handle().loaded = set }

// Of returns the set that a holder carries, or its zero Set if none was attached.
func Of(holder Holder) *Set {
	h := holder.handle()
	if h.loaded == nil {
		return &h.zero
	}
	return h.loaded
}
