// Package addressables reads the content catalogs of Unity's Addressables package,
// and the AssetBundleManifest of a build without it. It also finds the catalogs of
// a build, and the files of the bundles that they list.
//
// [Parse] reads one catalog, [Scan] all those of a folder or app package, and
// [Listings] those that list one bundle. docs/unity/addressables.md describes the formats.
package addressables

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// Format is how a catalog is stored.
type Format string

// The formats.
const (
	JSON     Format = "json"
	Binary   Format = "binary"
	Manifest Format = "manifest" // an AssetBundleManifest, which has no addresses, sizes or CRCs
)

// Catalog lists bundles, and the addresses that load from them, in stored order.
type Catalog struct {
	Format    Format
	Version   int  // of the binary format, and otherwise 0
	Bundled   bool // it is stored inside a bundle
	Bundles   []*Bundle
	Addresses []Address
}

// Bundle is an AssetBundle as a catalog describes it.
type Bundle struct {
	Name      string // the file's
	Location  string // the path or URL, with any {placeholders}
	CacheName string // with Hash, what the player's cache knows it by
	Hash      string // empty or all zeros if it is not cached
	CRC       uint32 // 0 if it is not checked
	Size      int64  // of the file
	// Dependencies are set by a manifest only. A catalog lists them for each address.
	Dependencies []*Bundle

	// options is the offset of its AssetBundleRequestOptions, in the file or in m_ExtraDataString.
	options int64
}

// Address is one thing that a game can load. An asset has one for each of its types.
type Address struct {
	Address string
	Keys    []string // the address, its GUID and its labels
	Numbers []int64  // integer keys, such as a built-in scene's index
	Path    string   // the key in its own bundle's m_Container, or a path in Resources
	Type    string
	// Bundles starts with its own. Addresses with equal lists share one slice.
	Bundles []*Bundle
}

// LoadPath returns the folder of the bundle's location, with forward slashes.
func (b *Bundle) LoadPath() string {
	folder, _ := splitLocation(b.Location)
	return folder
}

// IsCached reports whether a player keeps the bundle once it has downloaded it.
func (b *Bundle) IsCached() bool { return strings.Trim(b.Hash, "0") != "" }

// Labels returns the keys that are neither the address nor a GUID.
func (a Address) Labels() []string {
	return slices.DeleteFunc(slices.Clone(a.Keys), func(key string) bool { return key == a.Address || isGUID(key) })
}

// GUID returns the asset's GUID, or "" if the build left those out.
func (a Address) GUID() string {
	if i := slices.IndexFunc(a.Keys, isGUID); i >= 0 {
		return a.Keys[i]
	}
	return ""
}

func isGUID(key string) bool { return len(key) == 32 && strings.Trim(key, "0123456789abcdef") == "" }

// Names returns the names of bundles. It is never nil.
func Names(bundles []*Bundle) []string {
	names := make([]string, len(bundles))
	for i, b := range bundles {
		names[i] = b.Name
	}
	return names
}

// ListID is equal for addresses that share their list of bundles, so that work
// on a list can be done once.
type ListID **Bundle

// List identifies the address's list of bundles. It is nil for an empty one.
func (a Address) List() ListID {
	if len(a.Bundles) == 0 {
		return nil
	}
	return &a.Bundles[0]
}

// location is the package's IResourceLocation, as both formats store it.
type location struct {
	Address               // Path is the internal ID
	bundle  *Bundle       // nil unless it is one
	needs   *dependencies // nil if it has none
	visitor *dependencies // the last list whose search came by
}

// dependencies is a list that many locations share.
type dependencies struct {
	locations []*location
	bundles   []*Bundle
	resolved  bool
	isNeeded  bool // in JSON, where any key's locations may serve as such a list
}

// key is a string or an integer. The zero value is a key of another type.
type key struct {
	text             string
	number           int64
	isText, isNumber bool
}

func textKey(text string) key { return key{text: text, isText: true} }
func numberKey(n int64) key   { return key{number: n, isNumber: true} }

// builder makes a Catalog of locations. Its cursor holds the first failure.
type builder struct {
	c              *cursor.Cursor
	content, links int64 // what is left of the limits
	locations      []*location
}

// listItemSize is charged for each item of a list that is built.
const listItemSize = 16

func newBuilder(data []byte) builder {
	return builder{c: cursor.New(data, 0), content: limits.CatalogContent(len(data)), links: limits.CatalogLinks(len(data))}
}

// spend charges n bytes of content, and reports whether all is still well.
func (b *builder) spend(n int) bool {
	b.content -= int64(n)
	if b.content < 0 || b.links < 0 {
		b.c.Failf("the catalog repeats its strings and lists more often than its size allows")
	}
	return b.c.OK()
}

func (b *builder) addKey(l *location, k key) {
	switch {
	case !b.spend(listItemSize+len(k.text)) || l.bundle != nil:
	case k.isText:
		l.Keys = append(l.Keys, k.text)
	case k.isNumber:
		l.Numbers = append(l.Numbers, k.number)
	}
}

// describe completes a location whose strings have been read. options is nil if it has none.
func (b *builder) describe(l *location, options *Bundle) {
	b.spend(len(l.Address.Address) + len(l.Path) + len(l.Type))
	if options == nil && !strings.HasSuffix(l.Type, ".IAssetBundleResource") {
		return
	}
	l.bundle = &Bundle{options: -1}
	if options != nil {
		*l.bundle = *options
	}
	_, l.bundle.Name = splitLocation(l.Path)
	l.bundle.Location = l.Path
}

func (b *builder) finish(c *Catalog) (*Catalog, error) {
	c.Addresses = make([]Address, 0, len(b.locations))
	for _, l := range b.locations {
		if l.bundle != nil {
			c.Bundles = append(c.Bundles, l.bundle)
			continue
		}
		l.Bundles = b.bundlesOf(l.needs)
		b.links -= int64(len(l.Bundles))
		if !b.spend(0) {
			break
		}
		c.Addresses = append(c.Addresses, l.Address)
	}
	if !b.c.OK() {
		return nil, b.c.Err()
	}
	return c, nil
}

// bundlesOf returns each bundle of a list once. Unity's build script lists bundles
// only, but a custom one may list a location that needs bundles in its turn.
func (b *builder) bundlesOf(d *dependencies) []*Bundle {
	if d == nil {
		return nil
	}
	for queue := []*dependencies{d}; !d.resolved && len(queue) > 0; queue = queue[1:] {
		if !b.spend(listItemSize * len(queue[0].locations)) {
			break
		}
		for _, l := range queue[0].locations {
			if l.visitor == d {
				continue
			}
			l.visitor = d
			if l.bundle != nil {
				d.bundles = append(d.bundles, l.bundle)
			}
			if l.needs != nil {
				queue = append(queue, l.needs)
			}
		}
	}
	d.resolved = true
	return slices.Clip(d.bundles)
}

// splitLocation returns the folder of a bundle's path or URL, with forward slashes, and its file name.
func splitLocation(location string) (folder, name string) {
	location = strings.ReplaceAll(location, `\`, "/")
	// Cloud Content Delivery has the file's path in the query. Any other query is no part of it.
	if before, query, found := strings.Cut(location, "?"); found && strings.HasPrefix(query, "path=") {
		file, _, _ := strings.Cut(strings.TrimPrefix(query, "path="), "&")
		location = strings.TrimSuffix(before, "/") + "/" + strings.TrimPrefix(file, "/")
	} else if found && strings.Contains(before, "://") && !strings.Contains(query, "/") {
		location = before
	}
	i := strings.LastIndexByte(location, '/')
	return location[:max(i, 0)], location[i+1:]
}

// ShortType returns the address's type without its namespace, and Scene for a scene.
func (a Address) ShortType() string {
	if name := a.Type[strings.LastIndexByte(a.Type, '.')+1:]; name != "SceneInstance" {
		return name
	}
	return "Scene"
}
