package oodle

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/oodletest"
)

// sample mixes what game data has: words, rows of numbers, runs, short patterns, noise and copies.
func sample(seed uint64, size int) []byte {
	random := rand.New(rand.NewPCG(seed, 1))
	words := strings.Fields("Actor Component Transform Material /Game/Maps/Harbour None StructProperty Location 0.500000 Name")
	data := make([]byte, 0, size+4096)
	for len(data) < size {
		n := 1 + random.IntN(1<<random.IntN(10))
		switch random.IntN(16) {
		case 0:
			data = append(data, bytes.Repeat([]byte("\x00\x00\x00\x01ab\x00\x00\x00\xff")[random.IntN(10):], n/4)...)
		case 1:
			for range n {
				data = append(data, byte(random.IntN(1<<random.IntN(9))))
			}
		case 2, 3:
			for i := range n / 8 {
				data = append(data, byte(i), 0, byte(random.IntN(4)), 0x3f)
			}
		case 4, 5, 6, 7, 8, 9:
			from := random.IntN(len(data) + 1)
			data = append(data, data[from:min(from+n/4+4, len(data))]...)
		default:
			data = fmt.Appendf(data, "%s_%d ", words[random.IntN(len(words))], random.IntN(n))
		}
	}
	return data[:size]
}

// everyOption has each format with each of its literal modes and each coding of arrays.
func everyOption() (all []oodletest.Options) {
	for _, format := range []oodletest.Format{oodletest.Kraken, oodletest.Mermaid, oodletest.Leviathan} {
		for mode := range int(lastMode) + 1 {
			for arrays := oodletest.Stored; arrays <= oodletest.Mixed && (mode < 2 || format == oodletest.Leviathan); arrays++ {
				i := len(all)
				all = append(all, oodletest.Options{
					Format: format, Mode: mode, Arrays: arrays, Scale: []int{0, 1, 4}[i%3], Seed: uint64(i),
					CommandLists: (i+mode)%2 == 0, PreferFar: (i+mode)%2 == 0, Checksum: i%7 == 0,
				})
			}
		}
	}
	return all
}

func roundTrip(t *testing.T, plain []byte, o oodletest.Options) (storedSize int) {
	t.Helper()
	stream, got := oodletest.Compress(plain, o), bytes.Repeat([]byte{0xaa}, len(plain)+slack)
	if err := Decode(got[:len(plain)], stream); err != nil {
		t.Fatalf("%+v, %d bytes: %v", o, len(plain), err)
	}
	if !bytes.Equal(got[:len(plain)], plain) || bytes.Count(got[len(plain):], []byte{0xaa}) != slack {
		t.Fatalf("%+v, %d bytes: wrong output", o, len(plain))
	}
	return len(stream)
}

func TestEveryModeComesBack(t *testing.T) {
	for i, o := range everyOption() {
		size := 6000 + i
		if o.Arrays == oodletest.Mixed {
			size = blockSize + chunkSize/2 + 999
		}
		if stored := roundTrip(t, sample(o.Seed, size), o); stored >= size {
			t.Errorf("%+v: the data was stored, so the mode was not tried", o)
		}
	}
}

func TestEveryCodingOfAnArray(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for seed := range uint64(400) {
		plain, alphabet := []byte(nil), 1+random.IntN(1<<random.IntN(9))
		for range 1 + random.IntN(600) {
			symbol := byte(random.IntN(1+random.IntN(alphabet)) * int(seed|1))
			plain = append(plain, bytes.Repeat([]byte{symbol}, 1+random.IntN(1<<random.IntN(9))*random.IntN(2)*random.IntN(2))...)
		}
		roundTrip(t, plain, oodletest.Options{Format: oodletest.Kraken, NoMatches: true, Arrays: oodletest.Coding(seed % 10), Seed: seed})
	}
}

func TestEverySmallSize(t *testing.T) {
	options := everyOption()
	for size := range 300 {
		roundTrip(t, bytes.Repeat([]byte("abcabcabd"), 40)[:size], options[size%len(options)])
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestBlocksAndChunksThatDoNotCompress(t *testing.T) {
	plain := slices.Concat(noise(blockSize+chunkSize), sample(1, chunkSize), make([]byte, blockSize), noise(blockSize + chunkSize + 99)[blockSize+chunkSize:])
	roundTrip(t, plain, oodletest.Options{Format: oodletest.Kraken, Arrays: oodletest.Huffman})
}

func TestMatchesFromFarBack(t *testing.T) {
	first := noise(blockSize)[:40000]
	plain := slices.Concat(first, make([]byte, 17<<20), first)
	for _, format := range []oodletest.Format{oodletest.Kraken, oodletest.Mermaid} {
		if stored := roundTrip(t, plain, oodletest.Options{Format: format, Mode: 1}); stored > len(first)*3/2 {
			t.Errorf("format %d: %d bytes, so the match was not used", format, stored)
		}
	}
}

func TestThousandsOfFarPlaces(t *testing.T) {
	plain := noise(halfSize / 4)
	plain = append(plain, make([]byte, halfSize-len(plain))...)
	for i := range halfSize / 12 {
		plain = append(plain, plain[8+i*997%16000:][:12]...)
	}
	roundTrip(t, plain, oodletest.Options{Format: oodletest.Mermaid, Mode: 1, PreferFar: true})
}

// spelledOut is written byte by byte, so it does not depend on the test encoder.
// It is eight plain bytes, two literals, a match of 20 from 10 back, and a last literal.
const spelledOut = "8c06 00001c 88001a 6c69676874686f75 000003736521 8001fe 00000102 800103 0080"

func TestStreamSpelledOut(t *testing.T) {
	stream, _ := hex.DecodeString(strings.ReplaceAll(spelledOut, " ", ""))
	got := make([]byte, 31)
	if err := Decode(got, stream); err != nil || string(got) != "lighthouselighthouselighthouse!" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadStreamsGiveErrors(t *testing.T) {
	plain := sample(3, 1500)
	for _, o := range everyOption()[:50] {
		stream := oodletest.Compress(plain, o)
		for name, err := range map[string]error{
			"cut":     Decode(make([]byte, len(plain)), stream[:len(stream)-1]),
			"longer":  Decode(make([]byte, len(plain)), append(stream, 0)),
			"smaller": Decode(make([]byte, len(plain)-1), stream),
			"larger":  Decode(make([]byte, len(plain)+1), stream),
		} {
			if !errors.Is(err, ErrCorrupt) {
				t.Errorf("%+v, %s: %v", o, name, err)
			}
		}
	}
	err := Decode(make([]byte, 9), []byte{0x8c, 11, 0, 0, 0, 0})
	if !errors.Is(err, errors.ErrUnsupported) || errors.Is(err, ErrCorrupt) || !strings.Contains(err.Error(), "format 11") {
		t.Errorf("an older codec: %v", err)
	}
}

// What dst held before must not show in the result, even of a damaged stream.
func decodeTwice(t *testing.T, stream []byte, size int) {
	a, b := make([]byte, size), bytes.Repeat([]byte{0xff}, size)
	errA, errB := Decode(a, stream), Decode(b, stream)
	if fmt.Sprint(errA) != fmt.Sprint(errB) || errA == nil && !bytes.Equal(a, b) {
		t.Fatalf("one stream has two results: %v and %v", errA, errB)
	}
}

func TestFlippedBits(t *testing.T) {
	random, plain := rand.New(rand.NewPCG(4, 4)), sample(4, 3000)
	for _, o := range everyOption() {
		stream := oodletest.Compress(plain, o)
		for range 60 {
			damaged := slices.Clone(stream)
			damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
			decodeTwice(t, damaged, len(plain))
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, o := range everyOption() {
		f.Add(oodletest.Compress(sample(o.Seed, 1200), o), uint32(1200))
	}
	f.Fuzz(func(t *testing.T, stream []byte, size uint32) { decodeTwice(t, stream, int(size%(2*blockSize))) })
}
