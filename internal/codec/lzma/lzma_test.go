package lzma

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/iotest"

	xz "github.com/ulikunitz/xz/lzma"
)

// sample mixes literals, runs and matches at near and far distances.
func sample(seed uint64, size int) []byte {
	rng := rand.New(rand.NewPCG(seed, 0))
	data := []byte{1}
	for len(data) < size {
		if rng.IntN(3) == 0 {
			data = binary.AppendUvarint(data, rng.Uint64()>>rng.IntN(64))
			continue
		}
		distance := 1 + rng.IntN(min(len(data), 1<<rng.IntN(20)))
		for range 1 + rng.IntN(1<<rng.IntN(10)) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:size]
}

func encode(t testing.TB, config xz.WriterConfig, data []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := config.NewWriter(&out)
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return append(out.Bytes()[:PropertiesSize], out.Bytes()[xz.HeaderLen:]...)
}

func compress(t testing.TB, data []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Compress(&out, bytes.NewReader(data), int64(len(data))); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func decode(stream io.Reader, size int) ([]byte, error) {
	r, err := NewReader(stream, int64(size))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func oracle(stream []byte, size int) ([]byte, error) {
	header := binary.LittleEndian.AppendUint64(bytes.Clone(stream[:PropertiesSize]), uint64(size))
	r, err := xz.NewReader(bytes.NewReader(append(header, stream[PropertiesSize:]...)))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func TestEveryShapeOfStream(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(60) {
		data := sample(seed, 1+rng.IntN(1<<rng.IntN(17)))
		lc := rng.IntN(5)
		config := xz.WriterConfig{
			Properties: &xz.Properties{LC: lc, LP: rng.IntN(5 - lc), PB: rng.IntN(5)},
			DictCap:    minDictionary << rng.IntN(6),
			Size:       int64(len(data)),
			EOSMarker:  seed%2 == 0,
		}
		got, err := decode(iotest.OneByteReader(bytes.NewReader(encode(t, config, data))), len(data))
		if err != nil || !bytes.Equal(got, data) {
			t.Errorf("seed %d, %v: %d of %d bytes, error %v", seed, config.Properties, len(got), len(data), err)
		}
	}
}

func TestWindowSlides(t *testing.T) {
	data := sample(7, 3<<20)
	got, err := decode(bytes.NewReader(compress(t, data)), len(data))
	if err != nil || !bytes.Equal(got, data) {
		t.Errorf("%d of %d bytes, error %v", len(got), len(data), err)
	}
}

func TestEmptyStream(t *testing.T) {
	if got, err := decode(bytes.NewReader(compress(t, nil)), 0); len(got) != 0 || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestReadContract(t *testing.T) {
	data := sample(3, 5000)
	r, err := NewReader(bytes.NewReader(compress(t, data)), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if err := iotest.TestReader(r, data); err != nil {
		t.Error(err)
	}
}

func TestCutStreamGivesOnlyTrueBytes(t *testing.T) {
	data := sample(4, 3000)
	stream := compress(t, data)
	for n := range len(stream) {
		got, err := decode(bytes.NewReader(stream[:n]), len(data))
		if !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.HasPrefix(data, got) {
			t.Fatalf("cut to %d: %d bytes, error %v", n, len(got), err)
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	data := sample(5, 3000)
	stream := compress(t, data)
	for at := PropertiesSize; at < len(stream); at++ {
		damaged := bytes.Clone(stream)
		damaged[at] ^= 0x10
		if got, err := decode(bytes.NewReader(damaged), len(data)); err == nil && !bytes.Equal(got, data) {
			t.Errorf("a change at %d of %d gave wrong bytes and no error", at, len(stream))
		}
	}
}

func FuzzReader(f *testing.F) {
	for seed := range uint64(4) {
		data := sample(seed, 50<<seed)
		f.Add(compress(f, data), uint16(len(data)))
		f.Add(encode(f, xz.WriterConfig{DictCap: minDictionary}, data), uint16(len(data)))
	}
	f.Fuzz(func(t *testing.T, stream []byte, size uint16) {
		got, err := decode(bytes.NewReader(stream), int(size))
		if err != nil || size == 0 {
			return
		}
		stream = bytes.Clone(stream)
		binary.LittleEndian.PutUint32(stream[1:], 1<<16) // the oracle allocates what is claimed
		if want, _ := oracle(stream, int(size)); !bytes.Equal(got, want) {
			t.Errorf("got %x, want %x", got, want)
		}
	})
}

// BenchmarkDecode times both decoders, on a real bundle if there is a corpus.
func BenchmarkDecode(b *testing.B) {
	size := 8 << 20
	stream, err := os.ReadFile(filepath.Join(os.Getenv("ASSETLENS_CORPUS"), "unity/dokotas/hat01-lzma.bundle"))
	if err == nil {
		stream, size = stream[0x90:], 0xd5fd08
	} else {
		stream = compress(b, sample(1, size))
	}
	b.Run("ours", func(b *testing.B) {
		b.SetBytes(int64(size))
		buffer := make([]byte, 64<<10)
		for b.Loop() {
			r, err := NewReader(bytes.NewReader(stream), int64(size))
			for err == nil {
				_, err = r.Read(buffer)
			}
			if !errors.Is(err, io.EOF) {
				b.Fatal(err)
			}
		}
	})
	b.Run("ulikunitz", func(b *testing.B) {
		b.SetBytes(int64(size))
		for b.Loop() {
			if _, err := oracle(stream, size); err != nil {
				b.Fatal(err)
			}
		}
	})
}
