package prop

import (
	"slices"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// The header of unversioned properties (FUnversionedHeader) is 16-bit fragments, each some slots to
// skip and some that have values, then one mask bit for each value of the
// fragments that have zeros.
const (
	fragmentMax   = 0x7F
	fragmentZeros = 0x80
	fragmentLast  = 0x100
	fragmentShift = 9
)

// loadHeader returns a tag for each slot that is present.
func (c *Coder) loadHeader() []tag {
	var present []tag
	var maskable []int
	var fragment uint16
	for slot := int32(0); fragment&fragmentLast == 0 && c.OK(); {
		c.U16(&fragment)
		slot += int32(fragment & fragmentMax)
		for range fragment >> fragmentShift {
			if fragment&fragmentZeros != 0 {
				maskable = append(maskable, len(present))
			}
			present = append(present, tag{loaded: true, slot: slot})
			slot++
		}
		if slot > maxSlots {
			c.Failf("a header of unversioned properties has no end")
		}
	}
	c.spend(len(present))
	c.zeroMask(present, maskable)
	return present
}

// zeroMask moves the masked bits of the chosen tags.
func (c *Coder) zeroMask(present []tag, maskable []int) {
	size := 4
	if len(maskable) <= 16 {
		size = (len(maskable) + 7) / 8
	}
	for word := range slices.Chunk(maskable, max(8*size, 1)) {
		var bits uint64
		for bit, i := range word {
			bits |= BoolValue(present[i].masked).Bits << bit
		}
		c.Uint(&bits, size)
		for bit, i := range word {
			present[i].masked = bits>>bit&1 != 0
		}
	}
}

// saveHeader reuses the loaded header if it lists the same slots, since one list has several encodings.
func (c *Coder) saveHeader(present []tag, loaded string, slotCount int) {
	if loaded != "" {
		old := &Coder{Archive: wire.Load(c.Context, []byte(loaded), 0), budget: 2 * maxSlots}
		if slices.Equal(old.loadHeader(), present) {
			c.Bytes([]byte(loaded))
			return
		}
	}
	if len(present) == 0 {
		fragment := fragmentLast | uint16(min(slotCount, fragmentMax))
		c.U16(&fragment)
	}
	var maskable []int
	for next, i := int32(0), 0; i < len(present); {
		skip := min(present[i].slot-next, fragmentMax)
		fragment, first := uint16(skip), i
		for next += skip; i < len(present) && present[i].slot == next && i-first < fragmentMax; i, next = i+1, next+1 {
			fragment += 1 << fragmentShift
			if present[i].masked {
				fragment |= fragmentZeros
			}
		}
		for ; fragment&fragmentZeros != 0 && first < i; first++ {
			maskable = append(maskable, first)
		}
		if i == len(present) {
			fragment |= fragmentLast
		}
		c.U16(&fragment)
	}
	c.zeroMask(present, maskable)
}
