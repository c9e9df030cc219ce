package texture

import (
	"sync"
	"sync/atomic"
)

// An astcFootprint holds what depends only on the size of the blocks.
type astcFootprint struct {
	side   int
	modes  [2048]astcMode
	owners [3][1024]atomic.Pointer[[astcMostPixels]uint8] // by partitions less 2, then seed; filled on demand
}

// An astcMode describes a block's weights. count is 0 if the mode is illegal.
type astcMode struct {
	width       uint8 // of the grid
	count, bits uint8 // of both planes together
	dual        bool
	coding      *astcCoding
	infill      []astcTap // nil if the grid has a weight for each pixel
}

// An astcTap blends a square of four weights into the weight of one pixel.
type astcTap struct {
	first  uint8
	shares [4]uint8 // in 16ths
}

var footprints [13]struct {
	once sync.Once
	*astcFootprint
}

func footprintOf(side int) *astcFootprint {
	entry := &footprints[side]
	entry.once.Do(func() { entry.astcFootprint = newFootprint(side) })
	return entry.astcFootprint
}

func newFootprint(side int) *astcFootprint {
	f := &astcFootprint{side: side}
	var infills [13][13][]astcTap
	for number := range f.modes {
		width, height, level, dual := parseBlockMode(number)
		count := width * height
		if dual {
			count *= 2
		}
		if count == 0 || count > astcMostWeights || width > side || height > side {
			continue
		}
		coding := &loadASTC().weights[level]
		size := coding.size(uint(count))
		if size < 24 || size > 96 {
			continue
		}
		if infills[width][height] == nil && width*height < side*side {
			infills[width][height] = newInfill(side, width, height)
		}
		f.modes[number] = astcMode{uint8(width), uint8(count), uint8(size), dual, coding, infills[width][height]}
	}
	return f
}

// parseBlockMode returns the size of the grid, which is 0 for a reserved mode,
// and the index of the weights' range.
func parseBlockMode(m int) (width, height, level int, dual bool) {
	a, b, precise := m>>5&3, m>>7&3, m>>9&1
	dual = m>>10 != 0
	if m&3 != 0 {
		sizes := [4][2]int{{b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, {a + 2, b + 6}}
		if b >= 2 {
			sizes[3] = [2]int{b, a + 2}
		}
		size := sizes[m>>2&3]
		return size[0], size[1], m&3<<1 + m>>4&1 - 2 + 6*precise, dual
	}
	level = m>>2&3<<1 + m>>4&1 - 2
	switch {
	case level < 0 || b == 3 && a > 1:
		return 0, 0, 0, false
	case b == 2:
		return a + 6, m>>9&3 + 6, level, false
	}
	size := [4][2]int{{12, a + 2}, {a + 2, 12}, 3: {6 + 4*a, 10 - 4*a}}[b]
	return size[0], size[1], level + 6*precise, dual
}

func newInfill(side, width, height int) []astcTap {
	scale := (1024 + side/2) / (side - 1)
	taps := make([]astcTap, side*side)
	for i := range taps {
		x, y := (scale*(i%side)*(width-1)+32)>>6, (scale*(i/side)*(height-1)+32)>>6
		right, down := x&15, y&15
		both := (right*down + 8) >> 4
		taps[i] = astcTap{
			first:  uint8(y>>4*width + x>>4),
			shares: [4]uint8{uint8(16 - right - down + both), uint8(right - both), uint8(down - both), uint8(both)},
		}
	}
	return taps
}

var onePartition [astcMostPixels]uint8

// partitionOf returns the partition of each pixel.
func (f *astcFootprint) partitionOf(count, seed uint) *[astcMostPixels]uint8 {
	if count == 1 {
		return &onePartition
	}
	cached := &f.owners[count-2][seed]
	owners := cached.Load()
	if owners == nil {
		owners = newPartition(f.side, count, uint32(seed))
		cached.Store(owners)
	}
	return owners
}

// newPartition gives each partition a sawtooth wave, with a direction and phase
// from a hash of the seed. A pixel belongs to the highest wave.
func newPartition(side int, count uint, seed uint32) *[astcMostPixels]uint8 {
	hash := astcHash(seed + uint32(count-1)*1024)
	shiftX, shiftY := 5-seed>>1&1, uint32(5)
	if count == 3 {
		shiftY = 6
	}
	if seed&1 == 0 {
		shiftX, shiftY = shiftY, shiftX
	}
	scale := 1
	if side*side < 31 {
		scale = 2
	}
	owners := new([astcMostPixels]uint8)
	var highest [astcMostPixels]uint32
	for p := range count {
		a, b := hash>>(8*p)&15, hash>>(8*p+4)&15
		for i := range side * side {
			wave := (a*a>>shiftX*uint32(i%side*scale) + b*b>>shiftY*uint32(i/side*scale) + hash>>(14-4*p)) & 63
			if wave > highest[i] {
				highest[i], owners[i] = wave, uint8(p)
			}
		}
	}
	return owners
}

// astcHash is the specification's hash52.
func astcHash(v uint32) uint32 {
	v = (v ^ v>>15) * 0xeede0891
	v ^= v >> 5
	v += v << 16
	v ^= v >> 7
	v ^= v >> 3
	v ^= v << 6
	return v ^ v>>17
}
