package content

import (
	"fmt"
	"image"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/media"
)

func (p *Package) virtual(tiles *media.Tiles) (Texture, error) {
	t := Texture{Format: tiles.Format, Width: tiles.Width, Height: tiles.Height}
	t.read = func(int) (Picture, error) {
		data, err := p.payloads.Read(tiles.Data)
		if err != nil {
			return Picture{}, err
		}
		surface, err := joinTiles(tiles, data)
		return Picture{Surface: surface}, err
	}
	const leastSide, mostSide = 16, 1024 // as the engine's settings allow
	if tiles.Side < leastSide || tiles.Side > mostSide || tiles.Border < 0 || tiles.Border > tiles.Side {
		return t, fmt.Errorf("tiles cannot have a side of %d and a border of %d", tiles.Side, tiles.Border)
	}
	return t, t.check(pixelFormat(t.Format))
}

// joinTiles leaves clear the places that have no tile, as between UDIM blocks.
func joinTiles(tiles *media.Tiles, data []byte) (texture.Surface, error) {
	if err := checkClaim(tiles.Width, tiles.Height, len(data)); err != nil {
		return texture.Surface{}, err
	}
	whole := image.NewNRGBA(image.Rect(0, 0, tiles.Width, tiles.Height))
	side := tiles.Side + 2*tiles.Border
	tile := texture.Surface{Format: pixelFormat(tiles.Format), Width: side, Height: side}
	for y := 0; y < tiles.Height; y += tiles.Side {
		for x := 0; x < tiles.Width; x += tiles.Side {
			offset, stored := tiles.Offset(x/tiles.Side, y/tiles.Side)
			if !stored {
				continue
			}
			tile.Data = data[min(offset, int64(len(data))):]
			inner := image.Rect(0, 0, min(tiles.Side, tiles.Width-x), min(tiles.Side, tiles.Height-y))
			pixels, err := tile.DecodeRect(inner.Add(image.Pt(tiles.Border, tiles.Border)), 1)
			if err != nil {
				return texture.Surface{}, fmt.Errorf("the tile at %d, %d: %w", x, y, err)
			}
			for row := range inner.Dy() {
				copy(whole.Pix[whole.PixOffset(x, y+row):], pixels.Pix[row*pixels.Stride:][:pixels.Stride])
			}
		}
	}
	return texture.FromImage(whole), nil
}

// checkClaim refuses to allocate a picture that so few bytes cannot fill.
func checkClaim(width, height, stored int) error {
	if err := texture.CheckSize(width, height); err != nil {
		return err
	}
	if width*height/limits.PixelsPerByte > stored {
		return fmt.Errorf("%d by %d pixels cannot be stored in %d bytes", width, height, stored)
	}
	return nil
}
