package media

import (
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Tiles is the largest level of a virtual texture. It follows UE5's FVirtualTextureBuiltData.
type Tiles struct {
	Width, Height int // of the picture
	Side, Border  int // a stored tile is Side pixels across, and has Border more all round
	Format        string
	Data          bulk.Data

	start, stride int64 // in Data: of the first tile, and from one to the next

	// Tiles are numbered in Morton order, and stored in runs. A run has
	// the number of its first tile, and that tile's place among the stored ones.
	runNumbers, runPlaces []uint32
}

// Offset returns where in Data the tile of a column and row starts, if there is one.
func (t *Tiles) Offset(x, y int) (offset int64, stored bool) {
	var number uint32
	for bit := range 16 {
		number |= uint32(x>>bit&1)<<(2*bit) | uint32(y>>bit&1)<<(2*bit+1)
	}
	run, exact := slices.BinarySearch(t.runNumbers, number)
	if !exact {
		run--
	}
	if run < 0 || run >= len(t.runPlaces) || t.runPlaces[run] == math.MaxUint32 {
		return 0, false
	}
	return t.start + int64(t.runPlaces[run]+number-t.runNumbers[run])*t.stride, true
}

func loadWords(a *wire.Archive) (words []uint32) {
	wire.Slice(a, &words, 4, (*wire.Archive).U32)
	return words
}

func loadFirstWord(a *wire.Archive) int64 {
	if words := loadWords(a); len(words) > 0 {
		return int64(words[0])
	}
	return -1
}

func loadTiles(a *wire.Archive, f *upk.File) *Tiles {
	refuse := func(what string) { a.Failf("%w", mediaerr.Unsupportedf("a virtual texture %s", what)) }
	if !a.Has(wire.Engine5) {
		refuse("of UE4")
	}
	a.Take(4) // cooked
	if loadInt(a) != 1 {
		refuse("of several layers")
	}
	a.Take(8) // the columns and rows of UDIM blocks
	t := &Tiles{Side: loadInt(a), Border: loadInt(a), stride: loadFirstWord(a)}
	a.Take(4) // the number of levels
	t.Width, t.Height = loadInt(a), loadInt(a)
	chunk := loadFirstWord(a)
	t.start = loadFirstWord(a)
	t.loadRuns(a)
	for range 3 { // the tables of UE4, which UE5 keeps for tiles that vary in size
		if len(loadWords(a)) > 0 {
			refuse("with compressed tiles")
		}
	}
	var format wire.String
	a.String(&format)
	t.Format = format.Text
	a.Take(16) // the colour that stands in while tiles load
	if chunk < 0 || chunk >= int64(a.Count(0, 36)) || t.start < 0 || t.stride <= 0 || t.stride > math.MaxInt32 {
		a.Failf("the tables of a virtual texture do not lead to its tiles")
	}
	for ; chunk >= 0 && a.OK(); chunk-- {
		const rawTiles = 4 // EVirtualTextureCodec::RawGPU
		var codec uint8
		a.Take(20 + 8) // a hash, and two sizes
		a.U8(&codec)
		a.Take(4)
		t.Data = bulk.Load(a, f)
		if chunk == 0 && codec != rawTiles {
			refuse("of one colour, or with compressed tiles,")
		}
	}
	return t
}

func (t *Tiles) loadRuns(a *wire.Archive) {
	for level := range a.Count(0, 20) {
		a.Take(12) // columns, rows and the highest number
		numbers, places := loadWords(a), loadWords(a)
		if level == 0 {
			t.runNumbers, t.runPlaces = numbers, places
		}
	}
}
