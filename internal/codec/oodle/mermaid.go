package oodle

import (
	"encoding/binary"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

const (
	// halfSize is the part of a Mermaid chunk that has its own commands and far places.
	halfSize = chunkSize / 2
	// The commands below firstFar take an extra length, and those below firstShort a far place.
	firstFar, firstShort = 3, 24
)

// mermaidState is how far the commands of a Mermaid chunk have come.
type mermaidState struct {
	near nearDistances
	// A far place says how far before the start of its half a match begins.
	far            *numberList
	nextFar, start int
	extras         *cursor.Cursor
}

// nearDistances are 16-bit numbers whose bytes are either in two arrays, or side by side.
type nearDistances struct {
	low, high  []byte // with slack
	next, step int
}

func (n *nearDistances) peek() uint32 {
	return uint32(n.high[:n.next+1][n.next])<<8 | uint32(n.low[:n.next+1][n.next])
}

func (d *decoder) mermaid(c *cursor.Cursor, w *window) error {
	w.literals = d.array(c)
	commands := [2][]byte{d.array(c)}
	if len(w.out)-w.start > halfSize {
		first := int(c.U16())
		if first > len(commands[0]) {
			c.Failf("the first half has %d of %d commands", first, len(commands[0]))
			return nil
		}
		commands = [2][]byte{commands[0][:first], commands[0][first:]}
	}
	state := mermaidState{near: d.readNear(c), far: &d.lengths}
	farEnds := d.readFar(c, w.start)
	state.extras = c.Sub(c.Len())
	chunk := w.out
	for half := 0; w.start+half*halfSize < len(chunk) && c.OK(); half++ {
		state.start = w.start + half*halfSize
		w.out = chunk[:min(state.start+halfSize, len(chunk))]
		if state.runHalf(w, commands[half]) != nil || state.nextFar != farEnds[half] {
			return errCommands
		}
	}
	listsLeft := state.near.next != len(state.near.low) || state.nextFar != state.far.count || state.extras.Len() > 0
	if !c.OK() || !state.extras.OK() || listsLeft {
		return errCommands
	}
	return w.finish()
}

func (s *mermaidState) runHalf(w *window, commands []byte) error {
	for {
		commands = commands[mermaidCommands(w, commands, s):]
		if len(commands) == 0 {
			return w.fillWithLiterals()
		}
		if s.near.next > len(s.near.low) {
			return errCommands
		}
		if err := w.copy([]sequence{s.sequence(commands[0], w)}); err != nil {
			return err
		}
		commands = commands[1:]
	}
}

func (d *decoder) readNear(c *cursor.Cursor) nearDistances {
	const inArrays = 0xffff
	count := int(c.U16())
	if count != inArrays {
		plain := d.alloc(c, 2*count)
		c.Read(plain)
		return nearDistances{low: plain, high: plain[1 : len(plain)+1], step: 2}
	}
	high, low := d.array(c), d.array(c)
	if len(high) != len(low) {
		c.Failf("distances have %d high bytes and %d low ones", len(high), len(low))
	}
	return nearDistances{low: low, high: high, step: 1}
}

// readFar reads the far places of the chunk at start, and returns where those of each half end.
func (d *decoder) readFar(c *cursor.Cursor, start int) (ends [2]int) {
	const longCount = 4095
	packed := u24(c)
	counts := [2]int{packed >> 12, packed & longCount}
	for half := range counts {
		if counts[half] == longCount {
			counts[half] = int(c.U16())
		}
	}
	places := d.lengths.resize(c, counts[0]+counts[1])
	if c.OK() {
		readPlaces(c, places[:counts[0]], start)
		readPlaces(c, places[counts[0]:], start+halfSize)
	}
	return [2]int{counts[0], len(places)}
}

// readPlaces reads three bytes for each place. Far into a stream, some have a fourth.
func readPlaces(c *cursor.Cursor, places []uint32, start int) {
	const long = 0xc00000
	data := rest(c)
	for i := range places {
		if len(data) < 3 {
			c.Failf("the far places are cut short")
			return
		}
		place := uint32(binary.LittleEndian.Uint16(data)) | uint32(data[2])<<16
		data = data[3:]
		if place >= long && start >= long-1 && len(data) > 0 {
			place, data = place+uint32(data[0])<<22, data[1:]
		}
		places[i] = place
	}
	c.Bytes(c.Len() - len(data))
}

// mermaidCommandsPortable runs commands by whole words, and returns how many it
// did. It stops at one that takes an extra length, is wrong, lies near the end,
// or has a distance within a word.
//
// From its lowest bit, a short command has three bits of literals, four of match
// length, and one that keeps the latest distance.
func mermaidCommandsPortable(w *window, commands []byte, s *mermaidState) int {
	out, literals, near := w.out, w.literals[:len(w.literals)+slack], s.near
	pos, next, previous, done := w.pos, w.nextLiteral, w.distance, 0
	for ; done < len(commands) && previous >= 8; done++ {
		command := uint32(commands[done])
		if command < firstFar || pos > len(out)-slack || next > len(w.literals) || near.next > len(near.low) {
			break
		}
		isNew := int(command>>7 ^ 1)
		n, match, distance := int(command&7), int(command>>3&15), previous^(previous^near.peek())&uint32(-isNew)
		if command < firstShort {
			isNew, n, match, distance = 0, 0, int(command+5), uint32(pos-s.start)+s.far.at(s.nextFar)
		}
		if distance < 8 || distance > uint32(pos+n) {
			break
		}
		word := load(literals, next)
		if w.mode == deltaLiterals {
			word = addBytes(word, load(out, pos-int(previous)))
		}
		store(out, pos, word)
		pos += n
		copy16(out, pos, int(distance))
		if command < firstShort {
			copy16(out, pos+16, int(distance))
			s.nextFar++
		}
		pos, next, previous, near.next = pos+match, next+n, distance, near.next+near.step&-isNew
	}
	w.pos, w.nextLiteral, w.distance, s.near.next = pos, next, previous, near.next
	return done
}

// sequence decodes any command.
func (s *mermaidState) sequence(command byte, w *window) sequence {
	next := sequence{distance: w.distance}
	switch {
	case command == 0:
		next.literals = 64 + s.extraLength()
		return next
	case command == 1:
		next.match = 91 + s.extraLength()
	case command == 2:
		next.match = 29 + s.extraLength()
	case command < firstShort:
		next.match = uint32(command) + 5
	default:
		next.literals, next.match = uint32(command&7), uint32(command>>3&15)
	}
	switch {
	case command >= 2 && command < firstShort:
		next.distance = uint32(w.pos-s.start) + s.far.at(s.nextFar)
		s.nextFar++
	case command < 128:
		next.distance = s.near.peek()
		s.near.next += s.near.step
	}
	return next
}

func (s *mermaidState) extraLength() uint32 {
	length := uint32(s.extras.U8())
	if length > 251 {
		length += 4 * uint32(s.extras.U16())
	}
	return length
}
