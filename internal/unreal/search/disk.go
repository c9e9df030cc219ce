package search

import (
	"iter"

	"github.com/assetlens/assetlens/internal/files/input"
)

// OnDisk yields every file on disk that the listing's arguments hold, and whether it was opened as a container.
func (l *Listing) OnDisk() iter.Seq2[input.Path, bool] {
	return func(yield func(input.Path, bool) bool) {
		for _, s := range l.sources {
			if !yield(s.Path, s.container != nil) {
				return
			}
		}
	}
}

// EntrySize returns the uncompressed size of a container's entry, or of its sibling
// with an extension that is not empty. It is zero if there is none.
func (f *File) EntrySize(extension string) int64 {
	if e, ok := f.entryBeside(extension); ok {
		return e.entry().Size
	}
	return 0
}
