package assets

import (
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/cursor"
	"github.com/assetlens/assetlens/internal/treecodec"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Types holds type trees for files that carry none. One can serve many builds.
type Types struct {
	extracted map[string]*typetree.Node // by the name of their entry
}

// WithTypes supplies the trees that files lack.
func WithTypes(types *Types) Option { return func(b *Build) { b.types = types } }

// LoadTypes reads the trees of .typetreedata archives.
func LoadTypes(paths ...string) (*Types, error) {
	t := &Types{extracted: map[string]*typetree.Node{}}
	for _, path := range paths {
		if err := t.load(path); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *Types) load(path string) error {
	b, err := Open(path)
	if err != nil {
		return err
	}
	defer b.Close()
	for _, m := range b.only.members() {
		if m.err != nil || len(m.name) != 2*len(typetree.Hash{}) {
			continue
		}
		data, err := m.readAll(io.NewSectionReader(m.data, 0, m.size))
		if err != nil {
			return err
		}
		if t.extracted[strings.ToLower(m.name)], err = treecodec.ReadExtracted(data); err != nil {
			return cursor.InFile(m.String(), err)
		}
	}
	return nil
}

func (t *Types) extractedTree(of *serialized.Type) *typetree.Node {
	if t == nil {
		return nil
	}
	return t.extracted[of.TreeHash.String()]
}
