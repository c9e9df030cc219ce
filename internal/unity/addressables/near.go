package addressables

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
)

// foldersAbove is how far above a bundle its catalog is looked for.
const foldersAbove = 6

// Listing is a bundle of a catalog, and its file.
type Listing struct {
	Catalog *Found
	Placement
}

// Listings returns each bundle of each catalog.
func (b *Build) Listings() (listings []Listing) {
	for _, c := range b.Catalogs {
		for _, p := range b.Place(c) {
			listings = append(listings, Listing{c, p})
		}
	}
	return listings
}

// Listings returns what the catalogs in a file's folder, and in those above it, say of
// the file, which need not exist. For an app package, it is what its own catalogs
// say of all their bundles. The caller closes the build.
func Listings(ctx context.Context, file string) (*Build, []Listing, error) {
	if input.KindAt(file) == filekind.Zip {
		b, err := Scan(ctx, file)
		if err != nil {
			return nil, nil, err
		}
		return b, b.Listings(), nil
	}
	b, target := newBuild(), &File{Path: file}
	b.addAbove(target)
	if err := b.read(ctx, func(*File) bool { return false }); err != nil {
		return nil, nil, err
	}
	b.Absent = nil // the folders below the catalogs' were not listed
	return b, slices.DeleteFunc(b.Listings(), func(l Listing) bool {
		if l.File != target || l.Catalog.IsLeftover() {
			return true
		}
		// Other folders were not seen, so the location must end in all of the path from the catalog.
		below := strings.Count(target.Rel, "/") - strings.Count(l.Catalog.File.Rel, "/")
		return l.Catalog.Format != Manifest && commonTail(strings.ToLower(l.LoadPath()), folderOf(target)) < below
	}), nil
}

// addAbove adds the target, and those files beside and above it that may describe it.
func (b *Build) addAbove(target *File) {
	add := func(f *File) {
		absolute, _ := filepath.Abs(f.Path) // it fails only without a working folder
		f.Rel = strings.TrimPrefix(filepath.ToSlash(absolute), "/")
		b.add(f)
	}
	add(target)
	own, folder := filepath.Base(target.Path), filepath.Dir(target.Path)
	for level := range foldersAbove + 1 {
		entries, _ := os.ReadDir(folder) // a folder that cannot be listed holds nothing for us
		for _, entry := range entries {
			name := strings.ToLower(entry.Name())
			describes := name == settingsName || strings.Contains(name, "catalog") || level == 0 && entry.Name() == own+".manifest"
			file := &File{Path: filepath.Join(folder, entry.Name())}
			if !entry.IsDir() && (level > 0 || entry.Name() != own) && (describes || isNamedAsManifest(file)) {
				add(file)
			}
		}
		if absolute, _ := filepath.Abs(folder); absolute == filepath.Dir(absolute) {
			return
		}
		folder = filepath.Join(folder, "..")
	}
}
