// Package dump prints the packages that a user names.
package dump

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/object"
)

// Options says what to print, and how.
type Options struct {
	render.Sections
	sources.Hints
	JSON bool

	WriteTable render.TableWriter // for the tables as text
}

type run struct {
	Options
	c       *cli.Context
	several bool
	outcome *sources.Outcome
}

// Run prints every package in and below the context's arguments.
func Run(c *cli.Context, options Options) error {
	set := sources.Find(c.Args, options.Hints)
	defer set.Close()
	if err := set.Missing(c.Args); err != nil {
		return err
	}
	r := &run{Options: options, c: c, several: !set.IsFile(), outcome: sources.NewOutcome(c)}
	progress := c.Progress("Dumping", int64(len(set.Packages)))
	err := parallel.Stream(c.Stdout, c.Jobs, slices.Values(set.Packages), func(p sources.Package, out *parallel.Buffer) error {
		defer progress.Add(1)
		return r.dump(p, out)
	})
	if err != nil {
		return err
	}
	return r.outcome.Finish(set)
}

func (r *run) dump(p sources.Package, out *parallel.Buffer) error {
	f, err := p.Open(r.Hints)
	if err != nil {
		out.After(func() { r.outcome.Unreadable(&p, err) })
		return nil
	}
	defer f.Close()
	troubles := sources.CheckTables(p.Label(), f, r.Hints)
	shown := render.Package{Label: p.Label(), File: f, WriteTable: r.WriteTable}
	if r.Properties {
		types := profile.Begin(profile.Types)
		d := object.NewDecoder(f, r.Mappings)
		types.End()
		shown.File, shown.Decode = d.File, func(export int) *object.Object {
			defer profile.Begin(profile.Decode).End()
			d.Env.Recycle()
			return troubles.Decode(d, export)
		}
	}
	err = r.render(out, shown)
	out.After(func() { r.outcome.Done(troubles) })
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
	err := render.Text(out, shown, r.Sections, r.c.Colour)
	if r.several {
		out.B = append(out.B, '\n')
	}
	return err
}
