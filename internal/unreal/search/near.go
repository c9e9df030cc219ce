package search

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Open reads a package that is on no search path. The packages that it imports are looked for near it.
func Open(at upk.Place, release wire.Release) (*upk.File, error) {
	return new(Path).Open(at, release)
}

// Open is [Open] with the path's mappings. An empty path needs no closing.
func (p *Path) Open(at upk.Place, release wire.Release) (*upk.File, error) {
	return (&File{Place: at, path: p}).Open(release)
}

// openImported looks near the file before it asks the path, which may hold
// several projects or several versions of one.
func (f *File) openImported(name string, release wire.Release) (*upk.File, error) {
	if found, ok := f.importedByID(name); ok {
		return found.Open(release)
	}
	for _, candidate := range f.nearby(name) {
		if opened, err := candidate.Open(release); err == nil {
			return opened, nil
		}
	}
	found, err := f.path.Find(name)
	if err != nil {
		return nil, err
	}
	return found.Open(release)
}

// nearby returns where a package such as /Game/Items/Sword may be: at Items/Sword.uasset
// below a folder above the file, or at Sword.uasset beside it.
func (f *File) nearby(name string) (files []*File) {
	_, below, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	if !fs.ValidPath(below) || !filepath.IsLocal(below) {
		return nil
	}
	folder := path.Dir(f.Path)
	switch {
	case f.ref.in != nil:
		folder = path.Dir(f.GamePath())
	case f.FS == nil:
		folder = absolute(filepath.Dir(f.Path))
	}
	add := func(name string) {
		if f.ref.in == nil {
			files = append(files, &File{Place: upk.Place{FS: f.FS, Path: name}, path: f.path})
		} else if e, ok := f.ref.in.stack.find(name); ok {
			files = append(files, f.path.fileOf(e))
		}
	}
	for dir, last := folder, ""; dir != last; dir, last = path.Dir(dir), dir {
		add(path.Join(dir, below+".uasset"))
	}
	add(path.Join(folder, path.Base(below)+".uasset"))
	return files
}

// AddNeighbours adds what the named packages of a listing are likely to use, when
// nobody has said where to look: the Content folder that each lies in, or else the
// files beside it. For an IoStore container it is the others of its game. It returns the reasons for what it had to leave out.
func (p *Path) AddNeighbours(l *Listing) (skipped []error) {
	added := map[string]bool{}
	for _, s := range l.sources {
		if s.Named && s.container != nil && slices.Contains(p.ioStores, s.container) {
			skipped = append(skipped, p.addGameOf(s.Path.Path)...)
		}
	}
	for _, in := range l.Packages {
		if !in.Named || in.Err != nil {
			continue
		}
		folder, add := filepath.Dir(in.Path), p.addFilesIn
		if up := levelsBelowContent(absolute(folder)); up >= 0 && hasModernExtension(in.Path) {
			folder = filepath.Join(folder, strings.Repeat("../", up))
			add = func(folder string) []error { return errorsOf(p.add(folder, "")) }
		}
		if !added[folder] {
			added[folder] = true
			skipped = append(skipped, add(folder)...)
		}
	}
	return skipped
}

// AddSurroundings adds the rest of the project or game that a file or folder is a part of:
// the Content folder above it, or else the containers or files beside it. What cannot be read is left out.
func (p *Path) AddSurroundings(name string, isFolder bool) {
	folder := name
	if !isFolder {
		folder = filepath.Dir(name)
	}
	switch up := levelsBelowContent(absolute(folder)); {
	case up >= 0:
		p.add(filepath.Join(folder, strings.Repeat("../", up)), "")
	case hasContainerExtension(name):
		p.addGameOf(name)
	case !isFolder:
		p.addFilesIn(folder)
	}
}

func (p *Path) addFilesIn(folder string) (skipped []error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		skipped = append(skipped, err)
	}
	top := absolute(folder)
	for _, e := range entries {
		if !e.IsDir() {
			p.addLoose(filepath.Join(folder, e.Name()), path.Join(top, e.Name()))
		}
	}
	return skipped
}
