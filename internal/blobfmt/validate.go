package blobfmt

import "github.com/assetlens/assetlens/internal/base/cursor"

// Read parses a blob and validates it against its own types.
func Read(data []byte) (b *Blob, root Value, err error) {
	if b, err = Parse(data); err != nil {
		return nil, Value{}, err
	}
	schema, err := b.Schema()
	if err != nil {
		return nil, Value{}, err
	}
	root, err = b.Validate(schema)
	return b, root, err
}

// CheckRoot checks, in constant time, that the root value lies inside the blob.
func (b *Blob) CheckRoot(s *Schema) error {
	if !b.holds(int64(b.RootAt), 1, s.Root.Size, s.Root.Align) {
		return errorAt(rootAt, "the root at %d is misaligned or outside the data", b.RootAt)
	}
	return nil
}

func (b *Blob) holds(at, count int64, size, align int) bool {
	end := int64(b.tableAt)
	return at >= HeaderSize && at < end && at&int64((align-1)|(blockAlign-1)) == 0 &&
		count <= MaxSize && count*int64(size) <= end-at
}

// Validate checks every value that can be reached from the root, in time linear
// in the size of the blob, and returns the root.
func (b *Blob) Validate(s *Schema) (Value, error) {
	if err := b.CheckRoot(s); err != nil {
		return Value{}, err
	}
	v := validator{
		Blob: b, types: s.types, budget: 2 * int64(b.tableAt),
		started: make([]uint32, b.tableAt/blockAlign/32+1), shared: map[block]struct{}{},
	}
	err := v.enqueue(s.Root, b.RootAt, 1)
	for err == nil && len(v.work) > 0 {
		next := v.work[len(v.work)-1]
		v.work = v.work[:len(v.work)-1]
		err = v.checkEach(s.types[next.typeIndex], int(next.at), int(next.count))
	}
	if err != nil {
		return Value{}, err
	}
	return Value{Type: s.Root, At: b.RootAt, blob: b, schema: s}, nil
}

// block is a run of values that was checked.
type block struct{ at, count, typeIndex uint32 }

// A validator checks each block at most twice. The first visit only sets a bit.
// The second is recorded with its type and count, so only shared blocks cost a
// map entry. Blocks that do not overlap therefore stay within the budget.
type validator struct {
	*Blob
	types   []*Type
	work    []block
	started []uint32
	shared  map[block]struct{}
	budget  int64
}

func (v *validator) enqueue(t *Type, at, count int) *cursor.Error {
	if !t.checked {
		return nil
	}
	next := block{uint32(at), uint32(count), uint32(t.index)}
	word, bit := &v.started[at/blockAlign/32], uint32(1)<<(at/blockAlign%32)
	if *word&bit != 0 {
		if _, known := v.shared[next]; known {
			return nil
		}
		v.shared[next] = struct{}{}
	}
	*word |= bit
	v.budget -= int64(count * t.Size)
	if v.budget < 0 {
		return errorAt(at, "blocks overlap")
	}
	v.work = append(v.work, next)
	return nil
}

func (v *validator) checkEach(t *Type, at, count int) *cursor.Error {
	for i := range count {
		if err := v.check(t, at+i*t.Size); err != nil {
			return err
		}
	}
	return nil
}

func (v *validator) check(t *Type, at int) *cursor.Error {
	switch t.Kind {
	case Bool:
		if v.Data[at] > 1 {
			return errorAt(at, "a boolean holds %d", v.Data[at])
		}
	case Struct, Map:
		return v.checkFields(t, at)
	case Array:
		return v.checkEach(t.Elem, at, t.Len)
	case Any:
		index := v.word(at + 4)
		if int64(index) >= int64(len(v.types)) {
			return errorAt(at+4, "type %d is not among the %d types", index, len(v.types))
		}
		return v.checkPointer(v.types[index], at)
	case Pointer:
		return v.checkPointer(t.Elem, at)
	case Slice, String:
		return v.checkSlice(t.Elem, at)
	}
	return nil
}

func (v *validator) checkFields(t *Type, at int) *cursor.Error {
	for i := range t.watched {
		field := &t.watched[i]
		if err := v.check(field.Type, at+field.Offset); err != nil {
			if err.Path == "" && t.Kind == Struct {
				err.Path = t.Name + "." + field.Name
			}
			return err
		}
	}
	if t.Kind == Map && v.word(at+t.Fields[0].Offset+4) != v.word(at+t.Fields[1].Offset+4) {
		return errorAt(at, "a map has unequal numbers of keys and values")
	}
	return nil
}

func (v *validator) checkPointer(elem *Type, at int) *cursor.Error {
	if v.word(at) == 0 {
		return nil
	}
	return v.follow(elem, at, int64(int32(v.word(at)))-int64(Pointer.bias()), 1)
}

func (v *validator) checkSlice(elem *Type, at int) *cursor.Error {
	distance, count := int32(v.word(at)), v.word(at+4)
	if count > 0 {
		return v.follow(elem, at, int64(distance), int64(count))
	}
	if distance != 0 {
		return errorAt(at, "an empty slice or string has an offset")
	}
	return nil
}

func (v *validator) follow(elem *Type, from int, distance, count int64) *cursor.Error {
	target := int64(from) + distance
	if !v.holds(target, count, elem.Size, elem.Align) {
		return errorAt(from, "the target, %d × %d bytes at %d, is misaligned or outside the data", count, elem.Size, target)
	}
	return v.enqueue(elem, int(target), int(count))
}
