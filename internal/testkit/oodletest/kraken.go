package oodletest

import "slices"

// numbers are the distances and long lengths of Kraken or Leviathan.
type numbers struct{ recent, distances, lengths []int }

func newNumbers(recent int) *numbers {
	return &numbers{recent: slices.Repeat([]int{firstDistance}, recent)}
}

// age returns a distance's place among the recent ones, or their count if it is new.
func (n *numbers) age(distance int) int {
	age := slices.Index(n.recent, distance)
	if age < 0 {
		age, n.distances = len(n.recent), append(n.distances, distance)
	}
	copy(n.recent[1:], n.recent[:age])
	n.recent[0] = distance
	return age
}

// field returns v, or largest if the rest has to go on a list.
func field(list *[]int, v, largest int) int {
	if v >= largest {
		*list = append(*list, v-largest)
	}
	return min(v, largest)
}

func (e *encoder) kraken(start, end int) []byte {
	sequences, n := e.parse(start, end), newNumbers(3)
	var commands []byte
	for _, s := range sequences[:len(sequences)-1] {
		literals := field(&n.lengths, s.literals, 3)
		commands = append(commands, byte(literals|field(&n.lengths, s.match-2, 15)<<2|n.age(s.distance)<<6))
	}
	arrays, tail := e.numbers(n)
	return slices.Concat(e.longArray(e.literalLists(sequences)[0]), e.array(commands), arrays, tail)
}

func (e *encoder) leviathan(start, end int) []byte {
	sequences, n := e.parse(start, end), newNumbers(7)
	var matches []int
	var inOrder []byte
	byPosition := make([][]byte, 8)
	for _, s := range sequences[:len(sequences)-1] {
		command := byte(field(&matches, s.match-2, 7) | field(&n.lengths, s.literals, 3)<<3 | n.age(s.distance)<<5)
		inOrder, byPosition[s.pos%8] = append(inOrder, command), append(byPosition[s.pos%8], command)
	}
	slices.Reverse(matches)
	n.lengths = append(n.lengths, matches...)
	out, tail := e.numbers(n)
	if lists := e.literalLists(sequences); len(lists) == 1 {
		out = append(out, e.array(lists[0])...)
	} else {
		out = append(out, e.weave(lists)...)
	}
	if e.CommandLists {
		return slices.Concat(out, []byte{0x83}, e.weave(byPosition), tail)
	}
	return slices.Concat(out, e.longArray(inOrder), tail)
}

func (e *encoder) numbers(n *numbers) (arrays, tail []byte) {
	var codes, remainders, lengths []byte
	var overflows []int
	for _, length := range n.lengths {
		lengths = append(lengths, byte(field(&overflows, length, 255)))
	}
	var streams streamPair
	streams[1].golomb(len(overflows), 0)
	for i, distance := range n.distances {
		code, x, width := e.distanceCode(distance)
		codes, remainders = append(codes, byte(code)), append(remainders, byte(distance%max(e.Scale, 1)))
		streams[i%2].high(x, width)
	}
	for i, overflow := range overflows {
		streams[i%2].golomb(overflow, 6)
	}
	switch e.Scale {
	case 0:
		arrays = e.longArray(codes)
	case 1:
		arrays = append([]byte{128}, e.array(codes)...)
	default:
		arrays = slices.Concat([]byte{byte(127 + e.Scale)}, e.array(codes), e.array(remainders))
	}
	return append(arrays, e.array(lengths)...), streams.bytes()
}

// distanceCode returns a code, and the number whose low bits complete it.
func (e *encoder) distanceCode(distance int) (code, x, width int) {
	if e.Scale > 0 {
		x = distance/e.Scale + 8
		width = log2(x) - 3
		return 8*width + x>>width - 8, x, width
	}
	x = (distance + 248) / 16
	width = log2(x)
	if width < 19 {
		return 16*(width-4) + (distance+248)%16, x, width
	}
	x = distance - 8_322_816
	return 224 + log2(x), x, log2(x)
}
