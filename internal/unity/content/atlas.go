package content

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

type point struct{ x, y float64 }

func (f *fields) point(v typetree.Value) point {
	return point{f.float(v.Field("x")), f.float(v.Field("y"))}
}

func (f *fields) size(rect typetree.Value) point {
	return point{f.float(rect.Field("width")), f.float(rect.Field("height"))}
}

// A placement says where a sprite lies in a texture. It is what the engine's
// SpriteRenderData and SpriteAtlasData have in common.
type placement struct {
	file           *assets.File // that the pointers are stored in
	texture, alpha typetree.Pointer
	corner, size   point // from the bottom left, in pixels before scaling
	trimmed        point // how much of the sprite's own rectangle was cut off, left and below
	scale          float64
	settings       int64
}

func (f *fields) placement(file *assets.File, v typetree.Value) placement {
	rect := v.Field("textureRect")
	p := placement{
		file: file, texture: f.pointer(v.Field("texture")), corner: f.point(rect), size: f.size(rect),
		trimmed: f.point(v.Field("textureRectOffset")), scale: 1, settings: f.int(v.Field("settingsRaw")),
	}
	if alpha := v.Field("alphaTexture"); exists(alpha) {
		p.alpha = f.pointer(alpha)
	}
	if scale := v.Field("downscaleMultiplier"); exists(scale) {
		p.scale = cmp.Or(f.float(scale), 1)
	}
	return p
}

// spriteKey is a sprite's m_RenderDataKey: the GUID of its asset, and its ID there.
type spriteKey [5]int64

func (f *fields) key(v typetree.Value) (key spriteKey) {
	i := 0
	for word := range v.Field("first").All() {
		key[i%4] = f.int(word)
		i++
	}
	key[4] = f.int(v.Field("second"))
	return key
}

// atlas is the m_RenderDataMap of a SpriteAtlas.
type atlas map[spriteKey]placement

func readAtlas(o *assets.Object) (atlas, error) {
	var f fields
	a := atlas{}
	for pair := range o.Field("m_RenderDataMap").All() {
		a[f.key(pair.Field("first"))] = f.placement(o.File, pair.Field("second"))
		if f.err != nil {
			return nil, fmt.Errorf("its atlas, %s: %w", o, f.err)
		}
	}
	return a, nil
}

// An AtlasFinder returns the atlases that have a tag. It is for sprites that do
// not point at their atlas, because the game binds them as it runs.
type AtlasFinder func(tag string) []*assets.Object

// AtlasesIn returns a finder that goes through the files when it is first called.
func AtlasesIn(files iter.Seq2[*assets.File, error]) AtlasFinder {
	index := sync.OnceValue(func() map[string][]*assets.Object {
		byTag := map[string][]*assets.Object{}
		for file, err := range files {
			if err == nil {
				addAtlases(byTag, file)
			}
		}
		return byTag
	})
	return func(tag string) []*assets.Object { return index()[tag] }
}

func addAtlases(byTag map[string][]*assets.Object, file *assets.File) {
	for o := range file.Objects() {
		if o.Class != classid.SpriteAtlas {
			continue
		}
		if tag, err := o.Field("m_Tag").Text(); err == nil {
			byTag[tag] = append(byTag[tag], o)
		}
	}
}

// place finds a sprite's pixels: in the atlas that it points at, in one that has
// its tag, or else in its own texture.
func (s *Sprites) place(o *assets.Object) (placement, error) {
	var f fields
	v := o.Value()
	own := f.placement(o.File, v.Field("m_RD"))
	missing := mediaerr.ErrEmpty
	if pointer := v.Field("m_SpriteAtlas"); exists(pointer) && f.err == nil {
		packed, err := s.placeInAtlas(o.File, v, !own.texture.IsNull())
		if err == nil {
			return packed, nil
		}
		missing = err
	}
	if f.err == nil && own.texture.IsNull() {
		return own, missing
	}
	return own, f.err
}

func (s *Sprites) placeInAtlas(file *assets.File, v typetree.Value, hasTexture bool) (placement, error) {
	var f fields
	key, pointer := f.key(v.Field("m_RenderDataKey")), f.pointer(v.Field("m_SpriteAtlas"))
	missing := mediaerr.ErrEmpty
	if !pointer.IsNull() {
		o, err := file.Resolve(pointer)
		if err != nil {
			return placement{}, fmt.Errorf("its atlas: %w", err)
		}
		return s.lookUp(o, key)
	}
	for tag := range v.Field("m_AtlasTags").All() {
		name := f.text(tag)
		missing = fmt.Errorf("its atlas, %q, is not in the input", name)
		atlases := s.inFile(name)
		if len(atlases) == 0 && !hasTexture && s.elsewhere != nil {
			atlases = s.elsewhere(name)
		}
		for _, o := range atlases {
			if p, err := s.lookUp(o, key); !errors.Is(err, errNotInAtlas) {
				return p, err
			}
		}
	}
	return placement{}, cmp.Or(f.err, missing)
}

var errNotInAtlas = errors.New("its atlas does not list it")

func (s *Sprites) lookUp(o *assets.Object, key spriteKey) (placement, error) {
	a, err := s.atlases.get(o, readAtlas)
	p, found := a[key]
	if err == nil && !found {
		err = errNotInAtlas
	}
	return p, err
}
