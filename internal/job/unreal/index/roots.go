package index

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/glob"
)

// CompileRoots turns what a user types for the roots of source into patterns. A root may also be
// a reference copied in the editor, or the path of a file or folder in source as a shell completes it.
func CompileRoots(source string, roots []string) ([]glob.Pattern, error) {
	texts := make([]string, len(roots))
	for i, root := range roots {
		if below, ok := pathBelow(folderOfProject(source), root); ok {
			root = below
		}
		texts[i] = PackageOf(strings.TrimPrefix(strings.ReplaceAll(root, `\`, "/"), "./"))
	}
	return glob.CompileAll(texts)
}

// pathBelow returns the path of an existing file from a folder that it lies in.
func pathBelow(folder, file string) (string, bool) {
	if _, err := os.Stat(file); err != nil {
		return "", false
	}
	folder, folderErr := filepath.Abs(folder)
	file, fileErr := filepath.Abs(file)
	below, err := filepath.Rel(folder, file)
	return below, errors.Join(folderErr, fileErr, err) == nil && filepath.IsLocal(below)
}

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
