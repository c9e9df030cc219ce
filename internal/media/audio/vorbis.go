package audio

import (
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// FMOD always uses these block sizes, as powers of two.
const shortBlock, longBlock = 8, 11

// setupTable is made by tools/vorbisgen, which describes it. See NOTICE for its licence.
//
//go:embed setups.zst
var setupTable []byte

// vorbisSetup is the third header of a Vorbis stream. A bank stores only its CRC-32.
type vorbisSetup struct {
	packet []byte
	modes  uint8
}

var vorbisSetups = sync.OnceValues(func() (map[uint32]vorbisSetup, error) {
	decompressor, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decompressor.Close()
	table, err := decompressor.DecodeAll(setupTable, nil)
	setups := map[uint32]vorbisSetup{}
	for c := cursor.New(table, 0); c.Len() > 0; {
		setup := vorbisSetup{modes: c.U8(), packet: c.Bytes(int(c.U16()))}
		setups[crc32.ChecksumIEEE(setup.packet)] = setup
	}
	return setups, err
})

// vorbis wraps the bank's packets in Ogg, behind the three headers that the
// Vorbis I specification asks for. Nothing is decoded, so nothing is lost.
func (t *track) vorbis() (writeFunc, error) {
	setups, err := vorbisSetups()
	if err != nil {
		return nil, err
	}
	setup, known := setups[t.setupCRC]
	if !known {
		return nil, fmt.Errorf("a Vorbis sound of %d channels whose setup header has the CRC %08x: %w", t.channels, t.setupCRC, errors.ErrUnsupported)
	}
	packets, err := t.vorbisPackets(setup)
	if err != nil {
		return nil, err
	}
	return func(w io.Writer) error {
		ogg := oggWriter{w: w}
		ogg.add(oggPacket{data: t.vorbisIdentification()})
		ogg.flush(oggFirst)
		ogg.add(oggPacket{data: []byte("\x03vorbis\x09\x00\x00\x00assetlens\x00\x00\x00\x00\x01")})
		ogg.add(oggPacket{data: setup.packet})
		for i, packet := range packets {
			if i == 0 {
				ogg.flush(0)
			}
			ogg.add(packet)
		}
		ogg.flush(oggLast)
		return ogg.err
	}, nil
}

func (t *track) vorbisIdentification() []byte {
	var w cursor.Writer
	w.Bytes([]byte("\x01vorbis"))
	w.U32(0) // version
	w.U8(uint8(t.channels))
	w.U32(uint32(t.rate))
	w.Zeros(12) // bit rates
	w.U8(longBlock<<4 | shortBlock)
	w.U8(1) // framing
	return w.Data
}

// vorbisPackets reads packets, each behind its size, until they cover the track's frames.
func (t *track) vorbisPackets(setup vorbisSetup) (packets []oggPacket, err error) {
	c := t.data
	var position, previous int64
	for position < t.frames && c.Len() >= 2 {
		data := c.Bytes(int(c.U16()))
		if len(data) == 0 {
			break
		}
		block := int64(1 << shortBlock)
		if setup.modes > 1 && data[0]&2 != 0 {
			block = 1 << longBlock
		}
		if previous > 0 {
			position += (previous + block) / 4
		}
		packets, previous = append(packets, oggPacket{data, min(position, t.frames)}), block
	}
	// FMOD's count may pass the last packet by part of a block.
	if position+1<<longBlock < t.frames {
		c.Failf("the Vorbis packets end after %d of %d samples", position, t.frames)
	}
	return packets, c.Err()
}
