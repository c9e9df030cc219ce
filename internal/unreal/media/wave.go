package media

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// IsWave reports whether a class of UE3 or later stores a sound.
func IsWave(class string, v *wire.Version) bool {
	return class == "SoundNodeWave" && v.Within(wire.BulkData, wire.Engine4) || class == "SoundWave" && v.Has(wire.Engine4)
}

// Wave is the data of a USoundNodeWave or a USoundWave: the headers of one encoding of the sound.
type Wave struct {
	Format string  // of a cooked sound, such as OGG or BINKA
	Chunks []Chunk // joined, they are the sound
}

// Chunk is a piece of a sound.
type Chunk struct {
	Data bulk.Data
	Size int64 // without the padding
}

// LoadWave reads a sound from an export of f. The archive keeps a failure.
func LoadWave(a *wire.Archive, f *upk.File) *Wave {
	w := &Wave{}
	switch {
	case !a.Has(wire.Engine4):
		w.loadUE3(a, f)
	case a.Editor():
		w.loadSource(a, f)
	default:
		w.loadCooked(a, f)
	}
	return w
}

func (w *Wave) setWhole(format string, d bulk.Data) {
	if d.Location != bulk.Absent && len(w.Chunks) == 0 {
		w.Format, w.Chunks = format, []Chunk{{d, d.Count}}
	}
}

// loadUE3 takes the first that is there of the imported file, and the encodings for each platform.
func (w *Wave) loadUE3(a *wire.Archive, f *upk.File) {
	for _, format := range []string{"", "OGG", "Xbox 360", "PlayStation 3", "Wii U", "iPhone", "Flash"} {
		if a.Len() > 0 && len(w.Chunks) == 0 {
			w.setWhole(format, bulk.Load(a, f))
		}
	}
}

const guidSize = 16

// loadSource tries each layout, since only custom versions tell them apart. The right one leaves just a GUID.
func (w *Wave) loadSource(a *wire.Archive, f *upk.File) {
	const flags, codecName = 4, 8
	start := a.Mark()
	for _, load := range []func() bulk.Data{
		func() bulk.Data { a.Take(flags); return bulk.LoadEditor(a) }, // from UE5.1
		func() bulk.Data { a.Take(flags); return bulk.Load(a, f) },
		func() bulk.Data { a.Take(flags + codecName); return bulk.Load(a, f) }, // early UE4
	} {
		if d := load(); a.OK() && a.Len() == guidSize {
			w.setWhole("", d)
			return
		}
		a.Rewind(start)
	}
	a.Failf("%w", mediaerr.Unsupportedf("this layout of a sound"))
}

// loadCooked looks for a count and the name of an encoding, from which the data runs
// exactly to the export's end. Whether a sound is streamed, and so its layout, depends on
// settings outside the package; and the properties before it may have no mappings.
func (w *Wave) loadCooked(a *wire.Archive, f *upk.File) {
	const noSound = 4 + 8 + 4 + guidSize // flags, a name or cue points, no encodings
	start, size := a.Mark(), a.Len()
	for skip := range min(size, limits.UnrealSoundSearch) {
		for _, load := range []func(*wire.Archive, *upk.File, int){w.loadStreamed, w.loadEncodings} {
			a.Rewind(start)
			a.Take(skip)
			count := loadInt(a)
			if count < 1 || count > a.Len()/12 {
				break
			}
			*w = Wave{}
			load(a, f, count)
			if a.OK() && a.Len() == 0 {
				return
			}
		}
	}
	*w = Wave{}
	a.Rewind(start)
	if size > noSound {
		a.Failf("%w", mediaerr.Unsupportedf("this layout of a cooked sound"))
	}
}

// loadEncoding reads a name such as OGG or OGG10000-1-1-1-1-1, and leaves out the cooker's settings.
func loadEncoding(a *wire.Archive) string {
	var name wire.Name
	a.Name(&name)
	for _, known := range []string{"OGG", "ADPCM", "PCM", "BINKA", "RADA", "OPUS", "XMA", "XWMA", "AT9", "ATRAC9", "SWITCH_AUDIO", "WEM"} {
		if strings.HasPrefix(name.Text, known) {
			return known
		}
	}
	a.Failf("%q is no encoding of sound", name.Text)
	return ""
}

// loadEncodings follows FFormatContainer.
func (w *Wave) loadEncodings(a *wire.Archive, f *upk.File, count int) {
	for ; count > 0 && a.OK(); count-- {
		w.setWhole(loadEncoding(a), bulk.Load(a, f))
	}
	a.Take(guidSize)
}

// loadStreamed follows FStreamedAudioPlatformData.
func (w *Wave) loadStreamed(a *wire.Archive, f *upk.File, count int) {
	const hasSeekOffset = 2
	w.Format = loadEncoding(a)
	wire.Elements(a, &w.Chunks, count, func(a *wire.Archive, c *Chunk) {
		flags := loadInt(a)
		c.Data, c.Size = bulk.Load(a, f), int64(loadInt(a))
		if a.Has(wire.LocalizationID) { // UE4.19 began to pad chunks
			c.Size = int64(loadInt(a))
		}
		if flags&hasSeekOffset != 0 {
			a.Take(4)
		}
	})
}
