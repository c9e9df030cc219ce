// Package diff reports what differs between two packages, or two folders or
// containers of them. It goes by class and path, since every save renumbers the tables.
//
// [Run] prints the differences, and [Differences] yields them as data.
package diff

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// Options say how to read the two sides.
type Options struct {
	Detail
	sources.Hints
	Jobs int

	// Verify reads the files that IoStore's hashes call equal, to find damage. Small containers are always read.
	Verify bool

	// VerifyAdvice ends the note on files that were not read, and may say how to ask for that.
	VerifyAdvice string
}

// Difference is a file, package, import or export that was added, removed or changed.
type Difference struct {
	File    string // the package that it is in, if several are compared
	Op      diff.Op
	Subject diff.Subject
	Fields  []diff.Change // of a changed subject, or of any with Detail.Contents
}

// run is the two sides of a comparison, with their files paired.
type run struct {
	Options
	olds, news *sources.Set
	pairs      []pair
	several    bool
	outcome    *outcome.Run
	reporter   status.Reporter
	progress   *status.Progress
	resaved    resaved
	unread     int // pairs that were taken as equal by their hashes
}

func start(oldPath, newPath string, o Options, reporter status.Reporter) (*run, error) {
	r := &run{Options: o, reporter: reporter, outcome: outcome.New(reporter)}
	r.olds, r.news = sources.Find([]string{oldPath}, o.Hints), sources.Find([]string{newPath}, o.Hints)
	if err := r.pairFiles(); err != nil {
		r.close()
		return nil, err
	}
	r.Verify = r.Verify || max(r.olds.ContainedSize(), r.news.ContainedSize()) <= limits.IoStoreVerifiedDiff
	r.progress = reporter.Progress("Comparing", int64(len(r.pairs)))
	return r, nil
}

func (r *run) close() { _ = errors.Join(r.olds.Close(), r.news.Close()) } // they were only read

func (r *run) finish() error {
	r.noteResaved()
	r.noteUnread()
	return r.outcome.Finish(r.olds.Listing, r.news.Listing)
}

// Run prints the differences, in the order of the new side's files.
func Run(ctx context.Context, w io.Writer, oldPath, newPath string, o Options, style diff.Style, reporter status.Reporter) error {
	r, err := start(oldPath, newPath, o, reporter)
	if err != nil {
		return err
	}
	defer r.close()
	err = parallel.Stream(w, o.Jobs, slices.Values(r.pairs), func(p pair, out *parallel.Buffer) error {
		printer := printer{style: style, out: out}
		c := &comparison{Detail: o.Detail, emit: printer.print, recycle: true, err: ctx.Err()}
		out.After(r.compare(p, c))
		return c.err
	})
	if err != nil {
		return err
	}
	return r.finish()
}

// printer writes the differences of one pair, under the file's name if there are several.
type printer struct {
	style  diff.Style
	out    *parallel.Buffer
	headed bool
}

func (p *printer) print(d Difference) error {
	style := p.style
	if d.File != "" {
		style.Indent++
		if !p.headed {
			p.out.B, p.headed = p.style.AppendHeading(p.out.B, d.File, ""), true
		}
	}
	if d.Fields == nil || d.Op != diff.Changed {
		p.out.B = style.AppendContents(p.out.B, d.Op, d.Subject, d.Fields)
	} else {
		p.out.B, _ = style.AppendChanges(p.out.B, d.Subject, slices.Values(d.Fields))
	}
	return p.out.Spill()
}

var errStopped = errors.New("the caller has stopped")

// Differences yields what [Run] prints. An error ends it; damage goes to the reporter.
func Differences(ctx context.Context, oldPath, newPath string, o Options, reporter status.Reporter) iter.Seq2[Difference, error] {
	return func(yield func(Difference, error) bool) {
		err := eachDifference(ctx, oldPath, newPath, o, reporter, func(d Difference) error {
			if !yield(d, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Difference{}, err)
		}
	}
}

func eachDifference(ctx context.Context, oldPath, newPath string, o Options, reporter status.Reporter, emit func(Difference) error) error {
	r, err := start(oldPath, newPath, o, reporter)
	if err != nil {
		return err
	}
	defer r.close()
	for _, p := range r.pairs {
		c := &comparison{Detail: o.Detail, emit: emit, err: ctx.Err()}
		report := r.compare(p, c)
		report()
		if c.err != nil {
			return c.err
		}
	}
	return r.finish()
}

// compare compares a pair, and returns a function that reports its troubles.
func (r *run) compare(p pair, c *comparison) (report func()) {
	defer r.progress.Add(1)
	var reports []func()
	later := func(f func()) { reports = append(reports, f) }
	switch {
	case c.err != nil:
	case p.provenEqual():
		r.skipEqual(p, later)
	case p.other:
		r.compareOthers(p, c, later)
	default:
		r.comparePackages(p, c, later)
	}
	return func() {
		for _, f := range reports {
			f()
		}
		if c.differs {
			r.reporter.Found()
		}
	}
}

func (r *run) comparePackages(p pair, c *comparison, later func(func())) {
	before, beforeOK := r.open(p.before, later)
	defer before.close()
	after, afterOK := r.open(p.after, later)
	defer after.close()
	if !beforeOK || !afterOK {
		return
	}
	c.before, c.after = before, after
	switch {
	case p.after == nil:
		c.whole(diff.Removed, fileSubject("package", p.before.Rel))
	case p.before == nil:
		c.whole(diff.Added, fileSubject("package", p.after.Rel))
	case r.several:
		c.file = p.after.Rel
		fallthrough
	default:
		c.packages()
		if !c.differs && !sameBytes(before, after) {
			before.checkThumbnails(after)
			after.checkThumbnails(before)
			later(func() { r.resaved.add(p.after.Rel) })
		}
	}
	for _, s := range []*side{before, after} {
		if s != nil {
			later(func() { r.outcome.Report(s.opened) })
		}
	}
}

// open returns nil for a side that has no package, and false too if it has one that cannot be read.
func (r *run) open(in *search.Input, later func(func())) (_ *side, ok bool) {
	if in == nil {
		return nil, true
	}
	p, err := outcome.Open(*in, r.Hints, upk.CompanionExtensions()...)
	if err != nil {
		later(func() { r.outcome.NotOpened(in.File, err) })
		return nil, false
	}
	d := object.NewDecoder(p.File, r.Mappings)
	return &side{File: d.File, decoder: d, opened: p}, true
}
