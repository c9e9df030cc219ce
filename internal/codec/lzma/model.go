package lzma

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	states        = 12
	literalStates = 7 // below this, the last symbol was a literal
	positions     = 16
	minMatch      = 2
	maxMatch      = 273

	firstModelledSlot = 4
	firstDirectSlot   = 14
	alignBits         = 4

	// overshoot is how far one symbol may write past the end of the window's data.
	overshoot = maxMatch + 16
)

// model is the adaptive state of a stream, apart from its window.
type model struct {
	state uint32
	reps  [4]uint32 // the latest distances, less one

	dictionary                uint32
	contextShift, contextBits uint32
	literalMask, positionMask uint32

	isMatch, isLongRep [16][positions]prob
	isRep              [16]prob
	isOlderRep         [3][16]prob
	matchLen, repLen   lengthModel
	slots              [4]tree
	footers            [firstDirectSlot - firstModelledSlot]tree
	align              tree
	literals           []literalProbs
}

type lengthModel struct {
	choice [2]prob
	// The trees of short lengths need 8 entries each. They overlap in one array,
	// which keeps them in few cache lines.
	short [2*positions*8 + len(tree{})]prob
	long  tree
}

func newModel(lc, lp, pb uint32) *model {
	m := &model{
		contextShift: 8 - lc, contextBits: lc, literalMask: 1<<lp - 1, positionMask: 1<<pb - 1,
		literals: make([]literalProbs, 1<<(lc+lp)),
	}
	even(m.isRep[:], m.align[:])
	for i := range states {
		even(m.isMatch[i][:], m.isLongRep[i][:])
	}
	for _, l := range []*lengthModel{&m.matchLen, &m.repLen} {
		even(l.choice[:], l.short[:], l.long[:])
	}
	even(m.isOlderRep[0][:], m.isOlderRep[1][:], m.isOlderRep[2][:])
	for i := range m.slots {
		even(m.slots[i][:64])
	}
	for i := range m.footers {
		even(m.footers[i][:32])
	}
	for i := range m.literals {
		even(m.literals[i][:0x300])
	}
	return m
}

func even(tables ...[]prob) {
	for _, table := range tables {
		for i := range table {
			table[i] = probHalf
		}
	}
}

var afterLiteral = [16]uint8{0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5}

// decodePortable appends symbols to window[:at] until at reaches stop or the input
// reaches inputStop. The window must have overshoot bytes of room past stop,
// and its offsets must equal the stream's modulo 16. It reports false at a
// distance that leaves the window, which the end marker does too.
func (m *model) decodePortable(c coder, window []byte, at, stop int, inputStop uint16) (_ coder, end int, ok bool) {
	for at < stop && c.in.at < inputStop {
		state, position := m.state&15, uint32(at)&m.positionMask&(positions-1)
		p := &m.isMatch[state][position]
		bound, isLiteral := c.isZero(p)
		if isLiteral {
			var previous, b uint32
			if at > 0 {
				previous = uint32(window[at-1])
			}
			t := &m.literals[(uint32(at)&m.literalMask)<<(m.contextBits&31)+previous>>(m.contextShift&31)]
			c = c.zero(p, bound)
			if state < literalStates {
				c, b = c.descend((*tree)(t[:]), 0x100)
			} else {
				c, b = c.matchedLiteral(t, uint64(window[at-1-int(m.reps[0])]))
			}
			window[at], m.state = byte(b), uint32(afterLiteral[state])
			at++
			continue
		}
		var length uint32
		c, length = m.match(c.one(p, bound), state, position)
		if m.reps[0] >= min(uint32(at), m.dictionary) {
			return c, at, false
		}
		repeat(window, at, int(m.reps[0])+1, int(length))
		at += int(length)
	}
	return c, at, true
}

// match decodes a match, leaves its distance in m.reps[0] and returns its length.
func (m *model) match(c coder, state, position uint32) (coder, uint32) {
	p := &m.isRep[state&15]
	bound, isNew := c.isZero(p)
	if !isNew {
		return m.repeatedMatch(c.one(p, bound), state, position)
	}
	m.advance(state, 7, 10)
	c, length := m.matchLen.decode(c.zero(p, bound), position)
	c, distance := c.descend(&m.slots[min(length-minMatch, 3)], 64)
	if distance >= firstModelledSlot {
		c, distance = m.footer(c, distance)
	}
	m.reps[3], m.reps[2], m.reps[1], m.reps[0] = m.reps[2], m.reps[1], m.reps[0], distance
	return c, length
}

func (m *model) advance(state, ifLiteral, ifMatch uint32) {
	if state < literalStates {
		ifMatch = ifLiteral
	}
	m.state = ifMatch
}

// footer decodes the low bits of a distance whose slot gives the top two.
func (m *model) footer(c coder, slot uint32) (coder, uint32) {
	n := (slot>>1 - 1) & 31
	distance := (2 | slot&1) << n
	if slot < firstDirectSlot {
		c, low := c.descend(&m.footers[slot-firstModelledSlot], 1<<n)
		return c, distance | uint32(bits.Reverse8(uint8(low)))>>((8-n)&7)
	}
	c, middle := c.direct(n - alignBits)
	c, low := c.descend(&m.align, 1<<alignBits)
	return c, distance | middle<<alignBits | uint32(bits.Reverse8(uint8(low)))>>alignBits
}

// repeatedMatch decodes a match at one of the latest four distances.
func (m *model) repeatedMatch(c coder, state, position uint32) (coder, uint32) {
	distance, age := m.reps[0], 0
	for ; age < len(m.isOlderRep); age++ {
		p := &m.isOlderRep[age][state&15]
		bound, found := c.isZero(p)
		if found {
			c = c.zero(p, bound)
			break
		}
		c = c.one(p, bound)
		distance, m.reps[age+1] = m.reps[age+1], distance
	}
	m.reps[0] = distance
	if age == 0 {
		p := &m.isLongRep[state&15][position&(positions-1)]
		bound, oneByte := c.isZero(p)
		if oneByte {
			m.advance(state, 9, 11)
			return c.zero(p, bound), 1
		}
		c = c.one(p, bound)
	}
	m.advance(state, 8, 11)
	return m.repLen.decode(c, position)
}

func (l *lengthModel) decode(c coder, position uint32) (coder, uint32) {
	at := (position & (positions - 1)) * 16
	t, leaves, base := (*tree)(l.short[at:]), uint32(8), uint32(minMatch)
	if bound, short := c.isZero(&l.choice[0]); short {
		c = c.zero(&l.choice[0], bound)
	} else {
		c = c.one(&l.choice[0], bound)
		if bound, medium := c.isZero(&l.choice[1]); medium {
			c, t, base = c.zero(&l.choice[1], bound), (*tree)(l.short[at+8:]), minMatch+8
		} else {
			c, t, leaves, base = c.one(&l.choice[1], bound), &l.long, 256, minMatch+16
		}
	}
	c, n := c.descend(t, leaves)
	return c, base + n
}

// spread multiplies a pattern whose length divides 8 to fill a word.
var spread = [16]uint64{1: 0x0101010101010101, 2: 0x0001000100010001, 4: 0x0000000100000001, 8: 1}

// repeat copies length bytes from distance back, and may spoil up to 15 after them.
func repeat(window []byte, at, distance, length int) {
	from, end := at-distance, at+length
	if distance >= 16 {
		for ; at < end; at, from = at+16, from+16 {
			*(*[16]byte)(window[at:]) = *(*[16]byte)(window[from:])
		}
		return
	}
	if spread[distance&15] != 0 {
		// Filling from a register avoids waiting for each store to be loaded again.
		pattern := binary.LittleEndian.Uint64(window[from:]) & (math.MaxUint64 >> ((64 - 8*distance) & 63))
		for pattern *= spread[distance&15]; at < end; at += 16 {
			to := (*[16]byte)(window[at:])
			binary.LittleEndian.PutUint64(to[:], pattern)
			binary.LittleEndian.PutUint64(to[8:], pattern)
		}
		return
	}
	// Each move makes the next stretch of the pattern valid, so the stride doubles.
	for ; distance < 8 && at < end; at, distance = at+distance, 2*distance {
		binary.LittleEndian.PutUint64(window[at:], binary.LittleEndian.Uint64(window[from:]))
	}
	for ; at < end; at, from = at+8, from+8 {
		binary.LittleEndian.PutUint64(window[at:], binary.LittleEndian.Uint64(window[from:]))
	}
}
