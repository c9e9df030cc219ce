package dump

import (
	"errors"
	"iter"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/pkg/assets"
)

// pieceSize is how much of a long value is formatted between spills. It is a
// multiple of three, so that pieces of base64 join up.
const pieceSize = 3 << 12

// numbersPerPiece is the same for an array of numbers, whose text is longer than its bytes.
const numbersPerPiece = 512

// spill keeps the buffer small. A failed write stops the dump after this object.
func spill(out *parallel.Buffer) { _ = out.Spill() }

// textPieces cuts text between characters, and never inside a CRLF.
func textPieces(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(text) > 0 {
			n := min(len(text), pieceSize)
			for back := 1; back < utf8.UTFMax && n < len(text) && !utf8.RuneStart(text[n]); back++ {
				n--
			}
			if n < len(text) && text[n-1] == '\r' {
				n--
			}
			if !yield(text[:n]) {
				return
			}
			text = text[n:]
		}
	}
}

// UnreadShown is how many of the bytes after a failure are shown.
const UnreadShown = 256

// unread is the part of an object from where decoding stopped.
type unread struct {
	offset, size int64
	start        []byte
}

func unreadBytes(o *assets.Object, err error) unread {
	var format *cursor.Error
	data, openErr := o.Open()
	if openErr != nil || !errors.As(err, &format) || format.Offset < o.Offset || format.Offset >= o.Offset+o.Size {
		return unread{}
	}
	rest := unread{offset: format.Offset, size: o.Offset + o.Size - format.Offset}
	rest.start = make([]byte, min(rest.size, UnreadShown))
	if cursor.ReadFull(data, rest.start, format.Offset-o.Offset) != nil {
		return unread{}
	}
	return rest
}
