package export

import (
	"cmp"
	"iter"

	"github.com/assetlens/assetlens/internal/media/audio"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/content"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
	"github.com/assetlens/assetlens/pkg/archive"
)

// ErrMissingData is the cause when an Unreal object's content lies in a file that is
// absent, such as a .ubulk, a .uptnl or a .tfc. See [Asset.AllowSmaller].
var ErrMissingData = bulk.ErrNotAtHand

// Unreal returns the content of an export of any engine version. A texture of any shape
// holds an image; a Sound, Music, SoundNodeWave or SoundWave holds a sound. None needs mappings.
func Unreal(e *archive.Export) Asset {
	var u unrealExport
	u.file, u.mappings, u.export = object.Held(e)
	if u.file == nil {
		return Asset{}
	}
	a := Asset{object: u}
	switch content.KindOf(u.file, u.export) {
	case content.KindTexture:
		a.picture = func() (texture.Surface, error) {
			p, err := u.picture()
			return p.Surface, cmp.Or(err, p.Reduced)
		}
		a.pictureAtHand = func() (texture.Surface, error) {
			p, err := u.picture()
			return p.Surface, err
		}
	case content.KindSound:
		a.sound = u.sound
	}
	return a
}

// UnrealPackage yields each export of a package that holds content.
func UnrealPackage(p *archive.Package) iter.Seq2[*archive.Export, Asset] {
	return func(yield func(*archive.Export, Asset) bool) {
		for i := range p.Exports {
			if a := Unreal(&p.Exports[i]); a.Kind() != KindNone && !yield(&p.Exports[i], a) {
				return
			}
		}
	}
}

// AllowSmaller returns an asset whose image is the largest mip level that is at hand,
// where this one's would fail with [ErrMissingData]. Games often ship without their largest levels.
func (a Asset) AllowSmaller() Asset {
	if a.pictureAtHand != nil {
		a.picture = a.pictureAtHand
	}
	return a
}

type unrealExport struct {
	file     *upk.File
	mappings *usmap.Mappings
	export   int
}

func (u unrealExport) String() string { return u.file.Reference(wire.Index(u.export + 1)) }

func (u unrealExport) open() *content.Package {
	return content.New(object.NewDecoder(u.file, u.mappings))
}

func (u unrealExport) picture() (content.Picture, error) {
	p := u.open()
	defer p.Close()
	t, err := p.Texture(u.export)
	if err != nil {
		return content.Picture{}, err
	}
	return t.Picture()
}

func (u unrealExport) sound() (*audio.Sound, error) {
	p := u.open()
	defer p.Close()
	sound, _, err := p.Sound(u.export)
	return sound, err
}
