package texture

import (
	"image"
	"slices"
)

// Encode returns levels mip levels of a picture, the largest first, in RGBA8, BC1
// or BC3. Each level halves the one before. It panics for another format.
func Encode(img *image.NRGBA, format Format, levels int, bottomUp bool) (data []byte) {
	p := plane{width: img.Rect.Dx(), height: img.Rect.Dy()}
	for y := range p.height {
		if bottomUp {
			y = p.height - 1 - y
		}
		p.pixels = append(p.pixels, img.Pix[y*img.Stride:][:4*p.width]...)
	}
	for level := range levels {
		if level > 0 {
			p = p.halved()
		}
		switch format {
		case RGBA8:
			data = append(data, p.pixels...)
		case BC1, BC3:
			data = p.appendBlocks(slices.Grow(data, int(format.Size(p.width, p.height))), format == BC3)
		default:
			panic("texture: no encoder for " + format.String())
		}
	}
	return data
}

// plane is one mip level of RGBA bytes.
type plane struct {
	width, height int
	pixels        []byte
}

// at repeats the last row and column beyond the edges.
func (p plane) at(x, y int) [4]byte {
	return [4]byte(p.pixels[4*(min(y, p.height-1)*p.width+min(x, p.width-1)):])
}

// halved averages each channel by itself. Scalers weight colour by alpha, which
// ruins a texture whose alpha is data, such as smoothness or half of a normal.
func (p plane) halved() plane {
	half := plane{width: max(p.width/2, 1), height: max(p.height/2, 1)}
	half.pixels = make([]byte, 0, 4*half.width*half.height)
	for y := range half.height {
		for x := range half.width {
			a, b, c, d := p.at(2*x, 2*y), p.at(2*x+1, 2*y), p.at(2*x, 2*y+1), p.at(2*x+1, 2*y+1)
			for i := range a {
				half.pixels = append(half.pixels, byte((int(a[i])+int(b[i])+int(c[i])+int(d[i])+2)/4))
			}
		}
	}
	return half
}

func (p plane) appendBlocks(data []byte, withAlpha bool) []byte {
	for y := 0; y < p.height; y += 4 {
		for x := 0; x < p.width; x += 4 {
			var colours shadeBlock
			var alphas [16]byte
			for i := range colours {
				pixel := p.at(x+i%4, y+i/4)
				colours[i], alphas[i] = shade{float32(pixel[0]), float32(pixel[1]), float32(pixel[2])}, pixel[3]
			}
			if withAlpha {
				data = le.AppendUint64(data, encodeAlphas(alphas))
			}
			data = le.AppendUint64(data, colours.encode())
		}
	}
	return data
}
