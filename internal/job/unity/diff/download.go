package diff

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

// maxDownloads is how many bundles the summary lists by their size.
const maxDownloads = 8

// download is what a player that has cached all of the old build must fetch of the new.
type download struct {
	bundles []*fetched // largest first
	// unknownSizes counts those that a manifest lists and that are not at hand.
	unknownSizes int
	// uncached are as before, but have no hash, so they are fetched each time.
	uncached []*fetched
	// overlooked have changed and kept their hash, so the cache takes them for the old ones.
	overlooked []*fetched
	// unexplained counts the bundles that are shown without a cause.
	unexplained int
	// bundlesWith counts the bundles that have an object among their largest changes.
	bundlesWith map[changedObject]int
}

// fetched is a bundle that players get over the network.
type fetched struct {
	addressables.Bundle
	file   string   // its path, if it is a file on disk
	scopes []string // of the catalogs that list it

	previous *fetched // its version in the old build, if it has one
	cause    cause
	apart    bool // the cause comes from a comparison with previous that the output does not show
}

// cacheKey is what a player's cache knows a bundle by. The file's name is no part of it.
func (b *fetched) cacheKey() [2]string { return [2]string{cmp.Or(b.CacheName, b.Name), b.Hash} }

// names returns what the versions of a bundle have in common, the surer first.
func (b *fetched) names() (names [][2]string) {
	stem := withoutHashes(b.Name)
	if strings.HasPrefix(stem+".", hashMark+".") { // a name that is only a hash says nothing
		stem = b.Name
	}
	for _, scope := range b.scopes {
		names = append(names, [2]string{scope, cmp.Or(b.CacheName, b.Name)}, [2]string{scope, stem})
	}
	return names
}

// scopeOf tells the catalogs of one platform from those of another, whose bundles have the same names.
// It is the catalog's folder, without the name of an app package or the numbers of a version.
func scopeOf(catalog *addressables.File) string {
	folder := path.Dir(strings.TrimPrefix(catalog.Rel, catalog.Input()+"/"))
	return strings.Join(strings.FieldsFunc(folder, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// downloaded returns the bundles that a build's players fetch, each once.
func downloaded(build *addressables.Build) (inOrder []*fetched, byKey map[[2]string]*fetched) {
	byKey = map[[2]string]*fetched{}
	for _, l := range build.Listings() {
		if !l.Catalog.IsDownloaded(l.Bundle) || l.Catalog.IsLeftover() {
			continue
		}
		b := &fetched{Bundle: *l.Bundle, file: fileOf(l), scopes: []string{scopeOf(l.Catalog.File)}}
		if known := byKey[b.cacheKey()]; known != nil {
			known.file, known.scopes = cmp.Or(known.file, b.file), slices.Compact(append(known.scopes, b.scopes...))
			continue
		}
		if b.Size == 0 && l.File != nil {
			b.Size = l.File.Size()
		}
		inOrder, byKey[b.cacheKey()] = append(inOrder, b), b
	}
	return inOrder, byKey
}

// fileOf returns the path of a listed bundle, or "". If the catalog is a side by itself, the bundle may lie beside it.
func fileOf(l addressables.Listing) string {
	file := l.File
	if file == nil && l.Catalog.File.Entry == nil && filepath.IsLocal(l.Name) {
		beside := filepath.Join(filepath.Dir(l.Catalog.File.Path), l.Name)
		if info, err := os.Stat(beside); err == nil && info.Mode().IsRegular() && info.Size() == l.Size {
			return beside
		}
	}
	if file == nil || file.Entry != nil {
		return ""
	}
	return file.Path
}

func newDownload(builds both[*addressables.Build]) *download {
	d, previous := new(download), map[[2]string]*fetched{}
	olds, cached := downloaded(builds.old)
	wanted, _ := downloaded(builds.new)
	if len(wanted) == 0 {
		return nil // all its content is inside the player
	}
	for _, b := range olds {
		for _, name := range b.names() {
			previous[name] = b
		}
	}
	for _, b := range wanted {
		old := cached[b.cacheKey()]
		differs := old != nil && old.CRC != 0 && b.CRC != 0 && old.CRC != b.CRC
		switch {
		case old == nil:
			for _, name := range b.names() {
				b.previous = cmp.Or(b.previous, previous[name])
			}
			d.bundles = append(d.bundles, b)
		case !b.IsCached():
			d.uncached = append(d.uncached, b)
		case differs:
			d.overlooked = append(d.overlooked, b)
		}
		if old == nil && b.Size == 0 {
			d.unknownSizes++
		}
	}
	slices.SortStableFunc(d.bundles, func(a, b *fetched) int { return cmp.Compare(b.Size, a.Size) })
	return d
}

func sizeOf(bundles []*fetched) (size int64) {
	for _, b := range bundles {
		size += b.Size
	}
	return size
}

func (d *download) subject() diff.Subject {
	list := func(bundles []*fetched) diff.Value {
		return diff.LazyList(len(bundles), func(i int) diff.Value {
			b := bundles[i]
			return diff.Struct(append([]diff.Member{member("name", diff.Text(b.Name)), member("size", diff.Int(b.Size))}, b.cause.members()...)...)
		})
	}
	return diff.Subject{Kind: "download", Attrs: []diff.Member{
		member("bundles", diff.Int(int64(len(d.bundles)))), member("bytes", diff.Int(sizeOf(d.bundles))),
		member("files", list(d.bundles)), member("unknownSizes", diff.Int(int64(d.unknownSizes))),
		member("uncached", list(d.uncached)), member("sameHash", list(d.overlooked)),
	}}
}

func (d *download) appendSummary(dst []byte, all bool) []byte {
	const indent = "          "
	if len(d.bundles) == 0 {
		dst = append(dst, "Download: nothing that a player has not cached\n"...)
	} else {
		dst = fmt.Appendf(dst, "Download: %s in %s\n", textfmt.Size(sizeOf(d.bundles)), textfmt.Count(len(d.bundles), "bundle"))
	}
	for i, b := range d.bundles {
		if i == maxDownloads && !all {
			dst = fmt.Appendf(dst, "%s... and %d more; --all lists them\n", indent, len(d.bundles)-i)
			break
		}
		dst = fmt.Appendf(dst, "%s%-11s %s\n", indent, cmp.Or(sizeIfKnown(b.Size), "?"), textfmt.Safe(b.Name))
		for _, line := range d.causeLines(b) {
			dst = fmt.Appendf(dst, "%s%-13s %s\n", indent, "", textfmt.Safe(line))
		}
	}
	if d.unexplained > 0 {
		dst = fmt.Appendf(dst, "%sTo say what changed in %s, both versions must be at hand and readable.\n", indent, textfmt.Count(d.unexplained, "bundle"))
	}
	if d.unknownSizes > 0 {
		dst = fmt.Appendf(dst, "%sThe total lacks %s whose size is not known.\n", indent, textfmt.Count(d.unknownSizes, "bundle"))
	}
	if len(d.uncached) > 0 {
		dst = fmt.Appendf(dst, "%sCaching is off for %s, which are fetched each time: %s.\n",
			indent, textfmt.Count(len(d.uncached), "more bundle"), textfmt.Size(sizeOf(d.uncached)))
	}
	if len(d.overlooked) > 0 {
		var names []string
		for _, b := range d.overlooked {
			names = append(names, b.Name)
		}
		dst = fmt.Appendf(dst, "%sThe CRC changed and the hash did not, so a cached copy passes for new, of %s.\n",
			indent, textfmt.Safe(someOf(names, "bundle")))
	}
	return dst
}
