package check

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// checkClass compares the objects of an engine class with the player's layout of it.
func (c *checker) checkClass(found *findings, g group) {
	first := g.first()
	subject := Subject{Class: first.Class}
	g.checkIntact(found)
	g.checkStreams(found)
	g.checkPixels(found)
	if len(c.player.classes) == 0 {
		return // the player is only assemblies, which have no engine classes
	}
	layouts := c.player.classes[first.Class]
	found.compared[subject] = NotCompared
	if len(layouts) > 0 {
		c.compareWithLayouts(found, g, subject, layouts)
	} else if c.player.allClasses && !isManager(first.Class) && !isEditorFile(first.File) {
		found.compared[subject] = ByHash
		found.add(g.affects(missingClass(subject)))
	}
}

// isManager reports whether a class is one of those that a player's table leaves out.
func isManager(class int32) bool {
	name := classid.Name(class)
	return strings.HasSuffix(name, "Manager") || strings.HasSuffix(name, "Settings")
}

// compareWithLayouts compares objects with the layouts that the player's files and
// tables have: by field if there are trees for both, or else by hash.
func (c *checker) compareWithLayouts(found *findings, g group, subject Subject, layouts []playerLayout) {
	first := g.first()
	hash := first.Type.Hash
	sameHash := slices.ContainsFunc(layouts, func(k playerLayout) bool { return k.hash == hash && !hash.IsZero() })
	// An engine class's hash is that of its tree, where a script's may not be.
	if sameHash && !subject.isScript() {
		found.compared[subject] = ByField
		return
	}
	written, trees := g.knownTree(), c.treesOf(subject, layouts)
	switch {
	case written != nil && len(trees) > 0:
		found.compared[subject] = ByField
		if !slices.ContainsFunc(trees, func(tree *typetree.Node) bool { return len(typetree.Compare(written, tree)) == 0 }) {
			c.compareTrees(found, g, pair{Subject: subject, written: written, wanted: trees[0]})
		}
	case hash.IsZero() || layouts[0].hash.IsZero():
	case sameHash:
		found.compared[subject] = ByHash
	default:
		found.compared[subject] = ByHash
		found.add(g.affects(c.hashDiffers(subject, first.File)))
	}
}

// treesOf returns the trees of the player's layouts, as far as they can be had.
func (c *checker) treesOf(subject Subject, layouts []playerLayout) []*typetree.Node {
	var trees []*typetree.Node
	for _, k := range layouts {
		switch {
		case k.tree != nil:
		case subject.Class == monoBehaviour:
			k.tree = c.sources.Borrow(subject.Class, k.hash).Tree
		default:
			k.tree = c.sources.ByHash(subject.Class, k.hash, c.versions(c.player.version, 0)).Tree
		}
		if k.tree != nil {
			trees = append(trees, k.tree)
		}
	}
	return trees
}

// The format to assume where no file is at hand: that of 2020.1 and later.
const usualFormat = 22

func (c *checker) versions(v unityver.Version, format int) []unityver.Version {
	if format == 0 {
		format = usualFormat
	}
	if v == 0 {
		return c.sources.Versions("", format)
	}
	return c.sources.Versions(v.String(), format)
}

func (c *checker) versionsOf(f *assets.File) []unityver.Version {
	return c.versions(unityVersionOf(f), f.Format)
}

// editorOnly returns a test for the differences that every class has between
// the editor and players. It is nil unless the pair is one of each.
func (c *checker) editorOnly(p pair, f *assets.File) func(typetree.Difference) bool {
	if typesource.IsEditorTree(p.written) == typesource.IsEditorTree(p.wanted) {
		return nil
	}
	if p.Class == monoBehaviour {
		return isEditorPartOfScript
	}
	if isManager(p.Class) { // their fields vary with the project, so no database has them all
		return func(typetree.Difference) bool { return true }
	}
	normal := map[string]bool{}
	for _, versions := range [][]unityver.Version{c.versionsOf(f), c.versions(c.player.version, 0)} {
		editor, release := c.nearest(p.Class, versions, true), c.nearest(p.Class, versions, false)
		if editor == nil || release == nil {
			// Without a class database, the two forms are known only to have different fields.
			return func(d typetree.Difference) bool { return d.Change != typetree.Retyped }
		}
		for _, d := range typetree.Compare(editor, release) {
			normal[d.Path] = true
		}
	}
	return func(d typetree.Difference) bool { return normal[d.Path] }
}

func (c *checker) nearest(class int32, versions []unityver.Version, editor bool) *typetree.Node {
	for found := range c.sources.Layouts(class, versions, editor) {
		return found.Tree
	}
	return nil
}

// isEditorPartOfScript reports whether a difference is a field that the engine adds to a script in the editor.
func isEditorPartOfScript(d typetree.Difference) bool {
	switch d.Path {
	case "m_ObjectHideFlags", "m_ExtensionPtr", "m_PrefabParentObject", "m_CorrespondingSourceObject", "m_PrefabInternal",
		"m_PrefabInstance", "m_PrefabAsset", "m_GeneratorAsset", "m_EditorHideFlags", "m_EditorClassIdentifier":
		return true
	}
	return strings.HasSuffix(d.Path, ".m_Curve.tangentMode") || strings.HasSuffix(d.Path, ".m_ScaledBackgrounds")
}
