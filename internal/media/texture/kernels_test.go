package texture

import (
	"bytes"
	"hash/adler32"
	"slices"
	"testing"
)

// Short lengths take the portable loops alone, and longer ones the vectors too.
func TestKernelsAgreeWithPlainLoops(t *testing.T) {
	const guard = "untouched"
	for pixels := range 70 {
		row, above := noiseBytes(5, 4*pixels), noiseBytes(6, 4*pixels)
		var differences, colours []byte
		for i := range row {
			differences = append(differences, row[i]-above[i])
			if i%4 < 3 {
				colours = append(colours, row[i])
			}
		}
		got := append(make([]byte, 3*pixels), guard...)
		keepChannels(got[:3*pixels], row, 3, 4)
		if string(got) != string(colours)+guard {
			t.Errorf("keepChannels of %d pixels: got %x", pixels, got)
		}
		got = append(make([]byte, 4*pixels), guard...)
		subtractRow(got, row, above)
		if string(got) != string(differences)+guard || !bytes.Equal(above, row) {
			t.Errorf("subtractRow of %d pixels: got %x", pixels, got)
		}
	}
}

func TestAdlerAgreesWithTheLibrary(t *testing.T) {
	for _, data := range [][]byte{noiseBytes(7, 20000), slices.Repeat([]byte{255}, 20000)} {
		for _, split := range []int{0, 1, 31, 32, 257, 4096, 4127, 19999} {
			if got, want := updateAdler(updateAdler(1, data[:split]), data[split:]), adler32.Checksum(data); got != want {
				t.Errorf("split at %d: got %#x, want %#x", split, got, want)
			}
		}
	}
}
