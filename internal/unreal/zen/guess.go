package zen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/city"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// A guesser names imports whose targets are not at hand. It hashes the names that
// it has, and takes one only if its 62 or 64 bits are those that are stored.
type guesser struct {
	*linker
	words   []string // the package's own names that are no paths
	paths   []string
	wanted  map[guessKey]ref
	budget  int
	scratch []byte
}

// guessKey is what a path must hash to. In UE5 that leaves out the package, which is then given by its node.
type guessKey struct {
	pkg  *node
	hash uint64
}

const defaultPrefix = "Default__"

func (l *linker) guess(missing []ref, folders []string, classes *ClassNames) {
	g := &guesser{linker: l, wanted: map[guessKey]ref{}, budget: limits.ZenGuesses}
	for _, name := range l.batch {
		if strings.HasPrefix(name, "/") {
			g.paths = append(g.paths, name)
		} else {
			g.words = append(g.words, name)
		}
	}
	for i := range l.rows {
		if name := l.rows[i].name; uint32(name.Origin) != 0 && l.rows[i].isPublic() { // it has a number
			g.words = append(g.words, name.Text)
		}
	}
	g.namePackages()
	var lacksScripts bool
	for _, r := range missing {
		g.wanted[g.keyOf(r)] = r
		lacksScripts = lacksScripts || r.kind() == scriptRef
	}
	if lacksScripts && l.scripts == nil {
		g.guessScripts(folders, classes)
	}
	for i := range l.imported {
		if l.target(l.imported[i].id) == nil {
			g.guessExports(l.packageNode(i))
		}
	}
}

func (g *guesser) keyOf(r ref) guessKey {
	if r.kind() == scriptRef || g.layout == layout426 {
		return guessKey{hash: uint64(r)}
	}
	pkg, hash, _ := g.packageOf(r)
	return guessKey{g.packageNode(pkg), hash}
}

// namePackages finds the names of packages that are known by id alone. The name table holds them without a final number.
func (g *guesser) namePackages() {
	const highestNumber = 255
	nameless := map[uint64]int{}
	for i, p := range g.imported {
		if p.name == "" && g.target(p.id) == nil {
			nameless[p.id] = i
		}
	}
	for number := -1; number <= highestNumber && len(nameless) > 0 && g.budget > limits.ZenGuesses/2; number++ {
		for _, name := range g.paths {
			if number >= 0 {
				name += "_" + strconv.Itoa(number)
			}
			g.budget--
			if i, ok := nameless[Hash(name)]; ok {
				g.imported[i].name = name
				delete(nameless, g.imported[i].id)
			}
		}
	}
}

// A scope is an object in which names are tried.
type scope struct {
	*node
	kind   ref
	prefix []byte // what is hashed before a name
}

func (s scope) inside(n *node) scope {
	return scope{n, s.kind, appendHashed(slices.Clip(s.prefix), n.name+"/")}
}

// try returns the node of a name in a scope if an import has its hash, and otherwise nil.
func (g *guesser) try(in scope, name string, c class) *node {
	g.budget--
	g.scratch = appendHashed(append(g.scratch[:0], in.prefix...), name)
	key := guessKey{hash: city.Hash64(g.scratch)}
	if in.kind == scriptRef || g.layout == layout426 {
		key.hash = uint64(ref(key.hash)&^kindMask | in.kind)
	} else {
		key.pkg = in.top()
	}
	r, ok := g.wanted[key]
	if !ok {
		return nil
	}
	delete(g.wanted, key)
	g.resolved[r] = g.node(in.node, name, c)
	return g.resolved[r]
}

// explore tries words in a scope, and the package's own words in each object that it finds.
func (g *guesser) explore(in scope, words []string) {
	for _, word := range words {
		if len(g.wanted) == 0 || g.budget <= 0 || len(in.prefix) > limits.UnrealName {
			return
		}
		found := g.try(in, word, in.likelyClass(word))
		if found == nil {
			continue
		}
		if object := g.try(in, defaultPrefix+word, found.asClass()); object != nil {
			g.explore(in.inside(object), g.words)
		}
		g.explore(in.inside(found), g.words)
	}
}

// likelyClass knows the engine's rule for naming the class of a Blueprint.
func (s scope) likelyClass(name string) class {
	if s.kind == packageRef && s.outer == nil && name == baseName(s.name)+"_C" {
		return blueprintClass
	}
	return anyClass
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

func (g *guesser) guessExports(pkg *node) {
	in := scope{node: pkg, kind: packageRef}
	if g.layout == layout426 {
		in = in.inside(pkg)
	}
	own := baseName(pkg.name)
	g.explore(in, []string{own, own + "_C", defaultPrefix + own + "_C"})
	g.explore(in, g.words)
}

// guessScripts stands in for a missing global.utoc, in the modules that the package imports. It looks
// in a game's own only with mappings, which need the names. One is often named after the game's folder.
func (g *guesser) guessScripts(folders []string, classes *ClassNames) {
	for _, module := range []string{coreModule, engineModule} { // which need not be imported
		g.try(scope{kind: scriptRef}, module, packageClass)
		g.node(nil, module, packageClass)
	}
	var candidates []string
	words := commonModules()
	if classes != nil {
		candidates, words = slices.Clone(g.paths), slices.Concat(words, folders, g.words)
	}
	for _, word := range words {
		candidates = append(candidates, "/Script/"+word)
	}
	for _, name := range candidates {
		g.try(scope{kind: scriptRef}, name, packageClass)
	}
	seen := map[*node]bool{}
	for _, name := range candidates {
		module := g.nodes[nodeKey{lowerName: strings.ToLower(name)}]
		if module == nil || seen[module] || !strings.HasPrefix(module.name, "/Script/") {
			continue
		}
		if g.budget <= 0 {
			return
		}
		const perModule = limits.ZenGuesses / 256 // for searching the mappings
		seen[module], g.budget = true, g.budget-perModule-len(g.wanted)
		in := scope{kind: scriptRef}.inside(module)
		g.explore(in, g.knownClasses(module.name, classes))
		g.explore(in, g.words)
	}
}

// knownClasses returns the names of the wanted objects of a module, as far as the lists have them.
func (g *guesser) knownClasses(module string, classes *ClassNames) (names []string) {
	var unknown []ref
	for _, r := range g.wanted {
		if c, ok := commonClasses()[r]; ok && strings.EqualFold(c.pkg, module) {
			names = append(names, c.name)
		} else if r.kind() == scriptRef && !ok {
			unknown = append(unknown, r)
		}
	}
	names = append(names, classes.among(module, unknown)...)
	slices.Sort(names)
	return names
}
