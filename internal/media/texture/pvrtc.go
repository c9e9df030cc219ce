package texture

// PVRTC1, from the Khronos specification. Each block holds one pixel of each of
// two small images, A and B. Both are enlarged, wrapping at the edges, and each
// pixel of the block has a weight that blends them.

// pvrtcImage finds blocks, which are stored in Morton order.
type pvrtcImage struct {
	data         []byte
	across, down int // powers of two
}

func (p pvrtcImage) block(x, y int) uint64 {
	x, y = x&(p.across-1), y&(p.down-1)
	side := min(p.across, p.down)
	square := (x | y) &^ (side - 1) * side // a long image is a row of squares
	return le.Uint64(p.data[8*(square+interleave(x&(side-1))<<1+interleave(y&(side-1))):])
}

// interleave moves bit i of a 16-bit number to bit 2*i.
func interleave(v int) int {
	v = (v | v<<8) & 0x00ff00ff
	v = (v | v<<4) & 0x0f0f0f0f
	v = (v | v<<2) & 0x33333333
	return (v | v<<1) & 0x55555555
}

// A pvrtcBlock is a block with its colours unpacked to five bits, and four of alpha.
type pvrtcBlock struct {
	bits uint64
	a, b lanes
}

const pvrtcModeFlag = 1 << 32

func unpackPVRTC(bits uint64) pvrtcBlock {
	a, b := uint32(bits>>32&0xfffe), uint32(bits>>48)
	// A's blue is one bit shorter than B's, so its highest bits are repeated further.
	if a&0x8000 != 0 {
		return pvrtcBlock{bits, pvrtcColour(a | a>>4&1), pvrtcColour(b)}
	}
	return pvrtcBlock{bits, pvrtcColour(a)&^(3<<16) | lanes(a>>2&3)<<16, pvrtcColour(b)}
}

func pvrtcColour(v uint32) lanes {
	if v&0x8000 != 0 {
		return toLanes(v>>10&31 | v>>5&31<<8 | v&31<<16 | 15<<24)
	}
	c := v>>8&15 | v>>4&15<<8 | v&15<<16
	return toLanes(c<<1 | c>>3&0x010101 | v>>12&7<<25)
}

// pvrtcAround holds a block and its eight neighbours, by column and then row.
type pvrtcAround [3][3]pvrtcBlock

func stripPVRTC(dst []byte, stride int, s *Surface, l *layout, x, y, count int) {
	across, down := l.blocks(s.Width, s.Height)
	img := pvrtcImage{s.Data, max(across, 2), max(down, 2)}
	var around pvrtcAround
	for i := -2; i < count; i++ {
		around[0], around[1] = around[1], around[2]
		for row := range 3 {
			around[2][row] = unpackPVRTC(img.block(x+i+1, y+row-1))
		}
		if i >= 0 {
			around.paint(dst[4*i*l.width:], stride, l.width)
		}
	}
}

func (n *pvrtcAround) paint(dst []byte, stride, width int) {
	for y := range 4 {
		// A block's colours belong to its centre, so each pixel lies between two rows of blocks.
		row, down := (y+2)/4, lanes((y+2)%4)
		var a, b [3]lanes
		for i := range 3 {
			upper, lower := &n[i][row], &n[i][row+1]
			a[i], b[i] = upper.a*(4-down)+lower.a*down, upper.b*(4-down)+lower.b*down
		}
		for x := range width {
			eighths := 2*x + 4 // from the centre of the block on the left
			weight, keep := n.weight4(x, y)
			if width == 8 {
				eighths, weight, keep = x+4, n.weight2(x, y), ^uint32(0)
			}
			column, right := eighths/8&1, lanes(eighths&7)
			from, to := pvrtcToBytes(a[column]*(8-right)+a[column+1]*right), pvrtcToBytes(b[column]*(8-right)+b[column+1]*right)
			le.PutUint32(dst[y*stride+4*x:], ((from*(8-weight)+to*weight)>>3).pixel()&keep)
		}
	}
}

// pvrtcToBytes scales 32 times a block's colour to bytes.
func pvrtcToBytes(v lanes) lanes {
	colour := v>>2&laneBytes + v>>7&(7*eachLane)
	return colour&^alphaLane | (v>>49+v>>53)<<48
}

var pvrtcWeights = [2][4]lanes{{0, 3, 5, 8}, {0, 4, 4, 8}}

// weight4 returns a pixel's weight at 4 bits a pixel, and a mask that clears its
// alpha if it is punched through.
func (n *pvrtcAround) weight4(x, y int) (weight lanes, keep uint32) {
	bits := n[1][1].bits
	mode, index := bits>>32&1, bits>>(2*(4*y+x)&31)&3
	if mode == 1 && index == 2 {
		return 4, ^uint32(solid)
	}
	return pvrtcWeights[mode][index], ^uint32(0)
}

// Flags in the weights of a block at 2 bits a pixel that stores half of its pixels.
const (
	pvrtcOneDirection = 1
	pvrtcVertical     = 1 << 20
)

// weight2 returns a pixel's weight at 2 bits a pixel, where a block may store
// only a checkerboard, and take the rest from the pixels around.
func (n *pvrtcAround) weight2(x, y int) lanes {
	bits := n[1][1].bits
	switch {
	case bits&pvrtcModeFlag == 0 || (x^y)&1 == 0:
		return n.stored2(x, y)
	case bits&pvrtcOneDirection == 0:
		return (n.stored2(x-1, y) + n.stored2(x+1, y) + n.stored2(x, y-1) + n.stored2(x, y+1) + 2) / 4
	case bits&pvrtcVertical != 0:
		return (n.stored2(x, y-1) + n.stored2(x, y+1) + 1) / 2
	}
	return (n.stored2(x-1, y) + n.stored2(x+1, y) + 1) / 2
}

// stored2 returns the stored weight of a pixel, which may lie in a neighbour.
func (n *pvrtcAround) stored2(x, y int) lanes {
	bits, place := n[(x+8)>>3][(y+4)>>2].bits, y&3*8+x&7
	if bits&pvrtcModeFlag == 0 {
		return lanes(bits >> place & 1 * 8)
	}
	index := bits >> (place &^ 1) & 3
	if place == 0 || place == 20 && bits&pvrtcOneDirection != 0 {
		index = index >> 1 * 3 // the low bit is a flag
	}
	return pvrtcWeights[0][index]
}
