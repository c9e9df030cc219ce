package blocks

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"testing"
	"testing/iotest"
)

var text = []byte("the quick brown fox jumps over the lazy dog")

func stored(starts func(i int) int64) Decoder {
	return func(i int, dst []byte) error {
		return WithStored(bytes.NewReader(text), starts(i), int64(len(dst)), func(src []byte) error {
			copy(dst, src)
			return nil
		})
	}
}

func TestReadsLikeAFile(t *testing.T) {
	bounds := []int64{0, 3, 3, 4, 20, int64(len(text))}
	for _, r := range []*Reader{
		Uniform(int64(len(text)), 8, 1, stored(func(i int) int64 { return 8 * int64(i) })),
		Listed(bounds[1:], 2, stored(func(i int) int64 { return bounds[i] })),
	} {
		var group sync.WaitGroup
		for range 4 {
			group.Go(func() {
				if err := iotest.TestReader(io.NewSectionReader(r, 0, r.Size()), text); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if n, err := r.ReadAt(make([]byte, 9), r.Size()-2); n != 2 || !errors.Is(err, io.EOF) {
			t.Errorf("past the end: got %d, %v", n, err)
		}
	}
}

func TestCachesAndFailsByBlock(t *testing.T) {
	damage, calls := errors.New("damage"), 0
	r := Uniform(40, 10, 2, func(i int, _ []byte) error {
		calls++
		if i == 2 {
			return damage
		}
		return nil
	})
	for _, offset := range []int64{0, 31, 5, 35} {
		if _, err := r.ReadAt(make([]byte, 2), offset); err != nil {
			t.Fatal(err)
		}
	}
	if calls != 2 {
		t.Errorf("two blocks were decoded %d times", calls)
	}
	if n, err := r.ReadAt(make([]byte, 20), 15); n != 5 || !errors.Is(err, damage) {
		t.Errorf("got %d, %v", n, err)
	}
}
