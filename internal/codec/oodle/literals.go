package oodle

import (
	"encoding/binary"
	"math/bits"
)

// literalMode says how a chunk's literals are coded. A delta is added to the byte
// that lies the latest match's distance back. Only Leviathan has several lists.
type literalMode uint8

const (
	deltaLiterals  literalMode = iota
	rawLiterals                // the bytes themselves
	firstApart                 // deltas, with the first of each run in a second list
	byPosition4                // deltas, in the list of their position modulo 4
	byPreviousByte             // bytes, in the list of the top half of the byte before
	byPosition16               // deltas, in the list of their position modulo 16

	lastMode = byPosition16
)

func listCount(mode literalMode) int {
	return [...]int{firstApart: 2, byPosition4: 4, byPreviousByte: 16, byPosition16: 16}[mode]
}

// gather puts the literals of a batch in order, where that does not depend on the output.
func (w *window) gather(batch []sequence) error {
	if w.mode <= rawLiterals {
		return nil
	}
	var total uint64
	for _, s := range batch {
		total += uint64(s.literals)
	}
	if total > uint64(len(w.literals)-w.nextLiteral) {
		return errCommands
	}
	dst := w.literals[w.nextLiteral : len(w.literals)+slack]
	switch w.mode {
	case firstApart:
		w.lists.gatherFirstApart(dst, batch)
	case byPosition4:
		gatherByPosition4(dst, batch, &w.lists, uint32(w.pos))
	default:
		w.lists.gatherByPosition16(dst, batch, uint32(w.pos))
	}
	return nil
}

// gatherFirstApart writes as if every run had 17 literals, which spares it a branch.
func (l *byteLists) gatherFirstApart(dst []byte, batch []sequence) {
	arena, others, firsts, at := l.arena, l.next[0], l.next[1], uint32(0)
	for _, s := range batch {
		to, from := (*[17]byte)(dst[at:]), others&arenaMask
		to[0] = arena[firsts&arenaMask]
		*(*[16]byte)(to[1:]) = [16]byte(arena[from:])
		if s.literals > 17 {
			copy(dst[at+1:at+s.literals], arena[from:])
		}
		hasFirst := -s.literals >> 31
		at, firsts, others = at+s.literals, firsts+hasFirst, others+s.literals-hasFirst
	}
	l.next[0], l.next[1] = others, firsts
}

// gatherByPosition4Portable takes a byte from every list at once, and then moves on in
// those whose byte was wanted.
func gatherByPosition4Portable(dst []byte, batch []sequence, l *byteLists, pos uint32) {
	arena, at := l.arena, 0
	a, b, c, d := l.next[0], l.next[1], l.next[2], l.next[3]
	for _, s := range batch {
		for left := s.literals; ; left -= 4 {
			word := uint32(arena[a&arenaMask]) | uint32(arena[b&arenaMask])<<8 |
				uint32(arena[c&arenaMask])<<16 | uint32(arena[d&arenaMask])<<24
			binary.LittleEndian.PutUint32(dst[at:], bits.RotateLeft32(word, -8*int(pos)))
			if left <= 4 {
				wanted := bits.RotateLeft32(uint32(uint64(0x01010101)<<(8*left&63)>>32), 8*int(pos))
				a, b, c, d = a+wanted&1, b+wanted>>8&1, c+wanted>>16&1, d+wanted>>24
				at += int(left)
				break
			}
			a, b, c, d, at = a+1, b+1, c+1, d+1, at+4
		}
		pos += s.literals + s.match
	}
	l.next[0], l.next[1], l.next[2], l.next[3] = a, b, c, d
}

func (l *byteLists) gatherByPosition16(dst []byte, batch []sequence, pos uint32) {
	for _, s := range batch {
		for i := range s.literals {
			dst[i] = l.take(pos + i)
		}
		dst, pos = dst[s.literals:], pos+s.literals+s.match
	}
}

func (w *window) copyByPreviousByte(batch []sequence) error {
	for _, s := range batch {
		if int(s.literals) > len(w.out)-w.pos {
			return errCommands
		}
		to, previous := w.out[w.pos:w.pos+int(s.literals)], w.out[w.pos-1]
		for i := range to {
			previous = w.lists.take(uint32(previous >> 4))
			to[i] = previous
		}
		w.pos += len(to)
		if w.copyShortMatch(s) {
			continue
		}
		if err := w.copyMatch(s); err != nil {
			return err
		}
	}
	return nil
}

// copyShortMatch does the commonest kind of match with one move, and reports whether it could.
func (w *window) copyShortMatch(s sequence) bool {
	if s.match > min(16, s.distance) || s.distance-1 >= uint32(w.pos) || w.pos+16 > len(w.out) {
		return false
	}
	*(*[16]byte)(w.out[w.pos:]) = [16]byte(w.out[w.pos-int(s.distance):])
	w.pos, w.distance = w.pos+int(s.match), s.distance
	return true
}
