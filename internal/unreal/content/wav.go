package content

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
)

const (
	riffHeader = 12
	tagPCM     = 1
	tagDelta   = 0xFFFF // the editor's own, from about UE5.5
)

// plainWAV returns the WAV file that an editor's or a cooker's stands for. It may change data.
func plainWAV(data []byte) ([]byte, error) {
	// The editor imports surround sound from a file for each speaker, and stores them end to end.
	next := data[min(8+int64(binary.LittleEndian.Uint32(data[4:])), int64(len(data))):]
	if bytes.Contains(next[:min(len(next), 8)], []byte("RIFF")) {
		return nil, mediaerr.Unsupportedf("surround sound that is stored as a file for each speaker")
	}
	format := riffChunk(data, "fmt ")
	if len(format) < 16 || binary.LittleEndian.Uint16(format) != tagDelta {
		return data, nil
	}
	channels, bits := int(binary.LittleEndian.Uint16(format[2:])), binary.LittleEndian.Uint16(format[14:])
	if bits != 16 {
		return nil, mediaerr.Unsupportedf("a delta-coded WAV of %d bits", bits)
	}
	samples := riffChunk(data, "data")
	if samples == nil || channels == 0 {
		return nil, errors.New("its WAV has no whole chunk of samples, or no channels")
	}
	binary.LittleEndian.PutUint16(format, tagPCM)
	undoSampleDelta(samples, channels)
	return data, nil
}

// riffChunk returns the contents of the first chunk with an ID, or nil.
func riffChunk(data []byte, id string) []byte {
	for c := cursor.New(data[riffHeader:], riffHeader); c.Len() > 0; {
		found, size := string(c.Bytes(4)) == id, c.Fit(int64(c.U32()), 1)
		if contents := c.Bytes(size); found {
			return contents
		}
		c.Bytes(size % 2)
	}
	return nil
}

// undoSampleDelta restores 16-bit samples in place. All the low bytes are stored, and then all the
// high ones. After a channel's first sample, each is its difference from the one before, plus 128.
func undoSampleDelta(samples []byte, channels int) {
	const bias = 0x80
	count, planes := len(samples)/2, bytes.Clone(samples)
	for i := range count {
		sample := uint16(planes[i]) | uint16(planes[count+i])<<8
		if i >= channels {
			sample += binary.LittleEndian.Uint16(samples[2*(i-channels):]) - bias
		}
		binary.LittleEndian.PutUint16(samples[2*i:], sample)
	}
}
