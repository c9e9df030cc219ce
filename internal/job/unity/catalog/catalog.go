// Package catalog shows Addressables catalogs and AssetBundleManifests, and keeps
// them true when a bundle is edited.
package catalog

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/tally"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

// Options say what to show.
type Options struct {
	JSON bool
	// Keys, if there are any, select the addresses that have such a key, and the bundles that they need.
	Keys []glob.Pattern
}

// Run writes the catalog at root, or those of the folder or app package that it is.
func Run(ctx context.Context, w io.Writer, root string, o Options, r status.Reporter) error {
	build, err := open(ctx, root)
	if err != nil {
		return err
	}
	defer build.Close()
	troubles, separator := tally.New(r), ""
	for _, err := range build.Problems {
		troubles.Unreadable(err)
	}
	for _, found := range build.Catalogs {
		selected := o.selectFrom(found.Catalog)
		if selected == nil {
			continue
		}
		troubles.Done()
		if o.JSON {
			err = writeJSON(ctx, w, found.File.Path, selected)
		} else {
			err = writeText(w, separator, found.File.Path, selected)
		}
		if err != nil {
			return err
		}
		separator = "\n"
	}
	if len(build.Catalogs) > 0 {
		return troubles.Finish(fmt.Errorf("%s: no address, GUID or label matches", root))
	}
	return troubles.Finish(fmt.Errorf("%s: holds no Addressables catalog or AssetBundleManifest", root))
}

func open(ctx context.Context, root string) (*addressables.Build, error) {
	if info, err := os.Stat(root); err == nil && info.IsDir() || input.KindAt(root) == filekind.Zip {
		return addressables.Scan(ctx, root)
	}
	file := &addressables.File{Path: root}
	c, err := file.Parse()
	if kind, _ := filekind.Refused(err); kind == filekind.Bundle {
		return nil, status.Advise(fmt.Errorf("%s: this bundle holds no catalog", root), "name the build's folder, and its catalogs are found")
	}
	build := new(addressables.Build)
	if err != nil {
		build.Problems = []error{err}
	} else {
		build.Catalogs = []*addressables.Found{{Catalog: c, File: file}}
	}
	return build, nil
}

// selectFrom returns the part of a catalog that the keys select, or nil if that is nothing.
func (o Options) selectFrom(c *addressables.Catalog) *addressables.Catalog {
	if len(o.Keys) == 0 {
		return c
	}
	part := addressables.Catalog{Format: c.Format, Version: c.Version, Bundled: c.Bundled}
	var needed addressables.Needs
	for _, a := range c.Addresses {
		if slices.ContainsFunc(o.Keys, func(p glob.Pattern) bool { return p.Match(a.Address) || slices.ContainsFunc(a.Keys, p.Match) }) {
			part.Addresses = append(part.Addresses, a)
			needed.Add(a)
		}
	}
	if len(part.Addresses) == 0 {
		return nil
	}
	part.Bundles = needed.Bundles
	return &part
}
