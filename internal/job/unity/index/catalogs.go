package index

import (
	"context"
	"errors"

	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

// catalogs reads the Addressables catalogs at root that some player loads. A manifest has no addresses.
func catalogs(ctx context.Context, root string) ([]index.Catalog, error) {
	build, err := addressables.Scan(ctx, root)
	if err != nil {
		return nil, err
	}
	defer build.Close()
	var all []index.Catalog
	for _, found := range build.Catalogs {
		if found.Format != addressables.Manifest && !found.IsLeftover() {
			all = append(all, catalogRows(found, build.Place(found)))
		}
	}
	for _, problem := range build.Problems {
		if unread, ok := errors.AsType[addressables.FileError](problem); ok {
			all = append(all, index.Catalog{Input: unread.File.Input(), Path: unread.File.Rel, Problem: problem})
		}
	}
	return all, nil
}

func catalogRows(found *addressables.Found, placed []addressables.Placement) index.Catalog {
	c := index.Catalog{Input: found.File.Input(), Path: found.File.Rel, Addresses: make([]index.Address, len(found.Addresses))}
	positions := map[*addressables.Bundle]int{}
	for i, p := range placed {
		b := index.CatalogBundle{Name: p.Name, Location: p.Location, Size: p.Size, Local: p.IsLocal()}
		if p.File != nil {
			b.Input, b.Path = p.File.Input(), p.File.Rel
		}
		positions[p.Bundle], c.Bundles = i, append(c.Bundles, b)
	}
	lists := map[addressables.ListID]int{nil: -1}
	for i, a := range found.Addresses {
		if _, known := lists[a.List()]; !known {
			list := make([]int, len(a.Bundles))
			for j, b := range a.Bundles {
				list[j] = positions[b]
			}
			lists[a.List()], c.Lists = len(c.Lists), append(c.Lists, list)
		}
		c.Addresses[i] = index.Address{Name: a.Address, GUID: a.GUID(), Type: a.ShortType(), Path: a.Path, Labels: a.Labels(), List: lists[a.List()]}
	}
	for _, l := range found.Labels() {
		c.Labels = append(c.Labels, index.Label{Name: l.Name, Addresses: int64(l.Addresses), Bundles: int64(l.Bundles), Size: l.Size})
	}
	return c
}
