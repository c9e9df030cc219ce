package typesource

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/tpk"
	"github.com/assetlens/assetlens/internal/unity/treecodec"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// contents is the databases and trees in one file on disk.
type contents struct {
	databases []database
	types     []storedType
	extracted map[string]archiveEntry
}

// readContents ignores a file that cannot be read, unless the user named it or
// it is a class database: one bad bundle must not spoil a folder of them.
func readContents(path input.Path) (contents, error) {
	defer profile.Begin(profile.Types).End()
	c := contents{extracted: map[string]archiveEntry{}}
	if path.Err != nil {
		return c, path.Err
	}
	in, err := input.Open(path.Path)
	if err != nil {
		return c, err
	}
	defer in.Close()
	kind := filekind.Identify(in, in.Size())
	switch {
	case kind.IsContainer():
		err = c.readContainer(path.Path, in)
	case kind == filekind.TPK || kind == filekind.Serialized:
		err = c.read(path.Path, in, kind)
	case kind == filekind.Assembly:
		err = status.Advise(errors.New("is an assembly, which has no type trees"), "give its folder with --managed")
	default:
		err = kind.Refusal("a class database or a Unity file with type trees")
	}
	if !path.Named && kind != filekind.TPK {
		return c, nil
	}
	return c, cursor.InFile(path.Path, err)
}

func (c *contents) read(name string, data input.Sized, kind filekind.Kind) error {
	if kind == filekind.TPK {
		d, err := tpk.Read(data, data.Size())
		if err == nil {
			c.databases = append(c.databases, database{d, name})
		}
		return err
	}
	file, err := serialized.NewFile(data, data.Size())
	if err != nil || !file.TypeTrees {
		return err
	}
	for _, t := range slices.Concat(file.Types, file.RefTypes) {
		if canBorrow(t) {
			c.types = append(c.types, storedType{t, name})
		}
	}
	return nil
}

// canBorrow excludes the trees that a player's object with the same hash cannot
// have. Before 2022.1 a script has one hash for its editor and player layouts.
func canBorrow(t *serialized.Type) bool {
	if t.ScriptID.IsZero() && t.TreeHash.IsZero() {
		return !t.Stripped
	}
	tree, _ := t.Tree()
	return tree != nil && !t.Stripped && (t.ScriptID.IsZero() || !IsEditorTree(tree))
}

// IsEditorTree reports whether a tree is the editor's layout of a class.
func IsEditorTree(tree *typetree.Node) bool { return tree.Child("m_ObjectHideFlags") != nil }

// readContainer also takes a class database in the zip that it is published in.
func (c *contents) readContainer(name string, in input.Sized) error {
	container, err := bundle.NewBundle(in, in.Size())
	if err != nil {
		return err
	}
	defer container.Close()
	for entry, err := range container.Leaves() {
		if err == nil {
			err = cursor.InFile(entry.Path(), c.readEntry(name, entry))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) readEntry(container string, entry *bundle.Entry) error {
	if filekind.IsResource(entry.Name()) {
		return nil
	}
	if kind := filekind.Identify(entry, entry.Size()); kind == filekind.TPK || kind == filekind.Serialized {
		return c.read(container+"/"+entry.Path(), entry, kind)
	}
	name := strings.ToLower(entry.Name())
	if len(name) != 2*len(typetree.Hash{}) || strings.Trim(name, "0123456789abcdef") != "" || entry.Size() > limits.ClassDatabaseSize {
		return nil
	}
	var data bytes.Buffer
	if _, err := data.ReadFrom(io.NewSectionReader(entry, 0, entry.Size())); err != nil {
		return err
	}
	_, err := treecodec.ReadExtracted(data.Bytes())
	if err == nil {
		c.extracted[name] = archiveEntry{data.Bytes(), container}
	}
	return err
}
