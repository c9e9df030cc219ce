package input

import (
	"bufio"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// Unwrap returns the content of a file that is compressed whole. Its size is not yet known.
func Unwrap(method codec.Method, stored Sized) *spool.Spool {
	return spool.New(spool.Unknown, func() (io.Reader, error) {
		return Decompress(string(method), io.NewSectionReader(stored, 0, stored.Size()), func(r io.Reader) (io.Reader, error) {
			return method.NewReader(r, codec.UnknownSize)
		})
	})
}

// Measure returns the size of content, which [Unwrap] made of stored. It decodes
// the stream unless the stream states its size.
func Measure(method codec.Method, content *spool.Spool, stored Sized, limit int64) (int64, error) {
	if method == codec.Zstd {
		if size, ok := statedZstdSize(stored); ok && size <= limit {
			return size, nil
		}
	}
	return content.Measure(limit)
}

// Decompress reads section through the decoder that open makes. Its failures
// name the codec and about where in the file they arose.
func Decompress(name string, section *io.SectionReader, open func(io.Reader) (io.Reader, error)) (io.Reader, error) {
	d := &decompressor{name: name, section: section}
	d.buffer = bufio.NewReaderSize(section, int(min(section.Size(), 32<<10)))
	var err error
	if d.decoder, err = open(d.buffer); err == io.EOF { //nolint:errorlint // io.EOF is never wrapped
		err = io.ErrUnexpectedEOF
	}
	return d, d.explain(err)
}

type decompressor struct {
	name    string
	section *io.SectionReader
	buffer  *bufio.Reader
	decoder io.Reader
}

func (d *decompressor) Read(p []byte) (int, error) {
	n, err := d.decoder.Read(p)
	return n, d.explain(err)
}

func (d *decompressor) explain(err error) error {
	if err == nil || err == io.EOF { //nolint:errorlint // io.EOF is never wrapped
		return err
	}
	_, base, _ := d.section.Outer()
	read, _ := d.section.Seek(0, io.SeekCurrent)
	return &cursor.Error{Offset: base + read - int64(d.buffer.Buffered()), Err: fmt.Errorf("%s data: %w", d.name, err)}
}
