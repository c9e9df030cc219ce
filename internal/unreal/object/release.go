package object

import (
	"math"

	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// bestRelease picks among releases that share a header layout but store values
// differently: the one that leaves least undecoded, or the newest of those.
func bestRelease(f *upk.File, mappings *usmap.Mappings) *upk.File {
	sample := sampleExports(f)
	best, least := f, int64(math.MaxInt64)
	for i := 0; i < len(f.Fits) && least > 0; i++ {
		candidate := f.As(f.Fits[i])
		if lost := newDecoder(candidate, newSchema(mappings)).undecodedBytes(sample); lost < least {
			best, least = candidate, lost
			best.Fits = f.Fits[i:]
		}
	}
	return best
}

// sampleExports picks a few exports of each class.
func sampleExports(f *upk.File) (sample []int) {
	const ofEachClass, largest = 2, 1 << 20
	room := int64(2 * largest)
	seen := map[wire.Index]int{}
	for i := range f.Exports {
		e := &f.Exports[i]
		if seen[e.Class] < ofEachClass && e.Size > 0 && (e.Size <= min(largest, room) || len(f.Exports) == 1) {
			seen[e.Class]++
			sample, room = append(sample, i), room-e.Size
		}
	}
	return sample
}

func (d *Decoder) undecodedBytes(sample []int) (lost int64) {
	for _, i := range sample {
		o := d.Decode(i)
		lost += int64(o.RawBytes())
		if o.Err != nil || o.IsDescribed() {
			lost += int64(len(o.Rest()))
		}
	}
	return lost
}
