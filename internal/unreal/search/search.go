// Package search finds the file of an Unreal package by its name, in folders,
// paks and other file systems.
package search

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Path is a search path; what was added first is found first. Its zero value is
// empty. Once filled it is safe for concurrent use.
type Path struct {
	PakOptions []pak.Option

	files   []*File
	byBase  map[string][]*File // by lower-case name without folder and extension
	onDisk  map[string]*File   // by absolute path
	plugins map[string]string  // plugin names by lower-case folder
	paks    map[string]*listedPak
}

type listedPak struct {
	*pak.Pak
	files []*File
}

// Close releases the paks.
func (p *Path) Close() (err error) {
	for _, opened := range p.paks {
		err = errors.Join(err, opened.Close())
	}
	return err
}

// Add adds a folder with all below it, a pak or a single file, and returns the
// files in it that may be packages. A mount such as /Game says what a folder or
// pak stands for in UE4 and UE5; without one, folder names decide. After an
// error, what could be listed has still been added.
func (p *Path) Add(name, mount string) ([]*File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if input.KindAt(name) == input.Pak {
			return p.addPak(name, mount)
		}
		return []*File{p.addLoose(name, filepath.Base(name), mount)}, nil
	}
	var files []*File
	var paks []string
	var failures []error
	listing := input.Expand([]string{name})
	slices.SortStableFunc(listing, func(a, b input.Path) int { return cmp.Compare(searchOrder(a.Path), searchOrder(b.Path)) })
	for _, found := range listing {
		switch {
		case found.Err != nil:
			failures = append(failures, found.Err)
		case strings.EqualFold(filepath.Ext(found.Path), ".pak") && input.KindAt(found.Path) == input.Pak:
			paks = append(paks, found.Path)
		default:
			files = append(files, p.addLoose(found.Path, found.Rel, mount))
		}
	}
	slices.SortStableFunc(paks, func(a, b string) int { return cmp.Compare(patchLevel(b), patchLevel(a)) })
	for _, name := range paks {
		inside, err := p.addPak(name, mount)
		files, failures = append(files, inside...), append(failures, err)
	}
	return files, errors.Join(failures...)
}

// AddNeighbours adds what a file is likely to use when nobody has said where to
// look: the Content folder that it lies in, or else the files beside it.
func (p *Path) AddNeighbours(name string) error {
	folder := filepath.Dir(name)
	if up := levelsBelowContent(absolute(folder)); up >= 0 && hasModernExtension(name) {
		_, err := p.Add(filepath.Join(folder, strings.Repeat("../", up)), "")
		return err
	}
	entries, err := os.ReadDir(folder)
	for _, e := range entries {
		if !e.IsDir() {
			p.addLoose(filepath.Join(folder, e.Name()), e.Name(), "")
		}
	}
	return err
}

// AddFS adds every file of a file system.
func (p *Path) AddFS(fsys fs.FS, mount string) error {
	if archive, ok := fsys.(*pak.Pak); ok {
		p.listPak(archive, "", mount)
		return nil
	}
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			p.insert(&File{Place: upk.Place{FS: fsys, Path: name}, full: "/" + name}, name, mount)
		}
		return err
	})
}

func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		name = abs
	}
	return filepath.ToSlash(name)
}

func (p *Path) addLoose(name, rel, mount string) *File {
	full := absolute(name)
	f := p.onDisk[full]
	if f != nil {
		f.mountAt(mount, rel)
		return f
	}
	f = &File{Place: upk.Place{Path: name}, full: full}
	p.insert(f, rel, mount)
	p.onDisk[full] = f
	p.findPluginOnDisk(full)
	return f
}

func (p *Path) addPak(name, mount string) ([]*File, error) {
	if known := p.paks[absolute(name)]; known != nil {
		return known.files, nil
	}
	opened, err := pak.Open(name, p.PakOptions...)
	if err != nil {
		return nil, err
	}
	files := p.listPak(opened, name, mount)
	p.paks[absolute(name)] = &listedPak{opened, files}
	return files, nil
}

func (p *Path) listPak(archive *pak.Pak, container, mount string) (files []*File) {
	p.prepare()
	add := func(name string, deleted bool) *File {
		f := &File{Place: upk.Place{FS: archive, Path: name}, container: container, deleted: deleted}
		f.full = path.Join("/", archive.MountPoint, name)
		p.insert(f, name, mount)
		return f
	}
	for _, name := range archive.Deleted() {
		add(name, true)
	}
	for _, e := range archive.Entries() {
		// Going by content would mean expanding every entry.
		if hasModernExtension(e.Name) {
			files = append(files, add(e.Name, false))
		} else if hasExtension(e.Name, pluginExtension) {
			add(e.Name, false)
		}
	}
	return files
}

// searchOrder ranks files as the default settings of UE1 do, where Credits.utx hides Credits.umx.
func searchOrder(name string) int {
	return slices.Index([]string{".unr", ".utx", ".uax", ".umx"}, strings.ToLower(filepath.Ext(name)))
}

// patchLevel ranks a pak as the engine does: Name_P.pak overrides the others,
// and Name_2_P.pak overrides that.
func patchLevel(name string) int {
	base, patch := strings.CutSuffix(strings.ToLower(name), "_p.pak")
	if !patch {
		return 0
	}
	n, _ := strconv.ParseUint(base[strings.LastIndexByte(base, '_')+1:], 10, 16)
	return 1 + int(n)
}

func (p *Path) prepare() {
	if p.byBase == nil {
		p.byBase, p.onDisk = map[string][]*File{}, map[string]*File{}
		p.plugins, p.paks = map[string]string{}, map[string]*listedPak{}
	}
}

func (p *Path) insert(f *File, rel, mount string) {
	p.prepare()
	if hasExtension(f.full, pluginExtension) {
		p.plugins[strings.ToLower(path.Dir(f.full))] = f.PackageName()
	}
	f.mountAt(mount, rel)
	base := strings.ToLower(f.PackageName())
	p.byBase[base] = append(p.byBase[base], f)
	if !f.deleted {
		p.files = append(p.files, f)
	}
}

// Files returns the packages on the path, as [Path.InEffect] picks them.
func (p *Path) Files() []*File { return p.InEffect(p.files) }

// InEffect returns the packages among files, less the entries of paks that a patch or a loose file hides.
func (p *Path) InEffect(files []*File) []*File {
	return slices.DeleteFunc(slices.Clone(files), func(f *File) bool {
		if name := p.Name(f); f.container != "" && strings.HasPrefix(name, "/") {
			first, _ := p.Find(name)
			return first != f
		}
		return !f.IsPackage()
	})
}

// ErrNotFound is the cause when no file on the path has a package's name.
var ErrNotFound = errors.New("not found")

// Find returns the file of a package: a bare name before UE4, a path such as
// /Game/Maps/Entry since. Case does not count.
func (p *Path) Find(name string) (*File, error) {
	long := strings.HasPrefix(name, "/")
	for _, f := range p.byBase[strings.ToLower(path.Base(name))] {
		if long && hasModernExtension(f.Path) && p.answers(f, name) || !long && f.IsPackage() {
			if f.deleted {
				break
			}
			return f, nil
		}
	}
	return nil, fmt.Errorf("package %s was %w on the search path", name, ErrNotFound)
}
