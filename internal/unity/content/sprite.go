package content

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Sprites cuts the sprites of one file out of their textures. It keeps the last
// few textures, still compressed, and is safe for concurrent use.
type Sprites struct {
	inFile, elsewhere AtlasFinder

	atlases  recent[atlas]
	textures recent[texture.Surface]
}

// NewSprites returns a reader of the file's sprites. elsewhere may be nil.
func NewSprites(file *assets.File, elsewhere AtlasFinder) *Sprites {
	return &Sprites{
		inFile:    AtlasesIn(func(yield func(*assets.File, error) bool) { yield(file, nil) }),
		elsewhere: elsewhere,
		atlases:   recent[atlas]{most: 1024},
		textures:  recent[texture.Surface]{most: 4},
	}
}

// recent remembers what was read from the last few objects.
type recent[T any] struct {
	most    int
	mu      sync.Mutex
	entries []recentEntry[T] // the latest first
}

type recentEntry[T any] struct {
	object *assets.Object
	read   func() (T, error)
}

func (r *recent[T]) get(o *assets.Object, read func(*assets.Object) (T, error)) (T, error) {
	r.mu.Lock()
	var entry recentEntry[T]
	if i := slices.IndexFunc(r.entries, func(e recentEntry[T]) bool { return e.object == o }); i >= 0 {
		entry = r.entries[i]
		r.entries = slices.Delete(r.entries, i, i+1)
	} else {
		entry = recentEntry[T]{o, sync.OnceValues(func() (T, error) { return read(o) })}
	}
	r.entries = slices.Insert(r.entries[:min(len(r.entries), r.most-1)], 0, entry)
	r.mu.Unlock()
	return entry.read()
}

// Group moves the sprites among objects to the end, with those of one texture
// together, so that each texture is read once.
func (s *Sprites) Group(objects []*assets.Object) {
	type source struct {
		file    *assets.File
		texture typetree.Pointer
	}
	groups, rank := map[source]int{}, map[*assets.Object]int{}
	for _, o := range objects {
		if o.Class != classid.Sprite {
			continue
		}
		p, _ := s.place(o) // Cut reports it
		from := source{p.file, p.texture}
		groups[from] = cmp.Or(groups[from], len(groups)+1)
		rank[o] = groups[from]
	}
	if len(rank) > 0 {
		slices.SortStableFunc(objects, func(a, b *assets.Object) int { return cmp.Compare(rank[a], rank[b]) })
	}
}

// A sprite has been found in a texture.
type sprite struct {
	placement
	object  *assets.Object
	sprites *Sprites
}

// Cut returns a sprite's picture: upright, and cleared outside its outline.
func (s *Sprites) Cut(o *assets.Object) (texture.Surface, error) {
	p, err := s.place(o)
	if err != nil {
		return texture.Surface{}, err
	}
	return (&sprite{p, o, s}).surface()
}

// The engine's SpriteSettings. Bits 2 to 5 are the SpritePackingRotation.
const (
	spritePacked    = 1
	spriteRectangle = 2 // otherwise its mesh is its outline

	flippedAcross = 1
	flippedDown   = 2
)

func (s *sprite) surface() (texture.Surface, error) {
	var turn int64
	if s.settings&spritePacked != 0 {
		turn = s.settings >> 2 & 15
	}
	if turn > flippedAcross|flippedDown {
		return texture.Surface{}, mediaerr.Unsupportedf("a sprite packed with rotation %d", turn)
	}
	img, margin, err := s.cut(s.texture, turn)
	if err == nil && !s.alpha.IsNull() {
		err = s.addAlpha(img, turn)
	}
	if err == nil && s.settings&spriteRectangle == 0 {
		err = s.clearOutside(img, margin)
	}
	if err != nil {
		return texture.Surface{}, err
	}
	return texture.FromImage(img), nil
}

// cut returns the upright pixels that the sprite's rectangle touches, and how far
// inside their bottom left corner the rectangle starts.
func (s *sprite) cut(from typetree.Pointer, turn int64) (img *image.NRGBA, margin point, err error) {
	var sheet texture.Surface
	o, err := s.file.Resolve(from)
	if err == nil {
		sheet, err = s.sprites.textures.get(o, ReadSurface)
	}
	if err != nil {
		return nil, margin, fmt.Errorf("its texture: %w", err)
	}
	across, okAcross := newSpan(s.corner.x*s.scale, s.size.x*s.scale, sheet.Width, turn&flippedAcross != 0)
	up, okUp := newSpan(s.corner.y*s.scale, s.size.y*s.scale, sheet.Height, turn&flippedDown != 0)
	if !okAcross || !okUp {
		return nil, margin, fmt.Errorf("its rectangle, %g by %g at (%g, %g), is not inside its texture of %d by %d",
			s.size.x, s.size.y, s.corner.x, s.corner.y, sheet.Width, sheet.Height)
	}
	if across.from >= across.to || up.from >= up.to {
		return nil, margin, mediaerr.ErrEmpty
	}
	part := image.Rect(across.from, sheet.Height-up.to, across.to, sheet.Height-up.from)
	if turn&flippedDown != 0 {
		sheet.BottomUp, part.Min.Y, part.Max.Y = !sheet.BottomUp, up.from, up.to
	}
	if img, err = sheet.DecodeRect(part, 1); err == nil && turn&flippedAcross != 0 {
		mirror(img)
	}
	return img, point{across.margin, up.margin}, err
}

// A span is the whole pixels that one side of a rectangle touches.
type span struct {
	from, to int
	margin   float64
}

// newSpan allows a rectangle to stick out by the pixel that rounding can add.
func newSpan(start, length float64, limit int, flipped bool) (s span, inside bool) {
	end := start + length
	if inside = start >= -1 && length >= 0 && end <= float64(limit+1); !inside {
		return s, false
	}
	s.from, s.to = max(int(math.Floor(start)), 0), min(int(math.Ceil(end)), limit)
	s.margin = start - float64(s.from)
	if flipped {
		s.margin = float64(s.to) - end
	}
	return s, true
}

func mirror(img *image.NRGBA) {
	for row := range slices.Chunk(img.Pix, img.Stride) {
		for i, j := 0, len(row)-4; i < j; i, j = i+4, j-4 {
			left, right := (*[4]byte)(row[i:]), (*[4]byte)(row[j:])
			*left, *right = *right, *left
		}
	}
}

// addAlpha takes alpha from the red of a second texture, as ETC1 needs.
func (s *sprite) addAlpha(img *image.NRGBA, turn int64) error {
	alpha, _, err := s.cut(s.alpha, turn)
	if err != nil {
		return err
	}
	if alpha.Rect != img.Rect {
		return mediaerr.Unsupportedf("an alpha texture of another size")
	}
	for i := 0; i < len(img.Pix); i += 4 {
		img.Pix[i+3] = alpha.Pix[i]
	}
	return nil
}
