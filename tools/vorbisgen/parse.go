package main

import (
	"math"
	"math/bits"
)

const packetStart = "\x05vorbis"

// setup is a setup header, as in section 4.2.4 of the Vorbis I specification.
// Its codebooks are those that the floors and residues point at.
type setup struct {
	times, floors, residues, mappings, modes []part
}

// part is the fields of one codebook, floor, residue, mapping or mode.
type part []field

type field struct {
	value, width int
	// book is the codebook that the field names, if any. Then value is what the
	// format adds to its number, and order is that number in the stock header.
	book  *part
	order int
}

// parser reads what libvorbis has just written, so it trusts its input.
type parser struct {
	packet []byte
	pos    int
	books  []part
	part   part
}

func parseSetup(packet []byte, channels int) (s setup) {
	p := &parser{packet: packet, pos: 8 * len(packetStart)}
	p.books = p.list(8, p.codebook)
	s.times = p.list(6, func() { p.read(16) })
	s.floors = p.list(6, p.floor)
	s.residues = p.list(6, p.residue)
	s.mappings = p.list(6, func() { p.mapping(channels) })
	s.modes = p.list(6, func() { p.skip(1, 16, 16, 8) })
	return s
}

func (p *parser) list(countWidth int, read func()) []part {
	parts := make([]part, p.read(countWidth)+1)
	for i := range parts {
		p.part = nil
		read()
		parts[i] = p.part
	}
	return parts
}

func (p *parser) read(width int) (value int) {
	for i := range width {
		value |= int(p.packet[p.pos/8]>>(p.pos%8)&1) << i
		p.pos++
	}
	p.part = append(p.part, field{value: value, width: width})
	return value
}

func (p *parser) skip(widths ...int) {
	for _, width := range widths {
		p.read(width)
	}
}

func (p *parser) repeat(count, width int) {
	for range count {
		p.read(width)
	}
}

// book reads the number of a codebook plus bias. Less than that names none.
func (p *parser) book(bias int) {
	if number := p.read(8) - bias; number >= 0 {
		p.part[len(p.part)-1] = field{value: bias, width: 8, book: &p.books[number], order: number}
	}
}

func (p *parser) codebook() {
	p.read(24)
	dimensions, entries := p.read(16), p.read(24)
	p.codeLengths(entries)
	lookup := p.read(4)
	if lookup == 0 {
		return
	}
	p.repeat(4, 16)
	width, values := p.read(4)+1, entries*dimensions
	p.read(1)
	if lookup == 1 {
		values = int(math.Pow(float64(entries)+0.5, 1/float64(dimensions)))
	}
	p.repeat(values, width)
}

func (p *parser) codeLengths(entries int) {
	if ordered := p.read(1) == 1; ordered {
		p.read(5)
		for entries > 0 {
			entries -= p.read(bits.Len(uint(entries)))
		}
		return
	}
	sparse := p.read(1) == 1
	for range entries {
		if !sparse || p.read(1) == 1 {
			p.read(5)
		}
	}
}

// floor reads one of type 1, the only type that libvorbis writes.
func (p *parser) floor() {
	p.read(16)
	partitions, classes := make([]int, p.read(5)), 0
	for i := range partitions {
		partitions[i] = p.read(4)
		classes = max(classes, partitions[i]+1)
	}
	dimensions := make([]int, classes)
	for i := range dimensions {
		dimensions[i] = p.read(3) + 1
		subclassBits := p.read(2)
		if subclassBits > 0 {
			p.book(0)
		}
		for range 1 << subclassBits {
			p.book(1)
		}
	}
	p.read(2)
	rangeBits := p.read(4)
	for _, class := range partitions {
		p.repeat(dimensions[class], rangeBits)
	}
}

// residueEnd is the place of "end" among a residue's fields.
const residueEnd = 2

func (p *parser) residue() {
	p.skip(16, 24, 24, 24)
	classes, books := p.read(6)+1, 0
	p.book(0)
	for range classes {
		books += bits.OnesCount(uint(p.read(3)))
		if p.read(1) == 1 {
			books += bits.OnesCount(uint(p.read(5)))
		}
	}
	for range books {
		p.book(0)
	}
}

func (p *parser) mapping(channels int) {
	p.read(16)
	submaps := 1
	if p.read(1) == 1 {
		submaps += p.read(4)
	}
	if p.read(1) == 1 {
		p.repeat(2*(p.read(8)+1), bits.Len(uint(channels-1)))
	}
	p.read(2)
	if submaps > 1 {
		p.repeat(channels, 4)
	}
	p.repeat(3*submaps, 8)
}
