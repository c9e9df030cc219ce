package input

import (
	"io"
	"io/fs"
	"sort"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Sized is data that can be read at any offset and knows its length.
type Sized interface {
	io.ReaderAt
	Size() int64
}

// Join returns the parts as one run of bytes.
func Join(parts ...Sized) Sized {
	if len(parts) == 1 {
		return parts[0]
	}
	j := &joined{parts: parts, starts: make([]int64, len(parts)+1)}
	for i, part := range parts {
		j.starts[i+1] = j.starts[i] + part.Size()
	}
	return j
}

type joined struct {
	parts  []Sized
	starts []int64 // of each part, and then of the end
}

func (j *joined) Size() int64 { return j.starts[len(j.parts)] }

func (j *joined) ReadAt(p []byte, off int64) (int, error) {
	if off < 0 {
		return 0, fs.ErrInvalid
	}
	done := 0
	for i := sort.Search(len(j.parts), func(i int) bool { return j.starts[i+1] > off }); done < len(p); i++ {
		if i == len(j.parts) {
			return done, io.EOF
		}
		n := int(min(int64(len(p)-done), j.starts[i+1]-off))
		if err := cursor.ReadFull(j.parts[i], p[done:done+n], off-j.starts[i]); err != nil {
			return done, err
		}
		done, off = done+n, off+int64(n)
	}
	return done, nil
}
