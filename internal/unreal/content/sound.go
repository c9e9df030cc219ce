package content

import (
	"cmp"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/media/audio"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unreal/media"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Sound reads an export of [KindSound]. The format, such as OGG, is set with an error too if it is known.
func (p *Package) Sound(export int) (sound *audio.Sound, format string, err error) {
	if !media.IsWave(p.file.ClassName(wire.Index(export+1)), &p.file.Version) {
		return p.legacySound(export)
	}
	_, wave, err := decode(p, export, media.LoadWave)
	if err != nil {
		return nil, "", err
	}
	data, err := p.join(wave.Chunks)
	if err != nil {
		return nil, wave.Format, err
	}
	return openSound(data, wave.Format)
}

func (p *Package) legacySound(export int) (*audio.Sound, string, error) {
	_, stored, err := decode[*media.Audio](p, export, nil)
	switch {
	case err != nil:
		return nil, "", err
	case len(stored.Data) == 0:
		return nil, "", mediaerr.ErrEmpty
	case stored.Extension() == media.UnknownExtension:
		return nil, stored.Format.Text, mediaerr.Unsupportedf("a sound of the kind %q", stored.Format.Text)
	}
	return audio.Whole(stored.Data, stored.Extension()), "", nil
}

func (p *Package) join(chunks []media.Chunk) (whole []byte, err error) {
	for i, chunk := range chunks {
		data, err := p.payloads.Read(chunk.Data)
		switch {
		case err != nil:
			return nil, err
		case chunk.Size < 0 || chunk.Size > int64(len(data)):
			return nil, fmt.Errorf("chunk %d claims %d bytes of sound, and has %d", i, chunk.Size, len(data))
		case int64(len(whole))+chunk.Size > limits.UnrealPayload:
			return nil, fmt.Errorf("the sound is over the limit of %d bytes", limits.UnrealPayload)
		case len(chunks) == 1:
			return data[:chunk.Size], nil
		}
		whole = append(whole, data[:chunk.Size]...)
	}
	return whole, nil
}

func openSound(data []byte, format string) (*audio.Sound, string, error) {
	if len(data) == 0 {
		return nil, format, mediaerr.ErrEmpty
	}
	extension := audio.Extension(data)
	if extension == "" {
		format = cmp.Or(format, "an unknown format")
		return nil, format, mediaerr.Unsupportedf("a sound in %s", format)
	}
	return audio.Whole(data, extension), format, nil
}

// Text reads an export of [KindText].
func (p *Package) Text(export int) (string, error) {
	_, buffer, err := decode[*media.Text](p, export, nil)
	switch {
	case err != nil:
		return "", err
	case buffer.Text.Text == "":
		return "", mediaerr.ErrEmpty
	}
	return buffer.Text.Text, nil
}
