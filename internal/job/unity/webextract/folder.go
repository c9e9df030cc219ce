package webextract

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// rank orders the files as Unity does. It loads a bundle's index from the first
// one, and with LZMA the resources must come last, or reading an object would decompress them.
type rank int

const (
	rankIndex rank = iota // holds the AssetBundle object
	rankSerialized
	rankResource
)

type member struct {
	bundle.File
	rank     rank
	revision string
	damage   error // of a serialized file
}

// readFolder gathers the files below folder, except the output, dumps, and files such as .DS_Store.
func (p *contents) readFolder(r status.Reporter, folder, to string) error {
	names, err := listFiles(folder, to)
	if err != nil {
		return err
	}
	var members []member
	isSerialized := map[string]bool{}
	for _, name := range names {
		// A dump sorts after its file, so isSerialized already has that file.
		if isDump(name, isSerialized) {
			r.Notef("leaving out %s, which looks like a dump", filepath.Join(folder, name))
			continue
		}
		m, err := p.openMember(folder, name)
		if err != nil {
			return err
		}
		if m.damage != nil {
			r.Warnf("packed as it is: %v", cursor.InFile(filepath.Join(folder, name), m.damage))
		}
		members, isSerialized[name] = append(members, m), m.rank != rankResource
	}
	if len(members) == 0 {
		return fmt.Errorf("%s: holds no files", folder)
	}
	for _, m := range inUnityOrder(members) {
		p.files, p.revision = append(p.files, m.File), cmp.Or(p.revision, m.revision)
	}
	return nil
}

// listFiles returns sorted names with slashes. Unlike input.Expand it keeps
// every part of a split file, since entries are packed as they are.
func listFiles(folder, to string) (names []string, err error) {
	outputInfo, _ := os.Stat(to)
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return cursor.InFile(folder, err)
		case entry.IsDir() && name != "." && isClutter(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || isClutter(entry.Name()):
			return nil
		}
		info, err := os.Stat(filepath.Join(folder, name))
		switch {
		case err != nil:
			return err
		case !fsmode.IsFile(info.Mode()):
			return fmt.Errorf("%s: is not a plain file", filepath.Join(folder, name))
		case !os.SameFile(info, outputInfo):
			names = append(names, name)
		case info.Size() > 0 && input.KindAt(to) != filekind.Bundle: // a bundle there is the result of an earlier run
			return output.RefuseInputs(to, filepath.Join(folder, name))
		}
		return nil
	})
	slices.Sort(names)
	return names, err
}

func isClutter(name string) bool {
	return slices.Contains([]string{".git", ".svn", ".DS_Store", "Thumbs.db", "desktop.ini"}, name)
}

func isDump(name string, isSerialized map[string]bool) bool {
	name = strings.TrimSuffix(name, ".zst")
	ext := path.Ext(name)
	return (ext == ".txt" || ext == ".json" || ext == ".jsonl") && isSerialized[strings.TrimSuffix(name, ext)]
}

func (p *contents) openMember(folder, name string) (member, error) {
	file, err := input.OpenRaw(filepath.Join(folder, name))
	if err != nil {
		return member{}, err
	}
	p.closers = append(p.closers, file)
	size := file.Size()
	m := member{File: bundle.File{Name: name, Content: file}, rank: rankResource}
	if filekind.IsResource(name) || filekind.Identify(file, size) != filekind.Serialized {
		return m, nil
	}
	m.rank = rankSerialized
	m.readTables(file)
	return m, nil
}

// readTables finds the rank and version of a serialized file. A damaged one is still packed.
func (m *member) readTables(file input.Sized) {
	f, err := serialized.NewFile(file, file.Size())
	if err != nil {
		m.damage = err
		return
	}
	m.damage = f.Check()
	if slices.ContainsFunc(f.Objects, func(o serialized.Object) bool { return o.Class == classid.AssetBundle }) {
		m.rank = rankIndex
	}
	if revision, _, _ := strings.Cut(f.UnityVersion, "\n"); revision != "0.0.0" {
		m.revision = revision
	}
}

// inUnityOrder puts each scene right behind its shared assets, and the scene that has the index first.
func inUnityOrder(members []member) []member {
	scene := func(m member) string { return strings.TrimSuffix(m.Name, ".sharedAssets") }
	indexed := map[string]bool{}
	for _, m := range members {
		indexed[scene(m)] = indexed[scene(m)] || m.rank == rankIndex
	}
	group := func(m member) rank {
		if m.rank == rankSerialized && indexed[scene(m)] {
			return rankIndex
		}
		return m.rank
	}
	slices.SortStableFunc(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(group(a), group(b)), strings.Compare(scene(a), scene(b)), len(b.Name)-len(a.Name))
	})
	return members
}
