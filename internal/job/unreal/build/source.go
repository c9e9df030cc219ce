package build

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// A sourceKind is a way to make an object's native data from a file.
type sourceKind struct {
	key     string
	class   string // unless the description gives one
	convert func(name string, data []byte) (save func(*wire.Archive), err error)
}

func sourceKinds() []sourceKind {
	return []sourceKind{
		{"text", "Core.TextBuffer", convertText},
		{"sound", "Engine.Sound", convertAudio(strings.ToUpper)},
		{"music", "Engine.Music", convertAudio(strings.ToLower)},
		{"data", "", func(_ string, data []byte) (func(*wire.Archive), error) {
			return func(a *wire.Archive) { a.Bytes(data) }, nil
		}},
	}
}

func (b *builder) readSource(kind *sourceKind, v jsonedit.Value) (func(*wire.Archive), error) {
	name, err := v.Text()
	if err != nil {
		return nil, err
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if name == "" || path.IsAbs(name) || strings.Contains(name, ":") {
		return nil, v.Errorf("want a path from the folder of the description, so that it builds anywhere")
	}
	name = filepath.Join(b.folder, filepath.FromSlash(name))
	b.sources = append(b.sources, name)
	data, err := readFile(name)
	if err != nil {
		return nil, v.Errorf("%w", err)
	}
	save, err := kind.convert(name, data)
	if err != nil {
		return nil, v.Errorf("%s: %w", name, err)
	}
	return save, nil
}

func readFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	case info.Mode().Type()&^fs.ModeIrregular != 0: // which is how Windows marks a file in the cloud
		return nil, fmt.Errorf("%s: is not a file", name)
	case info.Size() > math.MaxInt32:
		return nil, fmt.Errorf("%s: a package cannot hold more than 2 GiB", name)
	}
	data, err := os.ReadFile(name)
	if kind := filekind.Identify(bytes.NewReader(data), int64(len(data))); kind == filekind.LFSPointer {
		return nil, fmt.Errorf("%s: %w", name, kind.Refusal("the file itself"))
	}
	return data, err
}

// convertText ends lines as the engine does, so that how git checked the file out makes no difference.
func convertText(_ string, data []byte) (save func(*wire.Archive), err error) {
	data, err = io.ReadAll(textfmt.Decode(bytes.NewReader(data)))
	if !utf8.Valid(data) { // as UE1's own scripts are
		data, err = charmap.ISO8859_1.NewDecoder().Bytes(data)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New(`is not text in UTF-8, Latin-1, or UTF-16 with a byte-order mark; "data" takes any bytes`)
	}
	lines := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n", "\r", "\r\n").Replace(string(data))
	return (&media.Text{Text: wire.String{Text: lines}}).Serialize, err
}

func convertAudio(spell func(string) string) func(string, []byte) (func(*wire.Archive), error) {
	return func(name string, data []byte) (func(*wire.Archive), error) {
		audio := &media.Audio{Format: wire.Name{Text: strings.TrimPrefix(filepath.Ext(name), ".")}, Data: data}
		extension := audio.Extension()
		if extension == media.UnknownExtension || extension == "wav" && !bytes.HasPrefix(data, []byte("RIFF")) || len(data) == 0 {
			return nil, errors.New("is not audio of a known kind, such as WAV or a tracker module")
		}
		audio.Format.Text = spell(extension)
		return audio.Serialize, nil
	}
}
