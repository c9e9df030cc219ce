package il2cpptest

import (
	"encoding/binary"
	"slices"
)

// Format is a kind of binary, and a way of storing its pointers.
type Format string

// The formats.
const (
	Wasm        Format = "wasm"
	WasmThreads Format = "wasm-threads" // passive segments, which code puts in place
	AsmMemory   Format = "asm-memory"
	PE32        Format = "pe32"
	PE64        Format = "pe64"
	ELF32       Format = "elf32"        // REL entries that add a symbol's address
	ELF64       Format = "elf64"        // entries with addends, over zeros
	ELFPacked   Format = "elf-packed"   // the same in Android's APS2 form
	MachO       Format = "mach-o"       // plain pointers
	MachOChain  Format = "mach-o-chain" // chained fixups, in a universal file
)

// Formats returns every format.
func Formats() []Format {
	return []Format{Wasm, WasmThreads, AsmMemory, PE32, PE64, ELF32, ELF64, ELFPacked, MachO, MachOChain}
}

// Binary returns a program with the type table, behind filler bytes that a search must pass over.
func (c *Code) Binary(format Format, filler int) []byte {
	switch format {
	case Wasm, WasmThreads:
		return c.wasm(format == WasmThreads, filler)
	case AsmMemory:
		return c.data(4, 1024, filler, asStored)
	case PE32:
		return c.pe(4, filler)
	case PE64:
		return c.pe(8, filler)
	case ELF32, ELF64, ELFPacked:
		return c.elf(format, filler)
	}
	return c.machO(format == MachOChain, filler)
}

func asStored(_, target uint64) uint64 { return target }

// data lays the filler and the words out at an address. store gives what the file holds for a pointer.
func (c *Code) data(wordSize int, address uint64, filler int, store func(at, target uint64) uint64) []byte {
	var r records
	r.Data = fill(filler &^ 7)
	first := address + uint64(r.Len())
	for _, w := range c.words {
		value := uint64(w.value)
		if w.isPointer {
			value = store(address+uint64(r.Len()), first+value*uint64(wordSize))
		}
		r.Uint(value, wordSize)
	}
	return r.Data
}

// fill returns bytes of every value, so that a search for a first byte cannot race through them.
func fill(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(uint32(i) * 2654435761 >> 24)
	}
	return data
}

func (r *records) unsignedLEB(value int) { r.Data = binary.AppendUvarint(r.Data, uint64(value)) }

func (r *records) signedLEB(values ...int) {
	for _, value := range values {
		for ; value < -64 || value > 63; value >>= 7 {
			r.U8(byte(value) | 0x80)
		}
		r.U8(byte(value) & 0x7f)
	}
}

// wasm leaves out runs of zeros, as Emscripten does, so records straddle segments.
func (c *Code) wasm(threads bool, filler int) []byte {
	const base, longestRun = 1024, 3
	var code, segments records
	memory := c.data(4, base, 0, asStored)
	for start, end := 0, 0; start < len(memory); start = max(end, start+1) {
		for end = start; slices.ContainsFunc(memory[end:min(end+longestRun, len(memory))], func(b byte) bool { return b != 0 }); {
			end++
		}
		if end == start {
			continue
		}
		segments.put(1, bit(threads, 1))
		if threads {
			for _, constant := range []int{base + start, 0, end - start} {
				code.U8(0x41)
				code.signedLEB(constant)
			}
			code.put(1, 0xfc, 0x08)
			code.unsignedLEB(segments.count)
			code.U8(0)
		} else {
			segments.U8(0x41)
			segments.signedLEB(base + start)
			segments.U8(0x0b)
		}
		segments.unsignedLEB(end - start)
		segments.Bytes(memory[start:end])
		segments.count++
	}
	code.Bytes(fill(filler))
	var module records
	module.Bytes([]byte("\x00asm\x01\x00\x00\x00"))
	for i, section := range []records{code, segments} {
		content := append(binary.AppendUvarint(nil, uint64(section.count)), section.Data...)
		module.put(1, 10+i)
		module.unsignedLEB(len(content))
		module.Bytes(content)
	}
	return module.Data
}

// headerSize is the room that the native formats have for their headers.
const headerSize = 512

func (r *records) padHeader() { r.Zeros(headerSize - r.Len()) }

func (c *Code) pe(wordSize, filler int) []byte {
	const sectionAddress = 0x1000
	base := uint64(0x10000000) << bit(wordSize == 8, 8)
	data := c.data(wordSize, base+sectionAddress, filler, asStored)
	var r records
	r.Bytes([]byte("MZ"))
	r.Zeros(58)
	r.put(4, 64, 'P'|'E'<<8)
	r.put(2, 0x8664, 1, 0, 0, 0, 0, 0, 0, 80+4*wordSize, 0x2022)
	r.put(2, 0x10b+bit(wordSize == 8, 0x100))
	r.Zeros(22 + bit(wordSize == 4, 4))
	r.Uint(base, wordSize)
	r.Zeros(48 + 4*wordSize)
	r.Bytes([]byte(".data\x00\x00\x00"))
	r.put(4, len(data), sectionAddress, len(data), headerSize, 0, 0, 0, 0x40000040)
	r.padHeader()
	return append(r.Data, data...)
}

// elf maps the whole file at zero: its headers, a dynamic table, two symbols, the data and the relocations.
func (c *Code) elf(format Format, filler int) []byte {
	const dynamic, symbols, symbolValue = 256, 384, 256
	wordSize, machine, tag := 8, 183, 7
	var table records
	var previous struct{ at, target int }
	store := func(at, target uint64) uint64 {
		table.put(8, int(at), 1027, int(target))
		return 0
	}
	switch format {
	case ELF32:
		wordSize, machine, tag = 4, 40, 17
		store = func(at, target uint64) uint64 {
			table.put(4, int(at), 1<<8|2)
			return target - symbolValue
		}
	case ELFPacked:
		tag = 0x60000011
		store = func(at, target uint64) uint64 {
			table.signedLEB(int(at)-previous.at, int(target)-previous.target)
			previous.at, previous.target = int(at), int(target)
			table.count++
			return 0
		}
	}
	data := c.data(wordSize, headerSize, filler, store)
	if format == ELFPacked {
		var start records
		start.Bytes([]byte("APS2"))
		start.signedLEB(table.count, 0, table.count, 9, 1027) // one group with addends, all of one kind
		table.Data = append(start.Data, table.Data...)
	}
	r := elfHeaders(wordSize, machine, [][3]int{{1, 0, headerSize + len(data) + table.Len()}, {2, dynamic, 8 * wordSize}})
	r.Zeros(dynamic - r.Len())
	r.put(wordSize, 6, symbols, tag, headerSize+len(data), tag+1, table.Len(), 0, 0)
	r.Zeros(symbols + 16 - r.Len())
	r.put(4, 0, symbolValue)
	r.padHeader()
	return slices.Concat(r.Data, data, table.Data)
}

// elfHeaders takes the kind, offset and size of each segment.
func elfHeaders(wordSize, machine int, segments [][3]int) *records {
	const readWrite = 6
	r := &records{}
	r.put(1, 0x7f, 'E', 'L', 'F', wordSize/4, 1, 1)
	r.Zeros(9)
	r.put(2, 3, machine, 1, 0)
	r.put(wordSize, 0, 64, 0)
	r.put(2, 0, 0, 64, 8+6*wordSize, len(segments))
	r.Zeros(64 - r.Len())
	for _, s := range segments {
		r.put(4, s[0])
		r.putIf(wordSize == 8, readWrite)
		r.put(wordSize, s[1], s[1], s[1], s[2], s[2])
		r.putIf(wordSize == 4, readWrite)
		r.put(wordSize, 8)
	}
	return r
}

func (c *Code) machO(chained bool, filler int) []byte {
	const base, fixups, slice = 1 << 32, 256, 64
	store := asStored
	if chained {
		store = func(_, target uint64) uint64 { return 2<<51 | (target - base) }
	}
	data := c.data(8, base+headerSize, filler, store)
	var r records
	r.U32(0xfeedfacf)
	r.put(4, 0x0100000c, 0, 6, 1+bit(chained, 1), 72+bit(chained, 16), 0, 0)
	r.put(4, 0x19, 72)
	r.Zeros(16)
	r.I64(base)
	r.put(8, headerSize+len(data), 0, headerSize+len(data))
	r.put(4, 3, 3, 0, 0)
	if !chained {
		r.padHeader()
		return append(r.Data, data...)
	}
	r.U32(0x80000034)
	r.put(4, 16, fixups, 64)
	r.Zeros(fixups - r.Len())
	r.put(4, 0, 28, 0, 0, 0, 0, 0, 2, 0, 12, 24)
	r.put(2, 0x4000, 6)
	r.padHeader()
	var universal records
	universal.BigEndian = true
	universal.U32(0xcafebabe)
	universal.put(4, 1, 0x0100000c, 0, slice, headerSize+len(data), 6)
	universal.Zeros(slice - universal.Len())
	return slices.Concat(universal.Data, r.Data, data)
}
