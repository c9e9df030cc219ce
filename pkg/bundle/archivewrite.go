package bundle

import (
	"bytes"
	"fmt"
	"io"
	"math"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/codec/lzma"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// rewrite writes the bundle alone, without what surrounds it in its file.
func (a *archive) rewrite(w io.Writer, replaced map[*Entry]Content) error {
	s := newSplice(span{0, dataSize(a.blocks)}.of(a.data), a.records, replaced)
	var blocks blockWriter
	defer blocks.scratch.Release()
	rebuild := a.rebuildFS
	if a.legacy != nil {
		rebuild = a.rebuildLegacy
	}
	body, err := rebuild(s, &blocks)
	if err != nil {
		return err
	}
	return copyContent(w, body)
}

// rebuildFS keeps each old block whose data is still there, and compresses what lies between.
func (a *archive) rebuildFS(s *splice, blocks *blockWriter) (Content, error) {
	flags := a.mainFlags()
	compressUpTo := func(end int64) error {
		done := dataSize(blocks.blocks)
		return blocks.compress(span{done, end - done}.of(s.data), flags)
	}
	for _, b := range a.blocks {
		start, kept := a.newPlace(b, s, dataSize(blocks.blocks))
		if !kept {
			continue
		}
		if start+b.size < s.data.Size() {
			if err := a.checkDecodes(b); err != nil {
				return nil, err
			}
		}
		if err := compressUpTo(start); err != nil {
			return nil, err
		}
		blocks.add(b.size, b.flags, b.stored.of(a.source))
	}
	if err := compressUpTo(s.data.Size()); err != nil {
		return nil, err
	}
	return encodeFS(a.Header, *a.fs, blocks, s.records), nil
}

// checkDecodes decodes a kept block of an archive that is read as one stream. Damage
// in it, even in bytes that no entry uses, would make the data after it unreadable.
func (a *archive) checkDecodes(b block) error {
	if _, sequential := a.data.(*spool.Spool); !sequential {
		return nil
	}
	_, err := io.Copy(io.Discard, &blockStream{source: a.source, blocks: []block{b}})
	return err
}

// newPlace returns where the data of an old block lies now, at or after the
// offset from. Inside a replaced entry it looks at the same distance from the
// entry's start and from its end, which finds the blocks on both sides of an edit.
func (a *archive) newPlace(b block, s *splice, from int64) (start int64, found bool) {
	i := s.firstEditAfter(b.start)
	if i == len(s.edits) || !s.edits[i].overlaps(b.span) {
		return s.move(b.start), b.size > 0 && s.move(b.start) >= from
	}
	if b.flags&blockStreamed != 0 {
		return 0, false
	}
	// The block must end before the next untouched one starts.
	limit := min(s.move(max(b.end(), s.edits[i].end())), s.data.Size())
	for _, start := range []int64{s.move(b.start), b.start + s.edits[i].shift} {
		if start < from || start+b.size > limit {
			continue
		}
		if same, _ := equal(b.of(a.data), span{start, b.size}.of(s.data)); same {
			return start, true
		}
	}
	return 0, false
}

func (h Header) encode() *cursor.Writer {
	w := &cursor.Writer{BigEndian: true}
	w.CString(h.Signature)
	w.U32(uint32(h.Version))
	w.CString(h.UnityVersion)
	w.CString(h.UnityRevision)
	return w
}

// encodeFS returns a whole bundle in the UnityFS layout.
func encodeFS(h Header, fs fsHeader, blocks *blockWriter, records []record) Content {
	table := encodeTable(h.Version, fs, blocks.blocks, records)
	tableSize, flags := len(table), fs.flags
	if tableCodec := blockFlags(flags).codec(); tableCodec != codecNone {
		table, flags = shrinkLZ4(&buffer{table}).data, flags&^uint32(codecMask)
		if !tableCodec.isLZ4() {
			tableCodec = codecLZ4HC
		}
		if len(table) < tableSize {
			flags |= uint32(tableCodec)
		}
	}
	w := h.encode()
	sizeAt := w.Len()
	w.U64(0)
	w.U32(uint32(len(table)))
	w.U32(uint32(tableSize))
	w.U32(flags)
	if h.Signature != signatureFS {
		w.U8(0)
	}
	if fs.aligned {
		w.Align(fsAlignment)
	}
	if flags&fsTableAtEnd == 0 {
		w.Bytes(table)
		table = nil
	}
	if flags&fsPadded != 0 {
		w.Align(fsAlignment)
	}
	data := blocks.stored()
	w.PatchUint(sizeAt, uint64(int64(w.Len()+len(table))+data.Size()), 8)
	return input.Join(bytes.NewReader(w.Data), data, bytes.NewReader(table))
}

func encodeTable(version int, fs fsHeader, blocks []block, records []record) []byte {
	w := cursor.Writer{BigEndian: true}
	w.Bytes(fs.hash[:])
	w.U32(uint32(len(blocks)))
	for _, b := range blocks {
		w.U32(uint32(b.size))
		w.U32(uint32(b.stored.size))
		w.U16(uint16(b.flags))
		if version >= firstBlockOffsets {
			w.I64(b.stored.start)
		}
	}
	w.U32(uint32(len(records)))
	for _, r := range records {
		w.I64(r.offset)
		w.I64(r.size)
		w.U32(uint32(r.flags))
		w.CString(r.name)
	}
	return w.Data
}

func (a *archive) rebuildLegacy(s *splice, blocks *blockWriter) (Content, error) {
	if err := s.check32(); err != nil {
		return nil, err
	}
	directory := cursor.Writer{BigEndian: true}
	directory.U32(uint32(len(s.records)))
	for _, r := range s.records {
		directory.CString(r.name)
		directory.U32(uint32(r.offset))
		directory.U32(uint32(r.size))
	}
	for _, r := range s.records {
		if r.size > 0 && r.offset < int64(directory.Len()) {
			return nil, fmt.Errorf("entry %q lies inside the table", r.name)
		}
	}
	data := s.behind(directory.Data)
	if err := blocks.compress(data, a.mainFlags()|blockStreamed); err != nil {
		return nil, err
	}
	stored := blocks.stored()
	if a.Signature == signatureWeb {
		var size cursor.Writer
		size.I64(data.Size())
		stream := span{lzma.PropertiesSize, stored.Size() - lzma.PropertiesSize}
		stored = input.Join(span{0, lzma.PropertiesSize}.of(stored), bytes.NewReader(size.Data), stream.of(stored))
	}
	if a.legacy.size+stored.Size() > math.MaxUint32 {
		return nil, fmt.Errorf("%d bytes are more than this kind of container can hold", stored.Size())
	}
	return input.Join(a.encodeLegacyHeader(s, stored.Size()), stored), nil
}

// encodeLegacyHeader tells a streaming player to download everything first,
// since the compressor does not say where each level ends.
func (a *archive) encodeLegacyHeader(s *splice, storedSize int64) Content {
	h, w := a.legacy, a.encode()
	fileSize := uint32(h.size + storedSize)
	w.Bytes(h.hashAndCRC)
	w.U32(fileSize)
	w.U32(uint32(h.size))
	w.U32(h.firstLevels)
	w.U32(uint32(len(h.levelEnds)))
	for _, end := range h.levelEnds {
		w.U32(uint32(storedSize))
		w.U32(uint32(s.move(end)))
	}
	if a.Version >= firstFileSize {
		w.U32(fileSize)
	}
	if a.Version >= firstDirectorySize {
		w.U32(h.directorySize)
	}
	padding := span{a.Offset + int64(w.Len()), h.size - int64(w.Len())}
	return input.Join(bytes.NewReader(w.Data), padding.of(a.source))
}
