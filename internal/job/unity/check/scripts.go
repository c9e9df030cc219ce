package check

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// checkScript compares the objects of a script with the player's code, or
// failing that with what its files say.
func (c *checker) checkScript(found *findings, g group) {
	g = g.readable(found)
	if len(g) == 0 {
		return
	}
	first := g.first()
	storedID := storedScriptID(first)
	name, err := first.Script()
	if errors.Is(err, assets.ErrNullPointer) {
		found.add(g.affects(noScript()))
		return
	}
	if err != nil {
		name = c.player.nameOf(storedID)
	} else if c.player.isOtherScript(storedID, name) {
		found.add(g.affects(otherBuild(first.File)))
		return
	}
	subject, ids := scriptSubject(name), scriptIDs(name, storedID)
	if !subject.isScript() {
		subject.Script = typetree.ManagedType{Class: "script " + storedID.String()}
	}
	found.compared[subject] = NotCompared
	if first.File.TypeTrees {
		g.checkIntact(found)
	}
	if name.Class != "" && c.libraryFor(first.File) != nil && c.compareWithCode(found, g, name) {
		return
	}
	if !first.File.TypeTrees && !first.TreeOrigin().Guessed {
		g.checkIntact(found)
	}
	switch layouts := c.player.scriptLayouts(ids); {
	case c.player.isAlone():
		if tree := g.knownTree(); tree != nil && len(ids) > 0 && !typesource.IsEditorTree(tree) {
			found.seen = append(found.seen, storedLayout{subject, Side{bundleOf(first.File), tree}})
		}
	case len(layouts) > 0:
		c.compareWithLayouts(found, g, subject, layouts)
	case c.player.allScripts && name.Class != "" && !c.player.listsScript(ids) && !scriptlayout.IsEngine(name.Assembly):
		found.compared[subject] = ByHash
		found.add(g.affects(missingScript(subject, nil)))
	}
}

// codeLayout is the layout that the player's code gives a script.
type codeLayout struct {
	*scriptlayout.Layout
	confirmed bool // by the content's hash
	err       error
}

type codeLayoutKey struct {
	name         typetree.ManagedType
	hash, like   typetree.Hash
	engine       enginetype.Engine
	code, spare  *scriptlayout.Library
	asReferenced bool
}

// rulesFor lays the player's code out as the content's engine would. The player
// converts the engine's own structs, so only differences in the scripts should remain.
func (c *checker) rulesFor(f *assets.File, written *typetree.Node) scriptlayout.Rules {
	version := cmp.Or(unityVersionOf(f), c.player.version)
	engine := enginetype.Engine{Version: c.versions(version, f.Format)[0], Editor: isEditorFile(f)}
	rules := scriptlayout.Rules{Library: c.libraryFor(f), Engine: engine, Like: written}
	if !rules.Library.HasEngine() {
		rules.Spare = c.sources.CodeNear(filepath.Dir(f.Input)).Library
	}
	return rules
}

// libraryFor returns the code that loads a file, or nil. A folder or archive that is
// checked against itself may hold several WebGL builds or apps, each with its own.
func (c *checker) libraryFor(f *assets.File) *scriptlayout.Library {
	if c.player.library == nil || !c.player.self || c.sources.Managed() != nil || f.String() == f.Input || isBundled(f) {
		return c.player.library
	}
	own := c.sources.CodeOfEntry(f.Input, f.Name)
	if errors.Is(own.Err, typesource.ErrIL2CPP) {
		return nil
	}
	return cmp.Or(own.Library, c.player.library)
}

func (c *checker) layoutFromCode(rules scriptlayout.Rules, name typetree.ManagedType, hash typetree.Hash, asReferenced bool) codeLayout {
	key := codeLayoutKey{name: name, hash: hash, engine: rules.Engine, code: rules.Library, spare: rules.Spare, asReferenced: asReferenced}
	var agrees func(*scriptlayout.Layout) bool
	if rules.Like != nil {
		key.like = rules.Like.Hash()
		agrees = func(l *scriptlayout.Layout) bool { return len(typetree.Compare(rules.Like, l.Tree)) == 0 }
	}
	cached, _ := c.codeLayouts.LoadOrStore(key, sync.OnceValue(func() (w codeLayout) {
		if asReferenced {
			w.Layout, w.err = rules.Referenced(name)
		} else {
			w.Layout, w.confirmed, w.err = rules.Confirm(name, hash, agrees)
		}
		return w
	}))
	return cached.(func() codeLayout)()
}

// compareWithCode compares objects with their script in the player's assemblies. It
// returns false if those cannot tell, so that the caller tries the hashes.
func (c *checker) compareWithCode(found *findings, g group, name typetree.ManagedType) bool {
	first := g.first()
	p := pair{Subject: scriptSubject(name), written: g.knownTree()}
	w := c.layoutFromCode(c.rulesFor(first.File, p.written), name, first.Type.Hash, false)
	if w.err != nil {
		return c.reportUnloadable(found, g.affects, p.Subject, w.err)
	}
	found.compared[p.Subject] = ByField
	p.wanted, p.code, p.confirmed = w.Tree, w.Layout, w.confirmed
	if first.File.TypeTrees {
		if p.written != nil {
			c.compareTrees(found, g, p)
		}
		return true
	}
	c.compareStripped(found, g, p)
	return true
}

// reportUnloadable reports a script that the player's code gives no layout for. It
// returns true if that is because the player lacks the script.
func (c *checker) reportUnloadable(found *findings, affects func(Problem) Problem, subject Subject, err error) bool {
	missing, isMissing := errors.AsType[*scriptlayout.MissingError](err)
	noAssembly := errors.Is(err, scriptlayout.ErrNoAssembly)
	switch {
	case noAssembly && (!c.player.library.HasEngine() || scriptlayout.IsRuntime(missing.Class.Assembly)):
		return false // such a folder is not expected to have every assembly
	case isMissing || errors.Is(err, scriptlayout.ErrNotScript):
		found.add(affects(missingScript(subject, err)))
	default:
		found.add(damage(err))
		return false
	}
	found.compared[subject] = ByField
	return true
}

// compareStripped judges objects that have no tree of their own, which the
// player reads blindly with its own layout.
func (c *checker) compareStripped(found *findings, g group, p pair) {
	first := g.first()
	var referenced []typetree.ManagedType
	plan, err := typetree.Compile(p.wanted, func(name typetree.ManagedType) *typetree.Node {
		referenced = append(referenced, name)
		return p.code.Rules.Resolve(name)
	})
	if err != nil {
		found.add(damage(err))
		return
	}
	fits := g.fits(plan)
	if why := c.whyNoFitIsExpected(p); !fits && why != "" {
		found.compared[p.Subject] = NotCompared
		found.add(notCompared(p.Subject, why))
		return
	}
	// If the content's tree was only guessed from the player's code, its real layout is still unknown.
	if p.written == nil || first.TreeOrigin().Guessed && !p.confirmed && len(typetree.Compare(p.written, p.wanted)) == 0 {
		p.written = c.recoverWritten(g, p, fits || p.confirmed)
	}
	switch {
	case p.written != nil && len(typetree.Compare(p.written, p.wanted)) > 0:
		c.compareTrees(found, g, p)
	case !fits:
		found.add(c.misfit(g, p, g.misread(nil, plan)))
	case first.Type.Hash.IsZero():
	case isBundled(first.File) && c.player.listsOtherHash(p.Script, first.Type.Hash):
		found.add(g.affects(refusedByHash(p)))
	case !p.confirmed:
		found.add(g.affects(hashUnconfirmed(p)))
	}
	for _, name := range slices.Clone(referenced) {
		c.checkReference(found, g.affects, name, writtenReference(first, name))
	}
}

// whyNoFitIsExpected says why objects need not fit the editor's code, or returns "".
func (c *checker) whyNoFitIsExpected(p pair) string {
	switch {
	case p.written != nil || c.player.library.HasEngine():
		return ""
	case p.hashesEditorFields():
		return "the editor's code has fields that its build left out"
	case !p.confirmed && len(p.code.Unresolved) > 0:
		return "no assembly at hand defines " + ListOf(p.code.Unresolved, 3)
	}
	return ""
}

// hashesEditorFields reports whether the hash shows that the code is the class
// as the editor had it when it built the content. What the content lacks is then editor-only.
func (p pair) hashesEditorFields() bool {
	return p.confirmed && scriptlayout.HashesEditorClass(p.code.Rules.Version)
}

// recoverWritten looks for the layout that objects were written with, when no
// file has it. The editor's code may be at hand. If not, the player may only
// have gained fields, and then taking them out again gives the stored hash.
func (c *checker) recoverWritten(g group, p pair, playerFits bool) *typetree.Node {
	hash := g.first().Type.Hash
	if c.editor != nil {
		rules := p.code.Rules
		rules.Library, rules.Spare = c.editor.Library, c.player.library
		if l, confirmed, err := rules.Confirm(p.Script, hash, nil); err == nil && (confirmed || !playerFits) && g.fitsTree(l.Tree, rules) {
			return l.Tree
		}
	}
	if playerFits {
		return nil
	}
	if tree := p.code.Before(p.Script, hash); tree != nil && g.fitsTree(tree, p.code.Rules) {
		return tree
	}
	return nil
}

func (g group) fitsTree(tree *typetree.Node, rules scriptlayout.Rules) bool {
	plan, err := typetree.Compile(tree, rules.Resolve)
	return err == nil && g.fits(plan)
}

// writtenReference returns the layout that the content has for a managed reference, or nil.
func writtenReference(o *assets.Object, name typetree.ManagedType) *typetree.Node {
	plan, err := o.Plan()
	if err != nil {
		return nil
	}
	if field, _ := plan.Managed(name); field != nil {
		return field.Node
	}
	return nil
}

// checkListedReferences checks the types of managed references, which a file with trees lists.
func (c *checker) checkListedReferences(found *findings) {
	f := found.file
	if !f.TypeTrees || c.libraryFor(f) == nil {
		return
	}
	inFile := func(p Problem) Problem {
		p.Files = []string{placeOf(f)}
		return p
	}
	for _, t := range f.Tables.RefTypes {
		tree, _ := t.Tree() // the objects that need a damaged one are reported
		if t.Managed.Class != "" && t.Managed != typetree.Terminus() {
			c.checkReference(found, inFile, t.Managed, cmp.Or(tree, c.sources.Extracted(t).Tree))
		}
	}
}

func (c *checker) checkReference(found *findings, affects func(Problem) Problem, name typetree.ManagedType, written *typetree.Node) {
	name.Assembly = scriptlayout.TrimDLL(name.Assembly)
	p := pair{Subject: scriptSubject(name), written: written}
	found.compared[p.Subject] = NotCompared
	w := c.layoutFromCode(c.rulesFor(found.file, written), name, typetree.Hash{}, true)
	if w.err != nil {
		c.reportUnloadable(found, func(missing Problem) Problem {
			if missing.Kind == MissingScript {
				missing = missingType(p.Subject, w.err)
			}
			return affects(missing)
		}, p.Subject, w.err)
		return
	}
	if written == nil {
		return
	}
	found.compared[p.Subject] = ByField
	// Only the script that holds a reference stores the registry.
	p.written, p.wanted, p.code = withoutRegistry(written), withoutRegistry(w.Tree), w.Layout
	reader := byName
	if !found.file.TypeTrees {
		reader = byPosition
	}
	for _, problem := range c.layoutProblems(p, reader, c.editorOnlyInCode(p)) {
		found.add(affects(problem))
	}
}

func withoutRegistry(tree *typetree.Node) *typetree.Node {
	bare := *tree
	bare.Children = slices.DeleteFunc(slices.Clone(tree.Children), scriptlayout.IsRegistry)
	return &bare
}

// isUnityPackage reports whether an assembly is Unity's own. Those have
// editor-only fields, and the build leaves them out as it should.
func isUnityPackage(assembly string) bool {
	return strings.HasPrefix(assembly, "Unity.") || strings.HasPrefix(assembly, "UnityEngine") || assembly == "Cinemachine"
}

// editorOnlyInCode is [checker.editorOnly] for when the player's side is the editor's code.
func (c *checker) editorOnlyInCode(p pair) func(typetree.Difference) bool {
	if p.code == nil || c.player.library.HasEngine() || !isUnityPackage(p.Script.Assembly) && !p.hashesEditorFields() {
		return nil
	}
	return func(d typetree.Difference) bool { return d.Change == typetree.Added }
}
