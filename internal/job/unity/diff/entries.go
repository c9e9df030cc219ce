package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

// fewestFolded entries that changed alike are shown as one.
const fewestFolded = 3

// entryChange is a bundle or address of a catalog that was added, removed or changed.
type entryChange struct {
	diff.Subject
	name    string
	op      diff.Op
	changes []diff.Change
}

// entryComparer compares two versions of a catalog.
type entryComparer struct {
	input string
	folds bool
	// successors are the new versions of the old bundles, so that a bundle's new
	// name is not a change to every address that needs it.
	successors map[*addressables.Bundle]*addressables.Bundle
	needs      map[both[addressables.ListID]][]diff.Change
	rebuilt    []string // the bundles whose new hash, CRC or size was left out
	entries    []entryChange
}

func compareEntries(sides both[*addressables.Found], p printer, folds bool) output {
	c := &entryComparer{
		input: sides.new.File.Rel, folds: folds,
		successors: map[*addressables.Bundle]*addressables.Bundle{}, needs: map[both[addressables.ListID]][]diff.Change{},
	}
	bundles := pairBundles(sides.old.Bundles, sides.new.Bundles)
	for _, b := range bundles {
		if b.old != nil {
			c.successors[b.old] = b.new
		}
	}
	for _, b := range bundles {
		c.bundle(b)
	}
	for _, a := range pairAddresses(pointers(sides.old.Addresses), pointers(sides.new.Addresses)) {
		c.address(a)
	}
	return c.render(p)
}

func pairBundles(olds, news []*addressables.Bundle) []both[*addressables.Bundle] {
	p := diff.NewPairing(len(olds), len(news))
	pairByName(p, olds, news, func(b *addressables.Bundle) string { return b.Location })
	diff.PairBy(p, olds, news, func(b *addressables.Bundle) (string, bool) { return b.CacheName, b.CacheName != "" })
	pairByName(p, olds, news, func(b *addressables.Bundle) string { return b.Name })
	return couples(p, olds, news)
}

func pairAddresses(olds, news []*addressables.Address) []both[*addressables.Address] {
	p := diff.NewPairing(len(olds), len(news))
	diff.PairBy(p, olds, news, func(a *addressables.Address) ([4]string, bool) {
		return [4]string{a.Address, a.Type, a.GUID(), a.Path}, true
	})
	diff.PairBy(p, olds, news, func(a *addressables.Address) ([2]string, bool) { return [2]string{a.GUID(), a.Type}, a.GUID() != "" })
	diff.PairBy(p, olds, news, func(a *addressables.Address) ([2]string, bool) { return [2]string{a.Address, a.Type}, true })
	return couples(p, olds, news)
}

func (c *entryComparer) add(kind, name, note string, op diff.Op, changes []diff.Change, attrs ...diff.Member) {
	if op != diff.Changed || len(changes) > 0 {
		attrs = append([]diff.Member{member("input", diff.Text(c.input)), member("name", diff.Text(name))}, attrs...)
		c.entries = append(c.entries, entryChange{diff.Subject{Kind: kind, Title: fmt.Sprintf("%s %q", kind, name), Note: note, Attrs: attrs}, name, op, changes})
	}
}

// changed returns the change of a field, if it has one.
func changed[T comparable](field string, before, after T, value func(T) diff.Value) []diff.Change {
	if before == after {
		return nil
	}
	return []diff.Change{{Field: field, Old: value(before), New: value(after)}}
}

// setChanges returns a change for each item that only one side has.
func setChanges[T comparable](field string, olds, news []T, name func(T) string) (changes []diff.Change) {
	if slices.Equal(olds, news) {
		return nil
	}
	p := diff.NewPairing(len(olds), len(news))
	diff.PairBy(p, pointers(olds), pointers(news), func(item *T) (T, bool) { return *item, true })
	for _, item := range couples(p, pointers(olds), pointers(news)) {
		if item.old == nil {
			changes = append(changes, diff.Change{Field: field, New: diff.Text(name(*item.new))})
		} else if item.new == nil {
			changes = append(changes, diff.Change{Field: field, Old: diff.Text(name(*item.old))})
		}
	}
	return changes
}

func (c *entryComparer) bundleChanges(field string, olds, news []*addressables.Bundle) []diff.Change {
	forwarded := make([]*addressables.Bundle, len(olds))
	for i, b := range olds {
		forwarded[i] = cmp.Or(c.successors[b], b)
	}
	return setChanges(field, forwarded, news, func(b *addressables.Bundle) string { return b.Name })
}

func (c *entryComparer) bundle(b both[*addressables.Bundle]) {
	shown := cmp.Or(b.new, b.old)
	size := member("size", diff.Int(shown.Size))
	if b.old == nil || b.new == nil {
		c.add("bundle", shown.Name, sizeIfKnown(shown.Size), presence(b), nil, size)
		return
	}
	changes := slices.Concat(
		changed("loadPath", b.old.LoadPath(), b.new.LoadPath(), diff.Text), c.bundleChanges("dependencies", b.old.Dependencies, b.new.Dependencies))
	name := changed("name", b.old.Name, b.new.Name, diff.Text)
	if withoutHashes(b.old.Name) != withoutHashes(b.new.Name) {
		changes, name = append(changes, name...), nil
	}
	// These follow from its content, or from its name.
	rebuilt := slices.Concat(name, changed("cacheName", b.old.CacheName, b.new.CacheName, diff.Text), changed("hash", b.old.Hash, b.new.Hash, diff.Text),
		changed("crc", int64(b.old.CRC), int64(b.new.CRC), diff.Int), changed("size", b.old.Size, b.new.Size, diff.Int))
	if !c.folds {
		changes = append(changes, rebuilt...)
	} else if len(rebuilt) > 0 {
		c.rebuilt = append(c.rebuilt, shown.Name)
	}
	c.add("bundle", shown.Name, "", diff.Changed, changes, size)
}

func sizeIfKnown(size int64) string {
	if size == 0 {
		return ""
	}
	return textfmt.Size(size)
}

func (c *entryComparer) address(a both[*addressables.Address]) {
	shown := cmp.Or(a.new, a.old)
	var changes []diff.Change
	if a.old != nil && a.new != nil {
		changes = slices.Concat(
			changed("address", a.old.Address, a.new.Address, diff.Text), changed("guid", a.old.GUID(), a.new.GUID(), diff.Text),
			changed("path", a.old.Path, a.new.Path, diff.Text),
			setChanges("labels", a.old.Labels(), a.new.Labels(), func(label string) string { return label }),
			setChanges("integerKeys", a.old.Numbers, a.new.Numbers, func(n int64) string { return fmt.Sprint(n) }),
			c.needChanges(a))
	}
	c.add("address", shown.Address, shown.ShortType(), presence(a), changes, member("type", diff.Text(shown.Type)))
}

// needChanges compares an address's own bundle, and the others as a set.
func (c *entryComparer) needChanges(a both[*addressables.Address]) []diff.Change {
	key := both[addressables.ListID]{a.old.List(), a.new.List()}
	changes, known := c.needs[key]
	if !known {
		olds, news := a.old.Bundles, a.new.Bundles
		own := both[int]{min(len(olds), 1), min(len(news), 1)}
		changes = c.bundleChanges("bundle", olds[:own.old], news[:own.new])
		if len(changes) == 2 {
			changes = []diff.Change{{Field: "bundle", Old: changes[1].Old, New: changes[0].New}}
		}
		changes = append(changes, c.bundleChanges("dependencies", olds[own.old:], news[own.new:])...)
		c.needs[key] = changes
	}
	return changes
}

func (c *entryComparer) render(p printer) (out output) {
	entries := c.entries
	if c.folds {
		entries = foldAlike(entries)
	}
	for i, e := range entries {
		if c.folds && i == maxObjects {
			out.text = p.AppendRemark(out.text, fmt.Sprintf("... and %d more; --all lists them", len(entries)-i))
			break
		}
		if e.op != diff.Changed {
			out.add(p.whole(e.op, e.Subject))
			continue
		}
		changes, _ := p.changes(e.Subject, slices.Values(e.changes))
		out.add(changes)
	}
	if len(c.rebuilt) > 0 {
		out.text = p.AppendRemark(out.text, "a new hash, CRC or size for "+someOf(c.rebuilt, "bundle"))
	}
	return out
}

// foldAlike makes one entry of those that have equal changes, as when a shared bundle is split off.
func foldAlike(entries []entryChange) (folded []entryChange) {
	keys, alike := make([]string, len(entries)), map[string][]string{}
	for i, e := range entries {
		var key strings.Builder
		for _, change := range e.changes {
			fmt.Fprintln(&key, e.Kind, change.Field, change.Op(), change.Old.Hash(), change.New.Hash())
		}
		keys[i] = key.String()
		alike[keys[i]] = append(alike[keys[i]], e.name)
	}
	for i, e := range entries {
		switch names := alike[keys[i]]; {
		case names == nil: // folded already
		case e.op != diff.Changed || len(names) < fewestFolded:
			folded = append(folded, e)
		default:
			noun := map[string]string{"bundle": "bundle", "address": "asset"}[e.Kind]
			e.Title, e.Note, alike[keys[i]] = someOf(names, noun), "", nil
			folded = append(folded, e)
		}
	}
	return folded
}
