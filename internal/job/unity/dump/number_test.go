package dump

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

func TestRememberedFloatsAreTheSameText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := []uint32{0, 1 << 31, math.Float32bits(-9.999999e14), math.Float32bits(float32(math.Inf(-1)))}
	for range 20000 {
		all = append(all, random.Uint32(), all[len(all)-1-random.IntN(4)])
	}
	var floats floatTexts
	for _, bits := range all {
		want := textfmt.AppendJSONFloat(nil, float64(math.Float32frombits(bits)), 32)
		if got := floats.append(nil, bits); !bytes.Equal(got, want) {
			t.Fatalf("%#x: got %s, want %s", bits, got, want)
		}
	}
}
