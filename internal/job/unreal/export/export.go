// Package export writes the textures, sounds, text and tables of Unreal packages as ordinary files.
package export

import (
	"cmp"
	"context"
	"io"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/exported"
	"github.com/assetlens/assetlens/internal/job/extract"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/content"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Options say what to export, and where to.
type Options struct {
	sources.Hints
	Output  string         // the folder
	Filters []glob.Pattern // if there are any, only the packages that fit one
	Classes []glob.Pattern // if there are any, only the objects whose class fits one
	JSON    bool           // write a record for each object
	Jobs    int
}

// The classes of what is no export.
const (
	thumbnailClass = "Thumbnail"
	locresClass    = "LocRes"
)

type exporter struct {
	Options
	alone    bool // the input is one package, which needs no folder of its own
	report   *report
	pictures exported.Pictures
	open     sync.Map // of each *opened that is not closed yet
}

// Run exports what is in and below paths. Records go to w.
func Run(ctx context.Context, w io.Writer, paths []string, o Options, r status.Reporter) error {
	set := sources.FindMatching(paths, o.Filters, o.Hints)
	defer set.Close()
	x := &exporter{Options: o, alone: set.IsFile()}
	inputs := slices.Concat(set.Packages, x.translations(set))
	if len(inputs) == 0 {
		return set.Missing()
	}
	folder, err := extract.Create(o.Output, paths...)
	if err != nil {
		return err
	}
	defer folder.Discard()
	defer x.open.Range(func(p, _ any) bool { x.close(p.(*opened)); return true })

	x.report = newReport(w, o, r)
	if err := cmp.Or(folder.Write(ctx, o.Jobs, x.items(inputs)), ctx.Err(), x.report.Err()); err != nil {
		return err
	}
	if err := x.report.run.Finish(set.Listing); err != nil {
		return err
	}
	return x.report.Finish(folder, o.Output, x.report.remarks)
}

func isLocres(in search.Input) bool {
	return in.Err == nil && strings.EqualFold(path.Ext(in.Path), ".locres")
}

// translations returns the .locres files of folders and containers. One that is named is listed as a package.
func (x *exporter) translations(set *sources.Set) []search.Input {
	if !x.wants(locresClass) {
		return nil
	}
	return slices.DeleteFunc(set.Others(), func(in search.Input) bool { return !isLocres(in) || !in.FitsFilters() })
}

func (x *exporter) wants(class string) bool {
	return len(x.Classes) == 0 || slices.ContainsFunc(x.Classes, func(p glob.Pattern) bool { return p.Match(class) })
}

// A task reads enough of an object to name its file, on any goroutine.
type task func() extract.Item

// notice returns a task that writes nothing, and calls report in its turn.
func notice(report func()) task {
	return func() extract.Item { return extract.Item{Done: func(extract.Result) { report() }} }
}

// items opens the packages on all threads, and then prepares their objects on all
// threads, so that neither many small packages nor one large one leaves any idle.
func (x *exporter) items(inputs []search.Input) iter.Seq[extract.Item] {
	tasks := func(yield func(task) bool) {
		for list := range parallel.Map(x.Jobs, slices.Values(inputs), func(in search.Input) ([]task, error) { return x.tasksOf(in), nil }) {
			for _, t := range list {
				if !yield(t) {
					return
				}
			}
		}
	}
	return func(yield func(extract.Item) bool) {
		for item := range parallel.Map(x.Jobs, tasks, func(t task) (extract.Item, error) { return t(), nil }) {
			if x.report.Broken() || !yield(item) {
				return
			}
		}
	}
}

// opened is a package that stays open until its last file is written.
type opened struct {
	*outcome.Package
	content *content.Package // nil if no export is wanted
	others  []string         // the class of each asset that has no kind of file
}

func (x *exporter) close(p *opened) {
	if p.content != nil {
		_ = p.content.Close() // nothing was written to these files
	}
	_ = p.Close()
	x.open.Delete(p)
}

func (x *exporter) tasksOf(in search.Input) []task {
	if isLocres(in) {
		s := subject{input: in, class: locresClass, object: in.PackageName()}
		return []task{x.task(s, func() (output, error) { return convertLocres(in) }), notice(x.report.run.Done)}
	}
	checked, err := outcome.Open(in, x.Hints)
	if err != nil {
		return []task{notice(func() { x.report.run.NotOpened(in.File, err) })}
	}
	p := &opened{Package: checked}
	tasks := slices.Concat(x.exportTasks(p), x.thumbnailTasks(p))
	x.open.Store(p, nil)
	return append(tasks, notice(func() {
		x.report.opened(p)
		x.close(p)
	}))
}

func (x *exporter) exportTasks(p *opened) (tasks []task) {
	for i := range p.Exports {
		kind, index := content.KindOf(p.File, i), wire.Index(i+1)
		switch class := p.ClassName(index); {
		case !x.wants(class):
		case kind == content.KindNone && p.Exports[i].IsStandalone(&p.Version) && class != "MetaData":
			p.others = append(p.others, class)
		case kind != content.KindNone:
			s := subject{input: p.Input, class: class, object: p.Path(index), modern: p.Has(wire.Engine4)}
			tasks = append(tasks, x.task(s, func() (output, error) { return x.convert(p.content, kind, i) }))
		}
	}
	if len(tasks) > 0 {
		p.Damaged(p.Input.Verify(upk.CompanionExtensions()...))
		p.content = content.New(object.NewDecoder(p.File, x.Mappings))
	}
	return tasks
}

func (x *exporter) thumbnailTasks(p *opened) (tasks []task) {
	if !x.wants(thumbnailClass) {
		return nil
	}
	thumbnails, err := content.Thumbnails(p.File)
	p.Damaged(err)
	for _, t := range thumbnails {
		s := subject{input: p.Input, class: thumbnailClass, object: t.Object, modern: p.Has(wire.Engine4)}
		tasks = append(tasks, x.task(s, func() (output, error) { return x.convertThumbnail(t), nil }))
	}
	return tasks
}

func (x *exporter) task(s subject, convert func() (output, error)) task {
	return func() extract.Item {
		out, err := convert()
		s.format = out.format
		if err != nil {
			return extract.Item{Done: func(extract.Result) { x.report.skipped(s, err) }}
		}
		var loss error
		write := func(w io.Writer) (err error) {
			loss, err = out.write(w)
			return err
		}
		return extract.Item{Name: x.fileName(s, out.ext), Write: write, Done: func(r extract.Result) { x.report.done(s, r, loss) }}
	}
}

// fileName returns the path wanted for an object's file. The folder makes it safe and unique.
func (x *exporter) fileName(s subject, ext string) string {
	stem := cmp.Or(strings.TrimPrefix(s.input.GamePath(), "/"), s.input.Rel)
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	// A .locres, and the main asset of a UE4 or UE5 package, are named as their files are.
	if s.class == locresClass || s.modern && strings.EqualFold(s.object, path.Base(stem)) {
		return stem + ext
	}
	if x.alone {
		return content.FileName(s.object, ext)
	}
	if s.modern { // the objects within the main asset need not repeat its name
		s.object = strings.TrimPrefix(s.object, path.Base(stem)+".")
	}
	return stem + "/" + content.FileName(s.object, ext)
}
