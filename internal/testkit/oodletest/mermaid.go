package oodletest

import "slices"

const halfSize = chunkSize / 2

// mermaidChunk gathers the parts of a chunk.
type mermaidChunk struct {
	commands, extras, far []byte
	near                  []int
	farCount, distance    int
}

func (e *encoder) mermaid(start, end int) []byte {
	m := mermaidChunk{distance: firstDistance}
	var all []sequence
	var farCounts, commandEnds [2]int
	for half, at := 0, start; at < end; half, at = half+1, at+halfSize {
		sequences := e.parse(at, min(at+halfSize, end))
		for _, s := range sequences[:len(sequences)-1] {
			m.add(s, at, e.PreferFar)
		}
		all, commandEnds[half] = append(all, sequences...), len(m.commands)
		farCounts[half], m.farCount = m.farCount, 0
	}
	out := append(e.array(e.literalLists(all)[0]), e.array(m.commands)...)
	if end-start > halfSize {
		out = littleEndian(out, commandEnds[0], 2)
	}
	out = append(out, e.nearDistances(m.near)...)
	out = littleEndian(out, min(farCounts[0], 4095)<<12|min(farCounts[1], 4095), 3)
	for _, count := range farCounts {
		if count >= 4095 {
			out = littleEndian(out, count, 2)
		}
	}
	return slices.Concat(out, m.far, m.extras)
}

func (e *encoder) nearDistances(near []int) []byte {
	plain := littleEndian(nil, len(near), 2)
	var high, low []byte
	for _, distance := range near {
		plain, high, low = littleEndian(plain, distance, 2), append(high, byte(distance>>8)), append(low, byte(distance))
	}
	if e.Arrays == Stored {
		return plain
	}
	return slices.Concat([]byte{0xff, 0xff}, e.array(high), e.array(low))
}

// add writes the commands of a sequence in the half that begins at start.
func (m *mermaidChunk) add(s sequence, start int, preferFar bool) {
	place := s.distance - (s.pos + s.literals - start)
	isFar := s.distance >= 1<<16 || preferFar && place >= 0 && s.match >= 8
	switch {
	case isFar:
		m.addLiterals(s.literals, 0)
		m.addFar(s.match, place, start)
	case s.match >= 91:
		m.addLiterals(s.literals, 0)
		m.addLong(1, s.match-91)
		m.near = append(m.near, s.distance)
	default:
		command := m.addLiterals(s.literals, 7) | min(s.match, 15)<<3
		if s.distance == m.distance {
			command |= 0x80
		} else {
			m.near = append(m.near, s.distance)
		}
		m.commands = append(m.commands, byte(command))
		for left := s.match - 15; left > 0; left -= 15 {
			m.commands = append(m.commands, byte(0x80|min(left, 15)<<3))
		}
	}
	m.distance = s.distance
}

// addLiterals writes commands until at most keep literals are left, and returns their number.
func (m *mermaidChunk) addLiterals(n, keep int) int {
	if n >= 64 {
		m.addLong(0, n-64)
		return 0
	}
	for ; n > keep; n -= min(n, 7) {
		m.commands = append(m.commands, byte(0x80|min(n, 7)))
	}
	return n
}

func (m *mermaidChunk) addLong(command byte, extra int) {
	m.commands = append(m.commands, command)
	if extra <= 251 {
		m.extras = append(m.extras, byte(extra))
		return
	}
	m.extras = littleEndian(append(m.extras, byte(252+extra%4)), (extra-252)/4, 2)
}

func (m *mermaidChunk) addFar(match, place, start int) {
	const long = 0xc00000
	if match >= 29 {
		m.addLong(2, match-29)
	} else {
		m.commands = append(m.commands, byte(match-5))
	}
	m.farCount++
	if place < long || start < long-1 {
		m.far = littleEndian(m.far, place, 3)
		return
	}
	m.far = append(littleEndian(m.far, long|place, 3), byte((place-long)>>22))
}
