package deps

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// Options say where to look, how far to go and what to print.
type Options struct {
	sources.Hints
	Path      []string // folders and paks, each perhaps with a mount: /Game=DIR
	Reverse   bool     // follow who uses a package, not what it needs
	HardOnly  bool
	Depth     int // levels to follow; zero is all
	JSON, Dot bool
}

// checks reports whether to find the imports that do not resolve. Without a
// path that would be most of them.
func (o *Options) checks() bool { return len(o.Path) > 0 && !o.Reverse }

// Run prints the graph of the command's arguments: packages, folders, paks, or
// names on the search path.
func Run(c *cli.Context, o Options) error {
	g := &graph{options: o, progress: c.Progress("packages", 0), byFile: map[*search.File]*Package{}, byName: map[string]*Package{}}
	g.path.PakOptions = o.Pak
	defer g.path.Close()
	if err := g.addInputs(c, o.Path); err != nil {
		return err
	}
	g.follow()
	if err := g.checkRoots(); err != nil {
		return err
	}
	switch {
	case o.JSON:
		if err := g.writeJSON(c.Stdout); err != nil {
			return err
		}
	case o.Dot:
		g.writeDot(c.Stdout)
	default:
		g.writeTree(c.Stdout)
	}
	return g.report(c)
}

// addInputs fills the search path. The files named come first on it, so that a
// changed copy of a package stands in for the installed one.
func (g *graph) addInputs(c *cli.Context, searchPath []string) error {
	var roots []*search.File
	var names []string
	for _, arg := range c.Args {
		files, err := g.addInput(c, arg, len(searchPath) == 0)
		if errors.Is(err, fs.ErrNotExist) && len(searchPath) > 0 && (!strings.ContainsAny(arg, `.\/`) || arg[0] == '/') {
			names, err = append(names, arg), nil
		}
		if err != nil {
			return err
		}
		roots = append(roots, files...)
	}
	for _, entry := range searchPath {
		mount, folder := splitMount(entry)
		if _, err := g.add(c, folder, mount); err != nil {
			return fmt.Errorf("--path: %w", err)
		}
	}
	for _, file := range roots {
		g.addRoot(g.inFile(file))
	}
	for _, name := range names {
		pkg, _, _ := strings.Cut(name, ".")
		g.addRoot(g.named(pkg))
	}
	return nil
}

// add fails only if nothing could be listed. One pak that is damaged or locked does not hide a folder.
func (g *graph) add(c *cli.Context, name, mount string) ([]*search.File, error) {
	files, err := g.path.Add(name, mount)
	if joined, ok := err.(interface{ Unwrap() []error }); ok && len(files) > 0 {
		for _, err := range joined.Unwrap() {
			c.Problem(err)
		}
		return files, nil
	}
	return files, err
}

func (g *graph) addInput(c *cli.Context, arg string, withNeighbours bool) (packages []*search.File, err error) {
	files, err := g.add(c, arg, "")
	if err != nil {
		return nil, err
	}
	if len(files) == 1 && files[0].FS == nil && files[0].Path == arg {
		if withNeighbours {
			err = g.path.AddNeighbours(arg)
		}
		return files, err
	}
	packages = g.path.InEffect(files)
	if len(packages) == 0 {
		return nil, fmt.Errorf("%s: holds no Unreal packages", arg)
	}
	return packages, nil
}

func splitMount(entry string) (mount, folder string) {
	mount, folder, ok := strings.Cut(entry, "=")
	if _, err := os.Stat(entry); err == nil || !ok {
		return "", entry
	}
	return mount, folder
}

// checkRoots fails when there is nothing to show.
func (g *graph) checkRoots() error {
	for _, root := range g.Roots {
		if root.File == nil && len(root.Links) == 0 {
			return fmt.Errorf("%s: no such file, and no package of that name on the search path", root.Name)
		}
	}
	if root := g.Roots[0]; len(g.Roots) == 1 && root.Status == Unreadable {
		return root.scan.err
	}
	return nil
}

func (g *graph) report(c *cli.Context) error {
	if len(g.Unresolved) > 0 {
		c.Found()
	}
	if !g.options.JSON && !g.options.Dot && len(g.Unresolved) > 0 {
		rows := table.New("Package", "Class", "Import", "Why")
		for _, u := range g.Unresolved {
			rows.Add(u.Importer.Name, u.Class, u.Path, u.Reason)
		}
		fmt.Fprintf(c.Stdout, "\n%s\n", c.Colour.Red(textfmt.Count(len(g.Unresolved), "unresolved import")+":"))
		if err := rows.Write(c.Stdout); err != nil {
			return err
		}
	}
	if err := c.Stdout.Flush(); err != nil {
		return err
	}
	for _, err := range g.Problems {
		c.Problem(err)
	}
	if g.options.Dot && len(g.Unresolved) > 0 {
		c.Warnf("%s; run without --dot to see which", textfmt.Count(len(g.Unresolved), "unresolved import"))
	}
	if g.Partial > 0 {
		c.Warnf("soft references may be missing from %s whose properties could not all be read; --usmap and --engine help with that",
			textfmt.Count(g.Partial, "cooked package"))
	}
	return nil
}
