package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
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
	for _, area := range areas {
		r.Warnf("%s: left out %s of bulk data (%s), which lies outside the exports", name, textfmt.Size(area.Data.Size()), area.Name)
	}
	return nil
}

// rawExport has the class in its name, since a texture and its palette can share a path.
func rawExport(f *upk.File, i int) item {
	index := wire.Index(i + 1)
	it := item{Size: f.Exports[i].Size, Class: f.ClassName(index), Object: f.Path(index)}
	it.Name = it.stem() + "." + it.Class + ".bin"
	it.open = func() (io.Reader, error) {
		data, err := f.ExportData(i)
		return bytes.NewReader(data), err
	}
	return it
}

// stem makes a folder of each outer. An outer in another package starts with a slash.
func (i item) stem() string { return strings.TrimPrefix(strings.ReplaceAll(i.Object, ".", "/"), "/") }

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
		data, it.Name = []byte(native.Text.Text), raw.stem()+".txt"
		if class, ok := strings.CutSuffix(raw.Object, ".ScriptText"); ok {
			it.Name = "Classes/" + class + ".uc"
		}
	case *media.Audio:
		data, it.Name = native.Data, raw.stem()+"."+native.Extension()
	default:
		raw.verify = func() error { return err }
		return raw
	}
	it.Size = int64(len(data))
	it.open = func() (io.Reader, error) { return bytes.NewReader(data), nil }
	return it
}
