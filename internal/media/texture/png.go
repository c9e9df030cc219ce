package texture

import (
	"bytes"
	"hash/adler32"
	"hash/crc32"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/assetlens/assetlens/internal/base/parallel"
)

// PNG, after the W3C specification. image/png tries five filters on every row
// and uses one core, which would be nearly all the time that an export takes.
// Here each band of rows is decoded, filtered and deflated on its own, and the
// pieces are joined into one zlib stream.

// FromImage returns a surface over the pixels of img. It copies them only if img
// is part of a wider image.
func FromImage(img *image.NRGBA) Surface {
	s := Surface{Format: RGBA8, Width: img.Rect.Dx(), Height: img.Rect.Dy(), Data: img.Pix}
	if img.Stride != 4*s.Width {
		s.Data = make([]byte, 0, 4*s.Width*s.Height)
		for y := range s.Height {
			s.Data = append(s.Data, img.Pix[y*img.Stride:][:4*s.Width]...)
		}
	}
	return s
}

// WritePNG writes the picture with the channels and the depth that its format
// has. It never holds the whole picture, and writes nothing if Check fails.
func (s Surface) WritePNG(w io.Writer, jobs int) error {
	if err := s.Check(); err != nil {
		return err
	}
	if _, err := w.Write(s.pngHeader()); err != nil {
		return err
	}
	bands := splitBands(s.Bounds())
	encode := func(band image.Rectangle) (*bandEncoder, error) {
		e := bandEncoders.Get().(*bandEncoder)
		return e, e.encode(&s, band)
	}
	sum := uint32(1)
	for e, err := range parallel.Map(min(parallel.Jobs(jobs), len(bands)), slices.Values(bands), encode) {
		if err != nil {
			return err
		}
		sum = joinAdler(sum, e.sum, len(e.filtered))
		if _, err := w.Write(e.chunk.Bytes()); err != nil {
			return err
		}
		bandEncoders.Put(e)
	}
	const lastEmptyBlock = "\x03\x00"
	end := appendChunk(nil, "IDAT", be.AppendUint32([]byte(lastEmptyBlock), sum))
	_, err := w.Write(appendChunk(end, "IEND", nil))
	return err
}

func (s *Surface) pngHeader() []byte {
	const signature, zlibHeader = "\x89PNG\r\n\x1a\n", "\x78\x01"
	l := &layouts[s.Format]
	colourType := [...]byte{grey: 0, opaque: 2, withAlpha: 6}[l.channels]
	header := be.AppendUint32(be.AppendUint32(nil, uint32(s.Width)), uint32(s.Height))
	header = append(header, byte(8*l.depth()), colourType, 0, 0, 0)
	return appendChunk(appendChunk([]byte(signature), "IHDR", header), "IDAT", []byte(zlibHeader))
}

func appendChunk(dst []byte, kind string, data []byte) []byte {
	dst = be.AppendUint32(dst, uint32(len(data)))
	start := len(dst)
	dst = append(append(dst, kind...), data...)
	return be.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// joinAdler returns the Adler-32 of two pieces, from their sums and the length of the second.
func joinAdler(first, second uint32, length int) uint32 {
	const modulus = 65521
	carried := uint64(first&0xffff) + modulus - 1
	low := (carried + uint64(second&0xffff)) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + carried*uint64(length)) % modulus
	return uint32(high<<16 | low)
}

// A bandEncoder turns a band into one IDAT chunk.
type bandEncoder struct {
	rows       rowReader
	above, row []byte
	filtered   []byte
	deflater   *flate.Writer
	deflated   bytes.Buffer
	chunk      bytes.Buffer
	sum        uint32
}

var bandEncoders = sync.Pool{New: func() any { return new(bandEncoder) }}

func (e *bandEncoder) encode(s *Surface, band image.Rectangle) (err error) {
	e.filter(s, band)
	e.sum = adler32.Checksum(e.filtered)
	if e.deflater == nil {
		if e.deflater, err = flate.NewWriter(nil, 2); err != nil {
			return err
		}
	}
	e.deflated.Reset()
	e.deflater.Reset(&e.deflated)
	if _, err := e.deflater.Write(e.filtered); err != nil {
		return err
	}
	if err := e.deflater.Flush(); err != nil {
		return err
	}
	e.chunk.Reset()
	e.chunk.Write(appendChunk(e.chunk.AvailableBuffer(), "IDAT", e.deflated.Bytes()))
	return nil
}

const filterUp = 2

// filter stores each row as its difference from the row above.
func (e *bandEncoder) filter(s *Surface, band image.Rectangle) {
	l := &layouts[s.Format]
	size := s.Width * int(l.channels) * l.depth()
	e.rows.reset(s, 0, s.Width, l.depth())
	e.above, e.row = slices.Grow(e.above[:0], size)[:size], slices.Grow(e.row[:0], size)[:size]
	clear(e.above)
	if band.Min.Y > 0 {
		keepChannels(e.above, e.rows.row(band.Min.Y-1), l)
	}
	e.filtered = slices.Grow(e.filtered[:0], (1+size)*band.Dy())[:(1+size)*band.Dy()]
	for y := range band.Dy() {
		keepChannels(e.row, e.rows.row(band.Min.Y+y), l)
		out := e.filtered[y*(1+size):]
		out[0] = filterUp
		subtractBytes(out[1:], e.row, e.above)
		e.above, e.row = e.row, e.above
	}
	e.rows.surface = nil // the pool must not keep the texture alive
}

// keepChannels copies the channels that the format has out of RGBA pixels.
func keepChannels(dst, src []byte, l *layout) {
	if l.channels == withAlpha {
		copy(dst, src)
		return
	}
	keep, step := int(l.channels)*l.depth(), 4*l.depth()
	for ; len(dst) >= 8 && len(src) >= 8; dst, src = dst[keep:], src[step:] {
		le.PutUint64(dst, le.Uint64(src))
	}
	for ; len(dst) > 0; dst, src = dst[keep:], src[step:] {
		copy(dst[:keep], src)
	}
}

// subtractBytes sets dst to a less b, eight bytes at a time.
func subtractBytes(dst, a, b []byte) {
	const high = 0x80808080_80808080
	for ; len(a) >= 8 && len(b) >= 8 && len(dst) >= 8; dst, a, b = dst[8:], a[8:], b[8:] {
		x, y := le.Uint64(a), le.Uint64(b)
		le.PutUint64(dst, (x|high-y&^high)^(x^^y)&high)
	}
	for i := range a {
		dst[i] = a[i] - b[i]
	}
}
