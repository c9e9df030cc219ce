// Package export turns the objects of a game into ordinary pictures, sounds and meshes.
//
// Wrap an object as an [Asset], with [Unity] or [Unreal], and ask it for what
// its [Kind] says that it holds. Nothing is read until then. An Asset is safe for
// concurrent use, for as long as its object's build or package is open.
//
// An error with the cause [errors.ErrUnsupported] means that the content is in a
// format that this package does not decode. It says nothing against the file.
package export

import (
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/assetlens/assetlens/internal/media/audio"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/mesh"
	"github.com/assetlens/assetlens/internal/media/texture"
)

var (
	// ErrEmpty is the cause when an object stores no content, such as the texture
	// of a dynamic font, which the game fills in as it runs.
	ErrEmpty = mediaerr.ErrEmpty

	// ErrWrongKind is the cause when an asset is asked for a kind of content that it does not hold.
	ErrWrongKind = errors.New("the object holds another kind of content")
)

// Kind is a kind of content. Later releases may add more.
type Kind int

// The kinds.
const (
	KindNone Kind = iota
	KindImage
	KindSound
	KindMesh
)

// An Asset is the content of one object. The zero Asset holds none.
type Asset struct {
	object fmt.Stringer // for errors

	// An engine sets the one of these that suits the object's class.
	picture func() (texture.Surface, error)
	sound   func() (*audio.Sound, error)
	mesh    func() (*mesh.Mesh, error)

	pictureAtHand func() (texture.Surface, error) // for AllowSmaller
}

// Kind says what the asset holds, going by its class alone.
func (a Asset) Kind() Kind {
	switch {
	case a.picture != nil:
		return KindImage
	case a.sound != nil:
		return KindSound
	case a.mesh != nil:
		return KindMesh
	}
	return KindNone
}

// read calls one of an asset's readers, and names the object in its error.
func read[T any](a Asset, reader func() (T, error)) (value T, err error) {
	err = ErrWrongKind
	if reader != nil {
		value, err = reader()
	}
	if err != nil && a.object != nil {
		err = fmt.Errorf("%s: %w", a.object, err)
	}
	return value, err
}

// Image decodes the largest mip level, upright and with straight alpha. The result
// is an [*image.NRGBA], or an [*image.NRGBA64] for a texture whose uncompressed
// channels need more than 8 bits. Values outside 0 to 1 are clamped. The faces of a
// cubemap come one below the other, in the order +X, -X, +Y, -Y, +Z, -Z, and so do
// the layers of an array.
func (a Asset) Image() (image.Image, error) {
	surface, err := read(a, a.picture)
	if err != nil {
		return nil, err
	}
	return surface.Image(0)
}

// WritePNG writes what [Asset.Image] returns. It is several times faster than
// package image/png, and does not hold a whole texture decoded.
func (a Asset) WritePNG(w io.Writer) error {
	surface, err := read(a, a.picture)
	if err != nil {
		return err
	}
	return surface.WritePNG(w, 0)
}
