package prop

// arena hands out small slices from chunks, and can take them all back. Trees of
// values are many small slices that live equally long.
type arena[T any] struct {
	chunks [][]T
	filled int // chunks with no more room
}

const arenaChunk = 256

// take returns n zero elements.
func (a *arena[T]) take(n int) []T {
	if n > arenaChunk/4 {
		return make([]T, n)
	}
	if a.filled < len(a.chunks) && len(a.chunks[a.filled])+n > arenaChunk {
		a.filled++
	}
	if a.filled == len(a.chunks) {
		a.chunks = append(a.chunks, make([]T, 0, arenaChunk))
	}
	chunk := &a.chunks[a.filled]
	*chunk = (*chunk)[:len(*chunk)+n]
	return (*chunk)[len(*chunk)-n : len(*chunk) : len(*chunk)]
}

func (a *arena[T]) reset() {
	for i, chunk := range a.chunks[:min(a.filled+1, len(a.chunks))] {
		clear(chunk)
		a.chunks[i] = chunk[:0]
	}
	a.filled = 0
}

// memory holds the arenas of an Env, from its first Recycle on.
type memory struct {
	fields arena[Property]
	items  arena[Value]
	types  arena[Type]
}

// Recycle says that the values loaded so far are no longer in use, so that
// later ones can take their memory. Without it, values are ordinary garbage.
func (e *Env) Recycle() {
	if e.memory == nil {
		e.memory = &memory{}
	}
	e.memory.fields.reset()
	e.memory.items.reset()
	e.memory.types.reset()
}

func (c *Coder) newFields(n int) []Property {
	if c.env.memory == nil {
		return make([]Property, n)
	}
	return c.env.memory.fields.take(n)
}

func (c *Coder) newItems(n int) []Value { return c.env.NewItems(n) }

func (c *Coder) newTypes(n int) []Type {
	if c.env.memory == nil {
		return make([]Type, n)
	}
	return c.env.memory.types.take(n)
}

// NewItems returns room for n values that live as long as those which are loaded now.
func (e *Env) NewItems(n int) []Value {
	if e.memory == nil {
		return make([]Value, n)
	}
	return e.memory.items.take(n)
}
