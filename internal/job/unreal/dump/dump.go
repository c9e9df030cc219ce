// Package dump prints the packages that a user names.
package dump

import (
	"context"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// Options says what to print, and how.
type Options struct {
	render.Sections
	sources.Hints
	Filters []glob.Pattern // if there are any, only the packages that fit one
	JSON    bool
	Jobs    int
	Colour  textfmt.Colour

	BulkChecksums  bool               // end the text with a checksum of the bulk data outside the exports
	QuoteLargeInts bool               // in JSON, write integers that a double would round as strings
	WriteTable     render.TableWriter // needed for the names, imports and exports as text
}

type run struct {
	Options
	several bool
	outcome *outcome.Run
}

// Run prints every package in and below paths.
func Run(ctx context.Context, w io.Writer, paths []string, options Options, reporter status.Reporter) error {
	set := sources.FindMatching(paths, options.Filters, options.Hints)
	defer set.Close()
	if err := set.Missing(); err != nil {
		return err
	}
	r := &run{Options: options, several: !set.IsFile(), outcome: outcome.New(reporter)}
	progress := reporter.Progress("Dumping", int64(len(set.Packages)))
	err := parallel.Stream(w, r.Jobs, slices.Values(set.Packages), func(in search.Input, out *parallel.Buffer) error {
		defer progress.Add(1)
		if err := ctx.Err(); err != nil {
			return err
		}
		return r.dump(in, out)
	})
	if err != nil {
		return err
	}
	return r.outcome.Finish(set.Listing)
}

func (r *run) dump(in search.Input, out *parallel.Buffer) error {
	var siblings []string
	if r.Properties {
		siblings = []string{".uexp"}
	}
	p, err := outcome.Open(in, r.Hints, siblings...)
	if err != nil {
		out.After(func() { r.outcome.NotOpened(in.File, err) })
		return nil
	}
	defer p.Close()
	shown := render.Package{Label: in.Label(), File: p.File, WriteTable: r.WriteTable, QuoteLargeInts: r.QuoteLargeInts}
	if r.Properties {
		types := profile.Begin(profile.Types)
		d := object.NewDecoder(p.File, r.Mappings)
		types.End()
		shown.File, shown.Decode = d.File, func(export int) *object.Object {
			defer profile.Begin(profile.Decode).End()
			d.Env.Recycle()
			return p.Decode(d, export)
		}
	}
	err = r.render(out, shown)
	if r.BulkChecksums && !r.JSON {
		lines, unread := render.BulkChecksums(p.File)
		p.Damaged(unread)
		for _, line := range lines {
			out.B = append(append(out.B, line...), '\n')
		}
	}
	out.After(func() { r.outcome.Report(p) })
	return err
}

func (r *run) render(out *parallel.Buffer, shown render.Package) error {
	defer profile.Begin(profile.Format).End()
	if r.JSON {
		return render.JSON(out, shown, r.Sections)
	}
	// Git hands a text converter a temporary file, whose name must not show as a change.
	if !r.several && r.Sections == (render.Sections{Properties: true}) {
		shown.Label = ""
	}
	err := render.Text(out, shown, r.Sections, r.Colour)
	if r.several {
		out.B = append(out.B, '\n')
	}
	return err
}
