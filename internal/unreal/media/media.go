// Package media describes what textures, sounds and text buffers store after their
// properties. It reads only headers; package content turns them into ordinary files.
package media

import (
	"strings"

	"github.com/assetlens/assetlens/internal/media/audio"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Text is the data of a TextBuffer, such as the source of a class.
type Text struct {
	Caret, Top int32 // where the editor last was
	Text       wire.String
}

// Serialize loads or saves the text.
func (t *Text) Serialize(a *wire.Archive) {
	a.I32(&t.Caret)
	a.I32(&t.Top)
	a.String(&t.Text)
}

// Audio is the data of a Sound or a Music.
type Audio struct {
	Format wire.Name // the extension of the file that was imported
	Data   []byte
}

// mostExtraWords bounds the numbers that a game puts before the samples, such
// as UT2004's likelihood.
const mostExtraWords = 8

// Serialize loads or saves the audio, which must be the last thing in its export.
func (s *Audio) Serialize(a *wire.Archive) {
	a.Name(&s.Format)
	if !a.Loading() {
		LazyArray(a, &s.Data)
		return
	}
	start := a.Mark()
	for words := range mostExtraWords + 1 {
		a.Take(4 * words)
		LazyArray(a, &s.Data)
		if a.OK() && a.Len() == 0 {
			return
		}
		a.Rewind(start)
	}
	a.Failf("the audio is not stored in a layout that is known")
}

// LazyArray moves bytes behind the file offset of their end, which lets the
// engine skip them until they are needed.
func LazyArray(a *wire.Archive, data *[]byte) {
	if a.Has(wire.LazyArrayOffsets) {
		length := wire.Save(a.Context, 0)
		length.Count(len(*data), 1)
		end := int32(a.Offset() + 4 + length.Offset() + int64(len(*data)))
		a.I32(&end)
	}
	if n := a.Count(len(*data), 1); a.Loading() {
		*data = a.Take(n)
	} else {
		a.Bytes(*data)
	}
}

// UnknownExtension is the extension of audio whose kind is not known.
const UnknownExtension = "bin"

// Extension returns the file extension for the audio, without a dot. It goes by
// content first, since editors label every tracker module alike.
func (s *Audio) Extension() string {
	if extension := audio.Extension(s.Data); extension != "" {
		return extension
	}
	// The label comes from the package, so it may not choose an extension that a system would run.
	switch label := strings.ToLower(s.Format.Text); label {
	case "wav", "ogg", "mp2", "mp3", "flac", "mid", "it", "xm", "s3m", "mod", "stm", "669", "far":
		return label
	}
	return UnknownExtension
}
