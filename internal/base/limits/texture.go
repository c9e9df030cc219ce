package limits

const (
	// TextureSide bounds the width and the height of a texture. Graphics cards
	// stop at 16,384, and some at 32,768.
	TextureSide = 1 << 15

	// TexturePixels bounds the pixels of one picture, which take 1 GiB decoded.
	TexturePixels = 1 << 28

	// SpriteOverdraw bounds how many times the triangles of a sprite may cover it.
	// Real ones do not overlap.
	SpriteOverdraw = 64
)
