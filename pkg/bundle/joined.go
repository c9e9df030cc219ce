package bundle

import (
	"cmp"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/filekind"
)

// archives are the bundles of one file. Nearly always there is one, but some games
// put several end to end and load each by its offset.
type archives struct {
	source Content
	all    []*archive
	owners map[*Entry]*archive // of the entries of all but the first
	count  int                 // with those that cannot be read
	end    int64               // of the last
}

func (b *Bundle) readArchives(source Content) error {
	first, err := findArchive(source, b.budget)
	if err != nil {
		return err
	}
	s := &archives{source: source, owners: map[*Entry]*archive{}}
	b.Header, b.layout = first.Header, s
	if err := s.add(b, first); err != nil {
		return err
	}
	for s.end < source.Size() {
		offset := filekind.NextBundle(source, s.end, source.Size())
		if offset == source.Size() {
			break
		}
		if s.count > limits.ContainerEntries {
			return errTooManyEntries(limits.ContainerEntries)
		}
		if err := s.addNext(b, offset); err != nil {
			return err
		}
	}
	return nil
}

// addNext adds a later bundle. One that cannot be read becomes an entry whose
// reads fail with the reason, so that it is reported and hides no other.
func (s *archives) addNext(b *Bundle, offset int64) error {
	known := len(b.entries)
	a, err := parseArchive(s.source, offset, b.budget)
	if err != nil {
		s.count++
		s.end = filekind.NextBundle(s.source, offset+1, s.source.Size())
		b.addEntries(unreadable{err}, []record{{name: fmt.Sprintf("bundle-at-%d", offset), size: s.end - offset}})
		e := b.entries[known]
		e.probe.Do(func() { e.nestedErr = inContainer(err) })
	} else if err := s.add(b, a); err != nil {
		return err
	}
	for _, e := range b.entries[known:] {
		s.owners[e] = a
	}
	return nil
}

type unreadable struct{ err error }

func (u unreadable) ReadAt([]byte, int64) (int, error) { return 0, u.err }

func (s *archives) add(b *Bundle, a *archive) error {
	s.all, s.end = append(s.all, a), a.end
	s.count++
	b.caches = append(b.caches, a.data)
	b.addEntries(a.data, a.records)
	return b.budget.spend(a.unlistedWork())
}

func (s *archives) compression() string { return s.all[0].compression() }

// rewrite keeps whatever lies before, between and after the bundles.
func (s *archives) rewrite(w io.Writer, replaced map[*Entry]Content) error {
	byOwner := map[*archive]map[*Entry]Content{}
	for e, content := range replaced {
		owner, later := s.owners[e]
		if later && owner == nil {
			return fmt.Errorf("replace %s: it stands for a bundle that cannot be read", e.name)
		}
		owner = cmp.Or(owner, s.all[0])
		if byOwner[owner] == nil {
			byOwner[owner] = map[*Entry]Content{}
		}
		byOwner[owner][e] = content
	}
	var done int64
	for _, a := range s.all {
		if byOwner[a] == nil {
			continue
		}
		if err := copyContent(w, span{done, a.Offset - done}.of(s.source)); err != nil {
			return err
		}
		if err := a.rewrite(w, byOwner[a]); err != nil {
			return err
		}
		done = a.end
	}
	return copyContent(w, span{done, s.source.Size() - done}.of(s.source))
}

// Joined returns how many bundles lie end to end in the file, which is 1 for
// nearly every file. The [Header] is that of the first, and the entries are those of all.
func (b *Bundle) Joined() int {
	if s, ok := b.layout.(*archives); ok {
		return s.count
	}
	return 1
}

// Trailing returns the bytes that follow the last bundle of the file and are no
// part of any entry. It is empty for WebGL data and zip archives.
func (b *Bundle) Trailing() *io.SectionReader {
	s, ok := b.layout.(*archives)
	if !ok {
		return span{}.of(b.source)
	}
	return span{s.end, s.source.Size() - s.end}.of(s.source)
}
