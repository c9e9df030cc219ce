package search

import (
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Input is one file to work on, or the reason why an argument or a folder's file gave none.
type Input struct {
	*File
	Rel   string // below the folder or container that was named
	Named bool   // the user named the file itself
	Err   error
}

// Open is [File.Open]. Only for a named file does the error say [filekind.ErrWrongKind].
func (in Input) Open(release wire.Release) (*upk.File, error) {
	if in.Err != nil {
		return nil, in.Err
	}
	f, err := in.File.Open(release)
	if !in.Named && input.IsMisnamed(err) {
		return nil, errors.New(err.Error())
	}
	return f, err
}

// Listing is what some arguments hold, in their order and then that of the names.
type Listing struct {
	Packages []Input

	// Overridden counts the packages left out because a patch replaces or deletes them.
	Overridden int

	// Containers names the containers that were opened.
	Containers []string

	path    *Path
	sources []*stored
}

// Cut returns an error for each IoStore container whose data ends early.
func (l *Listing) Cut() (errs []error) {
	for _, s := range l.sources {
		if s.container == nil {
			continue
		}
		if store, ok := s.container.Container.(*ioStore); ok {
			if err := store.volume.Container().CheckLength(); err != nil {
				errs = append(errs, cursor.InFile(s.container.name, err))
			}
		}
	}
	return errs
}

// List adds files, folders and containers to the path, and returns the packages in
// them. The containers of a folder are read as the engine would mount them.
func (p *Path) List(names ...string) *Listing {
	l := &Listing{path: p}
	named, seen := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		named[name] = true
	}
	for _, name := range names {
		if accompanies(name, named) {
			continue
		}
		for _, s := range p.add(name, "") {
			if key := filepath.Clean(s.Path.Path); !seen[key] {
				seen[key] = true
				l.add(s)
			}
		}
	}
	return l
}

// CompanionOf returns the name, less its extension, of the package that a .uexp or bulk file goes with.
func CompanionOf(name string) (stem string, ok bool) {
	for _, extension := range slices.Backward(upk.CompanionExtensions()) {
		if cut := len(name) - len(extension); cut >= 0 && strings.EqualFold(name[cut:], extension) {
			return name[:cut], true
		}
	}
	return "", false
}

// accompanies reports whether a file only goes with another that is named too, as a shell's * names them.
func accompanies(name string, named map[string]bool) bool {
	if hasExtension(name, ".ucas") {
		first := name
		if cut := strings.LastIndex(name, "_s"); cut >= 0 { // a partition
			first = name[:cut] + filepath.Ext(name)
		}
		return named[upk.Place{Path: name}.Sibling(".utoc").Path] || named[upk.Place{Path: first}.Sibling(".utoc").Path]
	}
	stem, ok := CompanionOf(name)
	at := upk.Place{Path: stem + filepath.Ext(name)}
	return ok && (named[at.Sibling(".uasset").Path] || named[at.Sibling(".umap").Path])
}

func (l *Listing) add(s *stored) {
	_, isCompanion := CompanionOf(s.Rel)
	// A container under another extension is listed, but the engine would not mount it with the others.
	if s.loose != nil && !s.Named && !isCompanion && !hasModernExtension(s.Rel) && isContainer(s.loose.identify()) {
		s.loose = nil
		l.path.addContainers([]*stored{s}, "")
	}
	l.sources = append(l.sources, s)
	switch {
	case s.Err != nil:
		l.Packages = append(l.Packages, Input{File: &File{Place: upk.Place{Path: s.Path.Path}, path: l.path}, Rel: s.Rel, Named: s.Named, Err: s.Err})
	case s.container != nil:
		l.addEntries(s)
	case (s.Named || !isCompanion && s.standsForPackage()) && l.path.passes(s.loose, s.Rel):
		l.Packages = append(l.Packages, Input{File: s.loose, Rel: s.Rel, Named: s.Named})
	}
}

// standsForPackage reports whether a file in a folder is a package, or is there in place of one.
func (s *stored) standsForPackage() bool {
	return s.loose.IsPackage() || s.Triage(s.loose.identify().Refusal(""), input.UnrealNames) != nil
}

func (l *Listing) addEntries(s *stored) {
	l.Containers = append(l.Containers, s.Path.Path)
	l.Packages = slices.Grow(l.Packages, len(s.container.packages))
	for _, f := range s.container.packages {
		if !l.path.passes(f, f.Path) {
			continue
		}
		if f.ref.overridden() {
			l.Overridden++
			continue
		}
		l.Packages = append(l.Packages, s.entry(f))
	}
}

func (s *stored) entry(f *File) Input {
	if s.Named {
		return Input{File: f, Rel: f.Path}
	}
	return Input{File: f, Rel: s.Rel + "/" + f.Path}
}

// ContainedSize returns the size of all the containers' entries, once expanded.
func (l *Listing) ContainedSize() (size int64) {
	for _, s := range l.sources {
		for i := 0; s.container != nil && i < s.container.Len(); i++ {
			size += s.container.Entry(i).Size
		}
	}
	return size
}

// IsFile reports whether the listing is one package that was named itself.
func (l *Listing) IsFile() bool { return len(l.Packages) == 1 && l.Packages[0].Named }

// Others returns the files that are neither packages, nor the .uexp or bulk data of one, nor the .ucas of a container.
func (l *Listing) Others() (others []Input) {
	packages, containers := map[string]bool{}, map[string]bool{}
	for _, s := range l.sources {
		if s.loose == nil {
			containers[s.Path.Path] = true
		}
	}
	for _, in := range l.Packages {
		packages[strings.ToLower(withoutExtension(in.fullPath()))] = true
	}
	isOther := func(f *File) bool {
		stem, ok := CompanionOf(f.fullPath())
		accompanies := ok && packages[strings.ToLower(stem)]
		return !accompanies && !f.IsPackage()
	}
	for _, s := range l.sources {
		if s.loose != nil && !s.Named && isOther(s.loose) && !accompanies(s.Path.Path, containers) {
			others = append(others, Input{File: s.loose, Rel: s.Rel})
		}
		for i := 0; s.container != nil && i < s.container.Len(); i++ {
			if f := l.path.fileOf(entryRef{s.container, i}); !f.deleted() && isOther(f) && !f.ref.overridden() {
				others = append(others, s.entry(f))
			}
		}
	}
	return others
}

// Stored is an entry of a container.
type Stored struct {
	Container
	Index int

	ContainerName string
	GamePath      string // from the top of the game, such as /MyGame/Config/DefaultGame.ini
}

// Entries yields each entry of the containers that the engine would read, and the error of each container that could not be opened.
func (l *Listing) Entries() iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		for _, s := range l.sources {
			if s.Err != nil && !yield(Stored{}, s.Err) {
				return
			}
			for i := 0; s.container != nil && i < s.container.Len(); i++ {
				e := entryRef{s.container, i}
				if !e.entry().Deleted && !e.overridden() && !yield(Stored{s.container.Container, i, s.container.name, e.gamePath()}, nil) {
					return
				}
			}
		}
	}
}
