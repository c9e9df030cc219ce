package main

import "slices"

type header struct {
	packet []byte
	modes  int
}

func (s setup) withFloors(floors []part) setup {
	s.floors = floors
	return s
}

// appendEveryEnd adds a header for each way in which the residues from index on can end.
func (s setup) appendEveryEnd(all []header, index, channels int) []header {
	if index == len(s.residues) {
		return append(all, s.header())
	}
	limit := []int{128, 1024}[index] * channels
	s.residues = slices.Clone(s.residues)
	s.residues[index] = slices.Clone(s.residues[index])
	for end := limit; end > limit/2; end -= 32 {
		s.residues[index][residueEnd].value = end
		all = s.appendEveryEnd(all, index+1, channels)
	}
	return all
}

// usedBooks numbers the codebooks as libvorbis does: those of the floors in their
// old order, then those of the residues by first use.
func (s setup) usedBooks() (books []*part) {
	ofFloors := slices.Concat(s.floors...)
	slices.SortStableFunc(ofFloors, func(a, b field) int { return a.order - b.order })
	for _, f := range append(ofFloors, slices.Concat(s.residues...)...) {
		if f.book != nil && !slices.Contains(books, f.book) {
			books = append(books, f.book)
		}
	}
	return books
}

func (s setup) header() header {
	w := writer{packet: []byte(packetStart), pos: 8 * len(packetStart), books: s.usedBooks()}
	w.write(len(w.books)-1, 8)
	for _, book := range w.books {
		w.part(*book)
	}
	for _, parts := range [][]part{s.times, s.floors, s.residues, s.mappings, s.modes} {
		w.write(len(parts)-1, 6)
		for _, p := range parts {
			w.part(p)
		}
	}
	w.write(1, 1) // the framing bit
	return header{w.packet, len(s.modes)}
}

type writer struct {
	packet []byte
	pos    int
	books  []*part
}

func (w *writer) part(p part) {
	for _, f := range p {
		if f.book != nil {
			f.value += slices.Index(w.books, f.book)
		}
		w.write(f.value, f.width)
	}
}

func (w *writer) write(value, width int) {
	for i := range width {
		if w.pos%8 == 0 {
			w.packet = append(w.packet, 0)
		}
		w.packet[w.pos/8] |= byte(value >> i & 1 << (w.pos % 8))
		w.pos++
	}
}
