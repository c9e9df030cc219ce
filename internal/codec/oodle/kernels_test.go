package oodle

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// These compare each inner loop with its portable twin, on random input. Where
// there is no assembly, the two are the same function.

func randomDecoder(random *rand.Rand) *decoder {
	d := new(decoder)
	copy(d.arena[:], noise(4096))
	for i := range maxMatches {
		d.distances.items[i], d.lengths.items[i] = random.Uint32N(1<<20), random.Uint32N(300)
	}
	return d
}

func TestHuffmanTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	d := new(decoder)
	d.streams.load(noise(700)) // The streams run past both ends.
	for i := range d.huffman {
		d.huffman[i] = uint16(random.IntN(256)<<8 | 1 + random.IntN(maxCodeLength))
	}
	got, want := make([]byte, 300*roundSize), make([]byte, 300*roundSize)
	gotPos, wantPos := huffmanPositions{1, 2, 800}, huffmanPositions{1, 2, 800}
	huffmanRounds(got, &d.huffman, &d.streams, &gotPos)
	huffmanRoundsPortable(want, &d.huffman, &d.streams, &wantPos)
	if !bytes.Equal(got, want) || gotPos != wantPos {
		t.Errorf("the twins differ, and end at %v and %v", gotPos, wantPos)
	}
}

func TestCommandTwins(t *testing.T) {
	d := randomDecoder(rand.New(rand.NewPCG(2, 2)))
	commands := d.arena[:4096]
	got, want := make([]sequence, batchSize), make([]sequence, batchSize)
	a, b := d.newCommandState(), d.newCommandState()
	krakenSequences(got, commands, &a)
	krakenSequencesPortable(want, commands, &b)
	if !slices.Equal(got, want) || a != b {
		t.Error("Kraken's twins differ")
	}
	for _, mask := range []uint32{0, 7} {
		listsA := d.newByteLists(commands, commands[900:], commands[2000:])
		listsB := listsA
		leviathanSequences(got, &listsA, mask, 5, &a)
		leviathanSequencesPortable(want, &listsB, mask, 5, &b)
		if !slices.Equal(got, want) || a != b || listsA != listsB {
			t.Errorf("Leviathan's twins differ with mask %d", mask)
		}
	}
	x := mermaidState{near: &d.distances, far: &d.lengths, nextNear: maxMatches - 9}
	y := x
	for len(commands) >= batchSize {
		n := mermaidSequences(got, commands, &x)
		if n != mermaidSequencesPortable(want, commands, &y) || !slices.Equal(got[:n], want[:n]) || x != y {
			t.Fatal("Mermaid's twins differ")
		}
		commands = commands[min(n+1, len(commands)):]
	}
}

func TestCopyTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	number := func() uint32 { return random.Uint32N(1 << random.IntN(8)) }
	literals, start := noise(400)[:300], noise(900)
	for round := range 3000 {
		batch := make([]sequence, 1+random.IntN(20))
		for i := range batch {
			batch[i] = sequence{number(), number(), number() + uint32(round%3*4)}
		}
		a := window{out: slices.Clone(start), pos: 100, literals: literals, distance: 1 + number()%90, mode: literalMode(round % 2)}
		b := a
		b.out = slices.Clone(start)
		done := copyWide(&a, batch)
		if done != copyWidePortable(&b, batch) || a.nextLiteral != b.nextLiteral || a.distance != b.distance ||
			!bytes.Equal(a.out[:a.pos], b.out[:b.pos]) {
			t.Fatalf("the twins differ on %v", batch)
		}
	}
}
