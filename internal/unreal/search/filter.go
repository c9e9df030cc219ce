package search

import (
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/glob"
)

// Filtered reports whether the filters have left out a package.
func (p *Path) Filtered() bool { return p.filtered }

// passes reports whether a package fits the filters. It lies at rel in its container or folder.
func (p *Path) passes(f *File, rel string) bool {
	fits := len(p.Filters) == 0 || slices.ContainsFunc(p.Filters, func(pattern glob.Pattern) bool { return p.fits(pattern, f, rel) })
	p.filtered = p.filtered || !fits
	return fits
}

func (p *Path) fits(pattern glob.Pattern, f *File, rel string) bool {
	matches := func(name string) bool { return pattern.Match(name) || pattern.Match(withoutExtension(name)) }
	switch text := pattern.String(); {
	case matches(path.Base(rel)):
		return true
	case !strings.ContainsAny(text, "/*"):
		return false
	case matches(rel):
		return true
	case !strings.Contains(text, "/") && text[0] != '*':
		return false
	}
	return matches(strings.TrimPrefix(f.GamePath(), "/")) || matches(p.NameByPlace(f))
}

// FitsFilters reports whether one of [Listing.Others] would be listed if it were a package.
func (in Input) FitsFilters() bool { return in.path.passes(in.File, in.Rel) }
