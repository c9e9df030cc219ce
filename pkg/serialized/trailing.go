package serialized

import (
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// Trailing returns the bytes that follow the size that the header states. They are
// no part of the file. The WebGL data of Unity 5, for one, is many files end to end.
func (f *File) Trailing() *io.SectionReader {
	if f == nil || f.frame.fileSize >= f.size {
		return new(io.SectionReader)
	}
	return io.NewSectionReader(f.r, f.frame.fileSize, f.size-f.frame.fileSize)
}

// slack returns the bytes after the last object that the header still counts as the
// file's, unless they are only padding. Unity writes none, but other tools put data there.
func (f *File) slack() *io.SectionReader {
	none := new(io.SectionReader)
	if f == nil {
		return none
	}
	start, end := max(f.frame.dataOffset, frameSize(f.Format)), f.frame.fileSize
	if f.Format < formatMetadataFirst {
		end = f.frame.metadataOffset()
	}
	for i := range f.Objects {
		start = max(start, f.Objects[i].Offset+f.Objects[i].Size)
	}
	slack := io.NewSectionReader(f.r, start, max(0, end-start))
	if cursor.AllZero(slack, slack.Size()) {
		return none
	}
	return slack
}
