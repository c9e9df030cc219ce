// Package diff compares two Unity files or builds, object by object.
//
// It makes two passes. The first pairs files and objects, and keeps only the
// names and IDs that changed. The second compares values, and can then tell
// what any pointer in the build points at without opening another file.
package diff

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
)

// Options say how builds are read and how their differences are shown.
type Options struct {
	scan.Options
	JSON   bool
	Colour textfmt.Colour
	All    bool // leave nothing out of the text
}

// Result is what a comparison found besides what it wrote.
type Result struct {
	Differs        bool    // in content; how it is stored does not count
	WithoutTrees   int     // changed objects that could only be compared as bytes
	WithoutStreams int     // objects whose streamed bytes were not there to compare
	Problems       []error // damage, each naming its file
}

// both holds the old and the new of something.
type both[T any] struct{ old, new T }

// Compare writes the differences between two files or folders to w. It fails
// only if a side cannot be read at all, or w cannot be written.
func Compare(w io.Writer, oldRoot, newRoot string, options Options) (Result, error) {
	olds, oldErr := list(oldRoot)
	news, newErr := list(newRoot)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return Result{}, err
	}
	// One side may be an empty folder, as before a first build.
	if err := scan.RequireUnity(newRoot, news); err != nil && scan.RequireUnity(oldRoot, olds) != nil {
		return Result{}, err
	}
	pairs := pairInputs(olds, news, options.Open)
	progress := options.Begin(slices.Concat(olds, news, olds, news))
	if err := survey(pairs, options.Open, progress); err != nil {
		return Result{}, err
	}
	links := newLinks(pairs)
	total := tally{disk: both[int64]{scan.TotalSize(olds), scan.TotalSize(news)}}
	err := parallel.Stream(w, 0, slices.Values(pairs), func(p *inputPair, out *parallel.Buffer) error {
		c := newComparison(p, links, options, out)
		err := c.run()
		c.Problems = scan.Condense(cmp.Or(p.new, p.old).Path.Path, c.Problems)
		out.After(func() {
			total.add(c.tally)
			progress(p.size())
		})
		return err
	})
	if err == nil {
		_, err = w.Write(total.appendSummary(nil, options))
	}
	return total.Result, err
}

// list returns the inputs of one side. Git passes the null device for a side
// that does not exist.
func list(root string) ([]scan.Input, error) {
	if root == "/dev/null" || strings.EqualFold(root, os.DevNull) {
		return nil, nil
	}
	inputs, err := scan.List(root)
	if err != nil || len(inputs) != 1 || inputs[0].Path.Path != root {
		return inputs, err
	}
	_, err = inputs[0].Identify()
	return inputs, err
}

func (o Options) style() diff.Style {
	style := diff.Style{JSON: o.JSON, Colour: o.Colour, MaxFields: diff.DefaultMaxFields}
	if o.All {
		style.MaxFields = 0
	}
	return style
}

// couples returns each new item with its old partner, then the old items left
// single. The zero value stands for a missing side.
func couples[T any](p diff.Pairing, olds, news []T) []both[T] {
	all := make([]both[T], len(news))
	for j, item := range news {
		all[j].new = item
		if p.Old[j] >= 0 {
			all[j].old = olds[p.Old[j]]
		}
	}
	for i, item := range olds {
		if p.New[i] < 0 {
			all = append(all, both[T]{old: item})
		}
	}
	return all
}
