// Package export writes the pictures, text and other content of Unity objects as
// ordinary files. To add a class, add a case to converterOf in classes.go.
package export

import (
	"cmp"
	"context"
	"io"
	"iter"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/exported"
	"github.com/assetlens/assetlens/internal/job/extract"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/unity/content"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Options say what to export, and where to.
type Options struct {
	inputs.Options
	Output         string // the folder
	Raw            bool   // write the stored bytes of every object, and convert none
	JSON           bool   // write a record for each object
	QuoteLargeInts bool
}

type exporter struct {
	Options
	atlases  content.AtlasFinder
	paths    *assetPaths
	report   *report
	pictures exported.Pictures
}

// Run exports the objects of the file or folder at path. Records go to w.
func Run(ctx context.Context, w io.Writer, path string, o Options, r status.Reporter) error {
	// A folder is opened as one build, since a sprite's texture may be in another bundle.
	build, err := assets.Open(path, o.Assets...)
	if err != nil {
		return err
	}
	defer build.Close()
	folder, err := extract.Create(o.Output, path)
	if err != nil {
		return err
	}
	defer folder.Discard()

	run := inputs.Over(ctx, path, build.Files(), o.Options, r)
	x := &exporter{Options: o, atlases: content.AtlasesIn(build.Files()), paths: newAssetPaths(build), report: newReport(w, run, o, r)}
	if err := cmp.Or(folder.Write(ctx, o.Jobs, x.items(run)), ctx.Err(), x.report.Err()); err != nil {
		return err
	}
	if err := run.Finish(); err != nil {
		return err
	}
	return x.report.Finish(folder, o.Output, x.report.remarks)
}

// A task is an object to convert, or else something to report in its turn.
type task struct {
	*exporter
	object  *assets.Object
	convert converter
	sprites *content.Sprites // of the object's file
	asset   assetPath
	notice  func()
}

// items prepares the objects on all threads, since a file's name depends on its content.
func (x *exporter) items(run *inputs.Run) iter.Seq[extract.Item] {
	tasks := func(yield func(task) bool) {
		for file := range run.Ahead() {
			if !yield(task{notice: file.Report}) || file.File != nil && !x.tasksOf(file, yield) {
				return
			}
		}
	}
	return func(yield func(extract.Item) bool) {
		for item := range parallel.Map(x.Jobs, tasks, func(t task) (extract.Item, error) { return t.item(), nil }) {
			if x.report.Broken() || !yield(item) {
				return
			}
		}
	}
}

func (x *exporter) tasksOf(file inputs.Pending, yield func(task) bool) bool {
	var wanted []*assets.Object
	others := map[string]int{}
	for _, o := range file.Selected {
		if x.converterOf(o.Class) != nil {
			wanted = append(wanted, o)
		} else {
			others[o.TypeName()]++
		}
	}
	sprites := content.NewSprites(file.File, x.atlases)
	if !x.Raw {
		sprites.Group(wanted)
	}
	paths, err := x.paths.of(file.File, len(wanted) > 0)
	if !yield(task{notice: func() { x.report.file(file.File, others, err) }}) {
		return false
	}
	for _, o := range wanted {
		if !yield(task{exporter: x, object: o, convert: x.converterOf(o.Class), sprites: sprites, asset: paths[o.ID]}) {
			return false
		}
	}
	return true
}

func (t *task) item() extract.Item {
	if t.notice != nil {
		notice := t.notice
		return extract.Item{Done: func(extract.Result) { notice() }}
	}
	out, err := t.convert(t)
	report, s := t.report, subject{t.object, t.object.Name(), out.format}
	if err != nil {
		return extract.Item{Done: func(extract.Result) { report.skipped(s, err) }}
	}
	return extract.Item{Name: fileName(s, t.asset, out), Write: out.write, Done: func(r extract.Result) { report.done(s, r) }}
}
