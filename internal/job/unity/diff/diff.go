// Package diff compares two Unity files or builds, object by object.
//
// It makes two passes. The first pairs files and objects, and keeps only the
// names and IDs that changed. The second compares values, and can then tell
// what any pointer in the build points at without opening another file.
package diff

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/tally"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

// Options say how builds are read and how their differences are shown.
type Options struct {
	scan.Options
	JSON   bool
	Colour textfmt.Colour
	All    bool // leave nothing out of the text
}

// Result is what a comparison found besides the changes.
type Result struct {
	Differs        bool // in content; how it is stored does not count
	WithoutTrees   int  // changed objects that could only be compared as bytes
	WithoutStreams int  // objects whose streamed bytes were not there to compare
}

// Tell says what could not be compared in full. The remedy is for missing type trees.
func (result Result) Tell(r status.Reporter, remedy string) {
	if result.WithoutTrees > 0 {
		r.Notef("%s compared as bytes for want of type trees%s", textfmt.Count(result.WithoutTrees, "object"), status.Hint("; "+remedy))
	}
	if result.WithoutStreams > 0 {
		r.Notef("the streamed bytes of %s were not compared, as a .resS or .resource file is missing", textfmt.Count(result.WithoutStreams, "object"))
	}
}

// both holds the old and the new of something.
type both[T any] struct{ old, new T }

// Run writes the differences between two files or folders to w, and reports damage
// to r. It fails only if a side cannot be read at all, or w cannot be written.
func Run(ctx context.Context, w io.Writer, oldRoot, newRoot string, options Options, r status.Reporter) (Result, error) {
	return (&run{ctx: ctx, options: options, reporter: r}).compare(w, oldRoot, newRoot)
}

// run is one comparison of two builds.
type run struct {
	ctx      context.Context
	options  Options
	reporter status.Reporter
	// each, if set, gets the changes as data, in order, and nothing is written.
	each func(Change)

	links    links
	scripts  both[*scriptFinder]
	catalogs catalogs
	causes   map[string]cause // by the path of the new input
}

func (r *run) compare(w io.Writer, oldRoot, newRoot string) (Result, error) {
	inputs, err := listBoth(oldRoot, newRoot)
	if err != nil {
		return Result{}, err
	}
	total := totals{disk: both[int64]{scan.TotalSize(inputs.old), scan.TotalSize(inputs.new)}}
	progress := r.reporter.Progress("comparing", 2*(total.disk.old+total.disk.new)) // for the two passes
	pairs := pairInputs(inputs.old, inputs.new, r.options.Options)
	if len(pairs) == 1 {
		pairs[0].staysOpen = true
		defer pairs[0].close()
	}
	if err := r.linkAll(pairs, progress); err != nil {
		return Result{}, err
	}
	r.links = newLinks(pairs)
	r.scripts = both[*scriptFinder]{&scriptFinder{root: oldRoot, open: r.options.Open}, &scriptFinder{root: newRoot, open: r.options.Open}}
	defer r.scripts.old.close()
	defer r.scripts.new.close()
	traceRenames(pairs)
	if r.catalogs, err = r.compareCatalogs(oldRoot, newRoot); err != nil {
		return Result{}, err
	}
	total.download, r.causes = r.catalogs.download, map[string]cause{}
	troubles := tally.New(r.reporter)
	err = parallel.Stream(w, r.options.Jobs, slices.Values(pairs), func(p *inputPair, out *parallel.Buffer) error {
		c := &comparison{run: r, inputPair: p, out: out, printer: r.printer()}
		err := c.compareInputs()
		out.After(func() {
			total.add(c.totals)
			c.noteCause()
			for _, problem := range c.problems {
				troubles.Damaged(cmp.Or(p.new, p.old).Path.Path, problem)
			}
			progress.Add(p.size())
		})
		return cmp.Or(err, r.ctx.Err())
	})
	if err = cmp.Or(err, troubles.Finish(nil)); err != nil {
		return total.Result, err
	}
	if total.Differs {
		r.reporter.Found()
	}
	if total.Differs && total.download != nil {
		r.explain(total.download)
	}
	if err := r.writeCatalogs(w, r.catalogs, total.Differs); err != nil {
		return total.Result, err
	}
	_, err = w.Write(total.appendSummary(nil, r.options, troubles.Clean()))
	return total.Result, err
}

func listBoth(oldRoot, newRoot string) (both[[]scan.Input], error) {
	olds, oldErr := list(oldRoot)
	news, newErr := list(newRoot)
	err := cmp.Or(oldErr, newErr)
	// One side may be an empty folder, as before a first build.
	if err == nil && scan.RequireUnity(oldRoot, olds) != nil && !scan.HoldsCatalog(olds) && !scan.HoldsCatalog(news) {
		err = scan.RequireUnity(newRoot, news)
	}
	return both[[]scan.Input]{olds, news}, err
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
	if addressables.IsCatalog(root) {
		// It is compared like one in a folder, and pairs with a catalog of any name.
		inputs[0].Named, inputs[0].Rel = false, namedCatalog
		return inputs, nil
	}
	_, err = inputs[0].Identify()
	return inputs, err
}

func (r *run) printer() printer {
	p := printer{diff.Style{JSON: r.options.JSON, Colour: r.options.Colour, MaxFields: diff.DefaultMaxFields}, r.each != nil}
	if r.options.All {
		p.MaxFields = 0
	}
	return p
}

// couples returns each new item with its old partner, then the old items that have
// none. The zero value stands for a missing side.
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
