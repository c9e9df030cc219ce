package assets

import (
	"io"
	"path"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func (s *source) containerMembers() []*member {
	container, err := bundle.NewBundle(s.in, s.in.Size())
	if err != nil {
		return []*member{{source: s, err: cursor.InFile(s.path, err)}}
	}
	s.closers = append(s.closers, container)
	var members []*member
	verifier := checksumsOf(container, s.path)
	for entry, err := range container.Leaves() {
		m := &member{
			source: s, name: entry.Path(), contained: true, engineVersion: entry.Bundle().UnityRevision,
			data: entry, size: entry.Size(), err: cursor.InFile(s.path, err), verify: verifier(entry.Path()),
		}
		m.isFile = func() (bool, error) {
			is, err := isSerialized(entry)
			return is || err == nil && s.holdsPlayerFile(m.name), cursor.InFile(m.String(), err)
		}
		members = append(members, m)
	}
	markMissingParts(members)
	return members
}

// markMissingParts gives an error to each part of a split file that follows a gap.
// A zip archive joins the parts up to the first gap, and lists the rest as they are.
func markMissingParts(members []*member) {
	parts := map[string]bool{}
	for _, m := range members {
		if _, _, isPart := input.SplitPart(m.name); isPart {
			parts[m.name] = true
		}
	}
	for _, m := range members {
		if whole, index, _ := input.SplitPart(m.name); index > 0 && !parts[input.PartName(whole, index-1)] {
			m.err = cursor.InFile(m.String(), input.PartMissing(whole, index-1))
		}
	}
}

// Entry returns the entry of the bundle or other container that holds the file, or nil if it stands alone.
func (f *File) Entry() *bundle.Entry {
	entry, _ := f.member.data.(*bundle.Entry)
	return entry
}

// checksumsOf returns a function that gives the test of the checksum that covers
// the entry at a path. Only zip archives have them, for each entry at their top.
func checksumsOf(container *bundle.Bundle, file string) func(path string) func() error {
	tests := map[string]func() error{}
	if container.Signature == "zip" {
		for _, entry := range container.Entries() {
			tests[entry.Name()] = sync.OnceValue(func() error {
				_, err := entry.WriteTo(io.Discard)
				return cursor.InFile(file+"/"+entry.Name(), err)
			})
		}
	}
	return func(name string) func() error {
		for len(tests) > 0 && tests[name] == nil && strings.Contains(name, "/") {
			name = name[:strings.LastIndexByte(name, '/')]
		}
		return tests[name]
	}
}

// holdsPlayerFile reports whether an entry is named as one of a player's serialized
// files. If it is none, it is damaged.
func (s *source) holdsPlayerFile(name string) bool {
	folder, base := path.Split(name)
	hasSibling := func(sibling string) bool {
		m, found := s.byName.Find(locate.Key(sibling), name)
		return found && m.name == folder+sibling
	}
	return input.IsPlayerFile(base, hasSibling) || strings.HasSuffix(base, ".assets") && strings.HasSuffix(folder, "Data/")
}

// isSerialized reads no streamed data, which in an LZMA bundle would cost decoding all before it.
func isSerialized(entry *bundle.Entry) (bool, error) {
	if filekind.IsResource(entry.Name()) {
		return false, nil
	}
	if entry.Flags()&bundle.FlagSerialized != 0 {
		return true, nil
	}
	// Identify would take data that cannot be read for data of no known kind.
	if err := cursor.ReadFull(entry, make([]byte, min(entry.Size(), 1)), 0); err != nil {
		return false, err
	}
	return filekind.Identify(entry, entry.Size()) == filekind.Serialized, nil
}
