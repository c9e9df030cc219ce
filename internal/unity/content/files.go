package content

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Stored is a file that an object holds byte for byte.
type Stored struct {
	Data *io.SectionReader
	Ext  string // with its dot, going by the content
}

// A signature is how one kind of file starts.
type signature struct {
	offset     int
	magic, ext string
}

var (
	fontSignatures  = []signature{{0, "OTTO", ".otf"}, {0, "ttcf", ".ttc"}, {0, "wOFF", ".woff"}, {0, "wOF2", ".woff2"}}
	videoSignatures = []signature{
		{4, "ftypqt", ".mov"}, {4, "ftyp", ".mp4"}, {0, "\x1a\x45\xdf\xa3", ".webm"}, {0, "OggS", ".ogv"}, {8, "AVI ", ".avi"},
	}
)

func head(data *io.SectionReader) ([]byte, error) {
	return cursor.ReadN(data, 0, min(data.Size(), 512))
}

func identify(data *io.SectionReader, signatures []signature, otherwise string) (Stored, error) {
	start, err := head(data)
	for _, s := range signatures {
		if len(start) > s.offset && bytes.HasPrefix(start[s.offset:], []byte(s.magic)) {
			return Stored{data, s.ext}, nil
		}
	}
	return Stored{data, otherwise}, err
}

// Text returns the content of a TextAsset, which may be any bytes, or none.
func Text(o *assets.Object) (Stored, error) {
	data, err := inline(o, o.Field("m_Script"))
	if err != nil {
		return Stored{}, err
	}
	start, err := head(data)
	// The last character may have been cut in two.
	if len(start)-len(bytes.ToValidUTF8(start, nil)) >= utf8.UTFMax || bytes.IndexByte(start, 0) >= 0 {
		return Stored{data, ".bytes"}, err
	}
	return Stored{data, ".txt"}, err
}

// Font returns the file of a Font. One that is only a texture of characters has none.
func Font(o *assets.Object) (Stored, error) {
	data, err := payload(o, "m_FontData")
	if err != nil {
		return Stored{}, err
	}
	return identify(data, fontSignatures, ".ttf")
}

// Video returns the file of a VideoClip, or of the MovieTexture that came before it.
func Video(o *assets.Object) (Stored, error) {
	data, err := payload(o, "m_MovieData")
	if err != nil {
		return Stored{}, err
	}
	// The original's extension comes second, since Unity may have transcoded it.
	original, _ := o.Field("m_OriginalPath").Text()
	return identify(data, videoSignatures, cmp.Or(path.Ext(original), ".video"))
}
