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
	// A far place says how far before the start of its half a match begins.
	near, far         *numberList
	nextNear, nextFar int

	distance uint32 // of the latest match
	ahead    uint32 // the position after the latest sequence, from the start of its half
	extras   *cursor.Cursor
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
	d.readNear(c)
	farEnds := d.readFar(c, w.start)
	state := mermaidState{near: &d.distances, far: &d.lengths, distance: firstDistance, extras: c.Sub(c.Len())}
	chunk := w.out
	for half, start := 0, w.start; start < len(chunk) && c.OK(); half, start = half+1, start+halfSize {
		w.out, state.ahead = chunk[:min(start+halfSize, len(chunk))], uint32(w.pos-start)
		d.mermaidHalf(c, w, commands[half], &state)
		if state.nextFar != farEnds[half] {
			return errCommands
		}
	}
	if !c.OK() || state.nextNear != state.near.count || state.nextFar != state.far.count || !state.extras.OK() || state.extras.Len() > 0 {
		return errCommands
	}
	return w.finish()
}

func (d *decoder) mermaidHalf(c *cursor.Cursor, w *window, commands []byte, s *mermaidState) {
	for len(commands) > 0 && c.OK() {
		batch := d.batch[:min(len(commands), batchSize)]
		for done := 0; done < len(batch); done++ {
			done += mermaidSequences(batch[done:], commands[done:], s)
			if done < len(batch) {
				batch[done] = s.longSequence(commands[done])
			}
		}
		commands = commands[len(batch):]
		fail(c, w.copy(batch))
	}
	if c.OK() {
		fail(c, w.fillWithLiterals())
	}
}

// readNear reads the 16-bit distances, which are either plain or two arrays of bytes.
func (d *decoder) readNear(c *cursor.Cursor) {
	const inArrays = 0xffff
	count := int(c.U16())
	if count != inArrays {
		plain := c.Bytes(2 * count)
		near := d.distances.resize(c, len(plain)/2)
		for i := range near {
			near[i] = uint32(binary.LittleEndian.Uint16(plain[2*i : 2*i+2]))
		}
		return
	}
	high, low := d.array(c), d.array(c)
	if len(high) != len(low) {
		c.Failf("distances have %d high bytes and %d low ones", len(high), len(low))
	}
	near := d.distances.resize(c, min(len(high), len(low)))
	high, low = high[:len(near)], low[:len(near)]
	for i := range near {
		near[i] = uint32(high[i])<<8 | uint32(low[i])
	}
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

// mermaidSequencesPortable turns commands into sequences until one needs an extra
// length, and returns how many it did.
//
// From its lowest bit, a short command has three bits of literals, four of match
// length, and one that keeps the latest distance.
func mermaidSequencesPortable(batch []sequence, commands []byte, s *mermaidState) int {
	nextNear, distance, ahead := s.nextNear, s.distance, s.ahead
	done := 0
	for ; done < len(batch); done++ {
		command := uint32(commands[done])
		literals, match := command&7, command>>3&15
		if command >= firstShort {
			isNew := command>>7 ^ 1
			distance ^= (distance ^ s.near.at(nextNear)) & -isNew
			nextNear += int(isNew)
		} else {
			if command < firstFar {
				break
			}
			literals, match, distance = 0, command+5, ahead+s.far.at(s.nextFar)
			s.nextFar++
		}
		batch[done] = sequence{literals, match, distance}
		ahead += literals + match
	}
	s.nextNear, s.distance, s.ahead = nextNear, distance, ahead
	return done
}

// longSequence decodes a command at which [mermaidSequences] stopped.
func (s *mermaidState) longSequence(command byte) (next sequence) {
	switch command {
	case 0:
		next.literals = 64 + s.extraLength()
	case 1:
		next.match, s.distance = 91+s.extraLength(), s.near.at(s.nextNear)
		s.nextNear++
	default:
		next.match, s.distance = 29+s.extraLength(), s.ahead+s.far.at(s.nextFar)
		s.nextFar++
	}
	next.distance = s.distance
	s.ahead += next.literals + next.match
	return next
}

func (s *mermaidState) extraLength() uint32 {
	length := uint32(s.extras.U8())
	if length > 251 {
		length += 4 * uint32(s.extras.U16())
	}
	return length
}
