package oodle

import (
	"math"
	"sync"
)

// distanceCode stands for base plus step times the next width bits.
type distanceCode struct {
	base        uint32
	width, step uint8
}

type distanceTable [256]distanceCode

func (c distanceCode) distance(word uint64) uint32 {
	return c.base + uint32(topBits(word, uint(c.width)))*uint32(c.step)
}

// noDistance reaches before the start of any stream, so a match that uses it fails.
const noDistance = math.MaxInt32

var unscaledCodes = sync.OnceValue(func() *distanceTable {
	const firstFar = 240
	table := new(distanceTable)
	for code := range firstFar {
		width := code/16 + 4
		table[code] = distanceCode{uint32(16<<width + code%16 - 248), uint8(width), 16}
	}
	for code := firstFar; code < len(table); code++ {
		width := code - 224
		table[code] = distanceCode{1<<width + 8_322_816, uint8(width), 1}
	}
	table[255] = distanceCode{base: noDistance} // It would not fit in 32 bits.
	return table
})

var scaledCodes = sync.OnceValue(func() *distanceTable {
	const maxWidth = 26
	table := new(distanceTable)
	for code := range table {
		table[code].base = noDistance
		if width := code / 8; width <= maxWidth {
			table[code] = distanceCode{uint32((8+code%8)<<width - 8), uint8(width), 1}
		}
	}
	return table
})

// recentOrder lists slots of [recentDistances], a byte each, the latest in the
// lowest. Moving one to the front takes a few shifts and no branch.
type recentOrder uint64

const firstOrder recentOrder = 0x0706050403020100

// recentDistances has one slot more than its format remembers. The oldest is
// given the next new distance, so that a command takes either kind in the same way.
type recentDistances [8]uint32

func newRecentDistances() (r recentDistances) {
	for i := range r {
		r[i] = firstDistance
	}
	return r
}

func (o recentOrder) slot(age uint) uint { return uint(o>>(8*age&63)) & 7 }

// promote moves the slot of the given age to the front.
func (o recentOrder) promote(age uint) recentOrder {
	older := ^recentOrder(0xff) << (8 * age & 63)
	return o&older | o<<8&^older | recentOrder(o.slot(age))
}
