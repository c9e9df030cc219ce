// Package diff reports what differs between two packages, or two folders or
// paks of them. It goes by class and path, since every save renumbers the tables.
package diff

import (
	"errors"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/object"
)

type run struct {
	c       *cli.Context
	hints   sources.Hints
	style   diff.Style
	several bool
	outcome *sources.Outcome
}

// pair is a package on either side. One may be nil.
type pair struct{ before, after *sources.Package }

// Run compares the context's two arguments.
func Run(c *cli.Context, hints sources.Hints, style diff.Style) error {
	olds, news := sources.Find(c.Args[:1], hints), sources.Find(c.Args[1:], hints)
	defer olds.Close()
	defer news.Close()
	if err := errors.Join(olds.Missing(c.Args[:1]), news.Missing(c.Args[1:])); err != nil {
		return err
	}
	r := &run{c: c, hints: hints, style: style, outcome: sources.NewOutcome(c)}
	pairs := []pair{{&olds.Packages[0], &news.Packages[0]}}
	if !olds.IsFile() || !news.IsFile() {
		r.several, pairs = true, pairPackages(olds.Packages, news.Packages, olds.IsFile() || news.IsFile())
	}
	if len(pairs) == 0 {
		return errors.New("the folder or pak holds no package with the name of the other argument")
	}
	progress := c.Progress("Comparing", int64(len(pairs)))
	err := parallel.Stream(c.Stdout, c.Jobs, slices.Values(pairs), func(p pair, out *parallel.Buffer) error {
		defer progress.Add(1)
		return r.compare(p, out)
	})
	if err != nil {
		return err
	}
	return r.outcome.Finish(olds, news)
}

// pairPackages pairs by path. When one side is a single file, only its namesake on the other matters.
func pairPackages(olds, news []sources.Package, single bool) (pairs []pair) {
	p := diff.NewPairing(len(olds), len(news))
	diff.PairBy(p, olds, news, func(s sources.Package) (string, bool) { return strings.ToLower(s.Rel), true })
	diff.PairBy(p, olds, news, func(s sources.Package) (string, bool) { return strings.ToLower(s.PackageName()), single })
	for i, j := range p.New {
		if j < 0 && (!single || olds[i].Err != nil) {
			pairs = append(pairs, pair{before: &olds[i]})
		}
	}
	for j, i := range p.Old {
		if i >= 0 {
			pairs = append(pairs, pair{&olds[i], &news[j]})
		} else if !single || news[j].Err != nil {
			pairs = append(pairs, pair{after: &news[j]})
		}
	}
	return pairs
}

func (r *run) compare(p pair, out *parallel.Buffer) error {
	before, beforeOK := r.open(p.before, out)
	defer before.close()
	after, afterOK := r.open(p.after, out)
	defer after.close()
	if !beforeOK || !afterOK {
		return nil
	}
	c := comparison{before: before, after: after, style: r.style, out: out}
	switch {
	case p.after == nil:
		c.whole(diff.Removed, packageSubject(p.before.Rel))
	case p.before == nil:
		c.whole(diff.Added, packageSubject(p.after.Rel))
	case r.several:
		c.file = p.after.Rel
		fallthrough
	default:
		c.packages()
	}
	out.After(func() { r.finish(&c) })
	return c.err
}

func (r *run) finish(c *comparison) {
	if c.differs {
		r.c.Found()
	}
	for _, s := range []*side{c.before, c.after} {
		if s != nil {
			r.outcome.Done(s.troubles)
		}
	}
}

// open returns nil for a side that has no package, and false too if it has one that cannot be read.
func (r *run) open(p *sources.Package, out *parallel.Buffer) (_ *side, ok bool) {
	if p == nil {
		return nil, true
	}
	f, err := p.Open(r.hints)
	if err != nil {
		out.After(func() { r.outcome.Unreadable(p, err) })
		return nil, false
	}
	d := object.NewDecoder(f, r.hints.Mappings)
	return &side{File: d.File, decoder: d, troubles: sources.CheckTables(p.Label(), f, r.hints)}, true
}
