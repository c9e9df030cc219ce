// Package audiotest writes FSB5 banks for tests.
package audiotest

import "github.com/assetlens/assetlens/internal/base/cursor"

// Sound is one sound of a bank.
type Sound struct {
	Channels, Rate, Frames int
	Chunk                  []byte // of the kind ChunkKind, if any
	ChunkKind              int
	Data                   []byte
}

// Bank returns a bank of sounds in one of FMOD's codecs, such as 2 for 16-bit PCM.
func Bank(codec uint32, sounds ...Sound) []byte {
	var headers, data, bank cursor.Writer
	chunk := func(kind int, more bool, body []byte) {
		header := uint32(kind<<25 | len(body)<<1)
		if more {
			header |= 1
		}
		headers.U32(header)
		headers.Bytes(body)
	}
	for _, s := range sounds {
		headers.U64(uint64(s.Frames)<<34 | uint64(data.Len()/32)<<7 | 1)
		chunk(1, true, []byte{byte(s.Channels)})
		chunk(s.ChunkKind, true, s.Chunk)
		chunk(2, false, []byte{byte(s.Rate), byte(s.Rate >> 8), byte(s.Rate >> 16), 0})
		data.Bytes(s.Data)
		data.Align(32)
	}
	bank.Bytes([]byte("FSB5"))
	for _, word := range []int{1, len(sounds), headers.Len(), 0, data.Len(), int(codec)} {
		bank.U32(uint32(word))
	}
	bank.Zeros(32)
	bank.Bytes(headers.Data)
	bank.Bytes(data.Data)
	return bank.Data
}
