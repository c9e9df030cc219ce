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
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/tpk"
	"github.com/assetlens/assetlens/internal/unity/treecodec"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// haul is what one file on disk holds.
type haul struct {
	databases []database
	types     []lent
	extracted map[string]Found
}

// readHaul passes over what cannot be read, unless the user named it or it is
// a class database: a folder of bundles lends what it can.
func readHaul(path input.Path) (haul, error) {
	defer profile.Begin(profile.Types).End()
	h := haul{extracted: map[string]Found{}}
	if path.Err != nil {
		return h, path.Err
	}
	in, err := input.Open(path.Path)
	if err != nil {
		return h, err
	}
	defer in.Close()
	kind := input.Identify(in, in.Size())
	switch {
	case kind.IsContainer():
		err = h.readContainer(path.Path, in)
	case kind == input.TPK || kind == input.Serialized:
		err = h.read(path.Path, in, kind)
	case kind == input.Assembly:
		err = errors.New("this is an assembly, which is given by its folder with --managed")
	default:
		err = kind.Refusal("a class database or a Unity file with type trees")
	}
	if !path.Named && kind != input.TPK {
		return h, nil
	}
	return h, cursor.InFile(path.Path, err)
}

func (h *haul) read(name string, data input.Sized, kind input.Kind) error {
	if kind == input.TPK {
		d, err := tpk.Read(data, data.Size())
		if err == nil {
			h.databases = append(h.databases, database{d, name})
		}
		return err
	}
	file, err := serialized.NewFile(data, data.Size())
	if err != nil || !file.TypeTrees {
		return err
	}
	for _, t := range slices.Concat(file.Types, file.RefTypes) {
		if lends(t) {
			h.types = append(h.types, lent{t, name})
		}
	}
	return nil
}

// lends leaves out the trees that a player's object with the same hash cannot
// have. Before 2022.1 a script has one hash for its editor and player layouts.
func lends(t *serialized.Type) bool {
	if t.ScriptID.IsZero() && t.TreeHash.IsZero() {
		return !t.Stripped
	}
	tree, _ := t.Tree()
	return tree != nil && !t.Stripped && (t.ScriptID.IsZero() || !IsEditorTree(tree))
}

// IsEditorTree reports whether a tree is the editor's layout of a class.
func IsEditorTree(tree *typetree.Node) bool { return tree.Child("m_ObjectHideFlags") != nil }

// readContainer also takes a class database in the zip that it is published in.
func (h *haul) readContainer(name string, in input.Sized) error {
	container, err := bundle.NewBundle(in, in.Size())
	if err != nil {
		return err
	}
	defer container.Close()
	for entry, err := range container.Leaves() {
		if err == nil {
			err = cursor.InFile(entry.Path(), h.readEntry(name, entry))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *haul) readEntry(container string, entry *bundle.Entry) error {
	if input.IsResource(entry.Name()) {
		return nil
	}
	if kind := input.Identify(entry, entry.Size()); kind == input.TPK || kind == input.Serialized {
		return h.read(container+"/"+entry.Path(), entry, kind)
	}
	name := strings.ToLower(entry.Name())
	if len(name) != 2*len(typetree.Hash{}) || strings.Trim(name, "0123456789abcdef") != "" || entry.Size() > limits.ClassDatabaseSize {
		return nil
	}
	var data bytes.Buffer
	if _, err := data.ReadFrom(io.NewSectionReader(entry, 0, entry.Size())); err != nil {
		return err
	}
	tree, err := treecodec.ReadExtracted(data.Bytes())
	if err == nil {
		h.extracted[name] = Found{Tree: tree, Source: container, Confirmed: true}
	}
	return err
}
