package check

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

var errNoPlayerCode = errors.New("the player has no Managed folder")

// player is what is known of the side that loads: a shipped player, any other
// files that show its layouts, or only its code.
type player struct {
	path string
	self bool // it is also the content

	// main is the file that it loads first. It is nil unless this is a shipped player.
	main    *origin
	version unityver.Version

	library *scriptlayout.Library
	noCode  error
	// unreadable is the first of its files that failed. Checking the player itself lists them all.
	unreadable error

	// classes and scripts hold the layouts that it has. Scripts go by script ID.
	classes map[int32][]playerLayout
	scripts map[typetree.Hash][]playerLayout
	names   map[typetree.Hash]typetree.ManagedType
	// Each is set if the player's table of them was read, so that one that is not listed is missing.
	allClasses, allScripts bool
}

// playerLayout is a layout that the player has. Its tree may be nil, or its hash zero.
type playerLayout struct {
	hash typetree.Hash
	tree *typetree.Node
}

// origin says what wrote a file.
type origin struct {
	serialized.Header
	version     unityver.Version
	input, name string
	inContainer bool
}

func originOf(f *assets.File) *origin {
	return &origin{f.Header, unityVersionOf(f), f.Input, f.Name, f.String() != f.Input}
}

// isAlone reports whether the content is all that there is.
func (p *player) isAlone() bool { return p.self && p.main == nil && p.library == nil }

func (c *checker) openPlayer(types *assets.Types) (*player, error) {
	path, self := cmp.Or(c.Player, c.Content), c.Player == ""
	sources := typesource.Of(types)
	p := &player{
		path: path, self: self, library: sources.Managed(),
		classes: map[int32][]playerLayout{}, scripts: map[typetree.Hash][]playerLayout{}, names: map[typetree.Hash]typetree.ManagedType{},
	}
	if code := assembliesAt(path); code != nil {
		p.library = cmp.Or(p.library, code.Library)
		return p, nil
	}
	inputs, mayBeShipped, err := playerInputs(path)
	if err != nil {
		return nil, err
	}
	if builds := webBuilds(inputs); len(builds) > 1 && !self && p.library == nil {
		return nil, errSeveralPlayers(path, builds)
	}
	var all survey
	for s := range parallel.Map(c.Jobs, slices.Values(inputs), surveyor(types)) {
		if err := c.ctx.Err(); err != nil {
			return nil, err
		}
		all.merge(s)
		if self && !mayBeShipped && all.first != nil {
			all.entries = nil // there is no player to compare a folder of bundles with
			break
		}
	}
	if all.first == nil && all.err == nil && self && slices.ContainsFunc(inputs, isCatalog) {
		return p, nil // a server's folder that has lost all its bundles
	}
	if all.first == nil {
		return nil, cmp.Or(all.err, errNothingIn(path))
	}
	p.addSurvey(all)
	p.findCode(sources, cmp.Or(all.main, all.first))
	return p, nil
}

func errNothingIn(path string) error {
	return fmt.Errorf("%s: holds no Unity serialized file and no assembly", path)
}

// playerInputs lists the files at root. Of a build's folder it keeps only the
// player's own: the bundles that a player carries along are content.
func playerInputs(root string) (inputs []input.Path, mayBeShipped bool, err error) {
	inputs = input.Expand([]string{root})
	var folders []string
	for _, in := range inputs {
		if name := input.BaseName(in.Path); locate.IsMainFile(name) || locate.IsPlayerBundle(name) {
			folders = append(folders, filepath.Dir(in.Path))
		}
	}
	slices.Sort(folders)
	switch folders = slices.Compact(folders); len(folders) {
	case 0:
		return inputs, slices.ContainsFunc(inputs, func(in input.Path) bool {
			return in.Named || slices.Contains([]filekind.Kind{filekind.Zip, filekind.WebData}, input.KindAt(in.Path))
		}), nil
	case 1:
		own := []string{folders[0], filepath.Join(folders[0], "Resources")}
		return slices.DeleteFunc(inputs, func(in input.Path) bool { return !slices.Contains(own, filepath.Dir(in.Path)) }), true, nil
	}
	return nil, false, errSeveralPlayers(root, folders)
}

func errSeveralPlayers(root string, players []string) error {
	return fmt.Errorf("%s: holds %d players, so name one of them, such as %s", root, len(players), players[0])
}

// webBuilds returns the inputs that are the data of a WebGL player.
func webBuilds(inputs []input.Path) []string {
	var builds []string
	for _, in := range inputs {
		if input.KindAt(in.Path) == filekind.WebData {
			builds = append(builds, in.Path)
		}
	}
	return builds
}

// addSurvey takes in what the player's files show.
func (p *player) addSurvey(s survey) {
	p.main, p.version, p.allClasses, p.allScripts = s.main, cmp.Or(s.main, s.first).version, s.allClasses, s.allScripts
	p.unreadable = s.err
	if p.main != nil {
		s.entries = p.ownEntries(s.entries)
	}
	for _, e := range s.entries {
		if e.class != monoBehaviour {
			p.classes[e.class] = addLayout(p.classes[e.class], e.playerLayout)
		}
		for _, id := range e.ids {
			p.scripts[id] = addLayout(p.scripts[id], e.playerLayout)
			if e.name.Class != "" {
				p.names[id] = e.name
			}
		}
	}
}

// ownEntries leaves out the layouts that are not those of a shipped player's code: its
// bundles, and objects whose hash is not the one that it lists for their script.
// Those are in a file from another build, and must not count as the player's layout.
func (p *player) ownEntries(entries []entry) []entry {
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.bundled })
	if !p.version.Since(5, 4) { // no earlier player has shown that the two hashes agree
		return entries
	}
	listed := map[typetree.Hash][]typetree.Hash{}
	for _, e := range entries {
		for _, id := range e.ids {
			if e.listed && !e.hash.IsZero() {
				listed[id] = append(listed[id], e.hash)
			}
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		return !e.listed && slices.ContainsFunc(e.ids, func(id typetree.Hash) bool {
			return len(listed[id]) > 0 && !slices.Contains(listed[id], e.hash)
		})
	})
}

// findCode finds the player's assemblies. If the "player" is a bundle with trees, those
// trees are what to compare with, so the code of a player around it is not used.
func (p *player) findCode(sources *typesource.Set, of *origin) {
	if p.library != nil || p.main == nil && !p.self && of.TypeTrees {
		return
	}
	code := typesource.Code{Err: typesource.ErrNoCode}
	if of.inContainer {
		code = sources.CodeOfEntry(of.input, of.name)
	}
	if errors.Is(code.Err, typesource.ErrNoCode) {
		code = sources.CodeNear(filepath.Dir(of.input))
	}
	p.library, p.noCode = code.Library, code.Err
	if errors.Is(code.Err, typesource.ErrNoCode) {
		p.noCode = errNoPlayerCode
	}
}

// addLayout keeps one layout for each hash, with a tree if any has one.
func addLayout(all []playerLayout, k playerLayout) []playerLayout {
	i := slices.IndexFunc(all, func(other playerLayout) bool {
		return other.hash == k.hash && (other.tree == nil || k.tree == nil || len(typetree.Compare(other.tree, k.tree)) == 0)
	})
	if i < 0 {
		return append(all, k)
	}
	all[i].tree = cmp.Or(all[i].tree, k.tree)
	return all
}

// scriptLayouts returns what the player's files say of a script.
func (p *player) scriptLayouts(ids []typetree.Hash) []playerLayout {
	var all []playerLayout
	for _, id := range ids {
		for _, k := range p.scripts[id] {
			if k != (playerLayout{}) {
				all = addLayout(all, k)
			}
		}
	}
	return all
}

// listsOtherHash reports whether the player has hashes for a script, and not this one.
func (p *player) listsOtherHash(name typetree.ManagedType, hash typetree.Hash) bool {
	layouts := p.scriptLayouts(scriptIDs(name, typetree.Hash{}))
	return len(layouts) > 0 && !slices.ContainsFunc(layouts, func(k playerLayout) bool { return k.hash == hash })
}

func (p *player) listsScript(ids []typetree.Hash) bool {
	return slices.ContainsFunc(ids, func(id typetree.Hash) bool { return len(p.scripts[id]) > 0 })
}

// isOtherScript reports whether an ID is that of a script of the player's other than the named one.
func (p *player) isOtherScript(id typetree.Hash, name typetree.ManagedType) bool {
	_, listed := p.names[id]
	return listed && name.Class != "" && !slices.Contains(scriptIDs(name, id), id)
}

// nameOf returns the script with an ID, whose class is empty if the player has none.
func (p *player) nameOf(id typetree.Hash) typetree.ManagedType {
	name, ok := p.names[id]
	if !ok && p.library != nil && !id.IsZero() {
		name, _ = p.library.Named(id)
	}
	return name
}
