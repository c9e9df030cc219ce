package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/content"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func (o *Options) openPackage(name string) (*source, error) {
	f, err := o.NewPath().Open(upk.Place{Path: name}, o.Release)
	if err != nil {
		return nil, err
	}
	s := &source{close: f.Close, title: fmt.Sprintf("UE%d package", f.Generation())}
	s.ready = func(r status.Reporter) error { return checkPackage(f, r) }
	var decoder *object.Decoder
	if !o.Raw && !f.Has(wire.Engine4) {
		decoder = object.NewDecoder(f, nil)
	}
	for i := range f.Exports {
		it := rawExport(f, i)
		if decoder != nil {
			it = ordinaryFile(decoder, i, it)
		}
		s.items = append(s.items, it)
	}
	return s, nil
}

// checkPackage fails if the exports are not at hand, and says what is wrong or left out beyond them.
func checkPackage(f *upk.File, r status.Reporter) error {
	name := f.Place.Path
	if f.LacksExportData() {
		return cursor.InFile(name, upk.ErrNoExportData)
	}
	payloads := bulk.NewReader(f)
	defer payloads.Close()
	areas, err := payloads.Areas()
	if err = cmp.Or(bulk.CheckPackage(f), payloads.CheckSiblings(), err); err != nil {
		r.Problem(cursor.InFile(name, err))
	}
	leftOut := cachedMips(f)
	for _, area := range areas {
		leftOut[area.Name] += area.Data.Size()
	}
	for _, place := range slices.Sorted(maps.Keys(leftOut)) {
		r.Warnf("%s: left out %s of bulk data (%s), which lies outside the exports", name, textfmt.Size(leftOut[place]), place)
	}
	if len(leftOut) > 0 {
		r.Notef(`"pkgdump export" writes textures and sounds with their bulk data`)
	}
	return nil
}

// cachedMips returns the bytes that the textures of a cooked UE3 package keep in each other file.
func cachedMips(f *upk.File) map[string]int64 {
	sizes := map[string]int64{}
	if f.Has(wire.Engine4) || !f.Cooked() {
		return sizes
	}
	p := content.New(object.NewDecoder(f, nil))
	defer p.Close()
	for i := range f.Exports {
		if content.KindOf(f, i) != content.KindTexture {
			continue
		}
		switch size, cache := p.Cached(i); {
		case size > 0 && cache != "":
			sizes[cache+".tfc"] += size
		case size > 0:
			sizes["in other packages"] += size
		}
	}
	return sizes
}

// rawExport has the class in its name, since a texture and its palette can share a path.
func rawExport(f *upk.File, i int) item {
	index := wire.Index(i + 1)
	it := item{Size: f.Exports[i].Size, Class: f.ClassName(index), Object: f.Path(index)}
	it.Name = content.FileName(it.Object, "."+it.Class+".bin")
	it.open = func() (io.Reader, error) {
		data, err := f.ExportData(i)
		return bytes.NewReader(data), err
	}
	return it
}

// ordinaryFile returns the file that an export holds, or else raw.
func ordinaryFile(d *object.Decoder, i int, raw item) item {
	if raw.Class != "TextBuffer" && raw.Class != "Sound" && raw.Class != "Music" {
		return raw
	}
	native, err := d.Decode(i).WholeData()
	var data []byte
	it := raw
	switch native := native.(type) {
	case *media.Text:
		data, it.Name = []byte(native.Text.Text), content.FileName(raw.Object, content.TextExtension)
	case *media.Audio:
		data, it.Name = native.Data, content.FileName(raw.Object, "."+native.Extension())
	default:
		raw.verify = func() error { return err }
		return raw
	}
	it.Size = int64(len(data))
	it.open = func() (io.Reader, error) { return bytes.NewReader(data), nil }
	return it
}
