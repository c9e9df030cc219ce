package review

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
)

// pairItems gives items their partners, from the outermost in, so that what lies
// in a renamed graph or component is still paired.
func pairItems(before, after *revision) {
	olds, news := before.outermostFirst(), after.outermostFirst()
	for depth := 0; len(olds) > 0 && len(news) > 0; depth++ {
		i, j := countAtDepth(olds, depth), countAtDepth(news, depth)
		pairSiblings(before, olds[:i], after, news[:j])
		olds, news = olds[i:], news[j:]
	}
	pairComponents(before.items, after.items)
}

// pairComponents pairs the components that are left by their variables' names, since
// engines have moved and renamed the exports that are their templates.
func pairComponents(olds, news []*item) {
	p := diff.NewPairing(len(olds), len(news))
	diff.PairBy(p, olds, news, func(it *item) (string, bool) {
		return it.title, it.partner == nil && it.role == plain && it.topic == components && it.holder != nil
	})
	for j, i := range p.Old {
		if i >= 0 {
			olds[i].partner, news[j].partner = news[j], olds[i]
		}
	}
}

func countAtDepth(sorted []*item, depth int) int {
	if n := slices.IndexFunc(sorted, func(it *item) bool { return it.depth > depth }); n >= 0 {
		return n
	}
	return len(sorted)
}

// pairKey is what must be equal in one round of pairing.
type pairKey struct{ outer, key, class, name, title, place string }

func pairSiblings(before *revision, olds []*item, after *revision, news []*item) {
	oldKeys, newKeys := before.pairKeys(olds), after.pairKeys(news)
	p := diff.NewPairing(len(olds), len(news))
	// The editor reuses the names of nodes and makes their GUIDs anew, so a name counts only with the title.
	for _, round := range []func(k pairKey) (pairKey, bool){
		func(k pairKey) (pairKey, bool) { return pairKey{outer: k.outer, key: k.key, name: k.name}, k.key != "" },
		func(k pairKey) (pairKey, bool) {
			return pairKey{outer: k.outer, key: k.key, title: k.title}, k.key != "" && k.title != ""
		},
		func(k pairKey) (pairKey, bool) {
			return pairKey{outer: k.outer, key: k.key, class: k.class}, k.key != ""
		},
		func(k pairKey) (pairKey, bool) {
			return pairKey{outer: k.outer, title: k.title, place: k.place}, k.title != ""
		},
		func(k pairKey) (pairKey, bool) {
			return pairKey{outer: k.outer, class: k.class, name: k.name, title: k.title}, true
		},
		func(k pairKey) (pairKey, bool) { return pairKey{outer: k.outer, name: k.name}, k.title == "" },
		func(k pairKey) (pairKey, bool) { return pairKey{outer: k.outer, title: k.title}, k.title != "" },
	} {
		diff.PairBy(p, oldKeys, newKeys, round)
	}
	pairOnlyOnes(p, oldKeys, newKeys)
	pairRenamedWidgets(p, olds, news)
	for j, i := range p.Old {
		if i >= 0 && olds[i].role == news[j].role {
			olds[i].partner, news[j].partner = news[j], olds[i]
		}
	}
}

func (r *revision) pairKeys(items []*item) []pairKey {
	keys := make([]pairKey, len(items))
	for i, it := range items {
		k := pairKey{key: it.key, class: strings.ToLower(it.class), name: strings.ToLower(it.name)}
		if strings.Trim(k.key, "0-") == "" {
			k.key = ""
		}
		if it.outer != nil {
			k.outer = r.identity(it.outer)
		}
		if it.role == node {
			k.title = "node " + strings.ToLower(it.node.Title)
			k.place = it.get("NodePosX").Words() + "," + it.get("NodePosY").Words()
		} else if it.topic == defaults || r.isAsset(it) {
			k.class = "asset " + strconv.Itoa(int(it.topic)) + " " + strings.TrimSuffix(k.class, strings.TrimPrefix(k.name, "default__"))
		}
		keys[i] = k
	}
	return keys
}

// isAsset reports whether an item is named after its package, and so changes its name with it.
func (r *revision) isAsset(it *item) bool {
	return it.outer == nil && it.topic != actors && (r.Exports[it.index-1].IsAsset || it.role == compiled)
}

// pairOnlyOnes pairs what is left if it is the only one of its class in its outer, on both
// sides, and is either an asset or has a name that the engine made up, such as Brush_2.
func pairOnlyOnes(p diff.Pairing, olds, news []pairKey) {
	count := map[pairKey]int{}
	kind := func(k pairKey) pairKey { return pairKey{outer: k.outer, class: k.class} }
	for _, k := range slices.Concat(olds, news) {
		count[kind(k)]++
	}
	diff.PairBy(p, olds, news, func(k pairKey) (pairKey, bool) {
		anonymous := k.key == "" && k.title == "" && strings.HasPrefix(k.name, k.class+"_")
		return kind(k), count[kind(k)] == 2 && (anonymous || strings.HasPrefix(k.class, "asset "))
	})
}

// pairRenamedWidgets pairs a widget that went with one that came, if they are of one class
// and have slots of the same name. Widgets have no GUID, and a rename keeps the slot.
func pairRenamedWidgets(p diff.Pairing, olds, news []*item) {
	diff.PairBy(p, olds, news, func(it *item) (pairKey, bool) {
		if it.topic != widgets || it.holder == nil {
			return pairKey{}, false
		}
		return pairKey{class: it.class, name: it.holder.name}, true
	})
}
