package serialized

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// objectAlignment suits every engine: most ask for 8 bytes, Unity 6 for 16.
const objectAlignment = 16

// WriteTo writes the file. The same calls always give the same bytes.
func (w *Writer) WriteTo(out io.Writer) (int64, error) {
	if !w.changed {
		return io.Copy(out, io.NewSectionReader(w.base.r, 0, w.base.size))
	}
	if err := w.file.checkLinks(); err != nil {
		return 0, err
	}
	table := w.table()
	stored := slices.Clone(table)
	slices.SortFunc(stored, inDataOrder)
	end, slack := w.place(stored), w.base.slack()
	metadata := w.metadata(table)
	h, err := w.frame(int64(len(metadata)), end+slack.Size())
	if err != nil {
		return 0, err
	}

	s := sink{out: bufio.NewWriterSize(out, 64<<10)}
	s.write(0, h.bytes())
	if h.format >= formatMetadataFirst {
		s.write(h.metadataOffset(), metadata)
	}
	for _, p := range stored {
		s.object(h.dataOffset+p.Offset, p, w.base)
	}
	s.copy(h.dataOffset+end, slack)
	if h.format < formatMetadataFirst {
		s.write(h.metadataOffset(), metadata)
	}
	s.copy(h.fileSize, w.base.Trailing())
	return s.written, cmp.Or(s.err, s.out.Flush())
}

// checkLinks refuses externals, scripts and managed types that would not read back.
func (f *File) checkLinks() error {
	for _, e := range f.Externals {
		if strings.ContainsRune(e.Path, 0) {
			return fmt.Errorf("the path of external %q holds a NUL", e.Path)
		}
	}
	for _, t := range f.RefTypes {
		if strings.ContainsRune(t.Managed.String(), 0) {
			return fmt.Errorf("the name of managed type %q holds a NUL", t.Managed)
		}
	}
	if len(f.Scripts) > math.MaxInt16+1 {
		return fmt.Errorf("%d scripts are more than a 16-bit index can reach", len(f.Scripts))
	}
	for _, script := range f.Scripts {
		if f.Format >= formatScripts && !fitsID(script.PathID, f.Format) {
			return fmt.Errorf("script ID %d does not fit the 32 bits of format %d", script.PathID, f.Format)
		}
	}
	return nil
}

// table returns copies of the objects in table order. Engines search the table
// by ID, so only one that came unsorted and gained nothing stays that way.
func (w *Writer) table() []*pending {
	var base []Object
	if w.base != nil {
		base = w.base.Objects
	}
	copies := make([]pending, 0, len(base)+len(w.objects))
	for i := range base {
		if p, changed := w.objects[base[i].ID]; !changed {
			copies = append(copies, w.base.unchanged(i))
		} else if p != nil && p.original != nil {
			copies = append(copies, *p)
		}
	}
	for _, p := range w.objects {
		if p != nil && p.original == nil {
			copies = append(copies, *p)
		}
	}
	table := make([]*pending, len(copies))
	for i := range copies {
		table[i] = &copies[i]
	}
	if w.added > len(base) {
		slices.SortFunc(table, func(a, b *pending) int { return cmp.Compare(a.ID, b.ID) })
	}
	return table
}

// inDataOrder keeps the order of the base's data, which suits its loading, and puts new objects last.
func inDataOrder(a, b *pending) int {
	key := func(p *pending) int64 {
		if p.original == nil {
			return math.MaxInt64
		}
		return p.original.Offset
	}
	return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(a.order, b.order))
}

// place sets offsets from the start of the data and returns where it ends. An
// object stays where it was while it fits there, so a patch between builds stays small.
func (w *Writer) place(stored []*pending) (end int64) {
	if w.file.Format < formatMetadataFirst {
		end = frameSize(w.file.Format)
	}
	for _, p := range stored {
		p.Offset = end + int64(cursor.Padding(end, objectAlignment))
		if p.original != nil {
			if was := p.original.Offset - w.base.frame.dataOffset; was >= end && was <= p.Offset {
				p.Offset = was
			}
		}
		end = p.Offset + p.Size
	}
	return end
}

func (w *Writer) metadata(table []*pending) []byte {
	f := w.file
	f.Objects = make([]Object, len(table))
	for i, p := range table {
		f.Objects[i] = p.Object
	}
	const entrySize = 24
	out := cursor.Writer{BigEndian: f.BigEndian, Data: make([]byte, 0, entrySize*len(table)+4<<10)}
	f.transfer(&transfer{out: &out, format: f.Format, bareScriptTypes: f.bareScriptTypes})
	return out.Data
}

func (w *Writer) frame(metadataSize, dataSize int64) (frame, error) {
	h := frame{format: w.file.Format, bigEndian: w.file.BigEndian, metadataSize: metadataSize}
	h.fileSize = dataSize + metadataSize
	if h.format >= formatMetadataFirst {
		h.dataOffset = frameSize(h.format) + metadataSize
		h.dataOffset += int64(cursor.Padding(h.dataOffset, objectAlignment))
		if w.base != nil {
			h.dataOffset = max(h.dataOffset, w.base.frame.dataOffset)
		}
		h.fileSize = h.dataOffset + dataSize
	}
	if w.base.Trailing().Size() > 0 {
		// Something finds the data that follows by its offset, so keep that if we can.
		h.fileSize = max(h.fileSize, w.base.frame.fileSize)
	}
	if metadataSize > limits.Metadata {
		return h, fmt.Errorf("metadata of %d bytes is over the limit of %d", metadataSize, limits.Metadata)
	}
	if h.format < formatLargeFiles && h.fileSize > math.MaxUint32 {
		return h, fmt.Errorf("a file of %d bytes needs format %d or later", h.fileSize, formatLargeFiles)
	}
	return h, nil
}

var zeros [256]byte

// sink writes parts at increasing offsets, with zeros between, and keeps its first error.
type sink struct {
	out     *bufio.Writer
	written int64
	err     error
}

func (s *sink) Write(p []byte) (int, error) {
	n, err := s.out.Write(p)
	s.written += int64(n)
	s.err = cmp.Or(s.err, err)
	return n, err
}

func (s *sink) write(offset int64, data []byte) {
	for s.err == nil && s.written < offset {
		_, _ = s.Write(zeros[:min(offset-s.written, int64(len(zeros)))]) // kept in s.err
	}
	_, _ = s.Write(data)
}

func (s *sink) object(offset int64, p *pending, base *File) {
	if p.data != nil {
		s.write(offset, p.data)
		return
	}
	s.write(offset, nil)
	if room := s.out.AvailableBuffer(); p.Size <= int64(cap(room)) && s.err == nil { // the usual case, which allocates nothing
		s.err = cursor.ReadFull(base.r, room[:p.Size], p.original.Offset)
		s.write(offset, room[:p.Size])
		return
	}
	s.copy(offset, io.NewSectionReader(base.r, p.original.Offset, p.Size))
}

func (s *sink) copy(offset int64, data *io.SectionReader) {
	s.write(offset, nil)
	if s.err == nil && data.Size() > 0 {
		_, err := io.CopyN(s, data, data.Size())
		s.err = cmp.Or(s.err, err)
	}
}
