// Package sources turns what a user names, and tells about it, into packages to work on.
package sources

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Hints are what a user can tell about files that do not say it themselves. Each may be zero.
type Hints struct {
	Release  wire.Release
	Mappings *usmap.Mappings
	Keys     []pak.Key
}

// NewPath returns an empty search path that uses the hints.
func (h Hints) NewPath() *search.Path { return &search.Path{Keys: h.Keys, Mappings: h.Mappings} }

// Set is the packages in some arguments, on a search path of their own.
type Set struct {
	*search.Listing
	Path *search.Path

	names []string
}

// Find lists the packages in and below paths. Close the result.
func Find(paths []string, hints Hints) *Set { return FindOn(hints.NewPath(), paths) }

// FindOn is [Find] on a search path of the caller's.
func FindOn(on *search.Path, paths []string) *Set {
	return &Set{Listing: on.List(paths...), Path: on, names: paths}
}

// Close closes the containers.
func (s *Set) Close() error { return s.Path.Close() }

// Filter keeps the packages that fit a pattern by path, file name or package name, with or
// without the extension. An input that could not be listed stays, since it may have held some.
func (s *Set) Filter(patterns []glob.Pattern) error {
	if len(patterns) == 0 {
		return nil
	}
	fits := func(name string) bool {
		stem := strings.TrimSuffix(name, path.Ext(name))
		return slices.ContainsFunc(patterns, func(p glob.Pattern) bool { return p.Match(name) || p.Match(stem) })
	}
	s.Packages = slices.DeleteFunc(s.Packages, func(in search.Input) bool {
		return in.Err == nil && !fits(path.Base(in.Rel)) && !fits(in.Rel) &&
			!fits(strings.TrimPrefix(in.GamePath(), "/")) && !fits(s.Path.NameByPlace(in.File))
	})
	if len(s.Packages) == 0 {
		return fmt.Errorf("%s: no package matches the filter", strings.Join(s.names, ", "))
	}
	return nil
}

// EmptyError says that the arguments hold no packages.
type EmptyError struct {
	Names      []string
	Containers bool // there are containers, with other files
}

func (e *EmptyError) Error() string {
	return strings.Join(e.Names, ", ") + ": holds no Unreal packages"
}

// Missing returns the error for a set with no packages, or nil.
func (s *Set) Missing() error {
	if len(s.Packages) > 0 {
		return nil
	}
	for _, name := range s.Containers {
		if utoc := IoStoreBeside(name); utoc != "" && len(s.Containers) == 1 {
			return fmt.Errorf("%s: holds no Unreal packages; they are in the IoStore container %s", name, utoc)
		}
	}
	return &EmptyError{Names: s.names, Containers: len(s.Containers) > 0}
}

// IoStoreBeside returns the .utoc that has the name of a pak, or "". Such a pak holds no packages, and is often empty.
func IoStoreBeside(pakName string) string {
	utoc := upk.Place{Path: pakName}.Sibling(".utoc").Path
	if _, err := os.Stat(utoc); err != nil || utoc == pakName {
		return ""
	}
	return utoc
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
