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
type inputBuffer [1 << 16]byte

// coder is the range decoder. It is passed and returned by value, so that it
// stays in registers.
type coder struct {
	in          *inputBuffer
	width, code uint32
	at          uint16
}

func (c coder) refill() coder {
	if c.width < topValue {
		c.width <<= 8
		c.code = c.code<<8 | uint32(c.in[c.at])
		c.at++
	}
	return c
}

// isZero reports whether the next bit is zero. The caller follows with zero or
// one. This suits the bits on which control flow depends anyway.
func (c coder) isZero(p *prob) (bound uint32, zero bool) {
	bound = (c.width >> probBits) * uint32(*p)
	return bound, c.code < bound
}

func (c coder) zero(p *prob, bound uint32) coder {
	*p += (1<<probBits - *p) >> adaptBits
	c.width = bound
	return c.refill()
}

func (c coder) one(p *prob, bound uint32) coder {
	*p -= *p >> adaptBits
	c.width -= bound
	c.code -= bound
	return c.refill()
}

// split decodes a bit of probability p without a branch, since the bits of a
// literal or distance defeat the predictor. The mask is all ones for a zero bit.
func (c coder) split(p uint32) (_ coder, mask uint32) {
	bound := (c.width >> probBits) * p
	rest := uint64(c.code) - uint64(bound)
	width, code := c.width-bound, uint32(rest)
	if c.code < bound {
		width, code = bound, c.code
	}
	c.width, c.code = width, code
	return c, uint32(rest >> 32)
}

func adapt(p, mask uint32) prob { return prob(int32(p) - int32(p-mask&adaptZero)>>adaptBits) }

// pick returns the first value under a mask of ones, else the second.
func pick(mask uint32, ifZero, ifOne prob) uint32 {
	return uint32(ifOne) ^ uint32(ifZero^ifOne)&mask
}

// tree holds the probabilities of a binary tree whose root is at index 1. It
// is twice as long as eight levels need, so that both children of a node can be
// loaded before its bit is known.
type tree [512]prob

// descend decodes bits until the node's index reaches leaves, and returns the leaf.
func (c coder) descend(t *tree, leaves uint32) (coder, uint32) {
	node, p := uint32(1), uint32(t[1])
	for {
		left, right := t[2*uint(uint8(node))], t[2*uint(uint8(node))+1]
		var mask uint32
		c, mask = c.split(p)
		t[uint8(node)] = adapt(p, mask)
		node, p = 2*node+1+mask, pick(mask, left, right)
		c = c.refill()
		if node >= leaves {
			return c, node - leaves
		}
	}
}

// literalProbs is a plain tree, then one each for when the bits so far agree
// with the match byte and its next bit is 0 or 1. The last quarter is padding.
type literalProbs [0x400]prob

// matchedLiteral decodes a byte in the light of the one that the last match would have given.
func (c coder) matchedLiteral(t *literalProbs, match uint32) (coder, uint32) {
	node, agree := uint32(1), uint32(0x100)
	for node < 0x100 {
		match <<= 1
		bit := match & agree
		slot := &t[(agree+bit+node)&0x3ff]
		p := uint32(*slot)
		var mask uint32
		c, mask = c.split(p)
		*slot = adapt(p, mask)
		node, agree = 2*node+1+mask, bit^agree&mask
		c = c.refill()
	}
	return c, node
}

// direct decodes n bits that have no model.
func (c coder) direct(n uint32) (coder, uint32) {
	var v uint32
	for ; n > 0; n-- {
		c.width >>= 1
		c.code -= c.width
		mask := uint32(int32(c.code) >> 31)
		c.code += c.width & mask
		v = 2*v + 1 + mask
		c = c.refill()
	}
	return c, v
}
