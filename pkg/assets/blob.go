package assets

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/blobassets"
)

// blobMembers presents a blob as the serialized files that it holds.
func (s *source) blobMembers() []*member {
	files, err := blobassets.Files(s.in, s.in.Size())
	if err != nil {
		return []*member{{source: s, err: cursor.InFile(s.path, err)}}
	}
	members := make([]*member, len(files))
	for i, file := range files {
		m := &member{source: s, name: file.Name, contained: file.Name != "", isFile: func() (bool, error) { return true, nil }}
		if !m.contained {
			m.name = input.BaseName(s.path)
		}
		m.err = cursor.InFile(m.String(), file.Err)
		if m.err == nil {
			m.data, m.size, m.tables = file.Data, file.Data.Size(), file.Tables
		}
		members[i] = m
	}
	return members
}
