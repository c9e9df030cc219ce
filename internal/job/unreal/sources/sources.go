// Package sources finds the packages among the files, folders and paks that a user names.
package sources

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Hints are what a user can tell about files that do not say it themselves. Each may be zero.
type Hints struct {
	Release  wire.Release
	Mappings *usmap.Mappings
	Pak      []pak.Option
}

// Package is one package to work on, or the reason why an input gave none.
type Package struct {
	upk.Place
	Pak   string // the pak that holds it, if any
	Named bool   // the user named the file itself
	Rel   string // below the folder or pak that was named
	Err   error
}

// Label returns the package's path, through its pak.
func (p Package) Label() string {
	if p.Pak != "" {
		return p.Pak + "/" + p.Path
	}
	return p.Path
}

// Open reads the package's tables. Errors name the package.
func (p Package) Open(hints Hints) (*upk.File, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	f, err := upk.Open(p.Place, hints.Release)
	return f, cursor.InFile(p.Pak, err)
}

// Set is packages in a fixed order, with the paks that must stay open for them.
type Set struct {
	Packages []Package

	stores int // the IoStore containers that were passed over in folders
	paks   []io.Closer
}

// Find lists the packages in and below paths. Close the result.
func Find(paths []string, hints Hints) *Set {
	s := &Set{}
	for _, p := range input.Expand(paths) {
		if !p.Named || !accompanies(upk.Place{Path: p.Path}, paths) {
			s.add(p, hints)
		}
	}
	return s
}

// accompanies reports whether a file only goes with a package that is named too, as a shell's * names them.
func accompanies(p upk.Place, paths []string) bool {
	return slices.Contains([]string{".uexp", ".ubulk", ".uptnl"}, strings.ToLower(path.Ext(p.Path))) &&
		(slices.Contains(paths, p.Sibling(".uasset").Path) || slices.Contains(paths, p.Sibling(".umap").Path))
}

func (s *Set) add(found input.Path, hints Hints) {
	at := Package{Place: upk.Place{Path: found.Path}, Named: found.Named, Rel: found.Rel, Err: found.Err}
	var file *input.File
	if at.Err == nil {
		file, at.Err = input.Open(at.Path)
	}
	if at.Err != nil {
		s.Packages = append(s.Packages, at)
		return
	}
	kind := input.Identify(file, file.Size())
	switch {
	case kind == input.Pak:
		s.paks = append(s.paks, file)
		s.addPak(at, file, hints)
		return
	case kind == input.UnrealPackage || found.Triage(kind.Refusal(""), input.UnrealNames) != nil:
		s.Packages = append(s.Packages, at) // opening it says what is wrong
	case kind == input.Utoc:
		s.stores++
	}
	_ = file.Close() // it was only read
}

// addPak goes by the entries' names, since looking inside would decompress them all.
func (s *Set) addPak(at Package, file *input.File, hints Hints) {
	container, err := pak.NewPak(file, file.Size(), hints.Pak...)
	if err != nil {
		at.Err = cursor.InFile(at.Path, err)
		s.Packages = append(s.Packages, at)
		return
	}
	for _, entry := range container.Entries() {
		if extension := strings.ToLower(path.Ext(entry.Name)); extension != ".uasset" && extension != ".umap" {
			continue
		}
		inner := Package{Place: upk.Place{FS: container, Path: entry.Name}, Pak: at.Path, Rel: entry.Name}
		if !at.Named {
			inner.Rel = at.Rel + "/" + entry.Name
		}
		s.Packages = append(s.Packages, inner)
	}
}

// IsFile reports whether the set is one package that was named itself.
func (s *Set) IsFile() bool { return len(s.Packages) == 1 && s.Packages[0].Named }

// Missing returns the error for a set with no packages, or nil.
func (s *Set) Missing(paths []string) error {
	switch {
	case len(s.Packages) > 0:
		return nil
	case s.stores > 0:
		return errors.New(strings.Join(paths, ", ") + ": the packages are in IoStore containers (.utoc), which are not supported")
	case len(s.paks) > 0:
		return errors.New(strings.Join(paths, ", ") + `: holds no Unreal packages; "pkgdump extract" writes out a pak's other files`)
	}
	return errors.New(strings.Join(paths, ", ") + ": holds no Unreal packages")
}

// Close closes the paks.
func (s *Set) Close() (err error) {
	for _, p := range s.paks {
		err = errors.Join(err, p.Close())
	}
	return err
}

// ReadMappings reads a .usmap file. Errors name it.
func ReadMappings(name string) (*usmap.Mappings, error) {
	file, err := input.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if kind := input.Identify(file, file.Size()); kind != input.Usmap {
		return nil, cursor.InFile(name, kind.Refusal("a .usmap file"))
	}
	mappings, err := usmap.Read(file, file.Size())
	return mappings, cursor.InFile(name, err)
}
