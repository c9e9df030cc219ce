// Package typesource holds what can stand in for the type trees that a file
// lacks: trees of other files, class databases and the code of scripts.
package typesource

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/tpk"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Variable is the environment variable that lists sources, as PATH lists folders.
const Variable = "ASSETLENS_TYPES"

// Set is the sources of one run. Its zero value has only the [Configured] ones.
// It is safe for concurrent use.
type Set struct {
	named   catalog
	managed *scriptlayout.Library
	version unityver.Version
	volume  input.Volume // where a player's own code is looked for

	loadConfigured sync.Once
	configured     catalog
	configuredErr  error

	classes sync.Map // classKey to func() Found
	code    sync.Map // a folder or a container to func() Code
	scripts sync.Map // scriptKey to *scriptlayout.Layout
}

// catalog is the contents of several files, indexed for look-up.
type catalog struct {
	databases  []database
	byHash     map[typetree.Hash][]storedType
	references map[typetree.ManagedType][]storedType
	extracted  map[string]archiveEntry // by the name of their entry
}

func newCatalog() catalog {
	return catalog{
		byHash:     map[typetree.Hash][]storedType{},
		references: map[typetree.ManagedType][]storedType{},
		extracted:  map[string]archiveEntry{},
	}
}

// archiveEntry is a tree or a subtree in a .typetreedata archive.
type archiveEntry struct {
	data []byte
	from string
}

type database struct {
	*tpk.Database
	path string
}

// storedType is a type whose file carries its tree, for other files to borrow.
type storedType struct {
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

// Configured returns the sources that apply to every run: those in [Variable],
// and then [ConfigFolder] unless it is empty.
func Configured() []string {
	paths := slices.DeleteFunc(filepath.SplitList(os.Getenv(Variable)), func(path string) bool { return path == "" })
	if entries, _ := os.ReadDir(ConfigFolder()); len(entries) > 0 {
		paths = append(paths, ConfigFolder())
	}
	return paths
}

// IgnoreConfigured keeps the [Configured] sources out of a set that is not yet in use.
func (s *Set) IgnoreConfigured() { s.loadConfigured.Do(func() {}) }

// catalogs returns the sources in the order that they are tried. The configured
// ones are read on first use, so that files with trees never pay for them.
func (s *Set) catalogs() [2]*catalog {
	s.loadConfigured.Do(func() {
		if err := s.configured.load(Configured()); err != nil {
			s.configuredErr = SourceError(err.Error())
		}
	})
	return [2]*catalog{&s.named, &s.configured}
}

// load reads every path even if one fails, and returns the first failure.
func (s *catalog) load(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	*s = newCatalog()
	var errs []error
	for _, path := range paths {
		useful, failures := false, len(errs)
		for file, err := range parallel.Map(0, slices.Values(input.Expand([]string{path})), readContents) {
			useful = s.add(file) || useful
			if err != nil {
				errs = append(errs, err)
			}
		}
		if !useful && len(errs) == failures {
			errs = append(errs, errNoTrees(path))
		}
	}
	if len(errs) == 0 {
		return nil
	}
	return errs[0]
}

func errNoTrees(path string) error {
	if library, err := scriptlayout.OpenFolder(path); err == nil && !library.IsEmpty() {
		return status.Advise(fmt.Errorf("%s: holds no type trees", path), "a folder of assemblies is given with --managed")
	}
	return fmt.Errorf("%s: holds no type trees to borrow, and no class database", path)
}

// add reports whether the file held anything.
func (s *catalog) add(file contents) bool {
	s.databases = append(s.databases, file.databases...)
	for _, t := range file.types {
		if t.Managed.Class != "" {
			s.references[t.Managed] = addStored(s.references[t.Managed], t)
		} else if !t.Hash.IsZero() {
			s.byHash[t.Hash] = addStored(s.byHash[t.Hash], t)
		}
	}
	maps.Copy(s.extracted, file.extracted)
	return len(file.databases)+len(file.types)+len(file.extracted) > 0
}

// addStored keeps the first of the many copies that a folder of bundles has.
func addStored(known []storedType, t storedType) []storedType {
	if slices.ContainsFunc(known, func(k storedType) bool { return k.Hash == t.Hash && k.Class == t.Class }) {
		return known
	}
	return append(known, t)
}
