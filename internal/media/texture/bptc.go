package texture

// What BC6H and BC7 share, from the chapter BPTC of the Khronos specification.

// A partition divides a block into subsets.
type partition struct {
	subsets uint32 // two bits for each pixel
	// anchors are the pixels, besides the first, whose index is one bit shorter.
	// They are in ascending order, and 0 stands for none.
	anchors [2]uint8
}

// partitions holds the ways to make two subsets, and then three.
var partitions = [2][64]partition{
	{
		{0x50505050, [2]uint8{15}}, {0x40404040, [2]uint8{15}}, {0x54545454, [2]uint8{15}}, {0x54505040, [2]uint8{15}},
		{0x50404000, [2]uint8{15}}, {0x55545450, [2]uint8{15}}, {0x55545040, [2]uint8{15}}, {0x54504000, [2]uint8{15}},
		{0x50400000, [2]uint8{15}}, {0x55555450, [2]uint8{15}}, {0x55544000, [2]uint8{15}}, {0x54400000, [2]uint8{15}},
		{0x55555440, [2]uint8{15}}, {0x55550000, [2]uint8{15}}, {0x55555500, [2]uint8{15}}, {0x55000000, [2]uint8{15}},
		{0x55150100, [2]uint8{15}}, {0x00004054, [2]uint8{2}}, {0x15010000, [2]uint8{8}}, {0x00405054, [2]uint8{2}},
		{0x00004050, [2]uint8{2}}, {0x15050100, [2]uint8{8}}, {0x05010000, [2]uint8{8}}, {0x40505054, [2]uint8{15}},
		{0x00404050, [2]uint8{2}}, {0x05010100, [2]uint8{8}}, {0x14141414, [2]uint8{2}}, {0x05141450, [2]uint8{2}},
		{0x01155440, [2]uint8{8}}, {0x00555500, [2]uint8{8}}, {0x15014054, [2]uint8{2}}, {0x05414150, [2]uint8{2}},
		{0x44444444, [2]uint8{15}}, {0x55005500, [2]uint8{15}}, {0x11441144, [2]uint8{6}}, {0x05055050, [2]uint8{8}},
		{0x05500550, [2]uint8{2}}, {0x11114444, [2]uint8{8}}, {0x41144114, [2]uint8{15}}, {0x44111144, [2]uint8{15}},
		{0x15055054, [2]uint8{2}}, {0x01055040, [2]uint8{8}}, {0x05041050, [2]uint8{2}}, {0x05455150, [2]uint8{2}},
		{0x14414114, [2]uint8{2}}, {0x50050550, [2]uint8{15}}, {0x41411414, [2]uint8{15}}, {0x00141400, [2]uint8{6}},
		{0x00041504, [2]uint8{6}}, {0x00105410, [2]uint8{2}}, {0x10541000, [2]uint8{6}}, {0x04150400, [2]uint8{8}},
		{0x50410514, [2]uint8{15}}, {0x41051450, [2]uint8{15}}, {0x05415014, [2]uint8{2}}, {0x14054150, [2]uint8{2}},
		{0x41050514, [2]uint8{15}}, {0x41505014, [2]uint8{15}}, {0x40011554, [2]uint8{15}}, {0x54150140, [2]uint8{15}},
		{0x50505500, [2]uint8{15}}, {0x00555050, [2]uint8{2}}, {0x15151010, [2]uint8{2}}, {0x54540404, [2]uint8{15}},
	},
	{
		{0xaa685050, [2]uint8{3, 15}}, {0x6a5a5040, [2]uint8{3, 8}}, {0x5a5a4200, [2]uint8{8, 15}}, {0x5450a0a8, [2]uint8{3, 15}},
		{0xa5a50000, [2]uint8{8, 15}}, {0xa0a05050, [2]uint8{3, 15}}, {0x5555a0a0, [2]uint8{3, 15}}, {0x5a5a5050, [2]uint8{8, 15}},
		{0xaa550000, [2]uint8{8, 15}}, {0xaa555500, [2]uint8{8, 15}}, {0xaaaa5500, [2]uint8{6, 15}}, {0x90909090, [2]uint8{6, 15}},
		{0x94949494, [2]uint8{6, 15}}, {0xa4a4a4a4, [2]uint8{5, 15}}, {0xa9a59450, [2]uint8{3, 15}}, {0x2a0a4250, [2]uint8{3, 8}},
		{0xa5945040, [2]uint8{3, 15}}, {0x0a425054, [2]uint8{3, 8}}, {0xa5a5a500, [2]uint8{8, 15}}, {0x55a0a0a0, [2]uint8{3, 15}},
		{0xa8a85454, [2]uint8{3, 15}}, {0x6a6a4040, [2]uint8{3, 8}}, {0xa4a45000, [2]uint8{6, 15}}, {0x1a1a0500, [2]uint8{8, 10}},
		{0x0050a4a4, [2]uint8{3, 5}}, {0xaaa59090, [2]uint8{8, 15}}, {0x14696914, [2]uint8{6, 8}}, {0x69691400, [2]uint8{6, 10}},
		{0xa08585a0, [2]uint8{8, 15}}, {0xaa821414, [2]uint8{5, 15}}, {0x50a4a450, [2]uint8{10, 15}}, {0x6a5a0200, [2]uint8{8, 15}},
		{0xa9a58000, [2]uint8{8, 15}}, {0x5090a0a8, [2]uint8{3, 15}}, {0xa8a09050, [2]uint8{3, 15}}, {0x24242424, [2]uint8{5, 10}},
		{0x00aa5500, [2]uint8{6, 10}}, {0x24924924, [2]uint8{8, 10}}, {0x24499224, [2]uint8{8, 9}}, {0x50a50a50, [2]uint8{10, 15}},
		{0x500aa550, [2]uint8{6, 15}}, {0xaaaa4444, [2]uint8{3, 15}}, {0x66660000, [2]uint8{8, 15}}, {0xa5a0a5a0, [2]uint8{5, 15}},
		{0x50a050a0, [2]uint8{3, 15}}, {0x69286928, [2]uint8{6, 15}}, {0x44aaaa44, [2]uint8{6, 15}}, {0x66666600, [2]uint8{8, 15}},
		{0xaa444444, [2]uint8{3, 15}}, {0x54a854a8, [2]uint8{3, 15}}, {0x95809580, [2]uint8{5, 15}}, {0x96969600, [2]uint8{5, 15}},
		{0xa85454a8, [2]uint8{5, 15}}, {0x80959580, [2]uint8{8, 15}}, {0xaa141414, [2]uint8{5, 15}}, {0x96960000, [2]uint8{10, 15}},
		{0xaaaa1414, [2]uint8{5, 15}}, {0xa05050a0, [2]uint8{10, 15}}, {0xa0a5a5a0, [2]uint8{8, 15}}, {0x96000000, [2]uint8{13, 15}},
		{0x40804080, [2]uint8{3, 15}}, {0xa9a8a9a8, [2]uint8{12, 15}}, {0xaaaaaa44, [2]uint8{3, 15}}, {0x2a4a5254, [2]uint8{3, 8}},
	},
}

// bptcWeights gives the weight, in 64ths, of an index of 2, 3 or 4 bits.
var bptcWeights = [5][16]uint8{
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}

// takeIndexes reads 16 indexes of size bits, and restores the high zero bit that
// each anchor leaves out.
func (b *bits128) takeIndexes(size, subsets uint, p partition) uint64 {
	insertZero := func(v uint64, at uint) uint64 { return v + v&(^uint64(0)<<(at&63)) }
	indexes := insertZero(b.take(16*size-subsets), size-1)
	for _, anchor := range p.anchors[:subsets-1] {
		indexes = insertZero(indexes, uint(anchor)*size+size-1)
	}
	return indexes
}
