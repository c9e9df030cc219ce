package assets

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/bundle"
)

func (s *source) containerMembers() []*member {
	container, err := bundle.NewBundle(s.in, s.in.Size())
	if err != nil {
		return []*member{{source: s, err: cursor.InFile(s.path, err)}}
	}
	s.closers = append(s.closers, container)
	var members []*member
	for entry, err := range container.Leaves() {
		m := &member{
			source: s, name: entry.Path(), contained: true, engineVersion: entry.Bundle().UnityRevision,
			data: entry, size: entry.Size(), err: cursor.InFile(s.path, err),
		}
		m.isFile = func() (bool, error) {
			is, err := isSerialized(entry)
			return is, cursor.InFile(m.String(), err)
		}
		members = append(members, m)
	}
	return members
}

// isSerialized reads no streamed data, which in an LZMA bundle would cost decoding all before it.
func isSerialized(entry *bundle.Entry) (bool, error) {
	if input.IsResource(entry.Name()) {
		return false, nil
	}
	if entry.Flags()&bundle.FlagSerialized != 0 {
		return true, nil
	}
	// Identify would take data that cannot be read for data of no known kind.
	if err := cursor.ReadFull(entry, make([]byte, min(entry.Size(), 1)), 0); err != nil {
		return false, err
	}
	return input.Identify(entry, entry.Size()) == input.Serialized, nil
}
