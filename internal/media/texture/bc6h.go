package texture

import (
	"strconv"
	"strings"
	"sync"
)

// A bc6hMode describes the endpoints of one kind of block.
type bc6hMode struct {
	precision uint    // bits of the first endpoint
	deltas    [3]uint // bits of the others, if they are differences from it
	// fields lists what follows the mode bits, as the specification does: a channel,
	// an endpoint from w to z, and a bit or a range of bits.
	fields string
}

// bc6hModes is indexed by a block's mode bits. The gaps are reserved.
var bc6hModes = [32]bc6hMode{
	0:  {10, [3]uint{5, 5, 5}, "gy4 by4 bz4 rw0-9 gw0-9 bw0-9 rx0-4 gz4 gy0-3 gx0-4 bz0 gz0-3 bx0-4 bz1 by0-3 ry0-4 bz2 rz0-4 bz3"},
	1:  {7, [3]uint{6, 6, 6}, "gy5 gz4-5 rw0-6 bz0-1 by4 gw0-6 by5 bz2 gy4 bw0-6 bz3 bz5 bz4 rx0-5 gy0-3 gx0-5 gz0-3 bx0-5 by0-3 ry0-5 rz0-5"},
	2:  {11, [3]uint{5, 4, 4}, "rw0-9 gw0-9 bw0-9 rx0-4 rw10 gy0-3 gx0-3 gw10 bz0 gz0-3 bx0-3 bw10 bz1 by0-3 ry0-4 bz2 rz0-4 bz3"},
	6:  {11, [3]uint{4, 5, 4}, "rw0-9 gw0-9 bw0-9 rx0-3 rw10 gz4 gy0-3 gx0-4 gw10 gz0-3 bx0-3 bw10 bz1 by0-3 ry0-3 bz0 bz2 rz0-3 gy4 bz3"},
	10: {11, [3]uint{4, 4, 5}, "rw0-9 gw0-9 bw0-9 rx0-3 rw10 by4 gy0-3 gx0-3 gw10 bz0 gz0-3 bx0-4 bw10 by0-3 ry0-3 bz1-2 rz0-3 bz4 bz3"},
	14: {9, [3]uint{5, 5, 5}, "rw0-8 by4 gw0-8 gy4 bw0-8 bz4 rx0-4 gz4 gy0-3 gx0-4 bz0 gz0-3 bx0-4 bz1 by0-3 ry0-4 bz2 rz0-4 bz3"},
	18: {8, [3]uint{6, 5, 5}, "rw0-7 gz4 by4 gw0-7 bz2 gy4 bw0-7 bz3-4 rx0-5 gy0-3 gx0-4 bz0 gz0-3 bx0-4 bz1 by0-3 ry0-5 rz0-5"},
	22: {8, [3]uint{5, 6, 5}, "rw0-7 bz0 by4 gw0-7 gy5 gy4 bw0-7 gz5 bz4 rx0-4 gz4 gy0-3 gx0-5 gz0-3 bx0-4 bz1 by0-3 ry0-4 bz2 rz0-4 bz3"},
	26: {8, [3]uint{5, 5, 6}, "rw0-7 bz1 by4 gw0-7 by5 gy4 bw0-7 bz5 bz4 rx0-4 gz4 gy0-3 gx0-4 bz0 gz0-3 bx0-5 by0-3 ry0-4 bz2 rz0-4 bz3"},
	30: {6, [3]uint{}, "rw0-5 gz4 bz0-1 by4 gw0-5 gy5 by5 bz2 gy4 bw0-5 gz5 bz3 bz5 bz4 rx0-5 gy0-3 gx0-5 gz0-3 bx0-5 by0-3 ry0-5 rz0-5"},
	3:  {10, [3]uint{}, "rw0-9 gw0-9 bw0-9 rx0-9 gx0-9 bx0-9"},
	7:  {11, [3]uint{9, 9, 9}, "rw0-9 gw0-9 bw0-9 rx0-8 rw10 gx0-8 gw10 bx0-8 bw10"},
	11: {12, [3]uint{8, 8, 8}, "rw0-9 gw0-9 bw0-9 rx0-7 rw11 rw10 gx0-7 gw11 gw10 bx0-7 bw11 bw10"},
	15: {16, [3]uint{4, 4, 4}, "rw0-9 gw0-9 bw0-9 rx0-3 rw15 rw14 rw13 rw12 rw11 rw10 " +
		"gx0-3 gw15 gw14 gw13 gw12 gw11 gw10 bx0-3 bw15 bw14 bw13 bw12 bw11 bw10"},
}

type bc6hField struct{ channel, endpoint, shift, size uint8 }

type bc6hTables struct {
	fields [32][]bc6hField
	bytes  [0x3c01]byte // the halves from 0 to 1
}

var loadBC6H = sync.OnceValue(func() *bc6hTables {
	t := new(bc6hTables)
	for number, mode := range bc6hModes {
		for field := range strings.FieldsSeq(mode.fields) {
			from, to, _ := strings.Cut(field[2:], "-")
			low, _ := strconv.Atoi(from)
			high, _ := strconv.Atoi(to)
			channel := uint8(strings.IndexByte("rgb", field[0]))
			t.fields[number] = append(t.fields[number], bc6hField{channel, field[1] - 'w', uint8(low), uint8(max(high-low, 0) + 1)})
		}
	}
	for h := range t.bytes {
		t.bytes[h] = byte(halfToByte(uint16(h)))
	}
	return t
})

func blockBC6H(dst []byte, stride int, src []byte) {
	tables, b := loadBC6H(), loadBits(src)
	number := b.take(2)
	if number >= 2 {
		number |= b.take(3) << 2
	}
	mode := &bc6hModes[number]
	if mode.fields == "" {
		fillBlock(dst, stride, 4, 4, solid)
		return
	}
	var ends [4][4]int32 // by channel, then endpoint
	for _, f := range tables.fields[number] {
		ends[f.channel&3][f.endpoint&3] |= int32(b.take(uint(f.size))) << f.shift
	}
	for channel := range 3 {
		mode.unquantise(&ends[channel], mode.deltas[channel])
	}
	size, subsets, p := uint(4), uint(1), partition{}
	if number&3 != 3 {
		size, subsets, p = 3, 2, partitions[0][b.take(5)]
	}
	indexes := b.takeIndexes(size, subsets, p)
	for i := range uint(16) {
		weight, first := int32(bptcWeights[size][indexes>>(i*size)&(1<<size-1)]), p.subsets>>(2*i)&1*2
		blend := func(e *[4]int32) uint32 {
			half := (e[first]*(64-weight) + e[first+1]*weight + 32) >> 6 * 31 >> 6
			return uint32(tables.bytes[min(half, 0x3c00)])
		}
		le.PutUint32(dst[int(i/4)*stride+int(i%4)*4:], rgb(blend(&ends[0]), blend(&ends[1]), blend(&ends[2])))
	}
}

// unquantise turns the stored endpoints of one channel into 16-bit values.
func (m *bc6hMode) unquantise(ends *[4]int32, delta uint) {
	base, most := ends[0], int32(1)<<m.precision-1
	for i, v := range ends {
		if i > 0 && delta > 0 {
			v = (base + signExtend(v, delta)) & most
		}
		switch {
		case v == most:
			v = 0xffff
		case v > 0 && m.precision < 15:
			v = (v<<16 + 0x8000) >> m.precision
		}
		ends[i] = v
	}
}
