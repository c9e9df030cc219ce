// Package check finds why a player will not load some content as it was
// written, and names the field, script or file at fault.
//
// The player is read once, into what it knows of each class and script. The
// content then streams past it a file at a time, so it may be of any size.
package check

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/unity/addressables"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Options say what to check.
type Options struct {
	Content string
	Player  string // if empty, the content is checked against itself
	// Sources.Managed is the code of the player.
	Sources assets.TypeSources
	Jobs    int
	// NoAdvice keeps commands and flags out of remedies and caveats, for an embedder.
	NoAdvice bool
}

// Report is the outcome of a check.
type Report struct {
	Problems []*Problem // worst first, the harmless ones included
	// Unread says why some files got no verdict: the machine failed, or they are
	// in a form that this program cannot read. Neither is damage.
	Unread  []error
	Files   int
	Objects int
	// Layouts counts the classes and scripts by how closely they could be compared.
	Layouts [depths]int
	// Caveats say what was missing for a closer comparison.
	Caveats []string
	// Alone is set if there was no player and no code to compare with.
	Alone bool
	// Root is the file or folder whose objects were checked.
	Root string
}

// Depth says how closely a class or script was compared.
type Depth uint8

// The depths.
const (
	NotCompared Depth = iota
	ByHash
	ByField
	depths
)

// checker is one run. Its workers share nothing but the cache.
type checker struct {
	Options
	ctx      context.Context
	progress *status.Progress
	sources  *typesource.Set
	player   *player
	editor   *code // the content's assemblies, if that is all that it is

	// wholeBuild is set if the content is a folder, and so should have all of a player's files.
	wholeBuild bool

	codeLayouts sync.Map // codeLayoutKey to func() codeLayout

	// What follows is merged from the findings, in the order of the files.
	problems  problems
	compared  map[Subject]Depth
	firstSeen map[Subject]storedLayout
	bundles   bundleList
	trailing  inputs.Trailing
	skipped   []string // what trailing has found
	report    Report

	// decompressed has the paths of the bundles that were read whole for their CRC.
	decompressed map[string]bool
}

// findings are what one file shows.
type findings struct {
	problems
	opened
	compared map[Subject]Depth
	seen     []storedLayout
	// unknownStreams is a class of the file that may stream its content, and has no type tree.
	unknownStreams string
}

// Run compares content with a player. It fails only if a side cannot be read at all.
// The reporter hears of progress only; [Report.Tell] gives it the outcome.
func Run(ctx context.Context, options Options, r status.Reporter) (*Report, error) {
	options.Content = addressables.BuildAt(typesource.ProjectCode(options.Content))
	if options.Player != "" {
		options.Player = typesource.ProjectCode(options.Player)
	}
	c := &checker{Options: options, ctx: ctx, progress: r.Progress("files", 0), compared: map[Subject]Depth{}, firstSeen: map[Subject]storedLayout{}}
	contentTypes, playerTypes, err := c.loadTypes()
	if err != nil {
		return nil, err
	}
	c.sources = typesource.Of(playerTypes)
	if c.player, err = c.openPlayer(playerTypes); err != nil {
		return nil, err
	}
	c.editor = assembliesAt(c.Content)
	if c.editor != nil {
		err = c.checkCode(playerTypes)
	} else {
		err = c.checkData(c.Content, contentTypes)
	}
	if err != nil {
		return nil, err
	}
	return c.finish(), nil
}

// loadTypes keeps the player's code from being taken for the content's.
func (c *checker) loadTypes() (content, player *assets.Types, err error) {
	player, err = c.Sources.Load()
	if err != nil || c.Sources.Managed == "" {
		return player, player, err
	}
	c.Sources.Managed = ""
	content, err = c.Sources.Load()
	return content, player, err
}

func (c *checker) checkData(path string, types *assets.Types) error {
	build, err := assets.Open(path, assets.WithTypes(types), assets.WithSearchPath(append(siblings(path), c.player.path)...))
	if err != nil {
		return err
	}
	defer build.Close()
	c.report.Root, c.wholeBuild = path, isFolder(path)
	var unreadable error
	for found, err := range parallel.Map(c.Jobs, openedFiles(build), c.examine) {
		if err != nil {
			return err
		}
		c.merge(found)
		unreadable = cmp.Or(unreadable, found.err)
	}
	hasCatalogs, err := c.checkCatalogs(path)
	if err != nil {
		return err
	}
	if c.report.Files == 0 && (!hasCatalogs || !c.wholeBuild) {
		return cmp.Or(unreadable, errNothingIn(path))
	}
	for _, p := range c.bundles.problems() {
		c.problems.add(p)
	}
	return c.verifyInputs(path)
}

func (c *checker) examine(o opened) (*findings, error) {
	found := &findings{opened: o, compared: map[Subject]Depth{}}
	switch {
	case o.err != nil:
		found.add(damage(o.err))
	case locate.IsDefaultResources(o.file.Name):
		checkDefaultResources(found)
	default:
		c.checkFile(found)
	}
	return found, c.ctx.Err()
}

func (c *checker) checkFile(found *findings) {
	c.checkLoading(found)
	for _, g := range groupsOf(found.file) {
		if g.first().Class == monoBehaviour {
			c.checkScript(found, g)
		} else {
			c.checkClass(found, g)
		}
	}
	c.checkListedReferences(found)
}

func (c *checker) merge(found *findings) {
	for _, p := range found.list {
		c.problems.add(*p)
	}
	for subject, depth := range found.compared {
		c.compared[subject] = max(c.compared[subject], depth)
	}
	for _, s := range found.seen {
		c.checkConsistency(s)
	}
	if found.file != nil {
		c.report.Files++
		c.report.Objects += len(found.file.Tables.Objects)
		c.bundles.add(found.file)
		c.skipped = append(c.skipped, c.trailing.After(found.file)...)
		if found.unknownStreams != "" {
			c.skipped = append(c.skipped, found.file.String()+": streamed data was not checked, for want of a type tree for "+found.unknownStreams)
		}
	}
	c.progress.Add(1)
}

func (c *checker) finish() *Report {
	c.sortOutDamage()
	c.report.Alone = c.player.isAlone()
	explained := map[Subject]bool{}
	for _, p := range c.problems.list {
		explained[p.Subject] = explained[p.Subject] || p.Kind == Unchecked
	}
	shallow := false
	for _, subject := range slices.SortedFunc(maps.Keys(c.compared), compareSubjects) {
		depth := c.compared[subject]
		c.report.Layouts[depth]++
		shallow = shallow || depth < ByField && subject.isScript()
		if depth == NotCompared && !c.report.Alone && !explained[subject] {
			c.problems.add(notCompared(subject, "the player shows no layout for it"))
		}
	}
	c.report.Caveats, c.report.Problems = c.caveats(shallow && !c.report.Alone), c.problems.ranked()
	return &c.report
}

// caveats says what was missing for a closer comparison. shallow is set if some script
// was not compared field by field.
func (c *checker) caveats(shallow bool) []string {
	var caveats []string
	switch p := c.player; {
	case !shallow:
	case p.noCode != nil:
		caveats = append(caveats, p.noCode.Error()+c.advice(", so pass --managed to compare fields"))
	case p.library != nil && !p.library.HasEngine():
		caveats = append(caveats, "the assemblies of the engine and of plug-ins are not at hand")
	}
	// Before 2020.2 the player's tables are in BuildSettings, whose layout a modified engine may change.
	if c.report.Layouts[NotCompared] > 0 && c.player.main != nil && !c.player.allClasses && c.sources.DatabaseErr() != nil {
		caveats = append(caveats, c.sources.DatabaseErr().Error()+c.advice(", so run '"+typesource.InstallCommand+"'"))
	}
	if c.player.unreadable != nil && c.player.path != c.report.Root {
		caveats = append(caveats, "part of the player is unreadable: "+c.player.unreadable.Error())
	}
	if len(c.skipped) > 1 {
		return append(caveats, c.skipped[0]+", as in "+textfmt.Count(len(c.skipped)-1, "other file"))
	}
	return append(caveats, c.skipped...)
}

// advice returns words that name a command or flag, unless those are not wanted.
func (o Options) advice(words string) string {
	if o.NoAdvice {
		return ""
	}
	return words
}

func compareSubjects(a, b Subject) int {
	return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Script.String(), b.Script.String()))
}

// storedLayout is the layout that a file of the content has for a script.
type storedLayout struct {
	Subject
	Side
}

// checkConsistency finds bundles that were built from different code, which is
// all that can be said of layouts without a player.
func (c *checker) checkConsistency(s storedLayout) {
	first, known := c.firstSeen[s.Subject]
	if !known {
		c.firstSeen[s.Subject] = s
	} else if differences := typetree.Compare(first.Tree, s.Tree); len(differences) > 0 {
		c.problems.add(inconsistent(first, s, differences))
	}
}
