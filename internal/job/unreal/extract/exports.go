package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

func (o *Options) openPackage(name string) (*source, error) {
	f, err := upk.Open(upk.Place{Path: name}, o.Release)
	if err != nil {
		return nil, err
	}
	s := &source{Closer: f, title: fmt.Sprintf("UE%d package", f.Generation())}
	if f.Split() && f.Sidecar == nil {
		s.ready = func(*cli.Context) error { return cursor.InFile(name, upk.ErrNoExportData) }
	}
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

// rawExport has the class in its name, since a texture and its palette can share a path.
func rawExport(f *upk.File, i int) item {
	index := wire.Index(i + 1)
	it := item{Size: f.Exports[i].Size, Class: f.ClassName(index), Object: f.Path(index)}
	it.Name = it.stem() + "." + it.Class + ".bin"
	it.open = func() (io.Reader, error) {
		data, err := f.ExportData(i)
		return bytes.NewReader(data), cursor.InFile(f.Place.Path, err)
	}
	return it
}

// stem makes a folder of each outer. An outer in another package starts with a slash.
func (i item) stem() string { return strings.TrimPrefix(strings.ReplaceAll(i.Object, ".", "/"), "/") }

// ordinaryFile returns the file that an export holds, or else raw.
func ordinaryFile(d *object.Decoder, i int, raw item) item {
	var data []byte
	var err error
	it := raw
	switch raw.Class {
	case "TextBuffer":
		var text media.Text
		err = loadNative(d, i, text.Serialize)
		data, it.Name = []byte(text.Text.Text), raw.stem()+".txt"
		if class, ok := strings.CutSuffix(raw.Object, ".ScriptText"); ok {
			it.Name = "Classes/" + class + ".uc"
		}
	case "Sound", "Music":
		var audio media.Audio
		err = loadNative(d, i, audio.Serialize)
		data, it.Name = audio.Data, raw.stem()+"."+audio.Extension()
	default:
		return raw
	}
	if err != nil {
		raw.doubt = func() error { return cursor.InFile(d.File.Place.Path, err) }
		return raw
	}
	it.Size = int64(len(data))
	it.open = func() (io.Reader, error) { return bytes.NewReader(data), nil }
	return it
}

func loadNative(d *object.Decoder, i int, serialize func(*wire.Archive)) error {
	o := d.Decode(i)
	a := d.Native(i, o)
	serialize(a)
	if a.Len() > 0 {
		a.Failf("%d bytes follow the contents", a.Len())
	}
	if format, ok := errors.AsType[*cursor.Error](a.Err()); ok {
		format.Path = d.File.Path(wire.Index(i + 1))
	}
	return cmp.Or(o.Err, a.Err())
}
