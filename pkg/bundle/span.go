package bundle

import (
	"io"
	"iter"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/files/spool"
)

const (
	// pieceSize is a whole number of Unity's LZ4 blocks, and fits a core's cache.
	pieceSize = 2 * chunkSize

	// maxCopyJobs keeps the pieces under way well inside a spool's window.
	maxCopyJobs = 8
)

func copyContent(w io.Writer, c Content) error {
	_, err := copyAligned(w, c, 0, nil)
	return err
}

// copyAligned copies c in pieces that start at block boundaries, given that c
// starts at the offset base of a run of blocks. If those are a sequential
// stream, one thread does best, and what has been copied need not be kept.
func copyAligned(w io.Writer, c Content, base int64, stream *spool.Spool) (written int64, err error) {
	jobs := min(parallel.Jobs(0), maxCopyJobs)
	if c.Size() <= pieceSize || stream != nil {
		jobs = 1
	}
	read := func(s span) (*buffer, error) { return readSpan(c, s) }
	for piece, err := range parallel.Map(jobs, pieces(span{0, c.Size()}, pieceSize, base), read) {
		if err != nil {
			return written, err
		}
		n, err := w.Write(piece.data)
		piece.free()
		written += int64(n)
		if err != nil {
			return written, err
		}
		if stream != nil {
			stream.Forget(base + written)
		}
	}
	return written, nil
}

// span is a range of bytes.
type span struct{ start, size int64 }

func (s span) end() int64 { return s.start + s.size }

func (s span) overlaps(other span) bool { return s.start < other.end() && other.start < s.end() }

func (s span) of(r io.ReaderAt) *io.SectionReader { return io.NewSectionReader(r, s.start, s.size) }

// pieces cuts whole wherever an offset plus phase is a multiple of size.
func pieces(whole span, size, phase int64) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := whole.start; at < whole.end(); {
			piece := span{at, min(size-(at+phase)%size, whole.end()-at)}
			if !yield(piece) {
				return
			}
			at = piece.end()
		}
	}
}
