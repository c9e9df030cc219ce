package bundle

import (
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/treefs"
)

// Open implements [fs.FS]; a file is also an [io.ReaderAt] and an [io.Seeker].
// Names that are not valid paths are cleaned, and of two entries that then
// clash only the first shows. [Bundle.Entries] has them all.
func (b *Bundle) Open(name string) (fs.File, error) { return b.tree().Open(name) }

func (b *Bundle) buildTree() *treefs.FS {
	tree := treefs.New()
	for _, e := range b.entries {
		name := path.Clean("/" + strings.ReplaceAll(strings.ToValidUTF8(e.name, "_"), `\`, "/"))[1:]
		if strings.Count(name, "/") < limits.PathDepth {
			tree.Add(name, e.Size(), func() (*io.SectionReader, error) { return io.NewSectionReader(e, 0, e.Size()), nil })
		}
	}
	return tree
}
