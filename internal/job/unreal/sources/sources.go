// Package sources turns what a user names, and tells about it, into packages to work on.
package sources

import (
	"fmt"
	"os"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/files/filekind"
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

// FindMatching is [Find] for the packages that fit a pattern, or for all if there is none. See [search.Path.Filters].
func FindMatching(paths []string, patterns []glob.Pattern, hints Hints) *Set {
	on := hints.NewPath()
	on.Filters = patterns
	return FindOn(on, paths)
}

// FindOn is [Find] on a search path of the caller's.
func FindOn(on *search.Path, paths []string) *Set {
	return &Set{Listing: on.List(paths...), Path: on, names: paths}
}

// Close closes the containers.
func (s *Set) Close() error { return s.Path.Close() }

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
	if s.Path.Filtered() {
		return fmt.Errorf("%s: no package matches the filter", strings.Join(s.names, ", "))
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
	if kind := filekind.Identify(file, file.Size()); kind != filekind.Usmap {
		return nil, cursor.InFile(name, kind.Refusal("a .usmap file"))
	}
	mappings, err := usmap.Read(file, file.Size())
	return mappings, cursor.InFile(name, err)
}
