package check

import (
	"cmp"
	"path"

	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// survey is what some of the player's files show. It keeps none of them open.
type survey struct {
	first, main            *origin
	entries                []entry
	allClasses, allScripts bool
	err                    error // the first failure
}

// entry is one layout, of a class or of the script with the given IDs.
type entry struct {
	playerLayout
	class   int32
	ids     []typetree.Hash
	name    typetree.ManagedType
	bundled bool
	// listed is set for what the player says of its code, not of stored objects.
	listed bool
}

func (s *survey) merge(other survey) {
	s.first, s.main, s.err = cmp.Or(s.first, other.first), cmp.Or(s.main, other.main), cmp.Or(s.err, other.err)
	s.allClasses, s.allScripts = s.allClasses || other.allClasses, s.allScripts || other.allScripts
	s.entries = append(s.entries, other.entries...)
}

func surveyor(types *assets.Types) func(input.Path) (survey, error) {
	return func(in input.Path) (survey, error) {
		build, err := assets.Open(in.Path, assets.WithTypes(types))
		if err != nil {
			return survey{err: in.Triage(err, input.UnityNames)}, nil
		}
		defer build.Close()
		var s survey
		for file, err := range build.Files() {
			s.add(file, err)
		}
		return s, nil
	}
}

func (s *survey) add(f *assets.File, err error) {
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return
	}
	s.first = cmp.Or(s.first, originOf(f))
	if locate.IsDefaultResources(f.Name) {
		return
	}
	start, bundled := len(s.entries), isBundled(f)
	if s.main == nil && locate.IsMainFile(path.Base(f.Name)) {
		s.main = originOf(f)
		s.readTables(f)
	}
	for _, g := range groupsOf(f) {
		first := g.first()
		e := entry{playerLayout: playerLayout{hash: first.Type.Hash}, class: first.Class}
		if f.TypeTrees {
			e.tree = g.knownTree()
		}
		if first.Class == monoBehaviour {
			e.name, _ = first.Script()
			e.ids = scriptIDs(e.name, storedScriptID(first))
		}
		s.entries = append(s.entries, e)
		if first.Class == classid.MonoScript {
			s.entries = append(s.entries, listedScripts(g)...)
		}
	}
	for i := start; i < len(s.entries); i++ {
		s.entries[i].bundled = bundled
	}
}

// scriptIDs returns the IDs under which another file may list a script.
func scriptIDs(name typetree.ManagedType, stored typetree.Hash) []typetree.Hash {
	switch ids := scriptlayout.IDs(name); {
	case name.Class != "":
		return ids[:]
	case !stored.IsZero():
		return []typetree.Hash{stored}
	}
	return nil
}

// listedScripts reads MonoScripts, which a player has for every script, used or not.
func listedScripts(g group) []entry {
	var entries []entry
	for _, o := range g {
		value := o.Value()
		if name, err := typesource.ScriptName(value); err == nil {
			hash, _ := hashOf(value.Field("m_PropertiesHash"))
			entries = append(entries, entry{playerLayout: playerLayout{hash: hash}, class: monoBehaviour, ids: scriptIDs(name, typetree.Hash{}), name: name, listed: true})
		}
	}
	return entries
}

func hashOf(v typetree.Value) (typetree.Hash, bool) {
	raw, _ := v.Raw()
	if len(raw) != len(typetree.Hash{}) {
		return typetree.Hash{}, false
	}
	return typetree.Hash(raw), true
}

// readTables reads the hashes that the player compares bundles with. Those in
// BuildSettings, up to 2020.1, lie behind fields that change between versions.
func (s *survey) readTables(main *assets.File) {
	for o := range main.Objects() {
		switch {
		case o.Class == classid.BuildSettings && !o.TreeOrigin().Guessed:
			s.readClassTable(o.Field("runtimeClassHashes"))
			s.readScriptTable(o.Field("scriptHashes"))
		case o.Class == classid.MonoManager && s.main.version.Since(2020, 2):
			if plan, err := typetree.Compile(enginetype.HashTables(), nil); err == nil {
				tables := read(o, plan, 0)
				s.readClassTable(tables.Field("m_RuntimeClassHashes"))
				s.readScriptTable(tables.Field("m_ScriptHashes"))
			}
		}
	}
}

// readTable reports whether the table has hashes and was read to its end.
func readTable(table typetree.Value, add func(key typetree.Value, hash typetree.Hash)) (whole bool) {
	if _, err := table.Size(); err != nil {
		return false
	}
	for pair := range table.All() {
		hash, ok := hashOf(pair.Field("second"))
		whole = ok
		if !ok {
			break
		}
		add(pair.Field("first"), hash)
	}
	return whole
}

func (s *survey) readClassTable(table typetree.Value) {
	s.allClasses = readTable(table, func(key typetree.Value, hash typetree.Hash) {
		class, _ := key.Int()
		s.entries = append(s.entries, entry{playerLayout: playerLayout{hash: hash}, class: int32(class)})
	}) || s.allClasses
}

func (s *survey) readScriptTable(table typetree.Value) {
	s.allScripts = readTable(table, func(key typetree.Value, hash typetree.Hash) {
		id, _ := hashOf(key)
		s.entries = append(s.entries, entry{playerLayout: playerLayout{hash: hash}, class: monoBehaviour, ids: []typetree.Hash{id}, listed: true})
	}) || s.allScripts
}
