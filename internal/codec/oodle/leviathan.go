package oodle

import "github.com/assetlens/assetlens/internal/base/cursor"

func (d *decoder) leviathan(c *cursor.Cursor, w *window) error {
	codes := d.readCodes(c)
	d.readLiteralLists(c, w)
	lists := d.readCommandLists(c)
	d.readNumbers(c, codes)
	commands, state := d.newByteLists(lists...), d.newCommandState()
	for left := totalSize(lists); left > 0 && c.OK(); left -= batchSize {
		batch := d.batch[:min(left, batchSize)]
		leviathanSequences(batch, &commands, uint32(len(lists)-1), uint32(w.pos), &state)
		fail(c, w.copy(batch))
	}
	if !c.OK() {
		return nil
	}
	if !commands.usedUp() {
		return errCommands
	}
	fail(c, state.finish())
	return w.finish()
}

func (d *decoder) readLiteralLists(c *cursor.Cursor, w *window) {
	if w.mode <= rawLiterals {
		w.literals = d.array(c)
		return
	}
	lists := make([][]byte, listCount(w.mode), 16)
	d.weave(c, lists)
	w.lists = d.newByteLists(lists...)
	if w.mode != byPreviousByte {
		w.literals = d.alloc(c, totalSize(lists))
	}
}

// readCommandLists returns one list, or one for each position modulo 8.
func (d *decoder) readCommandLists(c *cursor.Cursor) [][]byte {
	const byPosition = 0x83
	if !nextHasTopBit(c) {
		return [][]byte{d.array(c)}
	}
	if mark := c.U8(); mark != byPosition {
		c.Failf("the commands have the unknown mark %#02x", mark)
	}
	lists := make([][]byte, 8)
	d.weave(c, lists)
	return lists
}

// leviathanSequence decodes a command. From its lowest bit, it has three bits of
// match length, two of literals and three of distance. Each field's largest value
// means that the number comes from a list; match lengths come from its end.
func (s *commandState) leviathanSequence(command byte) sequence {
	match, literals, age := uint32(command&7), uint32(command>>3&3), uint(command>>5)
	long := (literals + 1) >> 2
	literals += s.lengths.at(s.firstLength) & -long
	s.firstLength += int(long)
	long = (match + 1) >> 3
	s.endLength -= int(long)
	match += s.lengths.at(s.endLength) & -long

	s.recent[s.order.slot(7)] = s.distances.at(s.nextDistance)
	s.nextDistance += int(age+1) >> 3
	s.order = s.order.promote(age)
	return sequence{literals, match + 2, s.recent[s.order.slot(0)]}
}

// leviathanSequencesPortable fills batch, which starts at pos. The mask, 0 or 7,
// turns the position of a command into the list that holds it.
func leviathanSequencesPortable(batch []sequence, commands *byteLists, mask, pos uint32, s *commandState) {
	for i := range batch {
		next := s.leviathanSequence(commands.take(pos & mask))
		batch[i] = next
		pos += next.literals + next.match
	}
}
