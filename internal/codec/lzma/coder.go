package lzma

const (
	probBits  = 11
	probHalf  = 1 << (probBits - 1)
	adaptBits = 5
	topValue  = 1 << 24

	// adaptZero makes one arithmetic shift move a probability up, rounding as the format does.
	adaptZero = 1<<probBits - (1<<adaptBits - 1)
)

// prob is the chance that the next bit is zero, out of 1<<probBits.
type prob = uint16

// inputBuffer is indexed by a uint16, which needs no bounds check.
type inputBuffer struct {
	data [1 << 16]byte
	at   uint16
}

// coder is the range decoder. It is passed and returned by value, so that it
// stays in registers. Its 32-bit numbers are held in 64, which saves widening them.
type coder struct {
	in          *inputBuffer
	width, code uint64
}

func (c coder) refill() coder {
	if c.width < topValue {
		c.width <<= 8
		c.code = c.code<<8 | uint64(c.in.data[c.in.at])
		c.in.at++
	}
	return c
}

// isZero reports whether the next bit is zero. The caller follows with zero or
// one. This suits the bits on which control flow depends anyway.
func (c coder) isZero(p *prob) (bound uint64, zero bool) {
	bound = (c.width >> probBits) * uint64(*p)
	return bound, c.code < bound
}

func (c coder) zero(p *prob, bound uint64) coder {
	*p += (1<<probBits - *p) >> adaptBits
	c.width = bound
	return c.refill()
}

func (c coder) one(p *prob, bound uint64) coder {
	*p -= *p >> adaptBits
	c.width -= bound
	c.code -= bound
	return c.refill()
}

// split decodes a bit of probability p without a branch, since the bits of a
// literal or distance defeat the predictor. The mask is all ones for a zero bit.
func (c coder) split(p uint64) (_ coder, mask uint64) {
	bound := (c.width >> probBits) * p
	c.code -= bound
	mask = uint64(int64(c.code) >> 63)
	c.code += bound & mask
	c.width = c.width - bound + (2*bound-c.width)&mask
	return c, mask
}

func adapt(p, mask uint64) prob { return prob(int64(p) - int64(p-mask&adaptZero)>>adaptBits) }

// tree holds the probabilities of a binary tree whose root is at index 1. It
// is twice as long as eight levels need, so that both children of a node can be
// loaded before its bit is known.
type tree [512]prob

// descend decodes bits until the node's index reaches leaves, and returns the leaf.
func (c coder) descend(t *tree, leaves uint32) (coder, uint32) {
	node, p := uint64(1), uint64(t[1])
	for {
		node &= 0xff
		ifZero, ifOne := uint64(t[2*node]), uint64(t[2*node+1])
		var mask uint64
		c, mask = c.split(p)
		t[node] = adapt(p, mask)
		node, p = 2*node+1+mask, ifOne^(ifZero^ifOne)&mask
		c = c.refill()
		if uint32(node) >= leaves {
			return c, uint32(node) - leaves
		}
	}
}

// literalProbs is a plain tree, then one each for when the bits so far agree
// with the match byte and its next bit is 0 or 1. The last quarter is padding.
type literalProbs [0x400]prob

// matchedLiteral decodes a byte in the light of the one that the last match would have given.
func (c coder) matchedLiteral(t *literalProbs, match uint64) (coder, uint32) {
	node, agree := uint64(1), uint64(0x100)
	for node < 0x100 {
		match <<= 1
		bit := match & agree
		slot := &t[(agree+bit+node)&0x3ff]
		p := uint64(*slot)
		var mask uint64
		c, mask = c.split(p)
		*slot = adapt(p, mask)
		node, agree = 2*node+1+mask, bit^agree&mask
		c = c.refill()
	}
	return c, uint32(node)
}

// direct decodes n bits that have no model.
func (c coder) direct(n uint32) (coder, uint32) {
	var v uint64
	for ; n > 0; n-- {
		c.width >>= 1
		rest := c.code - c.width
		v = 2*v + 1 - rest>>63
		c.code = min(c.code, rest)
		c = c.refill()
	}
	return c, uint32(v)
}
