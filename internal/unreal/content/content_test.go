package content_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	ut "github.com/assetlens/assetlens/internal/testkit/upktest"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/content"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func wave(class string, native func(*prop.Coder)) func(*ut.Package) {
	return func(p *ut.Package) { p.At(p.Export(class, 0, "S")).Native = native }
}

func editorWave(data []byte) func(*ut.Package) {
	return wave("SoundWave", func(c *prop.Coder) {
		ut.Words(c, 0)
		ut.Payload{Data: data}.Save(c)
		c.GUID(&wire.GUID{})
	})
}

func encodedWave(format, data string) func(*ut.Package) {
	return wave("SoundWave", func(c *prop.Coder) {
		ut.Words(c, 1, 1)
		c.Name(&wire.Name{Text: format})
		ut.Payload{Data: []byte(data)}.Save(c)
		c.GUID(&wire.GUID{})
	})
}

func streamedWave(c *prop.Coder) {
	ut.Words(c, 1, 1, 1, 1, 1, 2) // cooked, a GUID that looks like counts, and two chunks
	c.Name(&wire.Name{Text: "OGG10025600-1-1-1-1-1"})
	for _, p := range []ut.Payload{{Data: []byte("OggS..")}, {Data: make([]byte, 6), Flags: bulk.InSeparateFile | bulk.NoOffsetFixUp}} {
		ut.Words(c, 1)
		p.Save(c)
		ut.Words(c, 6, 4)
	}
}

// soundCases have for a name the file, or a part of the error.
func soundCases() []scene {
	plain := ut.WAV(1, 2, 0x00, 0x01, 0xFF, 0xFF, 0x03, 0x01, 0xFF, 0x00)
	return []scene{
		{"OggS1", ut.UE1, func(p *ut.Package) { p.Sound(0, "S", []byte("OggS1")) }, nil},
		{"OggS3", ut.UE3, wave("SoundNodeWave", func(c *prop.Coder) { ut.Payload{}.Save(c); ut.Payload{Data: []byte("OggS3")}.Save(c) }), nil},
		{string(plain), ut.UE4, editorWave(plain), nil},
		{string(plain), ut.UE4, editorWave(ut.WAV(0xFFFF, 2, 0x00, 0xFF, 0x83, 0x80, 0x01, 0xFF, 0x00, 0x01)), nil},
		{"OggS4", ut.UE4Cooked, encodedWave("OGG", "OggS4"), nil},
		{"OggSmore", ut.UE4Cooked, wave("SoundWave", streamedWave), map[string][]byte{"CookedPC/Maps/A.ubulk": []byte("more..")}},
		{"A.ubulk, which is not at hand", ut.UE4Cooked, wave("SoundWave", streamedWave), nil},
		{"sound in BINKA is not supported", ut.UE4Cooked, encodedWave("BINKA", "ABEU"), nil},
		{"a file for each speaker is not supported", ut.UE4, editorWave(slices.Concat(plain, plain)), nil},
		{"stores no content", ut.UE4, editorWave(nil), nil},
	}
}

func TestSounds(t *testing.T) {
	for i, s := range soundCases() {
		c, export := s.open(t)
		var file strings.Builder
		sound, _, err := c.Sound(export)
		if err == nil {
			err = sound.Write(&file)
		}
		if file.String() != s.name && !strings.Contains(fmt.Sprint(err), s.name) {
			t.Errorf("case %d: got %q, %v; want %q", i, file.String(), err, s.name)
		}
	}
}

func curves(p *ut.Package) {
	key := func(time, value float64) prop.Value {
		return ut.Fields(ut.Float("Time", time), ut.Float("Value", value))
	}
	keys := func(items ...prop.Value) prop.Property { return ut.Array("Keys", prop.StructOf("Key"), items...) }
	rows := ut.List(ut.Row("Up", keys(key(2, 0.1), key(10, -3))), ut.Row("Down", keys(key(-1, 5), key(2, 6))))
	p.At(p.Export("CurveTable", 0, "C")).Native = func(c *prop.Coder) { c.Rows(&rows, func() string { return "RichCurve" }) }
}

// tableCases have their CSV for a name.
func tableCases() []scene {
	return []scene{
		{"Name,Cost,Label,At,Parts,Mode\nOil,-15,'=1+1,\"(X=1,Y=-2,Z=0.5)\",,\n'@Gas,4,,,\"((bLit=True,Note=\"\"a,b\"\"))\",Flash\n", ut.UE4, func(p *ut.Package) {
			p.DataTable("D", "Fuel",
				ut.Row("Oil", ut.Int("Cost", -15), ut.Str("Label_2_0123456789ABCDEF0123456789ABCDEF", "=1+1"), ut.Vector("At", 1, -2, 0.5)),
				ut.Row("@Gas", ut.Array("Parts", prop.StructOf("Part"), ut.Fields(ut.Bool("bLit", true), ut.Str("Note", "a,b"))),
					ut.Int("Cost", 4), named("Mode", "EMode::Flash")))
		}, nil},
		{"Name,-1,2,10\nUp,,0.1,-3\nDown,5,6,\n", ut.UE4, curves, nil},
		{"Key,SourceString\nKeep,'- Zoë\n", ut.UE4, func(p *ut.Package) { p.StringTable("S", "N", [2]string{"Keep", "- Zoë"}) }, nil},
	}
}

func TestTables(t *testing.T) {
	for _, s := range tableCases() {
		c, export := s.open(t)
		table, err := c.Table(export)
		if err != nil {
			t.Fatal(err)
		}
		var file strings.Builder
		if err := textfmt.WriteCSV(&file, table.Rows); err != nil || file.String() != "\uFEFF"+s.name {
			t.Errorf("got %q, %v; want %q", file.String(), err, s.name)
		}
	}
}

func TestUnversionedTableNeedsMappings(t *testing.T) {
	const fuels = 3
	f := ut.Sample(t, "A", ut.UE5Cooked).Read(t)
	if _, err := content.New(object.NewDecoder(f, nil)).Table(fuels); !errors.Is(err, content.ErrNoMappings) {
		t.Errorf("got %v", err)
	}
}

func FuzzContent(f *testing.F) {
	scenes := slices.Concat(soundCases(), tableCases(), []scene{{engine: ut.UE5Cooked, add: tiled}})
	for _, file := range redFiles() {
		scenes = append(scenes, scene{engine: ut.UE4, add: withThumbnails(file)})
	}
	for _, c := range pictureCases() {
		scenes = append(scenes, c.scene)
	}
	for _, s := range scenes {
		header, exports := s.build().Bytes(f)
		f.Add(header, exports)
	}
	f.Fuzz(func(t *testing.T, header, exports []byte) {
		fsys := fstest.MapFS{"A.uasset": {Data: header}, "A.uexp": {Data: exports}, "A.ubulk": {Data: bytes.Repeat([]byte{1}, 64)}}
		file, err := upk.Open(upk.Place{FS: fsys, Path: "A.uasset"}, 0)
		if err != nil {
			return
		}
		defer file.Close()
		c := content.New(object.NewDecoder(file, nil))
		defer c.Close()
		for i := range file.Exports {
			if err := writeWhatReads(c, content.KindOf(file, i), i); err != nil {
				t.Errorf("export %d was read, and cannot be written: %v", i, err)
			}
		}
		thumbnails, _ := content.Thumbnails(file)
		for _, thumbnail := range thumbnails {
			if s, err := thumbnail.Surface(); err == nil && s.Check() != nil {
				t.Error(s.Check())
			}
		}
	})
}

// writeWhatReads returns only the errors of writing.
func writeWhatReads(c *content.Package, kind content.Kind, export int) error {
	switch kind {
	case content.KindTexture:
		if texture, err := c.Texture(export); err == nil {
			if picture, err := texture.Picture(); err == nil {
				return picture.WritePNG(io.Discard, 1)
			}
		}
	case content.KindSound:
		if sound, _, err := c.Sound(export); err == nil {
			return sound.Write(io.Discard)
		}
	case content.KindTable:
		if table, err := c.Table(export); err == nil {
			return textfmt.WriteCSV(io.Discard, table.Rows)
		}
	}
	return nil
}
