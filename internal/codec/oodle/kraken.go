package oodle

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// commandState is how far the commands of Kraken or Leviathan have come.
type commandState struct {
	distances, lengths *numberList
	recent             recentDistances
	order              recentOrder
	// The long lengths that are left are those from firstLength up to endLength.
	nextDistance, firstLength, endLength int
}

func (d *decoder) newCommandState() commandState {
	return commandState{
		distances: &d.distances, lengths: &d.lengths, endLength: d.lengths.count,
		recent: newRecentDistances(), order: firstOrder,
	}
}

func (s *commandState) finish() error {
	if s.nextDistance != s.distances.count || s.firstLength != s.endLength {
		return errCommands
	}
	return nil
}

func (d *decoder) kraken(c *cursor.Cursor, w *window) error {
	if nextHasTopBit(c) {
		c.Failf("a variant of Kraken that marks its literals: %w", errors.ErrUnsupported)
	}
	w.literals = d.array(c)
	commands := d.array(c)
	d.readNumbers(c, d.readCodes(c))
	state := d.newCommandState()
	for len(commands) > 0 && c.OK() {
		batch := d.batch[:min(len(commands), batchSize)]
		krakenSequences(batch, commands, &state)
		commands = commands[len(batch):]
		fail(c, w.copy(batch))
	}
	if !c.OK() {
		return nil
	}
	fail(c, state.finish())
	return w.finish()
}

// krakenSequencesPortable fills batch from as many commands. From its lowest bit,
// a command has two bits of literals, four of match length and two of distance.
// Each field's largest value means that the number comes from a list.
func krakenSequencesPortable(batch []sequence, commands []byte, s *commandState) {
	order, nextDistance, nextLength := s.order, s.nextDistance, s.firstLength
	for i, command := range commands[:len(batch)] {
		literals, match, age := uint32(command&3), uint32(command>>2&15), uint(command>>6)
		long := (literals + 1) >> 2
		literals += s.lengths.at(nextLength) & -long
		nextLength += int(long)
		long = (match + 1) >> 4
		match += s.lengths.at(nextLength) & -long
		nextLength += int(long)

		s.recent[order.slot(3)] = s.distances.at(nextDistance)
		nextDistance += int(age+1) >> 2
		order = order.promote(age)
		batch[i] = sequence{literals, match + 2, s.recent[order.slot(0)]}
	}
	s.order, s.nextDistance, s.firstLength = order, nextDistance, nextLength
}
