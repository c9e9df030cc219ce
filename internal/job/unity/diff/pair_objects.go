package diff

import (
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// clue is a way to recognise an object in the other build.
type clue uint8

const (
	byID          clue = 1 << iota
	byScript           // the same script, or none
	byName             // for named objects only
	byPath             // the names of a GameObject's ancestors
	byPosition         // tells apart siblings of one name
	byBytes            // those after the name, which may have changed
	byOwner            // for components only: their GameObjects are partners
	byElimination      // for decoded objects without a name only
)

// rounds lists what must agree, besides the class, from the surest sign to the
// least. GameObjects come before their components.
var rounds = [...]clue{
	byScript | byName | byPath | byPosition | byID,
	byScript | byName | byPath | byPosition,
	byScript | byName | byID,
	byScript | byName | byPath,
	byScript | byName,
	byScript | byBytes | byID,
	byScript | byBytes,
	byID,
	byScript | byElimination,
	byOwner | byScript | byID,
	byOwner | byScript,
	byOwner | byID,
}

// candidate is an object to be paired.
type candidate struct {
	*assets.Object
	name  string
	owner int64 // a component's GameObject
	place *place
}

// place is where a GameObject is in its scene.
type place struct {
	parent   *candidate
	position uint64
}

// findMoves pairs the objects of two files. An old ID without a partner is gone
// only if another object took it.
func findMoves(files both[*assets.File]) (m moves) {
	olds, news := candidates(files.old), candidates(files.new)
	p := diff.NewPairing(len(olds), len(news))
	// Scenes and players number their objects in order, so one insertion shifts
	// the rest. Equal IDs are believed only if no object contradicts its ID.
	if !pairByID(p, olds, news, files.new) {
		p = diff.NewPairing(len(olds), len(news))
	}
	if slices.Contains(p.Old, -1) && slices.Contains(p.New, -1) {
		pairByClues(p, both[[]*candidate]{olds, news}, files)
	}
	for i, o := range olds {
		if j := p.New[i]; j >= 0 && news[j].ID != o.ID {
			m = m.with(o.ID, news[j].ID)
		} else if j < 0 && files.new.Object(o.ID) != nil {
			m = m.with(o.ID, gone)
		}
	}
	return m.sorted()
}

func candidates(file *assets.File) []*candidate {
	all := make([]candidate, 0, len(file.Tables.Objects))
	for o := range file.Objects() {
		c := candidate{Object: o, owner: ownerID(o)}
		if c.owner == 0 {
			c.name = o.Name()
		}
		all = append(all, c)
	}
	return pointers(all)
}

// ownerID returns the ID of a component's GameObject, or zero.
func ownerID(o *assets.Object) int64 {
	if plan, err := o.Plan(); err != nil || plan.Root.Node.Child("m_GameObject") == nil {
		return 0
	}
	return localTarget(o.Field("m_GameObject"))
}

func localTarget(v typetree.Value) int64 {
	if p, err := v.Pointer(); err == nil && p.FileID == 0 {
		return p.PathID
	}
	return 0
}

func pairByID(p diff.Pairing, olds, news []*candidate, newFile *assets.File) bool {
	for i, o := range olds {
		j, found := newFile.Tables.Find(o.ID)
		if !found || p.Old[j] >= 0 {
			continue
		}
		n := news[j]
		if n.Class != o.Class || hasTree(o.Object) && hasTree(n.Object) && (n.name != o.name || n.owner != o.owner) {
			return false
		}
		p.Join(i, j)
	}
	return true
}

func hasTree(o *assets.Object) bool {
	_, err := o.Plan()
	return err == nil
}

func pairByClues(p diff.Pairing, all both[[]*candidate], files both[*assets.File]) {
	placeGameObjects(all.old)
	placeGameObjects(all.new)
	for _, clues := range rounds {
		key := func(c *candidate) (uint64, bool) {
			k, ok := c.key(clues)
			if ok && clues&byOwner != 0 && c.File == files.old {
				k.owner, ok = newOwner(p, c, all.new)
			}
			if !ok {
				return 0, false
			}
			return k.hash(), true
		}
		if clues&byID == 0 {
			diff.PairBy(p, all.old, all.new, key)
		} else {
			pairAtSameID(p, all, files.new, key)
		}
	}
}

// newOwner returns the ID that an old component's GameObject has now, unless it has no partner.
func newOwner(p diff.Pairing, c *candidate, news []*candidate) (id int64, ok bool) {
	i, found := c.File.Tables.Find(c.owner)
	if !found || p.New[i] < 0 {
		return c.owner, !found
	}
	return news[p.New[i]].ID, true
}

// pairAtSameID is [diff.PairBy] for objects that must have equal IDs too, which needs no map.
func pairAtSameID(p diff.Pairing, all both[[]*candidate], newFile *assets.File, key func(*candidate) (uint64, bool)) {
	for i, o := range all.old {
		if p.New[i] >= 0 {
			continue
		}
		j, found := newFile.Tables.Find(o.ID)
		if !found || p.Old[j] >= 0 || all.new[j].Class != o.Class {
			continue
		}
		before, oldOK := key(o)
		if after, newOK := key(all.new[j]); oldOK && newOK && before == after {
			p.Join(i, j)
		}
	}
}

type objectKey struct {
	class          int32
	owner          int64
	script         typetree.Hash
	name           string
	path, contents uint64
}

// hash stands for the key in a map, which for a million objects is then much smaller.
func (k *objectKey) hash() uint64 {
	return hashWords(uint64(k.class), uint64(k.owner), xxh3.Hash(k.script[:]), xxh3.HashString(k.name), k.path, k.contents)
}

func (c *candidate) key(clues clue) (k objectKey, ok bool) {
	has := func(one clue) bool { return clues&one != 0 }
	switch {
	case has(byOwner) != (c.owner != 0),
		has(byName) && c.name == "",
		has(byElimination) && c.name != "",
		has(byElimination) && !hasTree(c.Object):
		return k, false
	}
	k.class, k.owner = c.Class, c.owner
	if has(byScript) {
		k.script = c.Type.ScriptID
	}
	if has(byName) {
		k.name = c.name
	}
	if has(byPath) {
		k.path = c.ancestry()
	}
	if has(byPosition) && c.place != nil {
		k.contents = c.place.position
	}
	if has(byBytes) {
		k.contents = c.hashAfterName()
	}
	return k, true
}

// hashAfterName ignores damage, which is reported when the object is compared.
// A GameObject is little more than its name, so it is hashed whole.
func (c *candidate) hashAfterName() uint64 {
	data, err := c.Open()
	if err != nil {
		return 0
	}
	var start int64
	if name := c.Field("m_Name"); c.name != "" && c.Class != classid.GameObject {
		size, _ := name.Size()
		start = name.Offset() + size
	}
	hash, _ := scan.Hash(io.NewSectionReader(data, start, data.Size()-start))
	return hash
}

// placeGameObjects reads the hierarchy from the transforms among the objects of one file.
func placeGameObjects(all []*candidate) {
	find := func(c *candidate, id int64) *candidate {
		if i, found := c.File.Tables.Find(id); found && id != 0 {
			return all[i]
		}
		return nil
	}
	for _, c := range all {
		owner := find(c, c.owner)
		if owner == nil || c.Class != classid.Transform && c.Class != classid.RectTransform {
			continue
		}
		value := c.Value()
		position, _ := value.Field("m_LocalPosition").Raw()
		owner.place = &place{position: xxh3.Hash(position)}
		if father := find(c, localTarget(value.Field("m_Father"))); father != nil {
			owner.place.parent = find(c, father.owner)
		}
	}
}

// ancestry hashes the names above a GameObject. The bound ends cycles.
func (c *candidate) ancestry() (hash uint64) {
	for depth := 0; depth < limits.Depth && c.place != nil && c.place.parent != nil; depth++ {
		c = c.place.parent
		hash = xxh3.HashStringSeed(c.name, hash)
	}
	return hash
}
