package oodle

import (
	"encoding/binary"
	"errors"
)

// batchSize keeps the sequences between two steps in the processor's first cache.
const batchSize = 512

// errCommands is the one failure of running commands. They read their lists
// without checks, so which rule a damaged chunk breaks first is down to chance.
var errCommands = errors.New("the commands of a chunk do not fit its size, its lists or the data before it")

// sequence is some literals and then a match. The commands of all the formats become these.
type sequence struct{ literals, match, distance uint32 }

// window is the output of a stream, up to the end of the chunk that is being written.
type window struct {
	out        []byte
	start, pos int

	literals    []byte // with slack
	nextLiteral int
	distance    uint32 // of the latest match, which delta literals refer to
	mode        literalMode
	lists       byteLists // Leviathan's literals that have yet to be put in order
}

// copy appends sequences to the output.
func (w *window) copy(batch []sequence) error {
	if w.mode == byPreviousByte {
		return w.copyByPreviousByte(batch)
	}
	if err := w.gather(batch); err != nil {
		return err
	}
	for done := 0; done < len(batch); done++ {
		done += copyWide(w, batch[done:])
		if done == len(batch) {
			break
		}
		if err := w.copyExact(batch[done]); err != nil {
			return err
		}
	}
	return nil
}

// fillWithLiterals ends a chunk, or half of one.
func (w *window) fillWithLiterals() error {
	return w.copy([]sequence{{literals: uint32(len(w.out) - w.pos), distance: w.distance}})
}

func (w *window) finish() error {
	if err := w.fillWithLiterals(); err != nil {
		return err
	}
	if w.nextLiteral != len(w.literals) || !w.lists.usedUp() {
		return errCommands
	}
	return nil
}

// copyExact appends any one sequence byte for byte, or finds it wrong.
func (w *window) copyExact(s sequence) error {
	n := int(s.literals)
	if n > len(w.literals)-w.nextLiteral || n > len(w.out)-w.pos {
		return errCommands
	}
	to, from := w.out[w.pos:w.pos+n], w.literals[w.nextLiteral:w.nextLiteral+n]
	if w.mode == rawLiterals {
		copy(to, from)
	} else {
		earlier := w.out[w.pos-int(w.distance):]
		for i, delta := range from {
			to[i] = earlier[i] + delta
		}
	}
	w.pos, w.nextLiteral = w.pos+n, w.nextLiteral+n
	return w.copyMatch(s)
}

func (w *window) copyMatch(s sequence) error {
	if s.distance-1 >= uint32(w.pos) || int(s.match) > len(w.out)-w.pos {
		return errCommands
	}
	// Where the match overlaps itself, each copy doubles what the next can take.
	from, end := w.pos-int(s.distance), w.pos+int(s.match)
	for w.pos < end {
		w.pos += copy(w.out[w.pos:end], w.out[from:w.pos])
	}
	w.distance = s.distance
	return nil
}

// copyWidePortable appends sequences by whole words, and returns how many it did.
// It stops at one that is wrong, lies near the end, or overlaps within a word.
func copyWidePortable(w *window, batch []sequence) int {
	out, literals := w.out, w.literals[:len(w.literals)+slack]
	pos, next, previous, done := w.pos, w.nextLiteral, int(w.distance), 0
	for ; done < len(batch); done++ {
		s := batch[done]
		n, middle := int(s.literals), pos+int(s.literals)
		end := middle + int(s.match)
		if end > len(out)-slack || next+n > len(w.literals) || s.distance-1 >= uint32(middle) ||
			s.distance < min(s.match, 8) || w.mode != rawLiterals && previous < min(n, 8) {
			break
		}
		for i := 0; i == 0 || i < n; i += 8 {
			word := load(literals, next+i)
			if w.mode != rawLiterals {
				word = addBytes(word, load(out, pos+i-previous))
			}
			store(out, pos+i, word)
		}
		previous = int(s.distance)
		for at := middle; at < end; at += 16 {
			copy16(out, at, previous)
		}
		pos, next = end, next+n
	}
	w.pos, w.nextLiteral, w.distance = pos, next, uint32(previous)
	return done
}

func load(b []byte, at int) uint64        { return binary.LittleEndian.Uint64(b[at : at+8]) }
func store(b []byte, at int, word uint64) { binary.LittleEndian.PutUint64(b[at:at+8], word) }

// copy16 copies a word at a time, so that the distance may be as short as 8.
func copy16(out []byte, at, distance int) {
	store(out, at, load(out, at-distance))
	store(out, at+8, load(out, at+8-distance))
}

// addBytes adds two words byte by byte, with no carry from one byte to the next.
func addBytes(a, b uint64) uint64 {
	const top = 0x8080808080808080
	return (a&^top + b&^top) ^ (a^b)&top
}
