package lzma

import (
	"bufio"
	"io"

	xz "github.com/ulikunitz/xz/lzma"
)

// unityDictionary is the size that Unity writes, so every player has room for it.
const unityDictionary = 512 << 10

// Compress writes the size bytes of src to w as properties and data, without an end marker.
func Compress(w io.Writer, src io.Reader, size int64) error {
	buffered := bufio.NewWriterSize(&sizeRemover{w: w}, 64<<10)
	config := xz.WriterConfig{DictCap: unityDictionary, SizeInHeader: true, Size: size}
	encoder, err := config.NewWriter(buffered)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(encoder, src, size); err != nil {
		return err
	}
	if err := encoder.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}

// sizeRemover drops the size that the encoder puts after the properties. The
// buffer ahead of it makes the whole header arrive in the first write.
type sizeRemover struct {
	w    io.Writer
	done bool
}

func (s *sizeRemover) Write(p []byte) (int, error) {
	if s.done {
		return s.w.Write(p)
	}
	s.done = true
	if _, err := s.w.Write(p[:PropertiesSize]); err != nil {
		return 0, err
	}
	n, err := s.w.Write(p[xz.HeaderLen:])
	return xz.HeaderLen + n, err
}
