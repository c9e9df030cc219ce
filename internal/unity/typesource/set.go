// Package typesource holds what can stand in for the type trees that a file
// lacks: trees of other files, class databases and the code of scripts.
package typesource

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/tpk"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Variable is the environment variable that lists sources, as PATH lists folders.
const Variable = "ASSETLENS_TYPES"

// Set is the sources of one run. Its zero value has only those that the user
// has set up for good. It is safe for concurrent use.
type Set struct {
	named   stock
	managed *scriptlayout.Library
	version unityver.Version

	setUp    sync.Once
	standing stock // from the environment and the configuration folder
	setUpErr error

	classes sync.Map // classKey to func() Found
	code    sync.Map // a folder or a container to func() Code
	scripts sync.Map // scriptKey to *scriptlayout.Layout
}

// stock is what some paths hold.
type stock struct {
	databases  []database
	byHash     map[typetree.Hash][]lent
	references map[typetree.ManagedType][]lent
	extracted  map[string]Found // by the name of their entry
}

type database struct {
	*tpk.Database
	path string
}

// lent is a type of a file that carries its tree.
type lent struct {
	*serialized.Type
	from string
}

// Load reads the sources at paths. The folder of assemblies and the engine
// version may be empty; if given, they hold for every file.
func Load(paths []string, managed, version string) (*Set, error) {
	s := &Set{version: unityver.Find(version)}
	if version != "" && s.version == 0 {
		return nil, fmt.Errorf("%q is not a Unity version such as 2022.3.10f1", version)
	}
	if managed != "" {
		var err error
		if s.managed, err = openManaged(managed); err != nil {
			return nil, err
		}
	}
	return s, s.named.load(paths)
}

// ConfigFolder returns the folder whose files are always sources, or "" if the
// system names none.
func ConfigFolder() string {
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "assetlens", "types")
}

// stocks returns the sources in the order that they are tried. The standing
// ones are read only now, so that files with trees never pay for them.
func (s *Set) stocks() [2]*stock {
	s.setUp.Do(func() {
		paths := slices.DeleteFunc(filepath.SplitList(os.Getenv(Variable)), func(path string) bool { return path == "" })
		if entries, _ := os.ReadDir(ConfigFolder()); len(entries) > 0 {
			paths = append(paths, ConfigFolder())
		}
		if err := s.standing.load(paths); err != nil {
			s.setUpErr = SourceError(err.Error())
		}
	})
	return [2]*stock{&s.named, &s.standing}
}

// load takes what it can, and returns the first failure.
func (s *stock) load(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	s.byHash, s.references, s.extracted = map[typetree.Hash][]lent{}, map[typetree.ManagedType][]lent{}, map[string]Found{}
	var errs []error
	for _, path := range paths {
		useful, failures := false, len(errs)
		for h, err := range parallel.Map(0, slices.Values(input.Expand([]string{path})), readHaul) {
			useful = s.add(h) || useful
			if err != nil {
				errs = append(errs, err)
			}
		}
		if !useful && len(errs) == failures {
			errs = append(errs, errUseless(path))
		}
	}
	if len(errs) == 0 {
		return nil
	}
	return errs[0]
}

func errUseless(path string) error {
	if library, err := scriptlayout.OpenFolder(path); err == nil && !library.IsEmpty() {
		return fmt.Errorf("%s: holds no type trees; a folder of assemblies is given with --managed", path)
	}
	return fmt.Errorf("%s: holds no type trees to borrow, and no class database", path)
}

// add reports whether the haul held anything.
func (s *stock) add(h haul) bool {
	s.databases = append(s.databases, h.databases...)
	for _, t := range h.types {
		if t.Managed.Class != "" {
			s.references[t.Managed] = addLent(s.references[t.Managed], t)
		} else if !t.Hash.IsZero() {
			s.byHash[t.Hash] = addLent(s.byHash[t.Hash], t)
		}
	}
	for name, found := range h.extracted {
		s.extracted[name] = found
	}
	return len(h.databases)+len(h.types)+len(h.extracted) > 0
}

// addLent keeps the first of the many copies that a folder of bundles has.
func addLent(known []lent, t lent) []lent {
	if slices.ContainsFunc(known, func(k lent) bool { return k.Hash == t.Hash && k.Class == t.Class }) {
		return known
	}
	return append(known, t)
}
