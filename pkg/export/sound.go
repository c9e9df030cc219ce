package export

import "bytes"

// Sound is a sound as an ordinary file.
type Sound struct {
	Extension string // without the dot, such as wav or ogg
	Data      []byte

	// These are zero if the game stores the file as it is, since it is then not parsed.
	Channels, Rate int
	Frames         int64 // samples of each channel
}

// Sound returns PCM and ADPCM as WAV, Vorbis as Ogg, and a sound that is stored
// as a whole file unchanged. Nothing is compressed anew.
func (a Asset) Sound() (*Sound, error) {
	s, err := read(a, a.sound)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	if err := s.Write(&file); err != nil {
		return nil, err
	}
	return &Sound{Extension: s.Extension, Data: file.Bytes(), Channels: s.Channels, Rate: s.Rate, Frames: s.Frames}, nil
}
