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
}

func TestMermaidTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	d, start := randomDecoder(random), noise(70000)
	for i := range d.distances.items {
		d.distances.items[i] %= 70000
	}
	for round := range 500 {
		x := mermaidState{far: &d.distances, nextFar: round, start: 60000}
		x.near = nearDistances{low: d.arena[round : round+40], high: d.arena[2*round:], step: 1 + round%2}
		a := window{out: slices.Clone(start[:65000+round]), pos: 64900, literals: d.arena[:150], distance: 6 + uint32(round), mode: literalMode(round / 2 % 2)}
		b, y, commands := a, x, d.arena[4*round:][:round%70]
		b.out = slices.Clone(a.out)
		if mermaidCommands(&a, commands, &x) != mermaidCommandsPortable(&b, commands, &y) ||
			!sameWindow(a, b) || x.nextFar != y.nextFar || x.near.next != y.near.next {
			t.Fatalf("the twins differ on %v", commands)
		}
	}
}

func sameWindow(a, b window) bool {
	return a.nextLiteral == b.nextLiteral && a.distance == b.distance && bytes.Equal(a.out[:a.pos], b.out[:b.pos])
}

func TestTANSTwins(t *testing.T) {
	d := new(decoder)
	d.streams.load(noise(700))
	d.tans.build(&tansWeights{1, 1, 2, 44, 2000}, 11)
	got, want := make([]byte, 5000), make([]byte, 5000)
	a := tansDecoding{states: [tansDecoders]uint64{0, 2047, 2046, 7, 900}, forward: 3, backward: 9}
	b := a
	tansRounds(got, &d.tans, &d.streams, &a)
	tansRoundsPortable(want, &d.tans, &d.streams, &b)
	if !bytes.Equal(got, want) || a != b {
		t.Errorf("the twins differ, and end with %v and %v", a, b)
	}
}

func TestGatherTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	d, batch, total := randomDecoder(random), make([]sequence, 200), 0
	for i := range batch {
		batch[i] = sequence{literals: random.Uint32N(40), match: random.Uint32N(9)}
		total += int(batch[i].literals)
	}
	got, want := make([]byte, total+slack), make([]byte, total+slack)
	a := d.newByteLists(d.arena[:], d.arena[900:], d.arena[2000:], d.arena[2500:])
	b := a
	gatherByPosition4(got, batch, &a, 7)
	gatherByPosition4Portable(want, batch, &b, 7)
	if !bytes.Equal(got[:total], want[:total]) || a != b {
		t.Errorf("the twins differ, and end at %v and %v", a.next, b.next)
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
		if done != copyWidePortable(&b, batch) || !sameWindow(a, b) {
			t.Fatalf("the twins differ on %v", batch)
		}
	}
}
