package serialized

import (
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// frame is the engine's SerializedFileHeader, which says where a file's parts lie.
type frame struct {
	format       int
	bigEndian    bool // stored with the metadata before formatMetadataFirst
	metadataSize int64
	fileSize     int64
	dataOffset   int64
}

func frameSize(format int) int64 {
	switch {
	case format >= formatLargeFiles:
		return 48
	case format >= formatMetadataFirst:
		return 20
	}
	return 16
}

func (h frame) metadataOffset() int64 {
	if h.format < formatMetadataFirst {
		return h.fileSize - h.metadataSize
	}
	return frameSize(h.format)
}

func readFrame(r io.ReaderAt, size int64) (frame, error) {
	c := cursor.Load(r, size, 0, min(size, frameSize(formatLargeFiles)), "header")
	c.BigEndian = true
	h := frame{metadataSize: int64(c.U32()), fileSize: int64(c.U32()), format: int(c.U32()), dataOffset: int64(c.U32())}
	switch {
	case h.format <= 0 || h.format >= formatImplausible:
		if size < frameSize(0) || c.OK() {
			return h, &FormatError{Err: ErrNotSerialized}
		}
	case h.format < formatOldest || h.format > formatNewestRead:
		c.FailAt(8, "%w %d: formats %d to %d are read", ErrUnsupportedFormat, h.format, formatOldest, formatNewestRead)
	case h.format >= formatLargeFiles:
		// Unity keeps the byte order at 40. Other tools write it at 16, where it
		// used to be, over the top of a size that never reaches that far.
		h.bigEndian = c.U32() != 0
		h.metadataSize, h.fileSize, h.dataOffset = int64(c.U32()), c.I64(), c.I64()
		h.bigEndian = c.U8() != 0 || h.bigEndian
	case h.format >= formatMetadataFirst:
		h.bigEndian = c.U8() != 0
	}
	if h.metadataSize > limits.Metadata {
		c.FailAt(0, "metadata of %d bytes is over the limit of %d", h.metadataSize, limits.Metadata)
	}
	if h.dataOffset < 0 || h.dataOffset > h.fileSize {
		c.FailAt(0, "the header puts the data at %d in a file of %d bytes", h.dataOffset, h.fileSize)
	}
	return h, c.Err()
}

func (h frame) bytes() []byte {
	w := cursor.Writer{BigEndian: true}
	var order uint8
	if h.bigEndian {
		order = 1
	}
	if h.format >= formatLargeFiles {
		w.Zeros(8)
		w.U32(uint32(h.format))
		w.Zeros(4)
		w.I64(h.metadataSize)
		w.I64(h.fileSize)
		w.I64(h.dataOffset)
	} else {
		w.U32(uint32(h.metadataSize))
		w.U32(uint32(h.fileSize))
		w.U32(uint32(h.format))
		w.U32(uint32(h.dataOffset))
	}
	if h.format >= formatMetadataFirst {
		w.U8(order)
	}
	w.Zeros(int(frameSize(h.format)) - w.Len())
	return w.Data
}
