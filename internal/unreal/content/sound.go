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
	sound, err = p.openWave(wave)
	return sound, wave.Format, err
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

// join appends the chunks to whole.
func (p *Package) join(whole []byte, chunks []media.Chunk) ([]byte, error) {
	for _, chunk := range chunks {
		data, err := p.payloads.Read(chunk.Data)
		switch {
		case err != nil:
			return nil, err
		case chunk.Size < 0 || chunk.Size > int64(len(data)):
			return nil, fmt.Errorf("a chunk claims %d bytes of sound, and has %d", chunk.Size, len(data))
		case int64(len(whole))+chunk.Size > limits.UnrealPayload:
			return nil, fmt.Errorf("the sound is over the limit of %d bytes", limits.UnrealPayload)
		case whole == nil: // most sounds have one chunk, and need no copy
			whole = data[:chunk.Size:chunk.Size]
		default:
			whole = append(whole, data[:chunk.Size]...)
		}
	}
	return whole, nil
}

func (p *Package) openWave(wave *media.Wave) (*audio.Sound, error) {
	first := min(len(wave.Chunks), 1)
	data, err := p.join(nil, wave.Chunks[:first])
	if err != nil {
		return nil, err
	}
	extension := audio.Extension(data)
	switch {
	case len(data) == 0:
		return nil, mediaerr.ErrEmpty
	case extension == "":
		return nil, mediaerr.Unsupportedf("sound in %s", cmp.Or(wave.Format, "a format that is not known"))
	}
	data, err = p.join(data, wave.Chunks[first:])
	if err == nil && extension == "wav" {
		data, err = plainWAV(data)
	}
	return audio.Whole(data, extension), err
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
