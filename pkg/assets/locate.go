package assets

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/input"
)

// baseKey is what a stored path and the file that it names have in common.
func baseKey(name string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
}

// locate finds the file that m names by a stored path. The result stays open as
// long as m does.
func (m *member) locate(stored string) (*member, error) {
	return once(&m.neighbours, stored, func() (*member, error) {
		if found := m.source.find(stored, m.name); found != nil {
			return found, nil
		}
		b := m.source.build
		candidates := m.beside(stored)
		if len(candidates) == 0 {
			candidates = b.holders(stored, m.source.path)
		}
		for _, candidate := range candidates {
			s, err := b.source(candidate)
			if err != nil {
				return nil, err
			}
			if found := s.find(stored, ""); found != nil {
				return found, nil
			}
		}
		return nil, &DanglingError{From: m.String(), File: stored}
	})
}

// find returns the member that a stored path names, choosing among equal base
// names the one nearest to from.
func (s *source) find(stored, from string) *member {
	s.members()
	named := s.byBase[baseKey(stored)]
	if len(named) == 0 {
		return nil
	}
	return slices.MaxFunc(named, func(a, b *member) int { return sharedPrefix(a.name, from) - sharedPrefix(b.name, from) })
}

func sharedPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// beside looks where a player keeps its files: in its data folder, and for the
// built-in ones, which it calls library/, in Resources. Only the base name of
// the stored path is used, so a file cannot lead us anywhere else.
func (m *member) beside(stored string) []string {
	if m.contained && strings.HasPrefix(stored, "archive:") {
		return nil // that is in another bundle
	}
	b, key := m.source.build, baseKey(stored)
	folder := filepath.Dir(m.source.path)
	// Opening each file of a large folder on its own must not list it each time.
	if b.only != nil && key == stored && filepath.IsLocal(key) {
		if info, err := os.Stat(filepath.Join(folder, key)); err == nil && info.Mode().IsRegular() {
			return []string{filepath.Join(folder, key)}
		}
	}
	listing := b.listing(folder)
	found := listing[key]
	if len(found) == 0 && len(listing["resources/"]) > 0 && strings.Contains(stored, "/") {
		return b.listing(listing["resources/"][0])[key]
	}
	return found
}

// listing returns a folder's entries by lower-case name, with a slash after each folder's.
func (b *Build) listing(folder string) map[string][]string {
	// A folder that cannot be read holds nothing for us.
	byName, _ := once(&b.listings, folder, func() (map[string][]string, error) {
		entries, err := os.ReadDir(folder)
		byName := make(map[string][]string, len(entries))
		for _, entry := range entries {
			if _, part, split := input.SplitPart(entry.Name()); split && part > 0 {
				continue
			}
			key := strings.ToLower(input.BaseName(entry.Name()))
			if entry.IsDir() {
				key += "/"
			}
			byName[key] = append(byName[key], filepath.Join(folder, entry.Name()))
		}
		return byName, err
	})
	return byName
}

// holders returns the inputs that hold a file of the stored name, nearest to from first.
func (b *Build) holders(stored, from string) []string {
	b.indexOnce.Do(b.indexNames)
	holders := slices.Clone(b.index[baseKey(stored)])
	slices.SortStableFunc(holders, func(x, y string) int { return sharedPrefix(y, from) - sharedPrefix(x, from) })
	return holders
}

// indexNames lists every container once. A file that does not open holds
// nothing; [Build.Files] is where that is reported.
func (b *Build) indexNames() {
	b.index = map[string][]string{}
	for _, in := range slices.Concat(b.inputs, input.Expand(b.search)) {
		s, err := b.source(in.Path)
		if err != nil {
			continue
		}
		s.members()
		for key := range s.byBase {
			b.index[key] = append(b.index[key], in.Path)
		}
	}
}
