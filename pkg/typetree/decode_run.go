package typetree

import (
	"encoding/binary"
	"math/bits"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// program fills one Go type from one stored layout. Names, converters and byte
// order are settled when it is compiled, and nested structs are flattened, so
// the safe reader differs from the fast one only in having more steps.
type program struct {
	key      binding
	defaults []initializer // run first
	steps    []step
}

// initializer clears or resets a part of the variable.
type initializer struct {
	to  uintptr
	run func(address)
}

// step consumes a run of bytes of fixed size, then at most one field of varying size.
type step struct {
	size  int
	moves []move

	tail  tail
	pad   bool
	to    uintptr
	list  *list
	field *Field
	call  func(*reader, address)
	path  string
}

type tail uint8

const (
	noTail tail = iota
	stringTail
	sliceTail
	skipTail
	callTail
)

// move fills a place in the variable from a step's fixed bytes.
type move struct {
	op         moveOp
	stored, as Kind // of a swap or a conversion
	from, size int
	to         uintptr
	path       string // of a conversion
}

type moveOp uint8

const (
	copyBytes moveOp = iota
	copy4
	copy8
	copy12
	copy16
	copyBool
	copySwapped
	widen32
	convertNumber
	linkPointer
)

// reader runs programs over one object.
type reader struct {
	walker
	Decoder
	slab    slab
	memory  int64 // the bytes that slices and maps may still take
	refused bool  // err is no damage, but a value that the variable cannot take
}

// refuse fails with a cause that is not the data's fault, unless it is nil.
func (r *reader) refuse(offset int64, err error) {
	if err != nil && r.err == nil {
		r.fail(offset, err)
		r.refused = true
	}
}

func (r *reader) read(p *program, at address) {
	for _, d := range p.defaults {
		d.run(at.add(d.to))
	}
	r.run(p.steps, at)
}

func (r *reader) run(steps []step, at address) {
	for i := range steps {
		s := &steps[i]
		if s.size > len(r.loaded)-r.pos && !r.load(s.size) {
			return
		}
		if len(s.moves) > 0 && !r.move(s.moves, r.loaded[r.pos:r.pos+s.size], at) {
			return
		}
		r.pos += s.size
		switch s.tail {
		case stringTail:
			r.readString(variable[string](at.add(s.to)))
		case sliceTail:
			s.list.readSlice(r, at.add(s.to))
		case skipTail:
			r.value(s.field)
		case callTail:
			s.call(r, at.add(s.to))
		}
		if r.err != nil {
			r.within(s.path)
			return
		}
		if s.pad && r.offset()&3 != 0 {
			r.align()
		}
	}
}

func (r *reader) move(moves []move, data []byte, at address) bool {
	for i := range moves {
		m := &moves[i]
		from, to := data[m.from:], at.add(m.to)
		switch m.op {
		case copy4:
			*variable[[4]byte](to) = [4]byte(from)
		case copy8:
			*variable[[8]byte](to) = [8]byte(from)
		case copy12:
			*variable[[12]byte](to) = [12]byte(from)
		case copy16:
			*variable[[16]byte](to) = [16]byte(from)
		case copyBool:
			*variable[bool](to) = from[0] != 0
		case copyBytes:
			copy(to.bytes(m.size), from)
		case copySwapped:
			copy(to.bytes(m.size), from)
			cursor.SwapEach(to.bytes(m.size), m.stored.Size())
		case widen32:
			*variable[int64](to) = int64(int32(binary.NativeEndian.Uint32(from)))
		case linkPointer:
			r.link(variable[anyPPtr](to))
		case convertNumber:
			if !r.convert(m, from, to) {
				return false
			}
		}
	}
	return true
}

// link leaves a null pointer equal to the zero value.
func (r *reader) link(p *anyPPtr) {
	p.link = nil
	if p.PathID != 0 {
		p.link = r.linker
	}
}

func (r *reader) convert(m *move, from []byte, to address) bool {
	stored := m.stored.extend(cursor.Uint(from[:m.size], r.source.BigEndian))
	converted, exact := convertBits(stored, m.stored, m.as)
	if !exact {
		r.refuse(r.offset()+int64(m.from), lossError(stored, m.stored, m.as))
		r.within(m.path)
		return false
	}
	switch m.as.Size() {
	case 1:
		*variable[uint8](to) = uint8(converted)
	case 2:
		*variable[uint16](to) = uint16(converted)
	case 4:
		*variable[uint32](to) = uint32(converted)
	default:
		*variable[uint64](to) = converted
	}
	return true
}

func (r *reader) readString(s *string) {
	_, text := r.counted(1)
	if text == nil {
		text = r.text()
	}
	if *s != string(text) {
		*s = r.slab.text(text)
	}
}

// counted is the short way to read a count and that many elements of one size.
// Unless they are all at hand it reads nothing and returns nil, which leaves
// loading and errors to the walker.
func (r *reader) counted(size int) (count int, data []byte) {
	rest := r.loaded[r.pos:]
	if len(rest) < 4 {
		return 0, nil
	}
	n := binary.LittleEndian.Uint32(rest)
	if r.source.BigEndian {
		n = bits.ReverseBytes32(n)
	}
	end := 4 + uint64(n)*uint64(size)
	if end > uint64(len(rest)) || int32(n) < 0 {
		return 0, nil
	}
	r.pos += int(end)
	return int(n), rest[4:end]
}

func (r *reader) align() {
	if next := r.pos + int(-r.offset()&3); next <= len(r.loaded) {
		r.pos = next
	} else {
		r.pad(&Field{Aligned: true})
	}
}

// fill reads len(p) bytes. From a source that is not in memory they go
// straight to p, so that a large array is not held twice.
func (r *reader) fill(p []byte) {
	if len(p) <= max(len(r.loaded)-r.pos, firstWindow) || r.source.Reader == nil {
		copy(p, r.take(len(p)))
		return
	}
	if err := cursor.ReadFull(r.source.Reader, p, r.offset()); err != nil {
		r.fail(r.offset(), err)
	}
	r.advance(int64(len(p)))
}

// swaps reports whether data in the given byte order differs from this machine's.
func swaps(bigEndian bool) bool {
	return bigEndian == (binary.NativeEndian.Uint16([]byte{1, 0}) == 1)
}

func indexStep(i int) string { return "[" + strconv.Itoa(i) + "]" }
