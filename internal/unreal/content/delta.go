package content

import "github.com/assetlens/assetlens/internal/media/texture"

// hasByteChannels reports whether undoDelta knows a source format.
func hasByteChannels(f texture.Format) bool {
	return f == texture.R8 || f == texture.BGRA8 || f == texture.BGRE8
}

// undoDelta restores, in place, one slice of a source picture that is stored as
// TSCF_UEDELTA (FImageCoreDelta, the default of recent editors). The picture is cut into
// tiles. The first row of a tile is as it was, and each other is its difference from the row above.
func undoDelta(s texture.Surface) {
	pixelSize := int(s.Format.Size(1, 1))
	stride, across := s.Width*pixelSize, deltaTileWidth(s.Width, pixelSize)
	for x := 0; x < s.Width; x += across {
		width := min(across, s.Width-x)
		down := deltaTileHeight(width, s.Height)
		for y := range s.Height {
			if at := y*stride + x*pixelSize; y%down != 0 {
				addBytes(s.Data[at:][:width*pixelSize], s.Data[at-stride:])
			}
		}
	}
}

// deltaTileWidth cuts a row into equal parts of about 4 KiB at most, in whole cache lines.
func deltaTileWidth(width, pixelSize int) int {
	const mostBytes, cacheLine = 4096, 64
	stride := width * pixelSize
	parts := (stride + mostBytes - 1) / mostBytes
	if parts == 1 {
		return width
	}
	size := (stride + parts/2) / parts
	return (size + cacheLine - 1) / cacheLine * cacheLine / pixelSize
}

func deltaTileHeight(width, height int) int {
	const leastPixels, mostTiles = 32768, 512
	tiles := max(width*height/leastPixels, 1)
	for tiles > mostTiles {
		tiles /= 2
	}
	return (height + tiles - 1) / tiles
}

func addBytes(row, above []byte) {
	for i := range row {
		row[i] += above[i]
	}
}
