package deps

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// Options say where to look and how far to go.
type Options struct {
	sources.Hints
	Path     []string // folders and containers, each perhaps with a mount: /Game=DIR
	Reverse  bool     // follow who uses a package, not what it needs
	HardOnly bool
	Depth    int // levels to follow; zero is all
	Jobs     int
}

// checks reports whether to find the imports that do not resolve. Without a
// path that would be most of them.
func (o *Options) checks() bool { return len(o.Path) > 0 && !o.Reverse }

// PathError says that an entry of [Options.Path] cannot be read.
type PathError struct{ Err error }

func (e *PathError) Error() string { return "the search path: " + e.Err.Error() }
func (e *PathError) Unwrap() error { return e.Err }

// builder is a graph while it grows.
type builder struct {
	*Graph
	options  Options
	path     search.Path
	layout   *search.Layout
	outcome  *outcome.Run
	progress *status.Progress
	byFile   map[*search.File]*Package
	byName   map[string]*Package
}

// Build returns the graph of some inputs: packages, folders, containers, or names on the search path.
func Build(ctx context.Context, inputs []string, o Options, r status.Reporter) (*Graph, error) {
	b := &builder{
		Graph: &Graph{Reverse: o.Reverse}, options: o, outcome: outcome.New(r), progress: r.Progress("packages", 0),
		byFile: map[*search.File]*Package{}, byName: map[string]*Package{},
	}
	b.path.Keys, b.path.Mappings = o.Keys, o.Mappings
	defer b.path.Close()
	files, names := b.sortInputs(inputs)
	// The files named come first on the path, so that a changed copy of a package stands in for the installed one.
	set := sources.FindOn(&b.path, files)
	if err := set.Missing(); err != nil && len(files) > 0 {
		return nil, err
	}
	if err := b.fillPath(set.Listing); err != nil {
		return nil, err
	}
	b.addRoots(set.Listing, names)
	if err := b.follow(ctx); err != nil {
		return nil, err
	}
	b.countRoots()
	b.countUnchecked()
	if len(b.Unresolved) > 0 {
		r.Found()
	}
	return b.Graph, b.outcome.Finish(set.Listing)
}

// sortInputs tells the names of packages from those of files.
func (b *builder) sortInputs(inputs []string) (files, names []string) {
	for _, input := range inputs {
		_, err := os.Stat(input)
		if errors.Is(err, fs.ErrNotExist) && len(b.options.Path) > 0 && (!strings.ContainsAny(input, `.\/`) || input[0] == '/') {
			names = append(names, input)
		} else {
			files = append(files, input)
		}
	}
	return files, names
}

// fillPath adds the search path, or without one the neighbours of each file that was named.
// One container that is damaged or locked does not hide a folder.
func (b *builder) fillPath(listing *search.Listing) error {
	reported := map[string]bool{}
	for _, in := range listing.Packages {
		if in.Err != nil {
			reported[in.Err.Error()] = true
		}
	}
	report := func(skipped []error) {
		for _, err := range skipped {
			if !reported[err.Error()] {
				reported[err.Error()] = true
				b.outcome.Unreadable(outcome.WithKeyHint(err))
			}
		}
	}
	for _, entry := range b.options.Path {
		mount, folder := splitMount(entry)
		skipped, err := b.path.Add(folder, mount)
		if err != nil {
			return &PathError{outcome.WithKeyHint(err)}
		}
		report(skipped)
	}
	if len(b.options.Path) == 0 {
		report(b.path.AddNeighbours(listing))
	}
	b.layout = b.path.Layout()
	for _, entry := range b.options.Path {
		if mount, _ := splitMount(entry); mount != "" {
			b.layout.Add(path.Join("/", mount)) // the user gave it, so it is checked even if it is empty
		}
	}
	return nil
}

func splitMount(entry string) (mount, folder string) {
	mount, folder, ok := strings.Cut(entry, "=")
	if _, err := os.Stat(entry); err == nil || !ok {
		return "", entry
	}
	return mount, folder
}

func (b *builder) addRoots(listing *search.Listing, names []string) {
	for _, in := range listing.Packages {
		if in.Err != nil {
			b.outcome.NotOpened(in.File, in.Err)
			continue
		}
		root := b.inFile(in.File)
		root.named = in.Named
		b.addRoot(root)
	}
	for _, name := range names {
		pkg, _, _ := strings.Cut(name, ".")
		b.addRoot(b.named(pkg))
	}
}

// countRoots tells the tally which roots have something to show, and drops the names that led nowhere.
func (b *builder) countRoots() {
	unknown := func(p *Package) bool { return p.parent == nil && p.File == nil && len(p.Links) == 0 }
	for _, root := range b.Roots {
		switch {
		case unknown(root):
			b.outcome.Unreadable(unknownName(root.Name))
		case root.Status != Unreadable:
			b.outcome.Done()
		}
	}
	b.Roots, b.Packages = slices.DeleteFunc(b.Roots, unknown), slices.DeleteFunc(b.Packages, unknown)
}

type unknownName string

func (n unknownName) Error() string {
	return fmt.Sprintf("%s: no such file, and no package of that name on the search path", string(n))
}

func (unknownName) Is(target error) bool { return target == fs.ErrNotExist }
