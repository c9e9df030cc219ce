package export

import (
	"cmp"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unreal/content"
	"github.com/assetlens/assetlens/internal/unreal/locres"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// output is a file to write.
type output struct {
	ext    string // with its dot
	format string // how the object stores it, for records and messages; set it with an error too

	// write does the heavy work. The loss says what the file lacks.
	write func(w io.Writer) (loss, err error)
}

func lossless(write func(io.Writer) error) func(io.Writer) (loss, err error) {
	return func(w io.Writer) (loss, err error) { return nil, write(w) }
}

func (x *exporter) convert(p *content.Package, kind content.Kind, export int) (output, error) {
	switch kind {
	case content.KindTexture:
		t, err := p.Texture(export)
		return x.convertTexture(t), err
	case content.KindSound:
		sound, format, err := p.Sound(export)
		if err != nil {
			return output{format: format}, err
		}
		return output{ext: "." + sound.Extension, format: format, write: lossless(sound.Write)}, nil
	case content.KindText:
		text, err := p.Text(export)
		return output{ext: content.TextExtension, write: lossless(func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})}, err
	default:
		table, err := p.Table(export)
		return convertTable(table), err
	}
}

func (x *exporter) convertTexture(t content.Texture) output {
	return output{ext: ".png", format: t.Format, write: func(w io.Writer) (loss, err error) {
		err = x.pictures.Write(w, x.Jobs, func() (texture.Surface, error) {
			picture, err := t.Picture()
			if picture.Reduced != nil {
				loss = fmt.Errorf("it is %d pixels wide, not %d: %w", picture.Width, t.Width, picture.Reduced)
			}
			return picture.Surface, err
		})
		return loss, err
	}}
}

func (x *exporter) convertThumbnail(t content.Thumbnail) output {
	return output{ext: ".thumbnail.png", write: lossless(func(w io.Writer) error { return x.pictures.Write(w, x.Jobs, t.Surface) })}
}

func convertTable(t content.Table) output {
	return output{ext: ".csv", write: func(w io.Writer) (loss, err error) {
		if t.Undecoded > 0 {
			loss = fmt.Errorf("%s of its values could not be decoded, and are in hexadecimal", textfmt.Count(t.Undecoded, "byte"))
		}
		return loss, textfmt.WriteCSV(w, t.Rows)
	}}
}

func convertLocres(in search.Input) (output, error) {
	file, err := in.Place.Open()
	if err != nil {
		return output{}, err
	}
	defer file.Close()
	if file.Size() > limits.UnrealTable {
		return output{}, fmt.Errorf("%d bytes are over the limit of %d", file.Size(), limits.UnrealTable)
	}
	data := make([]byte, file.Size())
	if err := cmp.Or(cursor.ReadFull(file, data, 0), in.Verify()); err != nil {
		return output{}, err
	}
	entries, err := locres.Parse(data)
	return convertTable(content.Translations(entries)), err
}
