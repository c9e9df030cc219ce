package diff

import (
	"cmp"
	"errors"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// pair is a file on either side. One may be nil.
type pair struct {
	before, after *search.Input
	other         bool // the files are not packages
}

// provenEqual reports whether the containers' hashes spare reading the files.
func (p pair) provenEqual() bool {
	return p.before != nil && p.after != nil && p.before.SameAs(p.after.File) && strings.EqualFold(p.before.GamePath(), p.after.GamePath())
}

func (r *run) pairFiles() error {
	olds, news := r.olds, r.news
	single := olds.IsFile() || news.IsFile()
	hasContainers := !single && len(olds.Containers)+len(news.Containers) > 0
	// A container with no packages still has files to compare.
	for _, s := range []*sources.Set{olds, news} {
		if err := s.Missing(); err != nil && (!hasContainers || len(s.Containers) == 0 && len(s.Others()) == 0) {
			return err
		}
	}
	if olds.IsFile() && news.IsFile() {
		r.pairs = []pair{{before: &olds.Packages[0], after: &news.Packages[0]}}
		return nil
	}
	r.several, r.pairs = true, pairByPath(olds.Packages, news.Packages, single)
	if !single {
		r.pairOthers()
	}
	if len(r.pairs) == 0 && single {
		return errors.New("the folder or container holds no package with the name of the other argument")
	}
	if len(r.pairs) == 0 {
		return olds.Missing()
	}
	return nil
}

// pairOthers adds the files that are not packages.
func (r *run) pairOthers() {
	for _, p := range pairByPath(r.olds.Others(), r.news.Others(), false) {
		p.other = true
		r.pairs = append(r.pairs, p)
	}
}

// pairByPath pairs the entries of containers by their paths in the game, wherever each
// container is mounted, and then everything by its path below the argument.
// When one side is a single file, only its namesake on the other matters.
func pairByPath(olds, news []search.Input, single bool) (pairs []pair) {
	p := diff.NewPairing(len(olds), len(news))
	for _, key := range []func(search.Input) (string, bool){
		func(in search.Input) (string, bool) { return in.Rel + "\x00" + in.GamePath(), true },
		func(in search.Input) (string, bool) { return cmp.Or(in.GamePath(), "/"+in.Rel), true },
		func(in search.Input) (string, bool) { return in.Rel, true },
		func(in search.Input) (string, bool) { return in.PackageName(), single },
	} {
		diff.PairBy(p, olds, news, func(in search.Input) (string, bool) {
			text, ok := key(in)
			return strings.ToLower(text), ok
		})
	}
	for i, j := range p.New {
		if j < 0 && (!single || olds[i].Err != nil) {
			pairs = append(pairs, pair{before: &olds[i]})
		}
	}
	for j, i := range p.Old {
		if i >= 0 {
			pairs = append(pairs, pair{before: &olds[i], after: &news[j]})
		} else if !single || news[j].Err != nil {
			pairs = append(pairs, pair{after: &news[j]})
		}
	}
	return pairs
}

// gamePaths returns a member for each side if two entries that were paired lie in different places in the game.
func gamePaths(before, after *search.File) (olds, news []diff.Member) {
	from, to := before.GamePath(), after.GamePath()
	if from == "" || to == "" || strings.EqualFold(from, to) {
		return nil, nil
	}
	return []diff.Member{{Name: "@path", Value: diff.Text(from)}}, []diff.Member{{Name: "@path", Value: diff.Text(to)}}
}
