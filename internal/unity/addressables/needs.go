package addressables

import (
	"cmp"
	"maps"
	"slices"
)

// Needs collects the bundles that some addresses need. The zero value is empty.
type Needs struct {
	Addresses int       // an asset with several types counts once
	Bundles   []*Bundle // each once, in the order in which they were met
	Size      int64     // of those bundles

	names   map[string]bool
	lists   map[ListID]bool
	bundles map[*Bundle]bool
}

// Add adds an address.
func (n *Needs) Add(a Address) {
	if n.names == nil {
		n.names, n.lists, n.bundles = map[string]bool{}, map[ListID]bool{}, map[*Bundle]bool{}
	}
	n.names[a.Address] = true
	n.Addresses = len(n.names)
	if n.lists[a.List()] {
		return
	}
	n.lists[a.List()] = true
	for _, b := range a.Bundles {
		if !n.bundles[b] {
			n.bundles[b], n.Bundles, n.Size = true, append(n.Bundles, b), n.Size+b.Size
		}
	}
}

// Label is a label, and what loading all of its addresses takes.
type Label struct {
	Name      string
	Addresses int
	Bundles   int
	Size      int64
}

// Labels returns the catalog's labels by name.
func (c *Catalog) Labels() []Label {
	members := map[string][]*Address{}
	for i, a := range c.Addresses {
		for _, name := range a.Labels() {
			members[name] = append(members[name], &c.Addresses[i])
		}
	}
	var labels []Label
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var n Needs
		for _, a := range members[name] {
			n.Add(*a)
		}
		labels = append(labels, Label{name, n.Addresses, len(n.Bundles), n.Size})
	}
	return labels
}

// TotalSize returns the size of bundles together.
func TotalSize(bundles []*Bundle) (size int64) {
	for _, b := range bundles {
		size += b.Size
	}
	return size
}

// Users counts the addresses that need a bundle, each type of an asset apart.
type Users struct {
	First string
	Count int
}

// Users returns the users of each bundle that has some.
func (c *Catalog) Users() map[*Bundle]Users {
	counts := map[ListID]int{}
	for _, a := range c.Addresses {
		counts[a.List()]++
	}
	users := map[*Bundle]Users{}
	for _, a := range c.Addresses {
		count := counts[a.List()]
		counts[a.List()] = 0 // each list once
		for i := 0; i < len(a.Bundles) && count > 0; i++ {
			known := users[a.Bundles[i]]
			users[a.Bundles[i]] = Users{cmp.Or(known.First, a.Address), known.Count + count}
		}
	}
	return users
}
