package index

import (
	"fmt"
	"path"
	"slices"

	"github.com/assetlens/assetlens/internal/base/glob"
)

// matches reports whether a pattern fits a package's name or file, the last part of either, or a folder above.
func (it *item) matches(pattern glob.Pattern) bool {
	for _, name := range []string{it.name, it.Path} {
		if pattern.Match(path.Base(name)) {
			return true
		}
		for ; name != "." && name != "/"; name = path.Dir(name) {
			if pattern.Match(name) || pattern.Match(name+"/") {
				return true
			}
		}
	}
	return false
}

// requireRoots fails for a mistyped root, which would make all that it needs look unused.
func (p *project) requireRoots(source string) error {
	for _, pattern := range p.Roots {
		if !slices.ContainsFunc(p.items, func(it item) bool { return it.isPackage() && it.matches(pattern) }) {
			return fmt.Errorf("%s: no package matches the root %q", source, pattern.String())
		}
	}
	return nil
}
