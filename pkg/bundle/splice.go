package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"sort"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
)

// splice is a container's decompressed data with some entries replaced. All
// other bytes stay, in their order, padding included.
type splice struct {
	data    Content
	records []record
	edits   []edit // in order, and apart from each other
}

// edit is a range of the old data that is replaced.
type edit struct {
	span
	shift int64 // of what follows, by this edit and those before it
}

func newSplice(old Content, records []record, replaced map[*Entry]Content) *splice {
	contents := make(map[record]Content, len(replaced))
	for e, content := range replaced {
		contents[record{e.name, e.offset, e.Size(), e.flags}] = content
	}
	s := &splice{records: slices.Clone(records)}
	alignment := alignmentOf(records)
	var parts []input.Sized
	var done, shift int64
	for _, p := range places(records, contents, old.Size()) {
		content := contents[records[p.index]]
		// What follows must stay as aligned as it was.
		before := cursor.Padding(p.start+shift, alignment)
		after := cursor.Padding(int64(before)+content.Size()-p.size, alignment)
		parts = append(parts, span{done, p.start - done}.of(old), zeros(before), content, zeros(after))
		s.records[p.index].offset, s.records[p.index].size = p.start+shift+int64(before), content.Size()
		done, shift = p.end(), shift+int64(before+after)+content.Size()-p.size
		s.edits = append(s.edits, edit{p.span, shift})
	}
	s.data = input.Join(append(parts, span{done, old.Size() - done}.of(old))...)
	for i, r := range records {
		if contents[r] == nil {
			s.records[i].offset = min(max(s.move(r.offset), 0), s.data.Size()-r.size)
		}
	}
	return s
}

func zeros(n int) Content { return bytes.NewReader(make([]byte, n)) }

// place is where the new content of a record goes.
type place struct {
	span
	index int
}

// places puts new content where the old was, or at the end if the old bytes
// belong to another entry too.
func places(records []record, contents map[record]Content, end int64) []place {
	var all, found []place
	for i, r := range records {
		if r.size > 0 || contents[r] != nil {
			all = append(all, place{span{r.offset, r.size}, i})
		}
	}
	byStart := func(a, b place) int { return cmp.Compare(a.start, b.start) }
	slices.SortStableFunc(all, byStart)
	var reached int64
	for i, p := range all {
		shared := p.size == 0 || p.start < reached || i+1 < len(all) && all[i+1].start < p.end()
		reached = max(reached, p.end())
		if shared {
			p.span = span{end, 0}
		}
		if contents[records[p.index]] != nil {
			found = append(found, p)
		}
	}
	slices.SortStableFunc(found, byStart)
	return found
}

// alignmentOf returns the alignment, up to 16, that the offsets of all entries have.
func alignmentOf(records []record) int {
	if len(records) < 2 {
		return 1
	}
	offsets := int64(fsAlignment)
	for _, r := range records {
		offsets |= r.offset
	}
	return int(offsets & -offsets)
}

// firstEditAfter returns the index of the first edit that ends after the old offset.
func (s *splice) firstEditAfter(offset int64) int {
	return sort.Search(len(s.edits), func(i int) bool { return s.edits[i].end() > offset })
}

// move returns the new offset of a byte that was not replaced.
func (s *splice) move(offset int64) int64 {
	if i := s.firstEditAfter(offset); i > 0 {
		return offset + s.edits[i-1].shift
	}
	return offset
}

// behind returns the data with its first bytes replaced by a table of the same length as the old one.
func (s *splice) behind(table []byte) Content {
	n := int64(len(table))
	return input.Join(bytes.NewReader(table), io.NewSectionReader(s.data, n, max(0, s.data.Size()-n)))
}

func (s *splice) check32() error {
	if s.data.Size() > math.MaxInt32 {
		return fmt.Errorf("%d bytes are more than this kind of container can hold", s.data.Size())
	}
	return nil
}

// equal reports whether a and b hold the same bytes.
func equal(a, b Content) (bool, error) {
	if a.Size() != b.Size() {
		return false, nil
	}
	for piece := range pieces(span{0, a.Size()}, chunkSize, 0) {
		left, err := readSpan(a, piece)
		if err != nil {
			return false, err
		}
		right, err := readSpan(b, piece)
		same := err == nil && bytes.Equal(left.data, right.data)
		left.free()
		right.free()
		if !same {
			return false, err
		}
	}
	return true, nil
}
