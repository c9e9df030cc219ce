package scriptlayout

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// ErrNotScript is the cause for a class that no object can have as its script.
var ErrNotScript = errors.New("is abstract, or is no MonoBehaviour or ScriptableObject")

// Rules say how code becomes a layout.
type Rules struct {
	Library *Library
	enginetype.Engine

	// Spare, which may be nil, supplies the field types that Library lacks. The
	// editor's ScriptAssemblies folder has neither the engine nor plug-ins.
	Spare *Library
	// Like, which may be nil, is another layout of the same class. A field whose
	// type is in no assembly at hand is copied from it instead of being guessed.
	Like *typetree.Node

	flipped uncertainRules // those that this attempt answers the less likely way
}

// Layout is a tree made from code.
type Layout struct {
	Tree *typetree.Node
	// Origins says where the code declares each field of Tree.
	Origins map[*typetree.Node]Origin
	// Unresolved names the types that no assembly at hand defines.
	Unresolved []string
	// Unsure is set if it has such a type, or one whose tree no real file has
	// confirmed. A hash that differs then proves nothing.
	Unsure bool
	// Rules made this layout, and also make the layouts of its managed references.
	Rules Rules

	uncertain uncertainRules // those that the tree depends on
	size      int            // roughly, in nodes
}

// Origin is the declaration of a field.
type Origin struct {
	Class       string   // with its namespace
	FormerNames []string // from [FormerlySerializedAs]
}

// Script returns the layout of a MonoBehaviour or ScriptableObject.
func (r Rules) Script(name typetree.ManagedType) (*Layout, error) {
	g, t := newGenerator(r), typeOf(name)
	class, err := r.Library.class(t.Name)
	if err != nil {
		return nil, err
	}
	family, err := g.family(t)
	if err != nil {
		return nil, fmt.Errorf("a base class of %s is missing: %w", class.FullName(), err)
	}
	if g.err == nil && (class.Abstract || !family.isScript()) {
		return nil, fmt.Errorf("%s %w", class.FullName(), ErrNotScript)
	}
	return g.finish(class, r.Engine.Script(g.root(family)...))
}

// Referenced returns the layout of a class that a [SerializeReference] field holds.
func (r Rules) Referenced(name typetree.ManagedType) (*Layout, error) {
	g, t := newGenerator(r), typeOf(name)
	class := &dotnet.Class{Name: t.Name}
	var err error
	if !isSystem(t.Name) {
		class, err = g.class(t.Name)
	}
	if err != nil {
		return nil, err
	}
	family, err := g.family(t)
	if err != nil {
		return nil, fmt.Errorf("a base class of %s is missing: %w", class.FullName(), err)
	}
	return g.finish(class, enginetype.Struct(shortName(t.Name), "Base", g.root(family)...))
}

// Confirm returns the layout of a script, and whether it has the stored hash.
// Where the rules of a version are uncertain it tries each alternative. If none has
// the hash, it returns the first that fits, or else the likeliest. fits may be nil.
func (r Rules) Confirm(name typetree.ManagedType, hash typetree.Hash, fits func(*Layout) bool) (*Layout, bool, error) {
	likeliest, err := r.Script(name)
	if err != nil {
		return nil, false, err
	}
	if likeliest.HasHash(name, hash) {
		return likeliest, true, nil
	}
	attempts := []*Layout{likeliest}
	for r.flipped = likeliest.uncertain; r.flipped != 0; r.flipped = (r.flipped - 1) & likeliest.uncertain {
		other, err := r.Script(name)
		if err != nil {
			continue
		}
		if other.HasHash(name, hash) {
			return other, true, nil
		}
		attempts = append(attempts, other)
	}
	if len(attempts) == 1 || fits == nil {
		return likeliest, false, nil
	}
	return attempts[max(slices.IndexFunc(attempts, fits), 0)], false, nil
}

// Resolve is a [typetree.Resolver] for managed references.
func (r Rules) Resolve(name typetree.ManagedType) *typetree.Node {
	referenced, err := r.Referenced(name)
	if err != nil {
		return nil
	}
	return referenced.Tree
}

// HasHash reports whether Unity would store this hash for the script. It has
// hashed the player's tree or the editor's, with or without the script's names,
// and the versions at which it switched are not all known.
func (l *Layout) HasHash(name typetree.ManagedType, hash typetree.Hash) bool {
	if hash.IsZero() || treeHasHash(l.Tree, name, hash) {
		return !hash.IsZero()
	}
	rules := l.Rules
	rules.Editor = !rules.Editor
	other, err := rules.Script(name)
	return err == nil && treeHasHash(other.Tree, name, hash)
}

// Before returns the layout that a script had before a run of its fields was
// added, if taking one out gives the hash. Otherwise it returns nil.
func (l *Layout) Before(name typetree.ManagedType, hash typetree.Hash) *typetree.Node {
	const longestRun, mostFields = 6, 256
	hashed := l
	if rules := l.Rules; HashesEditorClass(rules.Version) {
		rules.Editor = true
		hashed, _ = rules.Script(name)
	}
	own := len(l.Tree.Children) - len(l.Rules.Engine.Script().Children)
	if hashed == nil || own > mostFields || len(hashed.Tree.Children) < own || l.size > limits.SearchedLayoutNodes {
		return nil
	}
	for from := own; from > 0; from-- {
		for to := from - 1; to >= max(from-longestRun, 0); to-- {
			if treeHasHash(without(hashed.Tree, from, to), name, hash) {
				return without(l.Tree, from, to)
			}
		}
	}
	return nil
}

// without drops a run of fields. from and to count back from the last field.
func without(tree *typetree.Node, from, to int) *typetree.Node {
	shorter, n := *tree, len(tree.Children)
	shorter.Children = slices.Concat(tree.Children[:n-from], tree.Children[n-to:])
	return &shorter
}

// treeHasHash reports whether a script's tree has the hash, with or without its names.
func treeHasHash(tree *typetree.Node, name typetree.ManagedType, hash typetree.Hash) bool {
	prefix := name.Class + name.Namespace
	assembly := TrimDLL(name.Assembly)
	return tree.Hash() == hash || tree.ScriptHash(prefix+assembly) == hash || tree.ScriptHash(prefix+assembly+".dll") == hash
}

// HashesEditorClass reports whether a version's script hashes describe the class
// as the editor compiled it. A player's hash can then differ from its own code
// without any fault.
func HashesEditorClass(v unityver.Version) bool { return !v.Since(2022, 1) }

func (g *generator) root(f family) []*typetree.Node {
	fields := g.fields(f, 0, g.Like)
	// A type that is not at hand may be what holds the references.
	if g.usesReferences || len(g.unresolved) > 0 && g.Like != nil && slices.ContainsFunc(g.Like.Children, IsRegistry) {
		fields = append(fields, g.Registry(g.registryVersion()))
	}
	return fields
}

// IsRegistry reports whether a field is the one that holds a script's managed references.
func IsRegistry(n *typetree.Node) bool { return n.TypeFlags&typetree.IsManagedReferenceRegistry != 0 }

func (g *generator) finish(class *dotnet.Class, tree *typetree.Node) (*Layout, error) {
	if g.budget < 0 {
		g.fail(fmt.Errorf("the layout of %s has more than %d fields or %d levels", class.FullName(), limits.LayoutNodes, maxStructDepth))
	}
	if g.err != nil {
		return nil, g.err
	}
	rules := g.Rules
	rules.Like = nil
	return &Layout{
		Tree: tree, Origins: g.origins, Unresolved: g.unresolved, Unsure: g.unsureOfTree, Rules: rules,
		uncertain: g.uncertain, size: limits.LayoutNodes - g.budget,
	}, nil
}
