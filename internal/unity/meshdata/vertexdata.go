package meshdata

import (
	"errors"
	"math"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// channel is where one attribute lies in the vertex data.
type channel struct {
	attribute      gfxformat.Attribute
	format         gfxformat.Vertex
	stream         int64
	components     int
	offset, stride int64
}

func (c channel) size() int64 { return int64(c.components * c.format.Size()) }

func (r *reader) readVertexData(v typetree.Value) {
	count := r.int(v, "m_VertexCount")
	data := r.bytes(v, "m_DataSize")
	if len(data) == 0 {
		data = r.Streamed
	}
	// A compressed mesh keeps its count and channels, but not their data.
	if count <= 0 || len(data) == 0 {
		return
	}
	for _, c := range r.channels(v, count) {
		if c.offset < 0 || c.stride < c.size() || c.offset+(count-1)*c.stride+c.size() > int64(len(data)) {
			r.failf("the channel %s of %d vertices does not fit in their %d bytes", c.attribute, count, len(data))
		}
		if r.err != nil {
			return
		}
		r.setAttribute(c, r.numbers(c, data, int(count)))
	}
	m := &r.mesh
	for len(m.Weights) < len(m.Joints) {
		m.Weights = append(m.Weights, [4]float32{1}) // With one bone a vertex, none are stored.
	}
}

// channels returns the channels that the mesh has, with their places in the data.
func (r *reader) channels(v typetree.Value, count int64) (channels []channel) {
	if r.field(v, "m_Channels").Layout() == nil {
		return r.maskedChannels(v)
	}
	stored := r.items(v, "m_Channels")
	attributes := gfxformat.Attributes(len(stored))
	for i, item := range stored[:min(len(stored), len(attributes))] {
		dimension, number := r.int(item, "dimension"), r.int(item, "format")
		if dimension&15 == 0 {
			continue
		}
		format, known := gfxformat.VertexOf(number, r.Version)
		if !known {
			r.failf("vertex format %d: %w", number, errors.ErrUnsupported)
		}
		components, _ := format.Components(dimension)
		channels = append(channels, channel{attributes[i], format, r.int(item, "stream"), components, r.int(item, "offset"), 0})
	}
	if streams := r.items(v, "m_Streams"); len(streams) > 0 {
		r.placeInStreams(channels, streams)
	} else {
		packStreams(channels, count)
	}
	return channels
}

// placeInStreams is for Unity 4, which stores each stream's offset and stride.
func (r *reader) placeInStreams(channels []channel, streams []typetree.Value) {
	for i, c := range channels {
		if c.stream >= 0 && c.stream < int64(len(streams)) {
			channels[i].offset += r.int(streams[c.stream], "offset")
			channels[i].stride = r.int(streams[c.stream], "stride")
		}
	}
}

// packStreams is for Unity 5 and later, where each stream follows the last on 16 bytes.
func packStreams(channels []channel, count int64) {
	var strides, starts [256]int64
	for _, c := range channels {
		strides[uint8(c.stream)] += c.size()
	}
	for i := 1; i < len(starts); i++ {
		starts[i] = (starts[i-1] + count*strides[i-1] + 15) &^ 15
	}
	for i, c := range channels {
		channels[i].offset += starts[uint8(c.stream)]
		channels[i].stride = strides[uint8(c.stream)]
	}
}

// maskedChannels is for Unity 3.5, where each of four streams has a mask of channels in fixed formats.
func (r *reader) maskedChannels(v typetree.Value) (channels []channel) {
	for stream := range v.All() {
		if stream.Layout() == nil || !strings.HasPrefix(stream.Layout().Name, "m_Streams") {
			continue
		}
		mask, offset := r.int(stream, "channelMask"), r.int(stream, "offset")
		for i, attribute := range gfxformat.Attributes(6) {
			c := channel{attribute: attribute, components: [6]int{3, 3, 4, 2, 2, 4}[i], offset: offset, stride: r.int(stream, "stride")}
			if attribute == gfxformat.Color {
				c.format = gfxformat.PackedColor
			}
			if mask>>i&1 != 0 {
				channels, offset = append(channels, c), offset+c.size()
			}
		}
	}
	return channels
}

func (r *reader) numbers(c channel, data []byte, count int) []float32 {
	numbers, size := make([]float32, 0, count*c.components), c.format.Size()
	for i := range count {
		vertex := data[c.offset+int64(i)*c.stride:]
		for j := range c.components {
			numbers = append(numbers, number(c.format, uint32(cursor.Uint(vertex[j*size:][:size], r.BigEndian))))
		}
	}
	return numbers
}

func number(format gfxformat.Vertex, bits uint32) float32 {
	switch format {
	case gfxformat.Float:
		return math.Float32frombits(bits)
	case gfxformat.Float16:
		return half(bits)
	case gfxformat.UNorm8, gfxformat.PackedColor:
		return float32(bits) / math.MaxUint8
	case gfxformat.SNorm8:
		return max(float32(int8(bits))/math.MaxInt8, -1)
	case gfxformat.UNorm16:
		return float32(bits) / math.MaxUint16
	case gfxformat.SNorm16:
		return max(float32(int16(bits))/math.MaxInt16, -1)
	case gfxformat.SInt8:
		return float32(int8(bits))
	case gfxformat.SInt16:
		return float32(int16(bits))
	case gfxformat.SInt32:
		return float32(int32(bits))
	}
	return float32(bits)
}

// half widens a 16-bit float. The product moves the exponent's bias from 15 to 127.
func half(bits uint32) float32 {
	wide := bits&0x8000<<16 | bits&0x7fff<<13
	if bits&0x7c00 == 0x7c00 {
		return math.Float32frombits(wide | 0xff<<23)
	}
	return math.Float32frombits(wide) * 0x1p112
}

func (r *reader) setAttribute(c channel, numbers []float32) {
	m := &r.mesh
	switch c.attribute {
	case gfxformat.Position:
		m.Positions = vectors[[3]float32](numbers, c.components)
	case gfxformat.Normal:
		m.Normals = vectors[[3]float32](numbers, c.components)
	case gfxformat.Tangent:
		m.Tangents = vectors[[4]float32](numbers, c.components)
	case gfxformat.Color:
		m.Colors = vectors[[4]float32](numbers, c.components)
		for i := 0; c.components < 4 && i < len(m.Colors); i++ {
			m.Colors[i][3] = 1
		}
	case gfxformat.BlendWeights:
		m.Weights = vectors[[4]float32](numbers, c.components)
	case gfxformat.BlendIndices:
		m.Joints = nil
		for _, v := range vectors[[4]float32](numbers, c.components) {
			m.Joints = append(m.Joints, [4]uint16{uint16(int32(v[0])), uint16(int32(v[1])), uint16(int32(v[2])), uint16(int32(v[3]))})
		}
	default:
		m.UVs[c.attribute-gfxformat.TexCoord0] = vectors[[2]float32](numbers, c.components)
	}
}
