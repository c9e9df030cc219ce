package lzma

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

// compareTwins decodes any bytes with both loops. A window that is full from the
// start keeps most random distances valid, so the input reaches every kind of symbol.
func compareTwins(t *testing.T, shape uint8, input []byte) {
	const history, room = 1 << 14, 4096
	type outcome struct {
		model       *model
		width, code uint64
		read        uint16
		output      []byte
		ok          bool
	}
	run := func(decode func(*model, coder, []byte, int, int, uint16) (coder, int, bool)) outcome {
		lc := uint32(shape) % 5
		m := newModel(lc, uint32(shape)/5%(5-lc), uint32(shape)/25%5)
		m.dictionary = history - 99
		c := coder{in: new(inputBuffer), width: math.MaxUint32}
		size := copy(c.in.data[:1<<15], input)
		c.code, c.in.at = min(uint64(binary.BigEndian.Uint32(c.in.data[:])), c.width-1), 4
		window := make([]byte, history+room+overshoot)
		_, _ = rand.NewChaCha8([32]byte{}).Read(window[:history])
		at, ok := history*int(shape&1), true
		for range 50 {
			m.reps[0] %= uint32(max(at, 1)) // Go on past a distance that is out of reach.
			if at == 0 {
				m.state = 0
			}
			c, at, ok = decode(m, c, window, at, history+room, uint16(size))
		}
		return outcome{m, c.width, c.code, c.in.at, window[:at], ok}
	}
	if got, want := run((*model).decode), run((*model).decodePortable); !reflect.DeepEqual(got, want) {
		t.Fatalf("the twins differ, after %d and %d bytes", len(got.output), len(want.output))
	}
}

func TestTwinsAgreeOnNoise(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	for shape := range 256 {
		input := make([]byte, 600)
		_, _ = source.Read(input)
		compareTwins(t, uint8(shape), input)
	}
}

func FuzzTwins(f *testing.F) {
	f.Add(uint8(53), bytes.Repeat([]byte("\xc3\x5a\xf0\x11\xe7"), 40))
	f.Fuzz(compareTwins)
}
