package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/glob"
)

// A key is an address or a label, with what loading it takes.
type key struct {
	Kind      string   `json:"kind"` // address or label
	Address   string   `json:"address,omitempty"`
	Label     string   `json:"label,omitempty"`
	Types     []string `json:"types,omitempty"`
	Labels    []string `json:"labels,omitempty"`
	Path      string   `json:"path,omitempty"`
	Addresses int64    `json:"addresses,omitempty"`
	Catalog   string   `json:"catalog"`

	Size  int64          `json:"size"`
	Files []neededBundle `json:"files"` // an address's own is first, and the others by size

	Objects    int64  `json:"objects"` // 0 if it is not in the index
	ObjectSize int64  `json:"objectSize"`
	Largest    *Match `json:"largest,omitempty"`

	row, list, largest int64
}

type neededBundle struct {
	Name    string `json:"name"`
	Size    int64  `json:"size"`
	Indexed bool   `json:"indexed"`
}

// keyIdentity is equal for the types of one asset, and for its rows in a player's and a server's equal catalogs.
type keyIdentity struct {
	name, path, bundle string
	size               int64
}

// keySet collects keys, each once.
type keySet struct {
	keys []*key
	seen map[keyIdentity]*key
}

func (s *keySet) add(k *key, ownBundle string) {
	id := keyIdentity{k.Address + k.Label, k.Path, ownBundle, k.Size}
	known := s.seen[id]
	if known == nil {
		if s.seen == nil {
			s.seen = map[keyIdentity]*key{}
		}
		s.seen[id], s.keys = k, append(s.keys, k)
		return
	}
	types := slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Types, k.Types))))
	if k.Objects > known.Objects { // only this catalog has the bundle beside it
		*known = *k
	}
	known.Types = types
}

func (s *keySet) largestFirst() []*key {
	slices.SortStableFunc(s.keys, func(a, b *key) int {
		return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(b.ObjectSize, a.ObjectSize))
	})
	return s.keys
}

// addresses returns those whose name or GUID is wanted, and their objects.
func (db *DB) addresses(wanted func(string) bool) (keys []*key, objects []int64) {
	var set keySet
	for row := range db.rows(`SELECT address, guid, a.id, type, a.path, catalogs.path, list, bundle_size, objects, object_size, largest_object, object,
		(SELECT name FROM catalog_lists CROSS JOIN catalog_bundles ON catalog_bundles.id = bundle WHERE list = a.list AND position = 0)
		FROM catalog_addresses AS a CROSS JOIN catalogs ON catalogs.id = catalog ORDER BY a.id`) {
		address, guid := row.ColumnText(0), row.ColumnText(1)
		if !wanted(address) && (guid == "" || !wanted(guid)) {
			continue
		}
		objects = append(objects, row.ColumnInt64(11))
		set.add(&key{
			Kind: "address", Address: address, row: row.ColumnInt64(2), Types: []string{row.ColumnText(3)}, Path: row.ColumnText(4), Catalog: row.ColumnText(5),
			list: row.ColumnInt64(6), Size: row.ColumnInt64(7), Objects: row.ColumnInt64(8), ObjectSize: row.ColumnInt64(9), largest: row.ColumnInt64(10),
		}, row.ColumnText(12))
	}
	return set.largestFirst(), objects
}

// labels returns those that are wanted, and the objects of their addresses.
func (db *DB) labels(wanted func(string) bool) (keys []*key, objects []int64) {
	var set keySet
	rows := map[int64]bool{}
	for row := range db.rows(`SELECT label, l.id, path, addresses, bundle_size, objects, object_size, largest_object
		FROM catalog_labels AS l CROSS JOIN catalogs ON catalogs.id = catalog ORDER BY l.id`) {
		if label := row.ColumnText(0); wanted(label) {
			rows[row.ColumnInt64(1)] = true
			set.add(&key{
				Kind: "label", Label: label, row: row.ColumnInt64(1), Catalog: row.ColumnText(2), Addresses: row.ColumnInt64(3),
				Size: row.ColumnInt64(4), Objects: row.ColumnInt64(5), ObjectSize: row.ColumnInt64(6), largest: row.ColumnInt64(7),
			}, "")
		}
	}
	for row := range db.rows("SELECT label, object FROM catalog_address_labels AS pair CROSS JOIN catalog_addresses ON id = pair.address WHERE ?", len(rows) > 0) {
		if rows[row.ColumnInt64(0)] {
			objects = append(objects, row.ColumnInt64(1))
		}
	}
	return set.largestFirst(), objects
}

// findKeys returns the addresses that a user's pattern names or else the labels, and their objects.
func (db *DB) findKeys(wanted string) (keys []*key, objects []int64) {
	label, onlyLabels := strings.CutPrefix(wanted, "label:")
	pattern, err := glob.Compile(wanted)
	if err != nil || !db.hasCatalogs() {
		return nil, nil // the search for objects reports a bad pattern
	}
	if keys, objects = db.addresses(pattern.Match); len(keys) > 0 {
		return keys, objects
	}
	if onlyLabels {
		pattern, _ = glob.Compile(label) // it is the end of a good one
	}
	return db.labels(pattern.Match)
}

const (
	bundlesOfList = `SELECT name, size, container IS NOT NULL FROM catalog_lists CROSS JOIN catalog_bundles ON id = bundle
		WHERE list = ? ORDER BY position > 0, size DESC, position`
	bundlesOfLabel = `SELECT name, size, container IS NOT NULL FROM catalog_bundles WHERE id IN (SELECT bundle FROM catalog_lists WHERE list IN
		(SELECT list FROM catalog_address_labels AS pair CROSS JOIN catalog_addresses ON id = pair.address WHERE label = ?)) ORDER BY size DESC, id`
)

// complete returns a key with what is worth reading only for one that is shown.
func (db *DB) complete(k key) key {
	query, parameter := bundlesOfLabel, k.row
	if k.Kind == "address" {
		query, parameter, k.Labels = bundlesOfList, k.list, db.labelsOf(k.row)
	}
	k.Files = []neededBundle{}
	for row := range db.rows(query, parameter) {
		k.Files = append(k.Files, neededBundle{row.ColumnText(0), row.ColumnInt64(1), row.ColumnBool(2)})
	}
	if k.largest != 0 {
		k.Largest = new(db.object(k.largest))
	}
	return k
}

func (db *DB) labelsOf(address int64) []string {
	return db.texts("SELECT l.label FROM catalog_address_labels AS pair CROSS JOIN catalog_labels AS l ON l.id = pair.label WHERE address = ? ORDER BY 1", address)
}

// addressOf returns the address of a root in a file, and its row, or else nothing.
func (db *DB) addressOf(r root, file int64) (address string, row int64) {
	query := "SELECT address, id FROM catalog_addresses WHERE serialized_file = ?1 AND path = ?2 COLLATE NOCASE ORDER BY id"
	if r.Kind == "scene" { // its file is all that a scene is, whatever the catalog calls it
		query = "SELECT address, id FROM catalog_addresses WHERE serialized_file = ?1 ORDER BY path != ?2, id"
	}
	for row := range db.rows(query, file, r.Root) {
		return row.ColumnText(0), row.ColumnInt64(1)
	}
	return "", 0
}
