// Package review tells what changed in Unreal packages as a reviewer would ask for
// it: in the editor's words, most important first, and with one line for what does
// not matter. Given one revision, it outlines it in the same terms.
//
// A change is left out only if a rule in noise.go names it. What is not understood is shown.
package review

import (
	"context"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unreal/diff"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// Options say how to read the packages and write the result.
type Options struct {
	sources.Hints
	Markdown bool
	All      bool // cut no list of details short
	Jobs     int
	Colour   textfmt.Colour
}

// Run reviews the change from one package, folder or container to another. It tells
// the reporter that it found something only if a change matters.
func Run(ctx context.Context, w io.Writer, oldPath, newPath string, o Options, reporter status.Reporter) error {
	wrote := false
	err := diff.Visit(ctx, w, oldPath, newPath, diff.Options{Hints: o.Hints, Jobs: o.Jobs}, reporter, func(p *diff.Pair, out *parallel.Buffer) bool {
		r := compare(p, o.All)
		if !r.isEmpty() {
			o.write(out, r)
			out.After(func() { wrote = true })
		}
		return r.matters()
	})
	if err == nil && !wrote {
		reporter.Notef("no change that matters")
	}
	return err
}

// Outline writes the graphs and contents of every package in and below a path. A single
// file is not named, since git hands a text converter a temporary one.
func Outline(ctx context.Context, w io.Writer, path string, o Options, reporter status.Reporter) error {
	set := sources.Find([]string{path}, o.Hints)
	defer set.Close()
	if err := set.Missing(); err != nil {
		return err
	}
	run := outcome.New(reporter)
	progress := reporter.Progress("Outlining", int64(len(set.Packages)))
	err := parallel.Stream(w, o.Jobs, slices.Values(set.Packages), func(in search.Input, out *parallel.Buffer) error {
		defer progress.Add(1)
		if err := ctx.Err(); err != nil {
			return err
		}
		p, err := outcome.Open(in, o.Hints, ".uexp")
		if err != nil {
			out.After(func() { run.NotOpened(in.File, err) })
			return nil
		}
		defer p.Close()
		d := object.NewDecoder(p.File, o.Mappings)
		r := outline(&diff.Revision{File: d.File, Decode: func(export int) *object.Object { return p.Decode(d, export) }})
		lines, err := render.BulkChecksums(p.File)
		p.Damaged(err)
		for _, line := range lines {
			r.section(unread, "").add("", 0, line)
		}
		if !set.IsFile() {
			r.title = in.Rel
		}
		o.write(out, r)
		out.After(func() { run.Report(p) })
		return nil
	})
	if err != nil {
		return err
	}
	return run.Finish(set.Listing)
}
