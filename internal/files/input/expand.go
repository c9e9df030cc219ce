package input

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/base/fsmode"
)

var errDeadLink = errors.New("is a link that leads to no file")

// Path is one file to work on.
type Path struct {
	Path string // as the user would type it
	Rel  string // below the folder in which it was found, with slashes; the base name of a named file

	// Named is true if the user named the file itself; see [Path.Triage].
	Named bool

	volume Volume

	Err error // why Path, then a folder or a link, could not be followed
}

// Expand replaces each folder among paths with the files below it, in the
// order of their names. A split file is listed once, by its first part, and so
// is a path that is given twice. Links to files are followed; links to folders
// inside a folder are not, and version control folders are left out. A dead link
// is listed, with an error, only if it is named like an asset. A split file
// without its first part is listed with an error.
func Expand(paths []string) []Path { return Volume{}.Expand(paths) }

// Expand is [Expand] on the volume.
func (v Volume) Expand(paths []string) []Path {
	e := expansion{Volume: v, seen: map[string]bool{}}
	for _, path := range paths {
		if info, err := e.Stat(path); err == nil && info.IsDir() {
			e.addFolder(path, "")
			continue
		}
		if whole, index, _ := SplitPart(path); index > 0 && e.Exists(path) && e.Exists(PartName(whole, 0)) {
			path = PartName(whole, 0)
		}
		e.add(Path{Path: path, Rel: filepath.Base(path), Named: true})
	}
	return e.found
}

type expansion struct {
	Volume
	found []Path
	seen  map[string]bool
}

func (e *expansion) add(p Path) {
	if key := filepath.Clean(p.Path); !e.seen[key] {
		e.seen[key], p.volume = true, e.Volume
		e.found = append(e.found, p)
	}
}

func (e *expansion) addFolder(folder, prefix string) {
	entries, err := e.ReadDir(folder)
	if err != nil {
		e.add(Path{Path: folder, Rel: strings.TrimSuffix(prefix, "/"), Err: named(folder, err)})
	}
	splitFiles := map[string]bool{} // those that have been listed
	for _, entry := range entries {
		path, rel := filepath.Join(folder, entry.Name()), prefix+entry.Name()
		whole, index, _ := SplitPart(path)
		switch {
		case entry.IsDir() && entry.Name() != ".git" && entry.Name() != ".svn":
			e.addFolder(path, rel+"/")
		case index == 0 && (fsmode.IsFile(entry.Type()) || e.IsFile(path)):
			e.add(Path{Path: path, Rel: rel})
		case index > 0 && !splitFiles[whole] && !e.Exists(PartName(whole, 0)):
			splitFiles[whole] = true
			e.add(Path{Path: path, Rel: rel, Err: named(path, PartMissing(whole, 0))})
		case (UnityNames.claimedBy(e.Volume, path) || UnrealNames.claimedBy(e.Volume, path)) && !e.Exists(path):
			e.add(Path{Path: path, Rel: rel, Err: named(path, errDeadLink)})
		}
	}
}

// IsFile reports whether path leads to an ordinary file.
func (v Volume) IsFile(path string) bool {
	info, err := v.Stat(path)
	return err == nil && fsmode.IsFile(info.Mode())
}
