// Package audio turns the sounds that games store into ordinary files: FMOD's
// FSB5 banks become WAV, Ogg or MP3, and whole files stay as they are.
package audio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// Sound is one sound that is ready to be written as a file.
type Sound struct {
	Extension string // of that file, without the dot
	Codec     string // such as Vorbis or IMA ADPCM; empty for a whole file

	// These are zero for a whole file, which is not parsed.
	Channels, Rate int
	Frames         int64 // samples of each channel

	write func(w io.Writer) error
}

// Open returns the sound in data, which it keeps. index picks among those of a bank.
// For a kind of sound that it does not know, the cause is [errors.ErrUnsupported].
func Open(data []byte, index int) (*Sound, error) {
	if bytes.HasPrefix(data, []byte(bankMagic)) {
		return openBank(data, index)
	}
	if extension := Extension(data); extension != "" {
		return Whole(data, extension), nil
	}
	return nil, fmt.Errorf("a sound that starts with %q: %w", data[:min(len(data), 4)], errors.ErrUnsupported)
}

// Whole returns a sound that is a file already.
func Whole(data []byte, extension string) *Sound {
	return &Sound{Extension: extension, write: func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// Write writes the file.
func (s *Sound) Write(w io.Writer) error { return s.write(w) }

var signatures = [...]struct {
	offset           int
	magic, extension string
}{
	{0, "OggS", "ogg"}, {8, "WAVE", "wav"}, {4, "ftyp", "m4a"}, {0, "fLaC", "flac"}, {0, "ID3", "mp3"},
	{8, "AIFF", "aiff"}, {8, "AIFC", "aiff"}, {0, "caff", "caf"},
	{0, "IMPM", "it"}, {0, "Extended Module:", "xm"}, {44, "SCRM", "s3m"},
	{1080, "M.K.", "mod"}, {1080, "M!K!", "mod"}, {1081, "CHN", "mod"}, {1080, "FLT", "mod"},
}

// Extension returns the extension of a whole sound file by its content, or "".
func Extension(data []byte) string {
	for _, s := range signatures {
		if len(data) > s.offset && bytes.HasPrefix(data[s.offset:], []byte(s.magic)) {
			return s.extension
		}
	}
	if mpegFrameSize(data) > 0 {
		return "mp3"
	}
	return ""
}
