package audio

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// FSB5 has no specification. This follows what python-fsb5, Fmod5Sharp and vgmstream agree on.
const bankMagic = "FSB5"

// The codecs of FMOD_SOUND_FORMAT that have a converter.
const (
	codecPCM8     = 1
	codecPCM32    = 4
	codecFloat    = 5
	codecGameCube = 6
	codecIMA      = 7
	codecMPEG     = 11
	codecVorbis   = 15
	codecFADPCM   = 16
)

var codecNames = [...]string{
	"none", "PCM8", "PCM16", "PCM24", "PCM32", "PCM float", "GameCube ADPCM", "IMA ADPCM", "VAG", "HEVAG",
	"XMA", "MPEG", "CELT", "ATRAC9", "xWMA", "Vorbis", "FADPCM", "Opus",
}

// The kinds of chunk that may follow a sound's header.
const (
	chunkChannels     = 1
	chunkRate         = 2
	chunkCoefficients = 7
	chunkVorbis       = 11
)

// track is one sound of a bank.
type track struct {
	channels, rate int
	frames         int64
	offset         int64 // of its data, among that of all the sounds
	coefficients   []byte
	setupCRC       uint32
	bigEndian      bool
	data           cursor.Cursor // copied for each reading
}

func openBank(data []byte, index int) (*Sound, error) {
	c := cursor.New(data, 0)
	c.Bytes(len(bankMagic))
	version, count := c.U32(), int64(c.U32())
	headersSize, namesSize, dataSize := int(c.I32()), int(c.I32()), int64(c.U32())
	codec := c.U32()
	c.U32()
	flags := c.U32()
	c.Bytes(24)
	if version == 0 {
		flags = 0
		c.U32()
	}
	headers := c.Sub(headersSize)
	c.Bytes(namesSize)
	if index < 0 || int64(index) >= count {
		c.Failf("the bank has %d sounds, so none has the index %d", count, index)
	}
	var t track
	for i := 0; i <= index && headers.OK(); i++ {
		t = readTrack(headers)
	}
	end := dataSize
	if int64(index)+1 < count {
		end = readTrack(headers).offset
	}
	c.Adopt(headers)
	c.MoveTo(c.Offset() + t.offset)
	t.data, t.bigEndian = *c.Sub(c.Fit(end-t.offset, 1)), flags&1 != 0
	if !c.OK() {
		return nil, c.Err()
	}
	return t.sound(codec)
}

func readTrack(c *cursor.Cursor) track {
	rates := [16]int{4000, 8000, 11000, 11025, 16000, 22050, 24000, 32000, 44100, 48000, 96000}
	word := c.U64()
	t := track{
		rate: rates[word>>1&15], channels: [4]int{1, 2, 6, 8}[word>>5&3],
		offset: int64(word>>7&(1<<27-1)) * 32, frames: int64(word >> 34),
	}
	for more := word&1 != 0; more; {
		header := c.U32()
		chunk := c.Sub(int(header >> 1 & (1<<24 - 1)))
		switch header >> 25 {
		case chunkChannels:
			t.channels = int(chunk.U8())
		case chunkRate:
			t.rate = int(chunk.I32())
		case chunkCoefficients:
			t.coefficients = chunk.Bytes(chunk.Len())
		case chunkVorbis:
			t.setupCRC = chunk.U32()
		}
		c.Adopt(chunk)
		more = header&1 != 0
	}
	if t.channels < 1 || t.channels > limits.SoundChannels || t.rate < 1 {
		c.Failf("a sound cannot have %d channels at %d Hz", t.channels, t.rate)
	}
	return t
}

func (t *track) sound(codec uint32) (*Sound, error) {
	s := &Sound{Extension: "wav", Codec: fmt.Sprintf("codec %d", codec), Channels: t.channels, Rate: t.rate, Frames: t.frames}
	if codec < uint32(len(codecNames)) {
		s.Codec = codecNames[codec]
	}
	var err error
	switch {
	case codec >= codecPCM8 && codec <= codecPCM32:
		s.write, err = t.integerPCM(int(codec))
	case codec == codecFloat:
		s.write, err = t.floatPCM()
	case codec == codecGameCube:
		s.write, err = t.gameCube()
	case codec == codecIMA:
		s.write, err = t.ima()
	case codec == codecFADPCM:
		s.write, err = t.adpcm(fadpcmBlock, fadpcmFrames, decodeFADPCM)
	case codec == codecMPEG:
		s.Extension = "mp3"
		s.write, err = t.mpeg()
	case codec == codecVorbis:
		s.Extension = "ogg"
		s.write, err = t.vorbis()
	default:
		err = fmt.Errorf("an FSB5 bank of %s: %w", s.Codec, errors.ErrUnsupported)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// blocks returns the data of the blocks that hold the track's frames. What follows them is padding.
func (t *track) blocks(blockSize, blockFrames int) ([]byte, error) {
	c, count := t.data, (t.frames+int64(blockFrames)-1)/int64(blockFrames)
	if count > int64(c.Len()/blockSize) {
		c.Failf("%d samples do not fit in the sound's %d bytes", t.frames, c.Len())
	}
	return c.Bytes(int(count) * blockSize), c.Err()
}

func (t *track) unsupportedChannels(codec string) error {
	return fmt.Errorf("%s with %d channels: %w", codec, t.channels, errors.ErrUnsupported)
}
