package assets

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/locate"
)

// locate finds the file that m names by a stored path. The result stays open as
// long as m does.
func (m *member) locate(stored string) (*member, error) {
	return once(&m.neighbours, stored, func() (*member, error) {
		name, err := m.translate(stored)
		if err != nil {
			return nil, err
		}
		// The nearer places are tried first, so that most lookups open no other input.
		for _, find := range []func(string) (*member, error){m.findInside, m.findBeside, m.findInCompanions, m.findInBuild} {
			for _, candidate := range locate.Names(name) {
				if found, err := find(candidate); found != nil || err != nil {
					return found, err
				}
			}
		}
		return nil, &DanglingError{From: m.String(), File: name}
	})
}

// translate replaces a content directory's placeholder with the name that its manifest gives.
func (m *member) translate(stored string) (string, error) {
	if !locate.IsPlaceholder(stored) {
		return stored, nil
	}
	pointer, err := m.locate(locate.ManifestPointer)
	if err != nil {
		return "", err
	}
	manifest, err := once(&m.source.build.manifests, pointer.String(), func() (locate.Manifest, error) { return m.readManifest(pointer) })
	if missing, ok := errors.AsType[*DanglingError](err); ok {
		return "", &DanglingError{From: m.String(), File: missing.File}
	}
	if name, listed := manifest[locate.Key(stored)]; listed {
		return name, nil
	}
	return stored, err
}

func (m *member) readManifest(pointer *member) (locate.Manifest, error) {
	name, err := locate.ManifestName(io.NewSectionReader(pointer.data, 0, pointer.size))
	if err != nil {
		return nil, cursor.InFile(pointer.String(), err)
	}
	file, err := m.locate(name)
	if err != nil {
		return nil, err
	}
	manifest, err := locate.ReadManifest(io.NewSectionReader(file.data, 0, file.size))
	return manifest, cursor.InFile(file.String(), err)
}

func (m *member) findInside(stored string) (*member, error) {
	return m.source.find(stored, m.name), nil
}

// find returns the member of a name that is nearest to the member called from, or nil.
func (s *source) find(stored, from string) *member {
	s.members()
	found, _ := s.byName.Find(locate.Key(stored), from)
	return found
}

// findIn returns the first file of a name that the inputs at paths hold.
func (b *Build) findIn(paths []string, stored, from string) (*member, error) {
	for _, path := range paths {
		s, err := b.source(path)
		if err != nil {
			return nil, err
		}
		if found := s.find(stored, from); found != nil {
			return found, nil
		}
	}
	return nil, nil //nolint:nilnil // the caller goes on to look elsewhere
}

// findBeside looks where a player keeps its files: in its data folder, and for the
// built-in ones in Resources. Only the base name of the stored path is used, so a
// file cannot lead us anywhere else.
func (m *member) findBeside(stored string) (*member, error) {
	b, key := m.source.build, locate.Key(stored)
	folder := filepath.Dir(m.source.path)
	var paths []string
	switch {
	case m.contained && strings.HasPrefix(stored, "archive:"): // that is in another bundle
	case b.only != nil && key == stored && filepath.IsLocal(key) && b.volume.IsFile(filepath.Join(folder, key)):
		// Opening each file of a large folder on its own must not list it each time.
		paths = []string{filepath.Join(folder, key)}
	default:
		listing := b.listing(folder)
		paths = listing[key]
		if len(paths) == 0 && len(listing["resources/"]) > 0 {
			paths = b.listing(listing["resources/"][0])[key]
		}
	}
	return b.findIn(paths, stored, "")
}

// listing returns a folder's entries by [locate.Key], with a slash after each folder's.
func (b *Build) listing(folder string) map[string][]string {
	// A folder that cannot be read holds nothing for us.
	byName, _ := once(&b.listings, folder, func() (map[string][]string, error) {
		entries, err := b.volume.ReadDir(folder)
		byName := make(map[string][]string, len(entries))
		for _, entry := range entries {
			if _, part, split := input.SplitPart(entry.Name()); split && part > 0 {
				continue
			}
			key := locate.Key(entry.Name())
			if entry.IsDir() {
				key += "/"
			}
			byName[key] = append(byName[key], filepath.Join(folder, entry.Name()))
		}
		return byName, err
	})
	return byName
}

type companionsKey struct{}

// companions returns the containers that belong with this one; see [locate.Companions].
func (s *source) companions() []string {
	if !s.kind.IsContainer() {
		return nil
	}
	paths, _ := once(&s.cache, companionsKey{}, func() ([]string, error) { return locate.Companions(s.build.volume, s.path), nil })
	return paths
}

func (m *member) findInCompanions(stored string) (*member, error) {
	return m.source.build.findIn(m.source.companions(), stored, m.name)
}

// holder is an input, and the name of one file in it.
type holder struct{ path, name string }

func (h holder) location() string {
	return locate.Location(filepath.ToSlash(sourceKey(h.path)), h.name)
}

func (m *member) findInBuild(stored string) (*member, error) {
	for _, b := range append([]*Build{m.source.build}, m.source.build.others...) {
		if found, err := m.findAmong(b, stored); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil //nolint:nilnil // the caller goes on to look elsewhere
}

func (m *member) findAmong(b *Build, stored string) (*member, error) {
	b.indexOnce.Do(b.indexNames)
	var paths []string
	nearest, found := b.index.Find(locate.Key(stored), holder{m.source.path, m.name}.location())
	if found {
		paths = []string{nearest.path}
	}
	return b.findIn(paths, stored, nearest.name)
}

// indexNames lists every container once. A file that does not open holds
// nothing; [Build.Files] is where that is reported.
func (b *Build) indexNames() {
	var holders []holder
	for _, in := range slices.Concat(b.inputs, b.volume.Expand(b.search)) {
		s, err := b.source(in.Path)
		if err != nil {
			continue
		}
		for _, m := range s.members() {
			if m.err == nil {
				holders = append(holders, holder{in.Path, m.name})
			}
		}
	}
	b.index = locate.NewDirectory(holders, holder.location)
}
