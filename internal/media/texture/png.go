package texture

import (
	"bytes"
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
	sum := uint32(1)
	for band, err := range parallel.Map(min(parallel.Jobs(jobs), len(bands)), slices.Values(bands), s.encodeBand) {
		if err != nil {
			return err
		}
		sum = joinAdler(sum, band.sum, band.size)
		if _, err := w.Write(band.chunk); err != nil {
			return err
		}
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

// A pngBand is one IDAT chunk, with the checksum and the size of what it inflates to.
type pngBand struct {
	chunk []byte
	sum   uint32
	size  int
}

// A bandEncoder holds the memory that encoding a band needs.
type bandEncoder struct {
	rows               rowReader
	above, differences []byte // RGBA
	filtered           []byte
	deflater           *flate.Writer
	deflated           bytes.Buffer
}

var bandEncoders = sync.Pool{New: func() any {
	// Level 2 takes a third longer and saves 1 to 3%. Only a wrong level is an error.
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed)
	return &bandEncoder{deflater: deflater}
}}

func resize(buffer []byte, size int) []byte { return slices.Grow(buffer[:0], size)[:size] }

func (s *Surface) encodeBand(band image.Rectangle) (pngBand, error) {
	e := bandEncoders.Get().(*bandEncoder)
	defer bandEncoders.Put(e)
	defer func() { e.rows.surface = nil }() // the pool must not keep the texture alive
	e.start(s, band.Min.Y)
	result := pngBand{sum: 1, size: len(e.filtered) * band.Dy()}
	for y := band.Min.Y; y < band.Max.Y; y++ {
		e.filter(y)
		result.sum = updateAdler(result.sum, e.filtered)
		if _, err := e.deflater.Write(e.filtered); err != nil {
			return result, err
		}
	}
	err := e.deflater.Flush()
	result.chunk = appendChunk(make([]byte, 0, e.deflated.Len()+12), "IDAT", e.deflated.Bytes())
	return result, err
}

func (e *bandEncoder) start(s *Surface, top int) {
	l := &layouts[s.Format]
	samples := s.Width * l.depth()
	e.rows.reset(s, 0, s.Width, l.depth())
	e.above, e.differences = resize(e.above, 4*samples), resize(e.differences, 4*samples)
	e.filtered = resize(e.filtered, 1+int(l.channels)*samples)
	clear(e.above)
	if top > 0 {
		copy(e.above, e.rows.row(top-1))
	}
	e.deflated.Reset()
	e.deflater.Reset(&e.deflated)
}

// filter stores a row as its difference from the row above. On textures, that
// deflates better than PNG's other cheap filters, None and Sub.
func (e *bandEncoder) filter(y int) {
	const filterUp = 2
	l, out := e.rows.layout, e.filtered[1:]
	e.filtered[0] = filterUp
	if l.channels == withAlpha {
		subtractRow(out, e.rows.row(y), e.above)
		return
	}
	subtractRow(e.differences, e.rows.row(y), e.above)
	keepChannels(out, e.differences, int(l.channels)*l.depth(), 4*l.depth())
}
