package content

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The rectangle of a tightly packed sprite may hold parts of its neighbours. The
// engine draws only the sprite's mesh, so the rest is cleared.

func (s *sprite) clearOutside(img *image.NRGBA, margin point) error {
	var f fields
	v := s.object.Value()
	vertices, indices := f.outline(s.object.File, v.Field("m_RD"))
	perUnit, size, offset := f.float(v.Field("m_PixelsToUnits")), f.size(v.Field("m_Rect")), f.point(v.Field("m_Offset"))
	if f.err != nil || len(indices) == 0 {
		return f.err
	}
	// m_Pivot would be simpler, but it is zero in some of the engine's own sprites.
	origin := point{size.x/2 + offset.x - s.trimmed.x, size.y/2 + offset.y - s.trimmed.y}
	for i, p := range vertices {
		vertices[i] = point{(p.x*perUnit+origin.x)*s.scale + margin.x, float64(img.Rect.Dy()) - (p.y*perUnit+origin.y)*s.scale - margin.y}
	}
	kept := coverage{from: img, pixels: make([]byte, len(img.Pix)), budget: limits.SpriteOverdraw * int64(len(img.Pix)/4+len(indices))}
	for ; len(indices) >= 3; indices = indices[3:] {
		if highest := max(indices[0], indices[1], indices[2]); int(highest) >= len(vertices) {
			return fmt.Errorf("its outline uses vertex %d of %d", highest, len(vertices))
		}
		kept.add([3]point{vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]})
		if kept.budget < 0 {
			return fmt.Errorf("its outline covers it more than %d times, which is the limit", limits.SpriteOverdraw)
		}
	}
	img.Pix = kept.pixels
	return nil
}

// outline reads the triangles of a SpriteRenderData.
func (f *fields) outline(file *assets.File, v typetree.Value) (vertices []point, indices []uint16) {
	if old := v.Field("vertices"); exists(old) { // before Unity 5.6
		for vertex := range old.All() {
			vertices = append(vertices, f.point(vertex.Field("pos")))
		}
		for index := range v.Field("indices").All() {
			indices = append(indices, uint16(f.int(index)))
		}
		return vertices, indices
	}
	for b := f.bytes(v.Field("m_IndexBuffer")); len(b) >= 2; b = b[2:] {
		indices = append(indices, uint16(cursor.Uint(b[:2], file.BigEndian)))
	}
	if len(indices) == 0 {
		return nil, nil
	}
	return f.positions(file, v.Field("m_VertexData")), indices
}

// positions reads the first channel of a sprite's VertexData: floats, at the start of the first stream.
func (f *fields) positions(file *assets.File, v typetree.Value) []point {
	version, stride := unityver.Parse(file.EngineVersion()), 0
	for channel := range v.Field("m_Channels").All() {
		format, known := gfxformat.VertexOf(f.int(channel.Field("format")), version)
		components, _ := format.Components(f.int(channel.Field("dimension")))
		inFirst := f.int(channel.Field("stream")) == 0
		if f.err == nil && (!known || stride == 0 && (!inFirst || format != gfxformat.Float || components < 2)) {
			f.err = mediaerr.Unsupportedf("the vertex layout of its outline")
		}
		if inFirst {
			stride += components * format.Size()
		}
	}
	count, data := f.int(v.Field("m_VertexCount")), f.bytes(v.Field("m_DataSize"))
	if f.err == nil && (stride == 0 || count < 0 || count > int64(len(data)/stride)) {
		f.err = errors.New("its outline has more vertices than data")
	}
	if f.err != nil {
		return nil
	}
	float := func(at int) float64 {
		return float64(math.Float32frombits(uint32(cursor.Uint(data[at:at+4], file.BigEndian))))
	}
	vertices := make([]point, count)
	for i := range vertices {
		vertices[i] = point{float(i * stride), float(i*stride + 4)}
	}
	return vertices
}

// coverage collects the pixels whose centres lie in some triangle.
type coverage struct {
	from   *image.NRGBA
	pixels []byte
	budget int64 // of pixels and rows still to visit
}

func (c *coverage) add(corners [3]point) {
	a, b, d := corners[0], corners[1], corners[2]
	top, bottom := centresBetween(min(a.y, b.y, d.y), max(a.y, b.y, d.y), c.from.Rect.Dy())
	for y := top; y < bottom; y++ {
		left, right, centre := math.Inf(1), math.Inf(-1), float64(y)+0.5
		for i, p := range corners {
			q := corners[(i+1)%3]
			if p.y != q.y && min(p.y, q.y)-slack <= centre && centre <= max(p.y, q.y)+slack {
				x := p.x + (q.x-p.x)*min(max((centre-p.y)/(q.y-p.y), 0), 1)
				left, right = min(left, x), max(right, x)
			}
		}
		from, to := centresBetween(left, right, c.from.Rect.Dx())
		row := y * c.from.Stride
		copy(c.pixels[row+4*from:row+4*to], c.from.Pix[row+4*from:])
		c.budget -= int64(1 + to - from)
	}
}

// slack keeps a centre that lies on an edge, but for rounding.
const slack = 1.0 / 256

// centresBetween returns the pixels, of count, whose centres lie from low to high. NaN gives none.
func centresBetween(low, high float64, count int) (from, to int) {
	first, last := max(math.Ceil(low-0.5-slack), 0), min(math.Floor(high-0.5+slack), float64(count-1))
	if first <= last {
		return int(first), int(last) + 1
	}
	return 0, 0
}
