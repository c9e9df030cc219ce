package oodle

import (
	"errors"
	"math/bits"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

const (
	maxStates    = 1 << 11
	tansDecoders = 5
)

var errTANSTable = errors.New("a tANS table is not valid")

// tansState says what a step from a state puts out, and where it leads: to
// base plus the next width bits.
type tansState struct {
	width, symbol uint8
	base          uint16
}

// tansTable never leads to a state outside itself.
type tansTable [maxStates]tansState

// tansDecoding is the decoders' states, and the bit positions of their two streams.
type tansDecoding struct {
	states            [tansDecoders]uint64
	forward, backward uint
}

// tansWeights is how many states each symbol owns.
type tansWeights [256]int

// readList reads the form that names two to nine symbols.
func (w *tansWeights) readList(r *tableReader, stateBits int) error {
	n, width := r.bits(3)+2, r.bits(4)
	if width < 1 || width > stateBits {
		return errTANSTable
	}
	weight, left := 0, 1<<stateBits
	for i := range n {
		symbol := r.bits(8)
		if i < n-1 {
			weight += r.bits(width)
		} else {
			weight = left
		}
		if weight < 1 || w[symbol] != 0 {
			return errTANSTable
		}
		w[symbol] = weight
		left -= weight
	}
	return nil
}

// readGrouped reads the form that predicts each weight from those before it.
func (w *tansWeights) readGrouped(r *tableReader, stateBits int) error {
	var set symbolSet
	k := r.bits(3)
	set.readUnaries(r)
	if err := set.readSpans(r); err != nil {
		return err
	}
	running, total := 6, 0
	for i, symbol := range set.symbols[:set.count] {
		width := int(set.quotients[i]) + k
		if width > 15 {
			return errTANSTable
		}
		v, predicted := 1<<width-1<<k+r.bits(width), running>>2
		if v <= 2*predicted {
			w[symbol] = predicted + signed(v) + 1
			running += signed(v)
		} else {
			w[symbol] = v + 1
			running += predicted
		}
		total += w[symbol]
	}
	if set.count < 2 || total != 1<<stateBits {
		return errTANSTable
	}
	return nil
}

// read reads a table, and returns the number of bits in a state.
func (t *tansTable) read(r *tableReader) (stateBits int, err error) {
	var weights tansWeights
	reserved, stateBits := r.bits(1), r.bits(2)+8
	switch {
	case reserved != 0:
		err = errTANSTable
	case r.bits(1) == 0:
		err = weights.readList(r, stateBits)
	default:
		err = weights.readGrouped(r, stateBits)
	}
	if err == nil {
		t.build(&weights, stateBits)
	}
	return stateBits, err
}

// build gives the last states to the symbols of weight 1, and deals the other
// symbols' states onto four piles, which lie one after the other.
func (t *tansTable) build(weights *tansWeights, stateBits int) {
	states := 1 << stateBits
	dealt := states
	for symbol := len(weights) - 1; symbol >= 0; symbol-- {
		if weights[symbol] == 1 {
			dealt--
			t[dealt] = tansState{width: uint8(stateBits), symbol: uint8(symbol)}
		}
	}
	var piles [4]int
	for i := 1; i < len(piles); i++ {
		piles[i] = piles[i-1] + (dealt+4-i)/4
	}
	done := 0
	for symbol, weight := range weights {
		if weight < 2 {
			continue
		}
		rank := weight
		for i := range piles {
			for end := rank + (weight+(done-i-1)&3)/4; rank < end; rank++ {
				width := stateBits + 1 - bits.Len(uint(rank))
				t[piles[i]] = tansState{uint8(width), uint8(symbol), uint16(rank<<(width&15) - states)}
				piles[i]++
			}
		}
		done += weight
	}
}

// step puts out the symbol of a state, and returns the next state and the bits that are left.
func (t *tansTable) step(out *byte, state, word uint64) (next, left uint64) {
	s := t[state%maxStates]
	*out = s.symbol
	width := s.width & 63
	left = word >> width
	return uint64(s.base) + word - left<<width, left
}

// tansArray decodes five interleaved states, which read five steps from the
// forward stream and then five from the backward one.
func (d *decoder) tansArray(c *cursor.Cursor, dst []byte) {
	r := tableReader{data: rest(c)}
	stateBits, err := d.tans.read(&r)
	fail(c, err)
	c.Bytes(int(wholeBytes(r.pos)))
	area := c.Bytes(c.Len())
	if len(dst) < tansDecoders {
		c.Failf("a tANS array of %d bytes is too short", len(dst))
	}
	if !c.OK() {
		return
	}
	s := &d.streams
	s.load(area)
	decoding := tansDecoding{forward: 3 * uint(stateBits), backward: 2 * uint(stateBits)}
	for i := range decoding.states {
		word := s.forwardLow(0)
		if i%2 == 1 {
			word = s.backwardLow(0)
		}
		decoding.states[i] = word >> (i / 2 * stateBits) & (1<<stateBits - 1)
	}
	steps := len(dst) - tansDecoders
	d.tans.run(dst[:steps], s, &decoding)
	fail(c, s.meet(decoding.forward, decoding.backward))
	for i, state := range decoding.states {
		if state > 0xff {
			c.Failf("a tANS decoder ends in state %d, which is not a byte", state)
		}
		dst[steps+i] = byte(state)
	}
}

func (t *tansTable) run(dst []byte, s *streamPair, d *tansDecoding) {
	whole := len(dst) - len(dst)%(2*tansDecoders)
	tansRounds(dst[:whole], t, s, d)
	for i := range dst[whole:] {
		pos, word, state := &d.forward, s.forwardLow(d.forward), &d.states[i%tansDecoders]
		if i >= tansDecoders {
			pos, word = &d.backward, s.backwardLow(d.backward)
		}
		*pos += uint(t[*state%maxStates].width)
		*state, _ = t.step(&dst[whole+i], *state, word)
	}
}

// tansRoundsPortable fills dst, which is a whole number of rounds from both streams.
func tansRoundsPortable(dst []byte, t *tansTable, s *streamPair, d *tansDecoding) {
	for ; len(dst) >= 2*tansDecoders; dst = dst[2*tansDecoders:] {
		d.forward += t.round((*[tansDecoders]byte)(dst), &d.states, s.forwardLow(d.forward))
		d.backward += t.round((*[tansDecoders]byte)(dst[tansDecoders:]), &d.states, s.backwardLow(d.backward))
	}
}

// round takes one step of each decoder, and returns the number of bits that they used.
func (t *tansTable) round(out *[tansDecoders]byte, states *[tansDecoders]uint64, word uint64) uint {
	word |= 1 << 63 // It sinks as bits are shifted out, and so counts them.
	states[0], word = t.step(&out[0], states[0], word)
	states[1], word = t.step(&out[1], states[1], word)
	states[2], word = t.step(&out[2], states[2], word)
	states[3], word = t.step(&out[3], states[3], word)
	states[4], word = t.step(&out[4], states[4], word)
	return uint(bits.LeadingZeros64(word))
}
