package mediatest

import (
	"bytes"
	"errors"

	"github.com/assetlens/assetlens/internal/testkit/sample"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/gfxformat"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// The postcard is drawn in square cells, with y running up from the sea.
const (
	cell                   = 4
	cellsAcross, cellsHigh = 160, 40
	horizon                = 9
	towerX, lampY          = 36, 31
)

// Postcard returns the bundle that the manual exports: a picture of the
// lighthouse, its tower as a tight sprite, and a greeting.
func Postcard() ([]byte, error) {
	const name = "CAB-postcard"
	var pixels []byte
	for i := range cellsAcross * cellsHigh * cell * cell {
		c := postcardCell(i%(cellsAcross*cell)/cell, i/(cellsAcross*cell)/cell)
		pixels = append(pixels, byte(c[0]), byte(c[1]), byte(c[2]))
	}
	picture := &Texture{
		Name: "Postcard", Width: cellsAcross * cell, Height: cellsHigh * cell, Format: gfxformat.RGB24,
		Stream: Stream{Size: uint32(len(pixels)), Path: "archive:/" + name + "/" + name + ".resS"},
	}
	rect := Rect{X: (towerX - 5) * cell, Y: 12 * cell, Width: 11 * cell, Height: 25 * cell}
	tower := &Sprite{Name: "Tower", Rect: rect, PerUnit: cell, Data: RenderData{Texture: Ref{PathID: 2}, Rect: rect, Scale: 1}}
	tower.Data.Outline(Point{-5.5, -12.5}, Point{5.5, -12.5}, Point{3.5, 9.5}, Point{0, 12.5}, Point{-3.5, 9.5})
	paths := new(Bundle).Add("assets/coast/postcard.psd", 2).Add("assets/coast/postcard.psd", 3).Add("assets/coast/greeting.txt", 4)

	file, err := File(sample.Header(), Object{classid.AssetBundle, paths}, Object{classid.Texture2D, picture},
		Object{classid.Sprite, tower}, Object{classid.TextAsset, &Text{Name: "Greeting", Text: "Wish you were here.\n"}})
	var out bytes.Buffer
	err = errors.Join(err, bundle.Write(&out, []bundle.File{
		{Name: name, Content: bytes.NewReader(file)},
		{Name: name + ".resS", Content: bytes.NewReader(pixels)},
	}, bundle.WriteOptions{UnityRevision: sample.Engine, Compression: bundle.LZ4}))
	return out.Bytes(), err
}

type colour [3]int

// mix moves a colour towards another by so many hundredths.
func (c colour) mix(to colour, share int) colour {
	for i := range c {
		c[i] += (to[i] - c[i]) * min(max(share, 0), 100) / 100
	}
	return c
}

var (
	lamplight = colour{255, 232, 150}
	chalk     = colour{240, 236, 228}
	slate     = colour{28, 26, 44}
)

func abs(v int) int { return max(v, -v) }

func postcardCell(x, y int) colour {
	if c, ok := towerCell(x-towerX, y); ok {
		return c
	}
	grain := int(uint32(x*x*31+y*y*57+x*y*13+x*7) * 2654435761 >> 24)
	switch rock := 12 - (x-towerX)*(x-towerX)/48 - abs(x-towerX)/7*(grain%2); {
	case y < rock && y > 2:
		return slate.mix(chalk, grain%3*4+(towerX-x)/3)
	case y < horizon:
		sea := colour{14, 34, 72}.mix(colour{60, 84, 136}, y*9)
		if (x/4+y*y*3)%7 == 0 {
			return sea.mix(lamplight, 55-abs(x-128)*2).mix(chalk, 12)
		}
		return sea
	}
	return skyCell(x, y, grain)
}

func skyCell(x, y, grain int) colour {
	sky := colour{250, 150, 100}.mix(colour{110, 70, 130}, (y-horizon)*9).mix(colour{20, 24, 66}, (y-horizon-8)*5)
	switch {
	case (x-128)*(x-128)+(y-horizon+1)*(y-horizon+1) < 42:
		return lamplight
	case abs(y-lampY)*12 <= abs(x-towerX):
		return sky.mix(lamplight, 75-abs(x-towerX)*2/3)
	case y > 22 && grain < 4:
		return sky.mix(chalk, 80)
	}
	return sky
}

// towerCell takes x from the tower's centre.
func towerCell(x, y int) (c colour, inside bool) {
	switch {
	case y < 12:
		return c, false
	case y < lampY-2:
		c = chalk
		if y/4%2 == 0 {
			c = colour{200, 30, 30}
		}
		return c.mix(slate, 12-x*8), abs(x) <= 4-(y-12)/7
	case y == lampY-2:
		return slate, abs(x) <= 3
	case y < lampY+2:
		return lamplight.mix(slate, abs(x)/2*100), abs(x) <= 2
	}
	return colour{150, 24, 30}, abs(x) <= lampY+5-y
}
