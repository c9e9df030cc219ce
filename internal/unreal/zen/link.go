package zen

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// A linker turns a package's imports, which are only hashes, into the rows of a classic import table.
type linker struct {
	*header
	scripts scripts
	volumes []*Volume // where imported packages are looked for; none for a loose package

	nodes    map[nodeKey]*node
	resolved map[ref]*node
	targets  map[uint64]*target // by package id; nil for one that is not at hand
	exported map[uint64]*target // by the hash of an export, in UE4
	failure  error              // the first container or package that could not be read

	imports []table.Import
}

// A node is an imported object. There is one for each path.
type node struct {
	nodeKey
	name  string
	class class
	index wire.Index // zero until it has a row
}

type nodeKey struct {
	outer     *node
	lowerName string
}

// A class is as much as is certain of an object's class.
type class struct{ pkg, name string }

const coreModule, engineModule = "/Script/CoreUObject", "/Script/Engine"

var (
	anyClass       = class{coreModule, upk.UnknownClass}
	packageClass   = class{coreModule, "Package"}
	classClass     = class{coreModule, "Class"}
	functionClass  = class{coreModule, "Function"}
	blueprintClass = class{engineModule, "BlueprintGeneratedClass"}
)

func newLinker(h *header, all scripts, volumes []*Volume) *linker {
	return &linker{
		header: h, scripts: all, volumes: volumes,
		nodes: map[nodeKey]*node{}, resolved: map[ref]*node{}, targets: map[uint64]*target{},
	}
}

func (l *linker) node(outer *node, name string, c class) *node {
	key := nodeKey{outer, strings.ToLower(name)}
	n := l.nodes[key]
	if n == nil {
		n = &node{nodeKey: key, name: name, class: anyClass}
		l.nodes[key] = n
	}
	if n.class == anyClass {
		n.class = c
	}
	return n
}

func (n *node) top() *node {
	for n.outer != nil {
		n = n.outer
	}
	return n
}

// asClass returns the class that n is. A nil n is unknown.
func (n *node) asClass() class {
	if n == nil {
		return anyClass
	}
	return class{n.top().name, n.name}
}

// references returns the imports, then whatever else the exports refer to outside the package.
func (l *linker) references() []ref {
	all := append([]ref(nil), l.refs...)
	for i := range l.rows {
		e := &l.rows[i]
		for _, r := range [...]ref{e.outer, e.class, e.super, e.template} {
			if r.kind() == scriptRef || r.kind() == packageRef {
				all = append(all, r)
			}
		}
	}
	return all
}

// resolve looks each reference up, and returns those that it did not find.
func (l *linker) resolve() (missing []ref) {
	for _, r := range l.references() {
		if _, seen := l.resolved[r]; seen || r.kind() == nullRef || r.kind() == exportRef {
			continue
		}
		if r.kind() == scriptRef {
			l.resolved[r] = l.script(r, limits.UnrealOuters)
		} else if t, i := l.findExport(l.header, r); t != nil {
			l.resolved[r] = l.export(t, i, limits.UnrealOuters)
		} else {
			l.resolved[r] = nil
		}
		if l.resolved[r] == nil {
			missing = append(missing, r)
		}
	}
	return missing
}

func (l *linker) script(r ref, depth int) *node {
	s, ok := l.scripts[r]
	if !ok || depth == 0 {
		return nil
	}
	if s.outer.kind() == nullRef {
		return l.node(nil, s.name, packageClass)
	}
	outer := l.script(s.outer, depth-1)
	switch {
	case outer == nil:
		return nil
	case s.isClass:
		return l.node(outer, s.name, classClass)
	case outer.class == classClass:
		return l.node(outer, s.name, functionClass)
	case outer.outer == nil: // a default object's subobjects name its class too
		return l.node(outer, s.name, l.scriptClass(s.class))
	}
	return l.node(outer, s.name, anyClass)
}

func (l *linker) scriptClass(r ref) class {
	if s, ok := l.scripts[r]; ok {
		return class{cmp.Or(l.scripts[s.outer].name, coreModule), s.name}
	}
	return anyClass
}

// packageOf returns the package and the export's hash that a reference of UE5 stands for.
func (h *header) packageOf(r ref) (pkg int, hash uint64, ok bool) {
	pkg, wanted := int(r&^kindMask>>32), r&math.MaxUint32
	if wanted >= ref(len(h.wanted)) {
		return pkg, uint64(r), false
	}
	return pkg, h.wanted[wanted], pkg < len(h.imported)
}

// findExport returns the export that a reference in a package stands for, or nil.
func (l *linker) findExport(from *header, r ref) (*target, int) {
	var t *target
	hash := uint64(r)
	if from.layout == layout426 {
		t = l.exporterUE4(hash)
	} else if pkg, wanted, ok := from.packageOf(r); ok {
		t, hash = l.target(from.imported[pkg].id), wanted
	}
	if t == nil {
		return nil, 0
	}
	if i, ok := t.public[hash]; ok {
		return t, i
	}
	return nil, 0
}

// exporterUE4 searches all the imported packages, since a reference of UE4 does not say which it means.
func (l *linker) exporterUE4(hash uint64) *target {
	if l.exported != nil {
		return l.exported[hash]
	}
	l.exported = map[uint64]*target{}
	for _, p := range l.imported {
		if _, seen := l.targets[p.id]; seen || l.target(p.id) == nil {
			continue
		}
		for public := range l.targets[p.id].public {
			l.exported[public] = l.targets[p.id]
		}
	}
	return l.exported[hash]
}

func (h *header) chunkID(pkg uint64) utoc.ChunkID {
	if h.layout == layout426 {
		return utoc.NewChunkID(pkg, utoc.TypePackageUE4)
	}
	return utoc.NewChunkID(pkg, utoc.TypePackage)
}

func (l *linker) target(id uint64) *target {
	t, known := l.targets[id]
	for i := 0; !known && t == nil && i < len(l.volumes); i++ {
		var err error
		t, err = l.volumes[i].target(l.chunkID(id))
		l.failure = cmp.Or(l.failure, err)
	}
	l.targets[id] = t
	return t
}

func (l *linker) export(t *target, i, depth int) *node {
	e := &t.rows[i]
	var outer *node
	switch {
	case e.outer.kind() != exportRef:
		outer = l.node(nil, t.name, packageClass)
	case depth > 0 && e.outer < ref(len(t.rows)):
		outer = l.export(t, int(e.outer), depth-1)
	}
	if outer == nil {
		return nil
	}
	return l.node(outer, e.name.Text, l.classOf(t, e.class))
}

// classOf names a class that an imported package refers to.
func (l *linker) classOf(t *target, r ref) class {
	switch r.kind() {
	case scriptRef:
		if c := l.scriptClass(r); c != anyClass {
			return c
		}
		return commonClasses()[r].orUnknown()
	case packageRef:
		if declaring, i := l.findExport(t.header, r); declaring != nil {
			return class{declaring.name, declaring.rows[i].name.Text}
		}
	case exportRef:
		if r < ref(len(t.rows)) {
			return class{t.name, t.rows[r].name.Text}
		}
	}
	return anyClass
}

func (c class) orUnknown() class { return cmp.Or(c, anyClass) }

// packageNode returns imported package i. An absent one may have only its id, or before 5.3 and without a container not even that.
func (l *linker) packageNode(i int) *node {
	if i >= len(l.imported) {
		return l.node(nil, fmt.Sprintf("%spackage%d", upk.HashPrefix, i), anyClass)
	}
	p := l.imported[i]
	if t := l.target(p.id); t != nil {
		return l.node(nil, t.name, packageClass)
	}
	return l.node(nil, cmp.Or(p.name, upk.HashName(p.id)), packageClass)
}

// standIn returns the node for a reference that nothing could name.
func (l *linker) standIn(r ref) *node {
	if r.kind() == scriptRef || l.layout == layout426 {
		return l.node(nil, upk.HashName(uint64(r)), anyClass)
	}
	pkg, hash, _ := l.packageOf(r)
	return l.node(l.packageNode(pkg), upk.HashName(hash), anyClass)
}

// buildImports gives each stored import the row of its place, since property values
// refer to them by index. The outers and packages that are not stored follow.
func (l *linker) buildImports() {
	for i := range l.rows {
		if n := l.resolved[l.rows[i].class]; n != nil && n.class == anyClass && l.rows[i].class.kind() == scriptRef {
			n.class = classClass
		}
	}
	l.imports = make([]table.Import, len(l.refs))
	for i, r := range l.refs {
		if n := l.resolved[r]; n != nil && n.index == 0 {
			n.index = wire.Index(-i - 1)
		}
	}
	none := wire.Name{Text: wire.None}
	for i, r := range l.refs {
		row := table.Import{ClassPackage: none, ClassName: none, Name: none}
		if n := l.resolved[r]; n != nil {
			row = l.row(n)
		}
		l.imports[i] = row
	}
	for i := range l.imported {
		l.indexOf(l.packageNode(i))
	}
}

func (l *linker) row(n *node) table.Import {
	return table.Import{
		ClassPackage: wire.Name{Text: n.class.pkg}, ClassName: wire.Name{Text: n.class.name},
		Outer: l.indexOf(n.outer), Name: wire.Name{Text: n.name},
	}
}

// indexOf appends a row for a node that has none.
func (l *linker) indexOf(n *node) wire.Index {
	if n == nil {
		return 0
	}
	if n.index == 0 {
		row := l.row(n)
		l.imports = append(l.imports, row)
		n.index = wire.Index(-len(l.imports))
	}
	return n.index
}

// index converts a reference. One past the export table stays past it, for [upk.File.CheckExport] to report.
func (l *linker) index(r ref) wire.Index {
	if r.kind() == exportRef {
		return wire.Index(min(r+1, math.MaxInt32))
	}
	return l.indexOf(l.resolved[r])
}
