package blobfmt

import "github.com/assetlens/assetlens/internal/base/cursor"

// Convert copies a validated blob into this machine's byte order and into the
// layout of another schema, which [Compare] has accepted and which has no Any.
// What was shared stays shared.
func Convert(root Value, to *Schema) ([]byte, error) {
	c := converter{
		builder: NewBuilder(to, Plain), tickets: map[conversion]Ref{},
		// An honest block is copied once for each type that it is wanted as.
		budget: int64(len(root.blob.Data)) * int64(len(to.types)),
	}
	rootRef := c.schedule(root, 1, to.Root)
	for i := 0; i < len(c.queue); i++ {
		next := c.queue[i]
		c.budget -= int64(next.count) * int64(max(next.first.Type.Size, next.to.Size))
		if c.budget < 0 {
			return nil, errorAt(next.first.At, "blocks overlap")
		}
		draft, ok := c.builder.Begin(next.to, next.count)
		if !ok {
			break
		}
		c.copyEach(draft, next.first, next.count, next.to)
		c.builder.Redeem(c.tickets[next], c.builder.End(next.to, next.count))
	}
	return c.builder.Finish(rootRef, root.blob.Content)
}

type conversion struct {
	first Value
	count int
	to    *Type
}

type converter struct {
	builder *Builder
	tickets map[conversion]Ref
	queue   []conversion
	budget  int64
}

func (c *converter) schedule(first Value, count int, to *Type) Ref {
	next := conversion{first, count, to}
	if c.tickets[next] == 0 {
		c.tickets[next] = c.builder.Ticket()
		c.queue = append(c.queue, next)
	}
	return c.tickets[next]
}

func (c *converter) copyEach(draft []byte, first Value, count int, to *Type) {
	if to.Size == 0 {
		return
	}
	for i := range count {
		c.copy(draft[i*to.Size:], first.at(first.Type, first.At+i*first.Type.Size), to)
	}
}

func (c *converter) copy(draft []byte, v Value, to *Type) {
	switch to.Kind {
	case Struct, Map:
		for i, field := range to.Fields {
			c.copy(draft[field.Offset:], v.Field(i), field.Type)
		}
	case Array:
		c.copyEach(draft, v.Index(0), to.Len, to.Elem)
	case Pointer:
		if target, ok := v.Target(); ok {
			SetPointer(draft, c.schedule(target, 1, to.Elem))
		}
	case Slice, String:
		if v.Len() > 0 {
			SetSlice(draft, c.schedule(v.Index(0), v.Len(), to.Elem), v.Len())
		}
	default:
		SetScalar(draft, v.Bits(), to.Size)
	}
}

// SetScalar writes the low size bytes of bits into a draft.
func SetScalar(draft []byte, bits uint64, size int) {
	w := cursor.Writer{BigEndian: HostIsBigEndian(), Data: draft}
	w.PatchUint(0, bits, size)
}
