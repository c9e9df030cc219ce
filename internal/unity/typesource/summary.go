package typesource

import (
	"iter"
	"slices"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/tpk"
)

// Summary is one thing that a source offers: a class database, or else trees to borrow.
type Summary struct {
	Path     string
	Database *tpk.Database
	Trees    int
}

// Summarize yields each class database in a file or folder, and then one count
// of its other trees. What cannot be used is yielded as an error.
func Summarize(path string) iter.Seq2[Summary, error] {
	return func(yield func(Summary, error) bool) {
		all, empty := newCatalog(), true
		for file, err := range parallel.Map(0, slices.Values(input.Expand([]string{path})), readContents) {
			empty = !all.add(file) && err == nil && empty
			if err != nil && !yield(Summary{}, err) {
				return
			}
		}
		for _, d := range all.databases {
			if !yield(Summary{Path: d.path, Database: d.Database}, nil) {
				return
			}
		}
		if trees := len(all.byHash) + len(all.references) + len(all.extracted); trees > 0 {
			yield(Summary{Path: path, Trees: trees}, nil)
		} else if empty {
			yield(Summary{}, errNoTrees(path))
		}
	}
}
