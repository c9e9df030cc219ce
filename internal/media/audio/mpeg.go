package audio

import (
	"bytes"
	"io"
)

// mpegFrameSize returns the size of the MPEG audio frame of layer II or III (ISO/IEC
// 11172-3 and 13818-3) that starts data, or 0 if none does.
func mpegFrameSize(data []byte) int {
	const mpeg1, layer2, layer3 = 3, 2, 1
	if len(data) < 4 || data[0] != 0xff || data[1] < 0xe0 {
		return 0
	}
	version, layer := data[1]>>3&3, data[1]>>1&3
	rate := [4]int{44100, 48000, 32000}[data[2]>>2&3] >> [4]int{2, 31, 1, 0}[version]
	kilobits, samples := [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}, 1152
	switch {
	case rate == 0 || layer != layer2 && layer != layer3:
		return 0
	case version == mpeg1 && layer == layer2:
		kilobits = [16]int{0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}
	case version == mpeg1:
		kilobits = [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}
	case layer == layer3:
		samples = 576
	}
	size := samples / 8 * kilobits[data[2]>>4] * 1000 / rate
	return size + min(size, int(data[2]>>1&1))
}

// mpeg drops the padding that FMOD puts between frames, at which players stumble.
func (t *track) mpeg() (writeFunc, error) {
	if t.channels > 2 {
		return nil, t.unsupportedChannels("MPEG")
	}
	const alignment = 16 // at most
	c := t.data
	data := c.Bytes(c.Len())
	var frames []byte
	for len(bytes.TrimLeft(data, "\x00")) > 0 {
		padding := 0
		for padding < min(alignment, len(data)) && mpegFrameSize(data[padding:]) == 0 {
			padding++
		}
		size := mpegFrameSize(data[padding:])
		if size == 0 || padding+size > len(data) {
			c.FailAt(c.Offset()-int64(len(data)), "there is no whole MPEG frame here")
			return nil, c.Err()
		}
		frames, data = append(frames, data[padding:padding+size]...), data[padding+size:]
	}
	return func(w io.Writer) error {
		_, err := w.Write(frames)
		return err
	}, nil
}
