package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/audiotest"
)

func written(t *testing.T, bank []byte, index int) []byte {
	t.Helper()
	sound, err := Open(bank, index)
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := sound.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func padded(size int, start ...byte) []byte { return append(start, make([]byte, size-len(start))...) }

func TestPCMIsCutToItsSampleCount(t *testing.T) {
	bank := audiotest.Bank(2,
		audiotest.Sound{Channels: 1, Rate: 8000, Frames: 1, Data: []byte{9, 9}},
		audiotest.Sound{Channels: 2, Rate: 12345, Frames: 1, Data: []byte{1, 2, 3, 4, 5, 6}})
	const want = "RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x02\x00\x39\x30\x00\x00\xe4\xc0\x00\x00\x04\x00\x10\x00" +
		"data\x04\x00\x00\x00\x01\x02\x03\x04"
	if got := written(t, bank, 1); string(got) != want {
		t.Errorf("got %q", got)
	}
}

func TestFloatsAreClamped(t *testing.T) {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0.5, -7, 7, float32(math.NaN())})
	got := written(t, audiotest.Bank(codecFloat, audiotest.Sound{Channels: 1, Rate: 8000, Frames: 4, Data: data}), 0)[44:]
	if want := []byte{0, 0, 0x40, 0, 0, 0x80, 0xff, 0xff, 0x7f, 0, 0, 0}; !bytes.Equal(got, want) {
		t.Errorf("got % x", got)
	}
}

func adpcmBanks() map[string][]byte {
	return map[string][]byte{
		// Left starts at 100 with step 7, and right at -100 with step 16.
		"IMA": audiotest.Bank(codecIMA, audiotest.Sound{Channels: 2, Rate: 8000, Frames: 3,
			Data: padded(72, 100, 0, 0, 0, 0x9c, 0xff, 8, 0, 0x07, 0, 0, 0, 0x1c)}),
		// Filter 2 is 122/64 of the last sample less 60/64 of the one before.
		"FADPCM": audiotest.Bank(codecFADPCM, audiotest.Sound{Channels: 1, Rate: 8000, Frames: 2,
			Data: padded(140, 2, 0, 0, 0, 3, 0, 0, 0, 128, 0, 64, 0, 0xf1)}),
		// The filter's coefficients are 1 and -0.5.
		"GameCube": audiotest.Bank(codecGameCube, audiotest.Sound{Channels: 1, Rate: 8000, Frames: 3,
			ChunkKind: chunkCoefficients, Chunk: padded(46, 0, 0, 0, 0, 0x08, 0, 0xfc, 0), Data: padded(8, 0x14, 0x2f)}),
	}
}

func TestADPCM(t *testing.T) {
	want := map[string][]int16{"IMA": {100, -100, 111, -118, 113, -112}, "FADPCM": {192, 238}, "GameCube": {32, 16, 0}}
	for name, bank := range adpcmBanks() {
		data := written(t, bank, 0)[44:]
		got := make([]int16, len(data)/2)
		if _, err := binary.Decode(data, binary.LittleEndian, got); err != nil || !slices.Equal(got, want[name]) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestMPEGLosesItsPadding(t *testing.T) {
	frame := padded(417, 0xff, 0xfb, 0x90, 0, 7) // 128 kbit/s at 44,100 Hz
	bank := audiotest.Bank(codecMPEG, audiotest.Sound{Channels: 2, Rate: 44100, Data: slices.Concat(frame, []byte{0, 0, 0}, frame)})
	if got := written(t, bank, 0); !bytes.Equal(got, slices.Concat(frame, frame)) || Extension(got) != "mp3" {
		t.Errorf("got %d bytes of %q", len(got), Extension(got))
	}
}

func TestSetupsHaveTheChecksumsOfRealBanks(t *testing.T) {
	setups, err := vorbisSetups()
	for _, crc := range []uint32{0x6d39bf3e, 0xd6e0bbd4, 0x8d00698d, 0x39e4f39a, 0xb03f2dd0, 0x9f62e5dd} {
		if !bytes.HasPrefix(setups[crc].packet, []byte("\x05vorbis")) {
			t.Errorf("no header has the CRC %08x (%v)", crc, err)
		}
	}
}

func vorbisBank(crc uint32, frames int, packets ...[]byte) []byte {
	var data cursor.Writer
	for _, packet := range packets {
		data.U16(uint16(len(packet)))
		data.Bytes(packet)
	}
	return audiotest.Bank(codecVorbis, audiotest.Sound{
		Channels: 1, Rate: 44100, Frames: frames, ChunkKind: chunkVorbis, Chunk: binary.LittleEndian.AppendUint32(nil, crc), Data: data.Data,
	})
}

// slowChecksum is Ogg's CRC as RFC 3533 defines it.
func slowChecksum(page []byte) (crc uint32) {
	for _, b := range page {
		crc ^= uint32(b) << 24
		for range 8 {
			crc = crc<<1 ^ crc>>31*0x04c11db7
		}
	}
	return crc
}

func TestVorbisPages(t *testing.T) {
	short, long, huge := []byte{0}, padded(5000, 2), padded(65535, 2)
	type page struct {
		flags    uint8
		position int64
	}
	var pages []page
	for c := cursor.New(written(t, vorbisBank(0x6d39bf3e, 2000, short, long, huge, short), 0), 0); c.Len() > 0; {
		whole := *c
		c.Bytes(5)
		pages = append(pages, page{c.U8(), c.I64()})
		c.Bytes(8)
		stored := c.U32()
		for _, size := range c.Bytes(int(c.U8())) {
			c.Bytes(int(size))
		}
		data := whole.Bytes(int(c.Offset() - whole.Offset()))
		clear(data[22:26])
		if slowChecksum(data) != stored {
			t.Errorf("page %d has a wrong checksum", len(pages))
		}
	}
	want := []page{{oggFirst, 0}, {0, 0}, {0, 576}, {0, noPosition}, {oggContinued | oggLast, 2000}}
	if !slices.Equal(pages, want) {
		t.Errorf("got pages %v, want %v", pages, want)
	}
}

func TestRefusals(t *testing.T) {
	pcm := audiotest.Bank(2, audiotest.Sound{Channels: 1, Rate: 8000, Frames: 1 << 29, Data: []byte{1, 2}})
	for _, c := range []struct {
		data   []byte
		words  string
		ourGap bool
	}{
		{vorbisBank(0x12345678, 1), "12345678", true},
		{audiotest.Bank(13, audiotest.Sound{Channels: 1, Rate: 1}), "ATRAC9", true},
		{[]byte("XYZW"), "XYZW", true},
		{vorbisBank(0x6d39bf3e, 9000, []byte{0}), "after 0 of 9000 samples", false},
		{pcm, "do not fit", false},
		{pcm[:70], "at offset 60", false},
		{audiotest.Bank(2), "has 0 sounds", false},
	} {
		_, err := Open(c.data, 0)
		if err == nil || !strings.Contains(err.Error(), c.words) || errors.Is(err, errors.ErrUnsupported) != c.ourGap {
			t.Errorf("want %q, got %v", c.words, err)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, bank := range adpcmBanks() {
		f.Add(bank, uint8(0))
	}
	f.Add(vorbisBank(0x6d39bf3e, 100, []byte{0}, []byte{2}), uint8(0))
	f.Add(audiotest.Bank(codecMPEG, audiotest.Sound{Channels: 1, Rate: 1, Data: padded(26, 0xff, 0xf3, 0x10)}), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, index uint8) {
		if sound, err := Open(data, int(index)); err == nil {
			if err := sound.Write(io.Discard); err != nil {
				t.Fatalf("a sound that opened cannot be written: %v", err)
			}
		}
	})
}
