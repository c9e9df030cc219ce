// Package addressables reads the content catalogs of Unity's Addressables package:
// JSON, binary, or inside catalog.bundle. It also reads the AssetBundleManifest of a
// build without that package.
//
// Start with [Open]. To test a bundle against its catalog, compare [Bundle.CRC]
// with the result of the CRC method in package bundle.
package addressables

import (
	"io"
	"iter"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

// FormatError reports bytes that do not follow the format. Get it with [errors.As]
// as a *FormatError. Every package of this module has the same type.
type FormatError = cursor.Error

// ErrNotCatalog matches the error for a file of another kind.
var ErrNotCatalog = addressables.ErrNotCatalog

// Catalog lists bundles, and the addresses that load from them, in stored order.
type Catalog struct {
	Bundles []*Bundle
	// Addresses is empty for an AssetBundleManifest.
	Addresses []Address
}

// Bundle is an AssetBundle as a catalog describes it.
type Bundle struct {
	Name     string // of the file; in a manifest, its path
	Location string // the path or URL, with any {placeholders} as they are stored

	// CacheName and Hash are what a player's cache knows it by. With caching off,
	// Hash is empty or all zeros.
	CacheName, Hash string

	CRC  uint32 // 0 if it is not checked, and in a manifest
	Size int64  // of the file; 0 in a manifest

	// Dependencies are set by a manifest only. A catalog lists them for each [Address].
	Dependencies []*Bundle
}

// Address is one thing that a game can load. An asset has one for each of its
// types, such as Texture2D and Sprite.
type Address struct {
	Address string
	GUID    string // empty if the build left GUIDs out
	Labels  []string
	Path    string // the key in its own bundle's m_Container, or a path in Resources
	Type    string // such as UnityEngine.GameObject

	// Bundles are all that it needs, starting with its own. It is empty for what is
	// in the player itself. Addresses may share the slice, so do not change it.
	Bundles []*Bundle
}

// Open reads the catalog at path, and tells its format by content.
func Open(path string) (*Catalog, error) {
	return convert((&addressables.File{Path: path}).Parse())
}

// NewCatalog reads the catalog in the first size bytes of r, and keeps no hold of r.
func NewCatalog(r io.ReaderAt, size int64) (*Catalog, error) {
	return convert(addressables.Parse(r, size))
}

// Find yields what a game loads for a key: an address, a GUID or a label. Case counts, as it does in Unity.
func (c *Catalog) Find(key string) iter.Seq[Address] {
	return func(yield func(Address) bool) {
		for _, a := range c.Addresses {
			if (a.Address == key || key != "" && a.GUID == key || slices.Contains(a.Labels, key)) && !yield(a) {
				return
			}
		}
	}
}

func convert(read *addressables.Catalog, err error) (*Catalog, error) {
	if err != nil {
		return nil, err
	}
	c, public := &Catalog{}, map[*addressables.Bundle]*Bundle{}
	for _, b := range read.Bundles {
		public[b] = &Bundle{Name: b.Name, Location: b.Location, CacheName: b.CacheName, Hash: b.Hash, CRC: b.CRC, Size: b.Size}
		c.Bundles = append(c.Bundles, public[b])
	}
	list := func(bundles []*addressables.Bundle) (converted []*Bundle) {
		for _, b := range bundles {
			converted = append(converted, public[b])
		}
		return slices.Clip(converted)
	}
	for _, b := range read.Bundles {
		public[b].Dependencies = list(b.Dependencies)
	}
	lists := map[addressables.ListID][]*Bundle{}
	for _, a := range read.Addresses {
		if lists[a.List()] == nil {
			lists[a.List()] = list(a.Bundles)
		}
		c.Addresses = append(c.Addresses, Address{a.Address, a.GUID(), a.Labels(), a.Path, a.Type, lists[a.List()]})
	}
	return c, nil
}
