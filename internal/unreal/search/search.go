// Package search is the one place where Unreal's files are found: the packages
// among the files, folders and containers that a user names, the file of a package
// by its name, and the packages whose classes another one needs.
package search

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/mounts"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/zen"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Path is a search path; what was added first is found first. Its zero value is
// empty. Once filled it is safe for concurrent use.
type Path struct {
	Keys []pak.Key // tried on each encrypted container

	// Mappings, if set, help to name the classes of Zen packages that have no global.utoc.
	Mappings *usmap.Mappings

	// Filters, if set, limit [Path.List] to the packages that fit one. A pattern is tried on the file
	// name, the paths in the container and in the game, and the package's name, with and without the extension.
	Filters []glob.Pattern

	filtered   bool // a package has been left out
	files      []*File
	onDisk     map[string]*File    // by absolute path
	containers map[string]*mounted // by absolute path
	plugins    map[string]string   // plugin names by lower-case folder

	ioStores   []*mounted // in the order in which they were mounted
	zenOnce    sync.Once
	library    zen.Library
	classNames *zen.ClassNames

	mutex   sync.Mutex
	byBase  map[string]*namesakes // by lower-case name without folder and extension
	indexed int                   // how many of the files byBase has

	unlisted []*mounted // opened only for the parts that a patch lacks
}

// Close releases the containers and empties the path.
func (p *Path) Close() (err error) {
	for _, c := range slices.AppendSeq(p.unlisted, maps.Values(p.containers)) {
		err = errors.Join(err, c.Close())
	}
	p.files, p.onDisk, p.containers, p.plugins, p.byBase, p.indexed = nil, nil, nil, nil, nil, 0
	p.ioStores, p.unlisted = nil, nil
	return errors.Join(err, p.library.Close())
}

// Add adds a folder with all below it, a container or a single file. A mount such
// as /Game says what a folder or container stands for in UE4 and UE5; without one,
// folder names decide. It returns the reasons for what it had to leave out of a
// folder, and an error if name itself cannot be read.
func (p *Path) Add(name, mount string) (skipped []error, err error) {
	if _, err := input.Stat(name); err != nil {
		return nil, err
	}
	all := p.add(name, mount)
	if len(all) == 1 && all[0].Path.Path == name {
		return nil, all[0].Err
	}
	return errorsOf(all), nil
}

func errorsOf(all []*stored) (errs []error) {
	for _, s := range all {
		if s.Err != nil {
			errs = append(errs, s.Err)
		}
	}
	return errs
}

// stored is a file on disk that has been added. Unless it has an error, it is loose or a container.
type stored struct {
	input.Path
	loose     *File
	container *mounted
}

// add returns the files at or below name, in the order of their names.
func (p *Path) add(name, mount string) []*stored {
	var all, loose, containers []*stored
	for _, found := range input.Expand([]string{name}) {
		s := &stored{Path: found}
		all = append(all, s)
		var container bool
		if s.Err == nil && (s.Named || hasContainerExtension(s.Rel)) {
			container, s.Err = holdsContainer(found.Path)
		}
		switch {
		case s.Err != nil:
		case container:
			containers = append(containers, s)
		default:
			loose = append(loose, s)
		}
	}
	slices.SortStableFunc(loose, func(a, b *stored) int { return cmp.Compare(searchOrder(a.Rel), searchOrder(b.Rel)) })
	top := absolute(name)
	for _, s := range loose {
		full := top
		if !s.Named {
			full = path.Join(top, s.Rel)
		}
		s.loose = p.addLoose(s.Path.Path, full)
		s.loose.mountAt(mount, s.Rel)
	}
	p.addContainers(containers, mount)
	return all
}

// holdsContainer also knows a pak that has lost its end, and with it its magic number, by the
// zero offset that starts its first record. Chromium's .pak files, which games ship too, start otherwise.
func holdsContainer(name string) (bool, error) {
	file, err := input.Open(name)
	if err != nil {
		return false, err
	}
	defer file.Close()
	kind := filekind.Identify(file, file.Size())
	if kind != filekind.Unknown && kind != filekind.Empty || !hasContainerExtension(name) {
		return isContainer(kind), nil
	}
	var start [8]byte
	_, _ = file.ReadAt(start[:], 0) // a shorter file leaves zeros
	return start == [8]byte{} || hasExtension(name, ".utoc"), nil
}

// searchOrder ranks files as the default settings of UE1 do, where Credits.utx hides Credits.umx.
func searchOrder(name string) int {
	return slices.Index([]string{".unr", ".utx", ".uax", ".umx"}, strings.ToLower(filepath.Ext(name)))
}

func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		name = abs
	}
	return filepath.ToSlash(name)
}

func (p *Path) prepare() {
	if p.onDisk == nil {
		p.onDisk, p.containers, p.plugins = map[string]*File{}, map[string]*mounted{}, map[string]string{}
	}
}

func (p *Path) addLoose(name, full string) *File {
	p.prepare()
	if p.onDisk[full] == nil {
		p.onDisk[full] = &File{Place: upk.Place{Path: name}, path: p, onDisk: full}
		p.insert(p.onDisk[full])
		p.findPluginOnDisk(full)
	}
	return p.onDisk[full]
}

// addContainers opens containers, and stacks those that one game would mount together.
func (p *Path) addContainers(found []*stored, mount string) {
	p.prepare()
	slices.SortFunc(found, func(a, b *stored) int { return mounts.ByPrecedence(a.Rel, b.Rel) })
	stacks := stacksOf(found)
	for i, s := range found {
		name := s.Path.Path
		s.container = p.containers[absolute(name)]
		if s.container != nil {
			continue
		}
		opened, err := p.OpenContainer(name)
		if err != nil {
			s.Err = err
			continue
		}
		s.container = p.mount(opened, name, mount, stacks[i])
		if s.Named && s.container.level > 0 {
			s.container.beneath = sync.OnceValue(func() *stack { return p.openBeneath(name) })
		}
		p.containers[absolute(name)] = s.container
	}
}

// mount puts a container at the bottom of a stack, and its packages on the path.
func (p *Path) mount(c Container, name, mount string, s *stack) *mounted {
	m := s.add(c, name)
	_, isIoStore := c.(*ioStore)
	if isIoStore {
		p.ioStores = append(p.ioStores, m)
	}
	for i := range c.Len() {
		e := c.Entry(i)
		isPackage := hasModernExtension(e.Name)
		if !isPackage && !hasExtension(e.Name, pluginExtension) {
			continue
		}
		f := p.fileOf(entryRef{m, i})
		// Zen packages are imported by id, so a game's other million need not be on the path.
		if isPackage && isIoStore && !p.passes(f, f.Path) {
			continue
		}
		f.mountAt(mount, e.Name)
		p.insert(f)
		if isPackage && !e.Deleted {
			m.packages = append(m.packages, f)
		}
	}
	return m
}

func (p *Path) fileOf(e entryRef) *File {
	f := &File{path: p, ref: e}
	f.Place = upk.Place{FS: (*entryFS)(f), Path: e.entry().Name}
	return f
}

// AddFS adds every file of a file system.
func (p *Path) AddFS(fsys fs.FS, mount string) error {
	p.prepare()
	if archive, ok := fsys.(*pak.Pak); ok {
		p.mount(&Pak{Archive: archive}, "", mount, &stack{})
		return nil
	}
	if v := zen.VolumeOf(fsys); v != nil {
		s, err := newIoStore(v)
		if err == nil {
			p.mount(s, "", mount, &stack{})
		}
		return err
	}
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			f := &File{Place: upk.Place{FS: fsys, Path: name}, path: p, onDisk: "/" + name}
			f.mountAt(mount, name)
			p.insert(f)
		}
		return err
	})
}

func (p *Path) insert(f *File) {
	if hasExtension(f.Path, pluginExtension) {
		p.plugins[strings.ToLower(path.Dir(f.fullPath()))] = f.PackageName()
	}
	p.files = append(p.files, f)
}

// Files returns the packages on the path, less the entries of containers that a patch or a loose file hides.
func (p *Path) Files() []*File {
	return slices.DeleteFunc(slices.Clone(p.files), func(f *File) bool {
		if f.ref.in == nil || !hasModernExtension(f.Path) {
			return !f.IsPackage()
		}
		if name := p.Name(f); strings.HasPrefix(name, "/") {
			first, _ := p.Find(name)
			return first != f
		}
		return f.deleted() || f.ref.overridden()
	})
}

func (f *File) deleted() bool { return f.ref.in != nil && f.ref.entry().Deleted }

// ErrNotFound is the cause when no file on the path has a package's name.
var ErrNotFound = errors.New("not found")

func notFound(name string) error {
	return fmt.Errorf("package %s was %w on the search path", name, ErrNotFound)
}

// Find returns the file of a package: a bare name before UE4, a path such as
// /Game/Maps/Entry since. Case does not count.
func (p *Path) Find(name string) (*File, error) {
	long := strings.HasPrefix(name, "/")
	for _, f := range p.candidates(name) {
		if long && hasModernExtension(f.Path) && p.hasName(f, name) || !long && f.IsPackage() {
			if f.deleted() {
				break
			}
			return f, nil
		}
	}
	if f, ok := p.findByID(name); ok {
		return f, nil
	}
	return nil, notFound(name)
}
