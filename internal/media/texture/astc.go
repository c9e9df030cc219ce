package texture

import "math/bits"

// ASTC in two dimensions, from the Khronos specification, with both the LDR and
// the HDR profile. A block has up to four partitions, each with two endpoints,
// and a grid of weights that is stretched over its pixels.

// astcErrorColour is the magenta that the specification gives an illegal block.
const astcErrorColour = 0xffff00ff

const (
	astcMostPixels  = 12 * 12
	astcMostWeights = 64
	astcMostValues  = 18 // of all endpoints together
)

// An astcDecoder decodes blocks of one size, keeping its arrays between them.
type astcDecoder struct {
	*astcFootprint
	tables *astcTables

	mode       *astcMode
	partitions uint
	seed       uint
	kinds      [4]uint8 // the endpoint mode of each partition
	second     uint     // the channel that uses the second plane of weights

	values  [astcMostValues + 14]uint8 // sequences are decoded in whole groups
	stored  [astcMostWeights + 4]uint8
	grid    [256]uint32            // weights, with the second plane in the high half
	weights [astcMostPixels]uint32 // the same for each pixel
}

func stripASTC(dst []byte, stride int, s *Surface, l *layout, x, y, count int) {
	d := astcDecoder{astcFootprint: footprintOf(l.width), tables: loadASTC()}
	src := s.blocks(l, x, y, count)
	for i := range count {
		d.decode(dst[4*i*d.side:], stride, loadBits(src[16*i:]))
	}
}

func (d *astcDecoder) decode(dst []byte, stride int, block bits128) {
	if block.low&0x1ff == 0x1fc {
		fillBlock(dst, stride, d.side, d.side, astcVoidExtent(block))
		return
	}
	if !d.readEndpoints(block) {
		fillBlock(dst, stride, d.side, d.side, astcErrorColour)
		return
	}
	weights := d.readWeights(block)
	owners := d.partitionOf(d.partitions, d.seed)
	var ramps [4]ramp
	values := d.values[:]
	for i, kind := range d.kinds[:d.partitions] {
		if astcIsHDR(kind) {
			d.paintHDR(dst, stride, weights, owners)
			return
		}
		from, to := astcEndpoints(kind, (*[8]uint8)(values))
		ramps[i] = newRamp(toLanes(from), toLanes(to))
		values = values[astcValueCount(kind):]
	}
	d.paint(dst, stride, &ramps, weights, owners)
}

// astcVoidExtent returns the colour of a block that has only one.
func astcVoidExtent(block bits128) uint32 {
	const hdr, reserved, noExtent = 1 << 9, 3 << 10, 1<<52 - 1
	extent := block.low >> 12
	ordered := func(v uint64) bool { return v&0x1fff < v>>13&0x1fff }
	if block.low&reserved != reserved || extent != noExtent && (!ordered(extent) || !ordered(extent>>26)) {
		return astcErrorColour
	}
	var pixel uint32
	for c := range 4 {
		v := uint16(block.high >> (16 * c))
		if block.low&hdr != 0 {
			pixel |= halfToByte(v) << (8 * c)
		} else {
			pixel |= uint32(v>>8) << (8 * c)
		}
	}
	return pixel
}

func astcValueCount(kind uint8) uint { return uint(kind>>2+1) * 2 }

// readEndpoints reads all but the weights, and reports whether the block is legal.
func (d *astcDecoder) readEndpoints(block bits128) bool {
	d.mode, d.partitions = &d.modes[block.low&0x7ff], uint(block.low>>11&3)+1
	if d.mode.count == 0 || d.mode.dual && d.partitions == 4 {
		return false
	}
	start, end := d.readKinds(block)
	if d.mode.dual {
		end -= 2
		d.second = uint(block.from(end).low & 3)
	}
	var count uint
	for _, kind := range d.kinds[:d.partitions] {
		count += astcValueCount(kind)
	}
	if count > astcMostValues || end < start {
		return false
	}
	coding := d.tables.endpointCoding[count/2][end-start]
	if coding == nil {
		return false
	}
	d.tables.readSequence(d.values[:], block.from(start), coding, count)
	return true
}

// readKinds reads the endpoint modes, and returns the bits that are left between
// them and the weights. Modes that differ spill over to just below the weights.
func (d *astcDecoder) readKinds(block bits128) (start, end uint) {
	end = 128 - uint(d.mode.bits)
	if d.partitions == 1 {
		d.kinds[0] = uint8(block.low >> 13 & 15)
		return 17, end
	}
	d.seed = uint(block.low >> 13 & 1023)
	class, field := block.low>>23&3, block.low>>25&15
	if class == 0 {
		d.kinds = [4]uint8{uint8(field), uint8(field), uint8(field), uint8(field)}
		return 29, end
	}
	end -= 3*d.partitions - 4
	field |= block.from(end).low << 4
	for i := range d.partitions {
		d.kinds[i] = uint8((class-1+field>>i&1)<<2 | field>>(d.partitions+2*i)&3)
	}
	return 29, end
}

// readWeights returns the weights of each pixel. They are stored from the highest bit down.
func (d *astcDecoder) readWeights(block bits128) []uint32 {
	m := d.mode
	d.tables.readSequence(d.stored[:], bits128{bits.Reverse64(block.high), bits.Reverse64(block.low)}, m.coding, uint(m.count))
	if m.dual {
		for i := range int(m.count / 2) {
			d.grid[i] = uint32(d.stored[2*i]) | uint32(d.stored[2*i+1])<<16
		}
	} else {
		for i, w := range d.stored[:m.count] {
			d.grid[i] = uint32(w)
		}
	}
	if m.infill == nil {
		return d.grid[:d.side*d.side]
	}
	weights, grid, width := d.weights[:len(m.infill)], &d.grid, m.width
	for i := range m.infill {
		t := &m.infill[i]
		sum := grid[t.first]*uint32(t.shares[0]) + grid[t.first+1]*uint32(t.shares[1]) +
			grid[t.first+width]*uint32(t.shares[2]) + grid[t.first+width+1]*uint32(t.shares[3])
		weights[i] = (sum + 0x0008_0008) >> 4 & 0x007f_007f
	}
	return weights
}

// astcPixel returns the high bytes of the 16-bit blend that the specification
// asks for, given 64 times the 8-bit blend.
func astcPixel(v lanes) uint32 { return ((v + (v+32*eachLane)>>8&laneBytes) >> 6).pixel() }

func (d *astcDecoder) paint(dst []byte, stride int, ramps *[4]ramp, weights []uint32, owners *[astcMostPixels]uint8) {
	side := d.side
	second := toLanes(0xff<<(8*d.second)) * 0x101
	for y := range side {
		row, weights, owners := dst[y*stride:][:4*side], weights[y*side:][:side], owners[y*side:][:side]
		if !d.mode.dual {
			for x, w := range weights {
				le.PutUint32(row[4*x:4*x+4], astcPixel(ramps[owners[x]&3].at(w)))
			}
			continue
		}
		for x, w := range weights {
			r := ramps[owners[x]&3]
			le.PutUint32(row[4*x:4*x+4], astcPixel(r.at(w&0xffff)&^second|r.at(w>>16)&second))
		}
	}
}
