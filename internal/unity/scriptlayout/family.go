package scriptlayout

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// family is a class and those that it derives from.
type family struct {
	members []member // the class itself first
	// top is the base at which reading stopped: a class of .NET, a root of the
	// engine's, or a class of the engine whose assembly is not at hand.
	top dotnet.Name
}

// member is a class with the arguments of its type parameters.
type member struct {
	*dotnet.Class
	args []*dotnet.Type
}

func (f family) is(fullName string) bool { return f.top.FullName() == fullName }

func (f family) isScript() bool {
	switch f.top.Name {
	case "MonoBehaviour", "ScriptableObject", "StateMachineBehaviour", "PlayableAsset", "TileBase", "Tile",
		"RenderPipelineAsset", "RenderPipelineAsset`1", "RenderPipelineGlobalSettings", "GridBrushBase":
		return within(f.top.Namespace, "UnityEngine")
	}
	return false
}

// isObject reports whether the class derives from UnityEngine.Object.
func (f family) isObject() bool {
	return f.isScript() || IsEngine(f.top.Assembly) && classid.IsName(f.top.Name)
}

func (f family) isEvent() bool {
	return f.top.Namespace == "UnityEngine.Events" && strings.HasPrefix(f.top.Name, "UnityEvent")
}

// isRoot reports whether a base class is known to have no serialized fields.
func isRoot(name dotnet.Name) bool {
	if name.Namespace == "UnityEngine" && IsEngine(name.Assembly) {
		return name.Name == "MonoBehaviour" || name.Name == "ScriptableObject" || classid.IsName(name.Name)
	}
	return isSystem(name)
}

// family reads t and its base classes. It fails if one is missing, unless that
// is a class of the engine which is known by name.
func (g *generator) family(t *dotnet.Type) (family, error) {
	var f family
	for t != nil && t.Form == dotnet.Named {
		if isRoot(t.Name) {
			f.top = t.Name
			break
		}
		if len(f.members) == limits.ClassNesting {
			g.fail(fmt.Errorf("%s derives from itself, or from more than %d classes", t.FullName(), limits.ClassNesting))
			break
		}
		class, err := g.class(t.Name)
		if err != nil {
			f.top = t.Name
			if f.isObject() || f.isEvent() {
				break
			}
			return f, err
		}
		g.budget--
		f.members = append(f.members, member{class, t.Args})
		t = bind(class.Base, t.Args)
	}
	return f, nil
}

// class finds a class in either library. A damaged assembly fails the whole layout; a missing class does not.
func (g *generator) class(name dotnet.Name) (*dotnet.Class, error) {
	class, err := g.Library.class(name)
	if errors.Is(err, ErrNoAssembly) && g.Spare != nil && g.Spare.Has(name.Assembly) {
		class, err = g.Spare.class(name)
	}
	if _, missing := errors.AsType[*MissingError](err); err != nil && !missing {
		g.fail(err)
	}
	return class, err
}

// bind puts arguments in place of the type parameters in t, which may be nil.
func bind(t *dotnet.Type, args []*dotnet.Type) *dotnet.Type {
	switch {
	case t == nil:
		return nil
	case t.Form == dotnet.Parameter && t.Index < len(args):
		return args[t.Index]
	case len(t.Args) == 0 || len(args) == 0:
		return t
	}
	bound := *t
	bound.Args = slices.Clone(t.Args)
	for i, arg := range t.Args {
		bound.Args[i] = bind(arg, args)
	}
	return &bound
}

// typeOf reads a class name as files store it. A generic one lists its
// arguments: Box`1[[System.Int32, mscorlib]].
func typeOf(name typetree.ManagedType) *dotnet.Type {
	class, args, _ := strings.Cut(name.Class, "[")
	p := nameParser{rest: args, budget: limits.SignatureParts}
	return &dotnet.Type{
		Name: dotnet.Name{Assembly: TrimDLL(name.Assembly), Namespace: name.Namespace, Name: class},
		Args: p.arguments(),
	}
}

type nameParser struct {
	rest   string
	budget int
}

func (p *nameParser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *nameParser) until(stops string) string {
	end := strings.IndexAny(p.rest, stops)
	if end < 0 {
		end = len(p.rest)
	}
	text := p.rest[:end]
	p.rest = p.rest[end:]
	return strings.TrimSpace(text)
}

// arguments reads what follows the opening bracket of a list.
func (p *nameParser) arguments() []*dotnet.Type {
	var args []*dotnet.Type
	for p.budget > 0 && p.accept("[") {
		p.budget--
		args = append(args, p.argument())
		p.accept(",")
		p.accept(" ")
	}
	p.accept("]")
	return args
}

func (p *nameParser) argument() *dotnet.Type {
	named := &dotnet.Type{Name: dotnet.Name{Name: strings.ReplaceAll(p.until("[,]"), "+", "/")}}
	if dot := strings.LastIndexByte(named.Name.Name, '.'); dot >= 0 {
		named.Namespace, named.Name.Name = named.Name.Name[:dot], named.Name.Name[dot+1:]
	}
	if strings.HasPrefix(p.rest, "[[") && p.accept("[") {
		named.Args = p.arguments()
	}
	t := named
	if p.accept("[]") {
		t = &dotnet.Type{Form: dotnet.Vector, Args: []*dotnet.Type{named}}
	}
	p.accept(",")
	named.Assembly = p.until(",]")
	p.until("]") // the version, culture and key
	p.accept("]")
	return t
}
