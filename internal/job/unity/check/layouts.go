package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// pair is the layout that the content was written with and the one that the player wants.
type pair struct {
	Subject
	written, wanted *typetree.Node
	// Each is set if that tree was made from code.
	writtenCode, code *scriptlayout.Layout
	// confirmed is set if the content's hash is that of code.
	confirmed bool
}

// reader says how the player will read the content.
type reader uint8

const (
	byName     reader = iota // the content has type trees, so fields are matched by name
	byPosition               // it has none, so bytes are taken in the order of the player's fields
	notBuilt                 // it is only code, so there is nothing to read yet
)

func unityVersionOf(f *assets.File) unityver.Version { return unityver.Parse(f.EngineVersion()) }

// compareTrees reports the differences of a pair, and what they do to the objects.
func (c *checker) compareTrees(found *findings, g group, p pair) {
	f := g.first().File
	normal := c.editorOnly(p, f)
	if normal == nil {
		normal = c.editorOnlyInCode(p)
	}
	if f.TypeTrees {
		for _, problem := range c.layoutProblems(p, byName, normal) {
			c.lowerForUpgrade(&problem, f)
			found.add(g.affects(problem))
		}
		return
	}
	for _, problem := range c.layoutProblems(p, byPosition, normal) {
		problem = g.affects(problem)
		if problem.Severity != Harmless {
			judgeBlindRead(&problem, g.misreadAs(p), isBundled(f))
		}
		found.add(problem)
	}
}

func (g group) misreadAs(p pair) []Object {
	writtenReferences := func(name typetree.ManagedType) *typetree.Node { return writtenReference(g.first(), name) }
	wantedReferences := writtenReferences
	if p.code != nil {
		wantedReferences = p.code.Rules.Resolve
	}
	written, _ := typetree.Compile(p.written, writtenReferences)
	wanted, err := typetree.Compile(p.wanted, wantedReferences)
	if err != nil {
		return nil
	}
	return g.misread(written, wanted)
}

// lowerForUpgrade lowers the severity of a change to an engine class if the content is
// from an older Unity, since the player converts it.
func (c *checker) lowerForUpgrade(p *Problem, f *assets.File) {
	built := unityVersionOf(f)
	if p.Class == monoBehaviour || p.Severity == Harmless || built == 0 || built >= c.player.version {
		return
	}
	p.setSeverity(Copes)
	p.Effect = "Unity " + c.player.version.String() + " converts what " + built.String() + " wrote as it loads, which is slower."
	p.Remedy = "Nothing is needed. Rebuilding the content with the player's version of Unity saves that time."
}

func (p *Problem) setSeverity(severity Severity) {
	p.Severity = severity
	for i := range p.Changes {
		p.Changes[i].Severity = severity
	}
}

// layoutProblems returns up to two problems: the differences that matter, and
// those that normal, which may be nil, accepts.
func (c *checker) layoutProblems(p pair, how reader, normal func(typetree.Difference) bool) []Problem {
	var serious, harmless []Change
	differences := typetree.Compare(p.written, p.wanted)
	for _, d := range differences {
		change := Change{d, severityOf(d, how), p.describe(d, differences)}
		if normal != nil && normal(d) || how == byName && p.isEnginePart(d) {
			change.Severity = Harmless
			harmless = append(harmless, change)
		} else {
			serious = append(serious, change)
		}
	}
	var problems []Problem
	for _, changes := range [][]Change{serious, harmless} {
		if len(changes) == 0 {
			continue
		}
		slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Severity, b.Severity) })
		problem := Problem{
			Kind: Layout, Severity: worst(changes), Subject: p.Subject, Changes: changes, Cause: headline(p.Subject, changes),
			Sides: [2]Side{{"CONTENT", p.written}, {"PLAYER", p.wanted}}, variant: p.written.Hash(),
		}
		problem.Effect, problem.Remedy = p.consequences(changes, how)
		problems = append(problems, problem)
	}
	return problems
}

// isEnginePart reports whether a difference in a script lies inside one of the
// engine's own types. The script's author cannot change those.
func (p pair) isEnginePart(d typetree.Difference) bool {
	n := p.written
	for name := range strings.SplitSeq(d.Path, ".") {
		if !p.isScript() || n == nil {
			return false
		}
		for elementOf(n) != nil {
			n = elementOf(n)
		}
		if isEngineType(n) || name == "m_TypeName" && n.Child("m_PersistentCalls") != nil {
			return true
		}
		n = n.Child(name)
	}
	return false
}

// isEngineType reports whether a field has one of the engine's types whose layout varies by version.
func isEngineType(n *typetree.Node) bool {
	return n.TypeFlags&(typetree.IsManagedReference|typetree.IsManagedReferenceRegistry) != 0 ||
		slices.Contains([]string{"PersistentCallGroup", "AnimationCurve", "Gradient", "GUIStyle"}, n.Type)
}

func severityOf(d typetree.Difference, how reader) Severity {
	switch {
	case how != byName:
		return Fails
	case d.Change == typetree.Removed || d.Change == typetree.Retyped:
		return LosesData
	}
	return Copes
}
