// Package mediatest builds Unity files of textures, sprites and other content.
// Its classes have only the fields that an export reads.
package mediatest

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Ref points at an object of the same file.
type Ref = typetree.PPtr[any]

// Texture is a Texture2D, or with another class ID a texture of another shape.
type Texture struct {
	_      struct{}          `asset:"Texture2D"`
	Name   string            `asset:"m_Name"`
	Width  int32             `asset:"m_Width"`
	Height int32             `asset:"m_Height"`
	Format gfxformat.Texture `asset:"m_TextureFormat"`
	Tiling []byte            `asset:"m_PlatformBlob"`
	Pixels []byte            `asset:"image data"`
	Stream Stream            `asset:"m_StreamData"`
}

// Stream is a range of a .resS file.
type Stream struct {
	_      struct{} `asset:"StreamingInfo"`
	Offset uint64   `asset:"offset"`
	Size   uint32   `asset:"size"`
	Path   string   `asset:"path"`
}

// Point is a Vector2f.
type Point struct {
	X float32 `asset:"x"`
	Y float32 `asset:"y"`
}

// Rect is a Rectf.
type Rect struct {
	X      float32 `asset:"x"`
	Y      float32 `asset:"y"`
	Width  float32 `asset:"width"`
	Height float32 `asset:"height"`
}

// Key is what an atlas finds a sprite by.
type Key = typetree.Pair[GUID, int64]

// GUID is part of a [Key].
type GUID struct{ A, B, C, D uint32 }

// Sprite is a Sprite.
type Sprite struct {
	_         struct{}   `asset:"Sprite"`
	Name      string     `asset:"m_Name"`
	Rect      Rect       `asset:"m_Rect"`
	Offset    Point      `asset:"m_Offset"`
	PerUnit   float32    `asset:"m_PixelsToUnits"`
	Key       Key        `asset:"m_RenderDataKey"`
	AtlasTags []string   `asset:"m_AtlasTags"`
	Atlas     Ref        `asset:"m_SpriteAtlas"`
	Data      RenderData `asset:"m_RD"`
}

// RenderData is a SpriteRenderData, and without its mesh a SpriteAtlasData.
type RenderData struct {
	Texture  Ref        `asset:"texture"`
	Alpha    Ref        `asset:"alphaTexture"`
	Indices  []byte     `asset:"m_IndexBuffer"`
	Vertices VertexData `asset:"m_VertexData"`
	Rect     Rect       `asset:"textureRect"`
	Trimmed  Point      `asset:"textureRectOffset"`
	Settings uint32     `asset:"settingsRaw"`
	Scale    float32    `asset:"downscaleMultiplier"`
}

// VertexData holds the vertices of a mesh.
type VertexData struct {
	Count    uint32    `asset:"m_VertexCount"`
	Channels []Channel `asset:"m_Channels"`
	Data     []byte    `asset:"m_DataSize"`
}

// Channel is a ChannelInfo.
type Channel struct {
	Stream    uint8 `asset:"stream"`
	Offset    uint8 `asset:"offset"`
	Format    uint8 `asset:"format"`
	Dimension uint8 `asset:"dimension"`
}

// Outline gives the sprite a convex mesh, measured from its centre.
func (d *RenderData) Outline(corners ...Point) {
	d.Vertices = VertexData{Count: uint32(len(corners)), Channels: []Channel{{Dimension: 3}, {Stream: 1, Dimension: 2}}}
	for i, p := range corners {
		for _, v := range []float32{p.X, p.Y, 0} {
			d.Vertices.Data = binary.LittleEndian.AppendUint32(d.Vertices.Data, math.Float32bits(v))
		}
		if i >= 2 {
			d.Indices = append(d.Indices, 0, 0, byte(i-1), 0, byte(i), 0)
		}
	}
}

// Atlas is a SpriteAtlas.
type Atlas struct {
	_       struct{}                         `asset:"SpriteAtlas"`
	Sprites []typetree.Pair[Key, RenderData] `asset:"m_RenderDataMap"`
	Tag     string                           `asset:"m_Tag"`
}

// Text is a TextAsset.
type Text struct {
	_    struct{} `asset:"TextAsset"`
	Name string   `asset:"m_Name"`
	Text string   `asset:"m_Script"`
}

// Bundle is an AssetBundle.
type Bundle struct {
	_      struct{}                           `asset:"AssetBundle"`
	Assets []typetree.Pair[string, AssetInfo] `asset:"m_Container"`
}

// AssetInfo is an entry of a [Bundle].
type AssetInfo struct {
	Asset Ref `asset:"asset"`
}

// Add gives an object an asset path.
func (b *Bundle) Add(path string, id int64) *Bundle {
	b.Assets = append(b.Assets, typetree.Pair[string, AssetInfo]{Key: path, Value: AssetInfo{Ref{PathID: id}}})
	return b
}

// Object is a pointer to a struct, and its class.
type Object struct {
	Class int32
	Value any
}

// File returns a serialized file of the objects, whose IDs count from 1.
func File(header serialized.Header, objects ...Object) ([]byte, error) {
	w, err := serialized.NewWriter(header)
	if err != nil {
		return nil, err
	}
	types := map[int32]*serialized.Type{}
	for i, o := range objects {
		tree, data, err := typetree.Encoder{BigEndian: header.BigEndian}.Encode(o.Value)
		if err != nil {
			return nil, err
		}
		if types[o.Class] == nil {
			types[o.Class] = serialized.NewType(o.Class, tree)
		}
		if err := w.Add(int64(i+1), types[o.Class], data); err != nil {
			return nil, err
		}
	}
	var file bytes.Buffer
	_, err = w.WriteTo(&file)
	return file.Bytes(), err
}
