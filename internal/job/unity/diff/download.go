package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

// maxDownloads is how many bundles the summary lists by their size.
const maxDownloads = 8

// download is what a player that has cached all of the old build must fetch of the new.
type download struct {
	bundles []*addressables.Bundle // largest first
	// unknownSizes counts those that a manifest lists and that are not at hand.
	unknownSizes int
	// uncached are as before, but have no hash, so they are fetched each time.
	uncached []*addressables.Bundle
	// overlooked have changed and kept their hash, so the cache takes them for the old ones.
	overlooked []*addressables.Bundle
}

// cacheKey is what a player's cache knows a bundle by. The file's name is no part of it.
func cacheKey(b *addressables.Bundle) [2]string {
	return [2]string{cmp.Or(b.CacheName, b.Name), b.Hash}
}

// downloaded returns the bundles that a build's players fetch, each once.
func downloaded(build *addressables.Build) (inOrder []*addressables.Bundle, byKey map[[2]string]*addressables.Bundle) {
	byKey = map[[2]string]*addressables.Bundle{}
	for _, l := range build.Listings() {
		if !l.Catalog.IsDownloaded(l.Bundle) || l.Catalog.IsLeftover() || byKey[cacheKey(l.Bundle)] != nil {
			continue
		}
		b := *l.Bundle
		if b.Size == 0 && l.File != nil {
			b.Size = l.File.Size()
		}
		inOrder, byKey[cacheKey(&b)] = append(inOrder, &b), &b
	}
	return inOrder, byKey
}

func newDownload(builds both[*addressables.Build]) *download {
	d := new(download)
	_, cached := downloaded(builds.old)
	wanted, _ := downloaded(builds.new)
	if len(wanted) == 0 {
		return nil // all its content is inside the player
	}
	for _, b := range wanted {
		old := cached[cacheKey(b)]
		differs := old != nil && old.CRC != 0 && b.CRC != 0 && old.CRC != b.CRC
		switch {
		case old == nil:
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
	slices.SortStableFunc(d.bundles, func(a, b *addressables.Bundle) int { return cmp.Compare(b.Size, a.Size) })
	return d
}

func (d *download) subject() diff.Subject {
	list := func(bundles []*addressables.Bundle) diff.Value {
		return diff.LazyList(len(bundles), func(i int) diff.Value {
			return diff.Struct(member("name", diff.Text(bundles[i].Name)), member("size", diff.Int(bundles[i].Size)))
		})
	}
	return diff.Subject{Kind: "download", Attrs: []diff.Member{
		member("bundles", diff.Int(int64(len(d.bundles)))), member("bytes", diff.Int(addressables.TotalSize(d.bundles))),
		member("files", list(d.bundles)), member("unknownSizes", diff.Int(int64(d.unknownSizes))),
		member("uncached", list(d.uncached)), member("sameHash", list(d.overlooked)),
	}}
}

func (d *download) appendSummary(dst []byte, all bool) []byte {
	const indent = "          "
	if len(d.bundles) == 0 {
		dst = append(dst, "Download: nothing that a player has not cached\n"...)
	} else {
		dst = fmt.Appendf(dst, "Download: %s in %s\n", textfmt.Size(addressables.TotalSize(d.bundles)), textfmt.Count(len(d.bundles), "bundle"))
	}
	for i, b := range d.bundles {
		if i == maxDownloads && !all {
			dst = fmt.Appendf(dst, "%s... and %d more; --all lists them\n", indent, len(d.bundles)-i)
			break
		}
		dst = fmt.Appendf(dst, "%s%-11s %s\n", indent, cmp.Or(sizeIfKnown(b.Size), "?"), textfmt.Safe(b.Name))
	}
	if d.unknownSizes > 0 {
		dst = fmt.Appendf(dst, "%sThe total lacks %s whose size is not known.\n", indent, textfmt.Count(d.unknownSizes, "bundle"))
	}
	if len(d.uncached) > 0 {
		dst = fmt.Appendf(dst, "%sCaching is off for %s, which are fetched each time: %s.\n",
			indent, textfmt.Count(len(d.uncached), "more bundle"), textfmt.Size(addressables.TotalSize(d.uncached)))
	}
	if len(d.overlooked) > 0 {
		dst = fmt.Appendf(dst, "%sThe CRC changed and the hash did not, so a cached copy passes for new, of %s.\n",
			indent, textfmt.Safe(someOf(addressables.Names(d.overlooked), "bundle")))
	}
	return dst
}
