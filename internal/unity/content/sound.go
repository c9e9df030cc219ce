package content

import (
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/media/audio"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Sound returns the sound of an AudioClip: from Unity 5 on mostly an FMOD bank, and before that a whole file.
func Sound(o *assets.Object) (*audio.Sound, error) {
	const streamedFromDisc = 2
	field := "m_AudioData"
	if exists(o.Field("audio data")) { // its name in Unity 2
		field = "audio data"
	}
	section, err := payload(o, field)
	if mode, _ := o.Field("m_Stream").Int(); err != nil && mode == streamedFromDisc {
		return nil, mediaerr.Unsupportedf("a streamed clip of Unity 4 or older")
	}
	data, err := readAll(section, err)
	if err != nil {
		return nil, err
	}
	index, _ := o.Field("m_SubsoundIndex").Int()
	return audio.Open(data, int(index))
}

func readAll(section *io.SectionReader, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return cursor.ReadN(section, 0, section.Size())
}
