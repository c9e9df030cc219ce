package assets

import (
	"errors"

	"github.com/assetlens/assetlens/internal/cursor"
)

// blobMembers presents a blob as the serialized files that it holds.
func (s *source) blobMembers() []*member {
	return []*member{{source: s, err: cursor.InFile(s.path, errors.ErrUnsupported)}}
}
