package spool

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// stream counts the bytes that are decoded from it, over all passes.
type stream struct {
	data    []byte
	decoded atomic.Int64
}

func newStream(size int) *stream {
	s := &stream{data: make([]byte, size)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(s.data)
	return s
}

func (s *stream) Write(p []byte) (int, error) {
	s.decoded.Add(int64(len(p)))
	return len(p), nil
}

// spool returns one whose window is far smaller than the stream.
func (s *stream) spool(t *testing.T, size int64) *Spool {
	sp := New(size, func() (io.Reader, error) { return io.TeeReader(bytes.NewReader(s.data), s), nil })
	sp.window = 4
	t.Cleanup(sp.Release)
	return sp
}

func (s *stream) check(t *testing.T, sp *Spool, off, n int) {
	t.Helper()
	got := make([]byte, min(n, len(s.data)-off))
	if _, err := sp.ReadAt(got, int64(off)); err != nil || !bytes.Equal(got, s.data[off:off+len(got)]) {
		t.Errorf("%d bytes at %d are wrong: %v", n, off, err)
	}
}

const streamSize = 3<<20 + 5

func TestForwardReadsDecodeOnceWithoutAFile(t *testing.T) {
	s := newStream(streamSize)
	sp := s.spool(t, streamSize)
	s.check(t, sp, 0, 10)
	if s.decoded.Load() > 2*chunkSize {
		t.Errorf("10 bytes cost %d", s.decoded.Load())
	}
	for off := 0; off < streamSize; off += 500_000 {
		s.check(t, sp, off, 400_000)
	}
	if sp.file != nil || len(sp.chunks) > sp.window || s.decoded.Load() != streamSize {
		t.Errorf("file %v, %d chunks, %d bytes decoded", sp.file, len(sp.chunks), s.decoded.Load())
	}
}

func TestAnyOrderStaysLinearAndLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	s := newStream(streamSize)
	sp := s.spool(t, streamSize)
	s.check(t, sp, streamSize-1, 1)
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			rng := rand.New(rand.NewPCG(seed, 0))
			for range 100 {
				s.check(t, sp, rng.IntN(streamSize), rng.IntN(100_000))
			}
		})
	}
	wg.Wait()
	left, err := os.ReadDir(folder)
	if sp.file == nil || s.decoded.Load() > 2*streamSize || len(left) > 0 || err != nil {
		t.Errorf("file %v, %d bytes decoded, left %v, %v", sp.file, s.decoded.Load(), left, err)
	}
}

func TestForgetHoldsLittleAndCostsOnePass(t *testing.T) {
	s := newStream(streamSize)
	sp := s.spool(t, streamSize)
	sp.window = windowChunks
	for pass := range 3 {
		for off := 0; off < streamSize; off += chunkSize {
			s.check(t, sp, off, chunkSize)
			sp.Forget(int64(off + chunkSize))
		}
		if pass == 0 && len(sp.chunks) > 1 {
			t.Errorf("%d chunks are held", len(sp.chunks))
		}
	}
	if sp.file != nil || s.decoded.Load() != 2*streamSize {
		t.Errorf("file %v, %d bytes decoded", sp.file, s.decoded.Load())
	}
}

func TestMeasure(t *testing.T) {
	s := newStream(streamSize)
	sp := s.spool(t, Unknown)
	if size, err := sp.Measure(streamSize); size != streamSize || err != nil {
		t.Errorf("got %d, %v", size, err)
	}
	s.check(t, sp, 0, streamSize)
	if sp.file != nil {
		t.Error("reading forward after Measure used a file")
	}
	if _, err := s.spool(t, Unknown).Measure(streamSize - 1); !errors.Is(err, limits.ErrExpansion) {
		t.Errorf("past the limit: got %v", err)
	}
}

func TestWrongSizeIsAnError(t *testing.T) {
	s := newStream(100)
	for _, size := range []int64{99, 101} {
		if _, err := s.spool(t, size).ReadAt(make([]byte, size), 0); err == nil || errors.Is(err, io.EOF) {
			t.Errorf("stated %d: got %v", size, err)
		}
	}
}

func TestBytesBeforeDamageStayReadable(t *testing.T) {
	s, damage := newStream(2*chunkSize+9), errors.New("damage")
	sp := New(Unknown, func() (io.Reader, error) {
		return io.MultiReader(bytes.NewReader(s.data), iotest.ErrReader(damage)), nil
	})
	defer sp.Release()
	if n, err := sp.ReadAt(make([]byte, 3*chunkSize), 0); n != 2*chunkSize || !errors.Is(err, damage) {
		t.Errorf("got %d, %v", n, err)
	}
	s.check(t, sp, 0, chunkSize)
}

func TestIdleSpoolsGiveUpTheirMemory(t *testing.T) {
	s := newStream(chunkSize)
	spools := make([]*Spool, 4*sharedBudget/decoderCost)
	for i := range spools {
		spools[i] = s.spool(t, chunkSize)
		s.check(t, spools[i], 0, 10)
	}
	if first, last := spools[0], spools[len(spools)-1]; len(first.chunks) > 0 || len(last.chunks) == 0 {
		t.Errorf("the first holds %d chunks and the last %d", len(first.chunks), len(last.chunks))
	}
	s.check(t, spools[0], 5, 10)
}

func TestBufferMovesToAFile(t *testing.T) {
	var b Buffer
	defer b.Release()
	want := newStream(bufferMemory + 100).data
	for _, part := range [][]byte{want[:bufferMemory], want[bufferMemory:]} {
		if _, err := b.Write(part); err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(io.NewSectionReader(&b, 0, b.Size())); err != nil || !bytes.Equal(got, want[:b.Size()]) {
			t.Errorf("at %d bytes: %v", b.Size(), err)
		}
	}
	if b.file == nil || b.memory != nil {
		t.Error("the bytes are still in memory")
	}
}
