package texture

import (
	"bytes"
	"hash/crc32"
	"strings"
	"testing"
)

// bitWriter writes from the highest bit of each byte.
type bitWriter struct {
	data  []byte
	count int
}

func (w *bitWriter) put(v, bits int) {
	for i := bits - 1; i >= 0; i-- {
		if w.count%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.count/8] |= byte(v >> i & 1 << (7 - w.count%8))
		w.count++
	}
}

// flatCodes writes codes whose symbols are plain numbers of so many bits, and
// then noise, which such codes always accept.
func flatCodes(noiseSize int, sizes ...int) []byte {
	var w bitWriter
	for _, size := range sizes {
		w.put(1<<size, 14)
		w.put(len(lengthSymbolOrder), 5)
		for _, symbol := range lengthSymbolOrder {
			w.put(map[int]int{size: 1, 19: 1}[int(symbol)], 3)
		}
		w.put(0, 1)
		w.put(0b100, 3) // a run of three
		for range 1<<size - 4 {
			w.put(0, 1)
		}
	}
	return append(w.data, noiseBytes(3, noiseSize)...)
}

// crunchNoise returns a valid file with random palettes of 32 entries, and random blocks.
func crunchNoise(c Crunch, format byte, width, height, faces int) []byte {
	file := make([]byte, crunchOffsetsAt+4)
	copy(file, "Hx\x00\x4a")
	be.PutUint16(file[crunchWidthAt:], uint16(width))
	be.PutUint16(file[crunchHeightAt:], uint16(height))
	file[crunchLevelsAt], file[crunchFacesAt], file[crunchFormatAt] = 1, byte(faces), format
	put24 := func(at, v int) { copy(file[at:], be.AppendUint32(nil, uint32(v))[1:]) }
	endpoints, layoutBits := flatCodes(200, 5, 6), 8
	if format >= 10 {
		endpoints = flatCodes(200, 3)
	}
	if c == CrunchOriginal {
		layoutBits = 9
	}
	for i, palette := range [][]byte{endpoints, flatCodes(200, 4), flatCodes(200, 8), flatCodes(200, 6)} {
		put24(crunchPalettesAt+8*i, len(file))
		put24(crunchPalettesAt+8*i+3, len(palette))
		file[crunchPalettesAt+8*i+7] = 32
		file = append(file, palette...)
	}
	codes := flatCodes(0, layoutBits, 5, 5, 5, 5)
	be.PutUint16(file[crunchTablesAt:], uint16(len(codes)))
	put24(crunchTablesAt+2, len(file))
	file = append(file, codes...)
	be.PutUint32(file[crunchOffsetsAt:], uint32(len(file)))
	file = append(file, noiseBytes(4, (width+8)*(height+8)*faces/4)...)
	be.PutUint32(file[crunchSizeAt:], uint32(len(file)))
	return file
}

// The pixels behind the sums were compared with those of crn_decomp.h and its fork.
var crunchKinds = []struct {
	name   string
	stream Crunch
	number byte
	format Format
	sum    uint32
}{
	{"original-BC1", CrunchOriginal, 0, BC1, 0x58bc0b06},
	{"original-BC3", CrunchOriginal, 2, BC3, 0x00865475},
	{"fork-BC1", CrunchFork, 0, BC1, 0x93772347},
	{"fork-BC3", CrunchFork, 2, BC3, 0x6ce4b284},
	{"fork-ETC1", CrunchFork, 10, ETC1, 0x24bb88b6},
	{"fork-ETC2", CrunchFork, 12, ETC2RGBA8, 0xb2c3ba60},
}

func TestCrunchNoise(t *testing.T) {
	for _, k := range crunchKinds {
		faces, err := k.stream.Unpack(crunchNoise(k.stream, k.number, 50, 43, 6))
		if err != nil || len(faces) != 6 {
			t.Fatalf("%s: %d faces, %v", k.name, len(faces), err)
		}
		if got := crc32.ChecksumIEEE(decode(t, faces[0]).Pix); got != k.sum || faces[5].Format != k.format {
			t.Errorf("%s: %#08x as %v", k.name, got, faces[5].Format)
		}
		if bytes.Equal(faces[0].Data, faces[5].Data) {
			t.Errorf("%s: two faces are the same", k.name)
		}
	}
}

func TestCrunchRefusals(t *testing.T) {
	for want, damage := range map[string]func(file []byte){
		"header is missing":   func(f []byte) { f[0] = 0 },
		"the header claims":   func(f []byte) { f[crunchSizeAt] = 1 },
		"over the limit":      func(f []byte) { copy(f[crunchWidthAt:], "\xff\xff\xff\xff") },
		"cannot fit":          func(f []byte) { copy(f[crunchWidthAt:], "\x40\x00\x40\x00") },
		"blocks end early":    func(f []byte) { f[crunchWidthAt+1] = 200 },
		"block format 7":      func(f []byte) { f[crunchFormatAt] = 7 },
		"cannot have 0 faces": func(f []byte) { f[crunchFacesAt] = 0 },
		"palette is empty":    func(f []byte) { f[crunchPalettesAt+7] = 0 },
		"lie outside":         func(f []byte) { f[crunchPalettesAt] = 1 },
		"invalid code":        func(f []byte) { f[crunchPalettesAt+15] = 2 },
	} {
		file := crunchNoise(CrunchFork, 2, 32, 32, 1)
		damage(file)
		if _, err := CrunchFork.Unpack(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestVerifyCrunch(t *testing.T) {
	if got := crc16([]byte("123456789")); got != 0xD64E {
		t.Errorf("the CRC's check value is %#x", got)
	}
	const header = crunchOffsetsAt + 4
	data := crunchNoise(CrunchFork, 0, 8, 8, 1)
	be.PutUint16(data[crunchHeaderSizeAt:], header)
	be.PutUint16(data[crunchDataCRCAt:], crc16(data[header:]))
	be.PutUint16(data[crunchHeaderCRCAt:], crc16(data[crunchSizeAt:header]))
	if err := VerifyCrunch(data); err != nil {
		t.Fatal(err)
	}
	for at := len("Hx"); at < len(data); at++ {
		data[at] ^= 0x80
		if VerifyCrunch(data) == nil {
			t.Errorf("a change at %d passes", at)
		}
		data[at] ^= 0x80
	}
}

func FuzzCrunch(f *testing.F) {
	for _, k := range crunchKinds {
		f.Add(k.stream == CrunchFork, crunchNoise(k.stream, k.number, 12, 20, 1))
	}
	f.Fuzz(func(t *testing.T, fork bool, data []byte) {
		stream := CrunchOriginal
		if fork {
			stream = CrunchFork
		}
		_ = VerifyCrunch(data) // it must not panic
		faces, _ := stream.Unpack(data)
		for _, face := range faces {
			decode(t, face)
		}
	})
}

func BenchmarkCrunch(b *testing.B) {
	for _, k := range crunchKinds {
		b.Run(k.name, func(b *testing.B) {
			file := crunchNoise(k.stream, k.number, 512, 512, 1)
			for b.Loop() {
				if _, err := k.stream.Unpack(file); err != nil {
					b.Fatal(err)
				}
			}
			reportPixels(b, 512*512)
		})
	}
}
