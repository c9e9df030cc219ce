package audio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

type writeFunc = func(w io.Writer) error

// wav returns the writer of a RIFF WAVE file of integer PCM. body writes the
// samples, of width bytes each, and leaves errors in its writer.
func (t *track) wav(width int, body func(w *bufio.Writer)) (writeFunc, error) {
	const headerSize, formatPCM = 44, 1
	frameSize := width * t.channels
	size := t.frames * int64(frameSize)
	if size > math.MaxUint32-headerSize {
		return nil, fmt.Errorf("a WAV file of %d bytes: %w", size, errors.ErrUnsupported)
	}
	var header cursor.Writer
	header.Bytes([]byte("RIFF"))
	header.U32(uint32(headerSize - 8 + size + size%2))
	header.Bytes([]byte("WAVEfmt "))
	header.U32(16)
	header.U16(formatPCM)
	header.U16(uint16(t.channels))
	header.U32(uint32(t.rate))
	header.U32(uint32(t.rate * frameSize))
	header.U16(uint16(frameSize))
	header.U16(uint16(8 * width))
	header.Bytes([]byte("data"))
	header.U32(uint32(size))
	return func(w io.Writer) error {
		out := bufio.NewWriterSize(w, 64<<10)
		_, _ = out.Write(header.Data)
		body(out)
		_, _ = out.Write(make([]byte, size%2))
		return out.Flush()
	}, nil
}

func (t *track) integerPCM(width int) (writeFunc, error) {
	data, err := t.blocks(width*t.channels, 1)
	if err != nil {
		return nil, err
	}
	if t.bigEndian && width == 2 {
		data = slices.Clone(data)
		cursor.SwapEach(data, width)
	}
	return t.wav(width, func(w *bufio.Writer) { _, _ = w.Write(data) })
}

// floatPCM writes 24 bits, which is the precision of a float and plays everywhere.
func (t *track) floatPCM() (writeFunc, error) {
	data, err := t.blocks(4*t.channels, 1)
	if err != nil {
		return nil, err
	}
	return t.wav(3, func(w *bufio.Writer) {
		for stored := range slices.Chunk(data, 4) {
			var sample int32
			if f := float64(math.Float32frombits(uint32(cursor.Uint(stored, t.bigEndian)))); !math.IsNaN(f) {
				sample = int32(min(max(math.Round(f*(1<<23)), -1<<23), 1<<23-1))
			}
			_, _ = w.Write(append(w.AvailableBuffer(), byte(sample), byte(sample>>8), byte(sample>>16)))
		}
	})
}
