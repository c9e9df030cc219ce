package oodletest

import "encoding/binary"

const (
	prefixSize    = 8
	firstDistance = 8
)

// sequence is the literals that start at pos, and then a match. Only the last
// of a chunk, or of half of one, has no match.
type sequence struct{ pos, literals, match, distance int }

// parse finds matches greedily, from the last place that had the same four bytes.
func (e *encoder) parse(start, end int) (sequences []sequence) {
	start = max(start, prefixSize)
	for at := start; at+4 <= end; {
		slot := &e.latest[binary.LittleEndian.Uint32(e.plain[at:])*2654435761>>16]
		from, n := int(*slot)-1, 0
		for from >= 0 && at+n < end && e.plain[from+n] == e.plain[at+n] {
			n++
		}
		if !e.canCode(n, at-from) {
			if at-from >= firstDistance || from < 0 {
				*slot = int32(at + 1)
			}
			at++
			continue
		}
		sequences = append(sequences, sequence{start, at - start, n, at - from})
		*slot = int32(at + 1)
		at += n
		start = at
	}
	return append(sequences, sequence{pos: start, literals: end - start})
}

func (e *encoder) canCode(match, distance int) bool {
	if e.Format == Mermaid {
		return match >= 8 || match >= 4 && distance < 1<<16
	}
	return match >= 4 && (e.Scale > 0 || distance >= firstDistance)
}

// literalLists deals the literals to the lists of the mode.
func (e *encoder) literalLists(sequences []sequence) [][]byte {
	lists, distance := make([][]byte, [...]int{1, 1, 2, 4, 16, 16}[e.Mode]), firstDistance
	for _, s := range sequences {
		for at := s.pos; at < s.pos+s.literals; at++ {
			literal, list := e.plain[at]-e.plain[at-distance], at%len(lists)
			switch e.Mode {
			case 1:
				literal = e.plain[at]
			case 2:
				list = 1 - min(at-s.pos, 1)
			case 4:
				literal, list = e.plain[at], int(e.plain[at-1]/16)
			}
			lists[list] = append(lists[list], literal)
		}
		if s.match > 0 {
			distance = s.distance
		}
	}
	return lists
}
