package content

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// applyLegacyAlpha gives a texture of UE1 or UE2 its palette, and the transparency that its properties ask for.
func (p *Package) applyLegacyAlpha(s *texture.Surface, properties *prop.Value) error {
	masked, blended := properties.Get("bMasked").Bits != 0, properties.Get("bAlphaTexture").Bits != 0
	if s.Format == texture.BC1 && (masked || blended) {
		s.Format = texture.BC1Alpha
	}
	if s.Format != texture.P8 {
		return nil
	}
	colours, err := p.palette(properties.Get("Palette").Ref())
	s.Palette = slices.Clone(colours)
	for i := range s.Palette {
		switch {
		case masked && i == 0:
			s.Palette[i].A = 0
		case !blended:
			s.Palette[i].A = 0xFF
		}
	}
	return err
}

func (p *Package) palette(index wire.Index) ([]color.NRGBA, error) {
	if index == 0 {
		return nil, errors.New("the texture has no palette")
	}
	var colours []color.NRGBA
	err := p.follow(index, func(owner *Package, export int) error {
		_, palette, err := decode[*media.Palette](owner, export, nil)
		if err == nil {
			colours = palette.Colours
		}
		return err
	})
	return colours, err
}

// follow calls use with the package and export that a reference, which is not null, leads to.
func (p *Package) follow(index wire.Index, use func(owner *Package, export int) error) error {
	if index > 0 {
		return use(p, int(index-1))
	}
	absent := fmt.Errorf("it needs %s, which %w", p.file.Reference(index), bulk.ErrNotAtHand)
	if p.file.OpenPackage == nil {
		return absent
	}
	name, path, _ := strings.Cut(p.file.Path(index), ".")
	f, err := p.file.OpenPackage(name)
	if err != nil {
		return absent
	}
	defer f.Close()
	for _, found := range f.Find(path) {
		if found > 0 && f.ClassName(found) == p.file.ClassName(index) {
			owner := New(object.NewDecoder(f, nil))
			defer owner.Close()
			return use(owner, int(found-1))
		}
	}
	return absent
}

// cubeOfFaces reads a cube of UE2 or UE3, whose faces are textures of their own.
func (p *Package) cubeOfFaces(properties *prop.Value) (Texture, error) {
	var faces [6]wire.Index
	for i, name := range [...]string{"FacePosX", "FaceNegX", "FacePosY", "FaceNegY", "FacePosZ", "FaceNegZ"} {
		faces[i] = properties.Get(name).Ref()
	}
	for _, field := range properties.Fields {
		if field.Name.Text == "Faces" && field.Index >= 0 && int(field.Index) < len(faces) {
			faces[field.Index] = field.Value.Ref()
		}
	}
	for _, face := range faces {
		if class := p.file.ClassName(face); class != "Texture" && class != "Texture2D" {
			return Texture{}, mediaerr.ErrEmpty // the engine draws no such cube
		}
	}
	var cube Texture
	err := p.follow(faces[0], func(owner *Package, export int) (err error) {
		cube, err = owner.Texture(export)
		return err
	})
	cube.read = func(side int) (Picture, error) { return p.stackFaces(faces[:], side) }
	return cube, err
}

func (p *Package) stackFaces(faces []wire.Index, side int) (cube Picture, err error) {
	var parts []texture.Surface
	add := func(owner *Package, export int) error {
		t, err := owner.Texture(export)
		if err != nil {
			return err
		}
		face, err := t.read(side)
		parts, cube.Reduced = append(parts, face.Surface), cmp.Or(cube.Reduced, face.Reduced)
		return err
	}
	for _, face := range faces {
		if err := p.follow(face, add); err != nil {
			return cube, err
		}
	}
	// Faces may differ in format, and each has its own palette.
	for i, part := range parts {
		decoded, err := part.Decode(1)
		if err != nil {
			return cube, err
		}
		parts[i] = texture.FromImage(decoded)
	}
	cube.Surface, err = texture.Stack(parts)
	return cube, err
}
