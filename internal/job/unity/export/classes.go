package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/media/texture"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/content"
	"github.com/assetlens/assetlens/pkg/assets"
)

// A converter reads enough of t.object to name its file, and leaves the heavy work
// to the result's write. Both run on any goroutine. See package content for the errors.
type converter func(t *task) (output, error)

// output is a file to write.
type output struct {
	ext      string // with its dot
	keepsExt bool   // the extension of the asset's path, if it has one, is better
	format   string // how the object stores it, for records and messages; set it with an error too
	write    func(w io.Writer) error
}

// converterOf returns nil for a class that stands for no ordinary file.
func (x *exporter) converterOf(class int32) converter {
	if x.Raw {
		return convertRaw
	}
	switch class {
	case classid.Texture2D, classid.Cubemap, classid.Texture2DArray, classid.CubemapArray, classid.Texture3D:
		return convertTexture
	case classid.Sprite:
		return convertSprite
	case classid.AudioClip:
		return convertSound
	case classid.Mesh:
		return convertMesh
	case classid.TextAsset:
		return convertText
	case classid.Font:
		return func(t *task) (output, error) { return verbatim(content.Font(t.object)) }
	case classid.VideoClip, classid.MovieTexture:
		return func(t *task) (output, error) { return verbatim(content.Video(t.object)) }
	case classid.MonoBehaviour:
		return convertScript
	}
	return nil
}

func convertTexture(t *task) (output, error) {
	source, err := content.ReadTexture(t.object)
	out := t.picture(source.Surface)
	if source.Format != 0 {
		out.format = source.Format.String()
	}
	return out, err
}

func convertSprite(t *task) (output, error) {
	return t.picture(func() (texture.Surface, error) { return t.sprites.Cut(t.object) }), nil
}

func (x *exporter) picture(read func() (texture.Surface, error)) output {
	return output{ext: ".png", write: func(w io.Writer) error { return x.pictures.Write(w, x.Jobs, read) }}
}

func convertSound(t *task) (output, error) {
	sound, err := content.Sound(t.object)
	if err != nil {
		return output{}, err
	}
	return output{ext: "." + sound.Extension, format: sound.Codec, write: sound.Write}, nil
}

func convertMesh(t *task) (output, error) {
	return output{ext: ".glb", write: func(w io.Writer) error {
		m, err := content.Mesh(t.object)
		if err != nil {
			return err
		}
		return m.WriteGLB(w)
	}}, nil
}

func verbatim(file content.Stored, err error) (output, error) {
	return output{ext: file.Ext, write: func(w io.Writer) error {
		n, err := io.Copy(w, file.Data)
		if err == nil && n < file.Data.Size() {
			return fmt.Errorf("%d of %d bytes: %w", n, file.Data.Size(), io.ErrUnexpectedEOF)
		}
		return err
	}}, err
}

func convertText(t *task) (output, error) {
	out, err := verbatim(content.Text(t.object))
	out.keepsExt = true
	return out, err
}

func convertRaw(t *task) (output, error) {
	data, err := t.object.Open()
	return verbatim(content.Stored{Data: data, Ext: ".bin"}, err)
}

func convertScript(t *task) (output, error) {
	o := t.object
	value := o.Value()
	if err := value.Walk(nil); err != nil {
		return output{}, err
	}
	return output{ext: ".json", write: func(w io.Writer) error { return writeScript(w, o, t.QuoteLargeInts) }}, nil
}

// writeScript writes the data of the object's record in a dump, indented.
func writeScript(w io.Writer, o *assets.Object, quoteLargeInts bool) error {
	var line, indented bytes.Buffer
	printer := dump.JSON(dump.JSONOptions{QuoteLargeInts: quoteLargeInts})
	err := parallel.Stream(&line, 1, parallel.Count(1), func(_ int, out *parallel.Buffer) error { return printer.Object(out, o) })
	if err != nil {
		return err
	}
	var record struct{ Data json.RawMessage }
	if err := json.Unmarshal(line.Bytes(), &record); err != nil {
		return err
	}
	if err := json.Indent(&indented, record.Data, "", "  "); err != nil {
		return err
	}
	_, err = w.Write(append(indented.Bytes(), '\n'))
	return err
}
