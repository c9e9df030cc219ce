package index

import (
	_ "embed"
	"regexp"

	"github.com/assetlens/assetlens/internal/files/input"
)

// Catalog gives the addresses by which a game loads roots, and the bundles that each needs.
type Catalog struct {
	Input   string // the one that is, or holds, the catalog
	Path    string // from the build's folder
	Problem error  // if it could not be read

	Bundles   []CatalogBundle
	Lists     [][]int // indices of Bundles. Addresses share them.
	Addresses []Address
	Labels    []Label
}

// CatalogBundle is a bundle as a catalog lists it.
type CatalogBundle struct {
	Name, Location string
	Size           int64
	Local          bool
	Input, Path    string // as for a catalog; empty if it is not in the build
}

// Address names a root, for one of its types.
type Address struct {
	Name, GUID string
	Type       string // without a namespace
	Path       string // the root's name in the first bundle of List, or else in the player
	Labels     []string
	List       int // an index of Catalog.Lists, or -1
}

// Label is a set of addresses, and the bundles that they need together.
type Label struct {
	Name                     string
	Addresses, Bundles, Size int64
}

//go:embed catalogs.sql
var catalogSchema string

// catalogsProperty is set once the index has the tables of catalogSchema.
const catalogsProperty = "catalogs"

func (db *DB) hasCatalogs() bool { return db.property(catalogsProperty) != "" }

// storeCatalogs fills the tables afresh, since a change to any file can change what an address leads to.
func (db *DB) storeCatalogs(b Build) {
	if b.Catalogs == nil || db.err != nil {
		return
	}
	catalogs, err := b.Catalogs(db.ctx)
	if db.fail(err) || len(catalogs) == 0 && !db.hasCatalogs() {
		return
	}
	db.resetCatalogs()
	l := catalogLoader{DB: db, roots: db.namedRoots(), reach: newReach(db), containers: map[string]int64{}}
	for row := range db.rows("SELECT path, id FROM containers") {
		l.containers[row.ColumnText(0)] = row.ColumnInt64(1)
	}
	for i := range catalogs {
		l.catalog(&catalogs[i])
	}
}

// resetCatalogs empties the tables, or makes them.
func (db *DB) resetCatalogs() {
	made := regexp.MustCompile(`CREATE (\w+) (\w+)`).FindAllStringSubmatch(catalogSchema, -1)
	if !db.hasCatalogs() {
		for _, one := range made {
			db.requireFreeName(one[2])
		}
		db.script(withPrettySizes(catalogSchema))
		db.setProperty(catalogsProperty, "1")
	}
	db.script("DELETE FROM problems WHERE message IN (SELECT problem FROM catalogs)")
	for _, one := range made {
		if one[1] == "TABLE" {
			db.script("DELETE FROM " + one[2])
		}
	}
}

// catalogLoader turns catalogs into rows.
type catalogLoader struct {
	*DB
	roots      namedRoots
	reach      *reach
	containers map[string]int64 // by path
	lastList   int64
}

// storedList is a row of [Catalog.Lists]. The zero value is the empty list.
type storedList struct {
	id, bundles, size int64
	own               *CatalogBundle
}

func (l *catalogLoader) catalog(c *Catalog) {
	id := l.exec("INSERT INTO catalogs VALUES (NULL, ?, NULL)", c.Path)
	if c.Problem != nil {
		l.problem(id, c)
		return
	}
	lists, labels, members := l.lists(id, c), map[string]int64{}, map[string][]*rootSet{}
	for _, label := range c.Labels {
		labels[label.Name] = l.exec("INSERT INTO catalog_labels VALUES (NULL, ?, ?, ?, ?, ?, NULL, NULL, NULL)",
			id, label.Name, label.Addresses, label.Bundles, label.Size)
	}
	for _, a := range c.Addresses {
		var list storedList
		if a.List >= 0 {
			list = lists[a.List]
		}
		roots := l.roots.find(c, list.own, a)
		row := l.address(id, a, list, roots)
		for _, label := range a.Labels {
			l.exec("INSERT OR IGNORE INTO catalog_address_labels VALUES (?, ?)", row, labels[label])
			if roots != nil {
				members[label] = append(members[label], roots)
			}
		}
	}
	for label, roots := range members {
		used := l.reach.from(roots...)
		l.exec("UPDATE catalog_labels SET objects = ?, object_size = ?, largest_object = ? WHERE id = ?", used.objects, used.size, used.largest, labels[label])
	}
}

// problem stores why a catalog is unread, unless its file has said so already.
func (l *catalogLoader) problem(id int64, c *Catalog) {
	container := l.containers[validText(c.Input)]
	if container == 0 || c.Input == c.Path && len(l.texts("SELECT message FROM problems WHERE container = ?", container)) > 0 {
		return
	}
	l.exec("UPDATE catalogs SET problem = ? WHERE id = ?", c.Problem.Error(), id)
	l.exec("INSERT INTO problems VALUES (?, ?)", container, c.Problem.Error())
	// Only a changed stamp has the next run read the catalogs again.
	l.exec("UPDATE containers SET stamp = 0 WHERE id = ? AND ?", container, input.IsMachineFault(c.Problem))
}

func (l *catalogLoader) lists(catalog int64, c *Catalog) []storedList {
	rows := make([]int64, len(c.Bundles))
	for i, b := range c.Bundles {
		rows[i] = l.exec("INSERT INTO catalog_bundles VALUES (NULL, ?, ?, ?, ?, ?, nullif(?, 0))",
			catalog, b.Name, b.Location, b.Size, b.Local, l.containers[validText(b.Input)])
	}
	lists := make([]storedList, len(c.Lists))
	for i, bundles := range c.Lists {
		l.lastList++
		lists[i] = storedList{id: l.lastList, bundles: int64(len(bundles)), own: &c.Bundles[bundles[0]]}
		for position, b := range bundles {
			l.exec("INSERT INTO catalog_lists VALUES (?, ?, ?)", l.lastList, int64(position), rows[b])
			lists[i].size += c.Bundles[b].Size
		}
	}
	return lists
}

// address inserts one whose roots may be nil, if they are not in the build.
func (l *catalogLoader) address(catalog int64, a Address, list storedList, roots *rootSet) int64 {
	var main namedRoot
	used := usage{Unknown, Unknown, Unknown}
	if roots != nil {
		main, used = roots.ofType(a.Type), l.reach.of(roots)
	}
	return l.exec("INSERT INTO catalog_addresses VALUES (NULL, ?, ?, nullif(?, ''), ?, ?, nullif(?, 0), ?, ?, nullif(?, 0), nullif(?, 0), ?, ?, ?)",
		catalog, a.Name, a.GUID, a.Type, a.Path, list.id, list.bundles, list.size, main.file, main.object, used.objects, used.size, used.largest)
}
