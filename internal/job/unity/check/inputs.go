package check

import (
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const (
	monoBehaviour  = classid.MonoBehaviour
	editorPlatform = -2
)

// opened is a file, or why it could not be opened.
type opened struct {
	file *assets.File
	err  error
}

func openedFiles(build *assets.Build) iter.Seq[opened] {
	return func(yield func(opened) bool) {
		for file, err := range build.Files() {
			if !yield(opened{file, err}) {
				return
			}
		}
	}
}

// siblings returns the files beside a file, where the bundles that it needs may be.
func siblings(file string) []string {
	if isFolder(file) {
		return nil
	}
	var paths []string
	entries, _ := os.ReadDir(filepath.Dir(file)) // without a listing, its dependencies are reported as missing
	for _, entry := range entries {
		if fsmode.IsFile(entry.Type()) {
			paths = append(paths, filepath.Join(filepath.Dir(file), entry.Name()))
		}
	}
	return paths
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// code is a side that is only assemblies.
type code struct {
	*scriptlayout.Library
	named []string // the assemblies to compare; the rest only supply types
}

// assembliesAt returns the code at path, or nil unless that is an assembly or a
// folder that has assemblies at its top and no Unity data.
func assembliesAt(path string) *code {
	if !isFolder(path) {
		if input.KindAt(path) != filekind.Assembly {
			return nil
		}
		library, err := scriptlayout.OpenFolder(filepath.Dir(path))
		if err != nil {
			library = scriptlayout.NewLibrary(filepath.Dir(path))
		}
		library.AddFile(path)
		return &code{library, []string{scriptlayout.TrimDLL(filepath.Base(path))}}
	}
	library, err := scriptlayout.OpenFolder(path)
	if err != nil || library.IsEmpty() {
		return nil
	}
	// A Windows player has native libraries at its top, and its data below them.
	if slices.ContainsFunc(input.Expand([]string{path}), func(p input.Path) bool {
		kind := input.KindAt(p.Path)
		return kind == filekind.Serialized || kind == filekind.Bundle
	}) {
		return nil
	}
	return &code{library, library.Assemblies()}
}

// isBundled reports whether a file was built into an AssetBundle, not a player.
func isBundled(f *assets.File) bool {
	name := strings.ToLower(path.Base(f.Name))
	return strings.HasPrefix(name, "cab-") || strings.HasPrefix(name, "buildplayer-") || hasClass(f, classid.AssetBundle)
}

func hasClass(f *assets.File, class int32) bool {
	return slices.ContainsFunc(f.Tables.Objects, func(o serialized.Object) bool { return o.Class == class })
}

// isEditorFile reports whether a file is in the editor's form, which no player loads.
func isEditorFile(f *assets.File) bool {
	if f.Platform == editorPlatform || len(f.Tables.Objects) == 0 {
		return f.Platform == editorPlatform
	}
	tree, _ := f.Tables.Objects[0].Type.Tree()
	return tree != nil && typesource.IsEditorTree(tree)
}

// group is the objects of one file that share a layout.
type group []*assets.Object

func (g group) first() *assets.Object { return g[0] }

// groupsOf groups a file's objects by layout. It leaves out the stripped objects of
// prefab instances, which have no fields.
func groupsOf(f *assets.File) []group {
	type key struct {
		of     *serialized.Type
		class  int32
		script typetree.ManagedType
	}
	var groups []group
	index := map[key]int{}
	for o := range f.Objects() {
		if o.Stripped {
			continue
		}
		k := key{of: o.Type, class: o.Class}
		if o.Class == monoBehaviour && storedScriptID(o).IsZero() {
			k.script, _ = o.Script()
		}
		if _, known := index[k]; !known {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], o)
	}
	return groups
}

// storedScriptID returns the ID that the file states for an object's script. It is zero
// if there is none, or if the type is shared by several scripts, as Unity 5 allows.
func storedScriptID(o *assets.Object) typetree.Hash {
	if o.Type.ScriptIndex < 0 && len(o.File.Tables.Scripts) > 0 {
		return typetree.Hash{}
	}
	return o.Type.ScriptID
}

// knownTree returns the tree that the objects were written with, or nil if
// there is only a guess that they contradict, or none.
func (g group) knownTree() *typetree.Node {
	plan, err := g.first().Plan()
	origin := g.first().TreeOrigin()
	if err != nil || origin.Partial || origin.Guessed && !g.fits(plan) {
		return nil
	}
	return plan.Root.Node
}

// bundleOf returns the container that a file is in.
func bundleOf(f *assets.File) string {
	if folder := path.Dir(f.Name); folder != "." {
		return filepath.ToSlash(f.Input) + "/" + folder
	}
	return filepath.ToSlash(f.Input)
}

// placeOf returns the path by which a user knows a file. A bundle's one file has a made-up name.
func placeOf(f *assets.File) string {
	if strings.HasPrefix(path.Base(f.Name), "CAB-") {
		return bundleOf(f)
	}
	return filepath.ToSlash(f.String())
}
