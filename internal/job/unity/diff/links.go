package diff

import (
	"cmp"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/assets"
)

// link says what became of a serialized file and of the IDs in it.
type link struct {
	index    both[int] // among the files of the input, or -1
	location string    // in the old build
	newKey   string
	moves    moves
}

// redirects reports whether a pointer into the file may change its meaning
// while keeping its bytes.
func (l *link) redirects() bool { return len(l.moves) > 0 || l.newKey != locate.Key(l.location) }

// links finds what became of the file that an old pointer names.
type links struct {
	locate.Directory[*link]
	redirected map[string]bool // by old key
}

func newLinks(pairs []*inputPair) links {
	var old []*link
	redirected := map[string]bool{}
	for _, p := range pairs {
		for _, l := range p.fileLinks {
			if l.index.old < 0 {
				continue
			}
			old = append(old, l)
			if l.redirects() {
				redirected[locate.Key(l.location)] = true
			}
		}
	}
	return links{locate.NewDirectory(old, func(l *link) string { return l.location }), redirected}
}

// linkAll is the first pass. It fails if a file that the user named holds nothing readable.
func (r *run) linkAll(pairs []*inputPair, progress *status.Progress) error {
	return parallel.Each(r.options.Jobs, slices.Values(pairs), func(p *inputPair) error {
		defer progress.Add(p.size())
		return cmp.Or(p.link(r.options), r.ctx.Err())
	})
}

// link pairs the files and objects of two inputs.
func (p *inputPair) link(options Options) error {
	open := options.Open
	p.identical = p.identical || p.old != nil && p.new != nil && sameBytes(p.old, p.new)
	if p.identical {
		return p.linkIdentical(open)
	}
	p.open(open)
	if !p.staysOpen {
		defer p.close()
	}
	opened := p.opened
	p.problems = slices.Concat(opened.old.Problems, opened.new.Problems)
	if err := cmp.Or(opened.old.Err, opened.new.Err); err != nil {
		return err
	}
	defer profile.Begin(profile.Decode).End()
	if options.folds() && p.old != nil && p.new != nil {
		p.dependencies = both[[]string]{declaredDependencies(opened.old), declaredDependencies(opened.new)}
	}
	for _, files := range pairFiles(opened.old.Files, opened.new.Files) {
		l := &link{index: both[int]{slices.Index(opened.old.Files, files.old), slices.Index(opened.new.Files, files.new)}}
		l.newKey = locate.Key(cmp.Or(files.new, files.old).Name)
		if files.old != nil {
			l.location = locate.Location(p.old.Rel, files.old.Name)
		}
		if files.old != nil && files.new != nil {
			l.moves = findMoves(files)
		}
		p.fileLinks = append(p.fileLinks, l)
	}
	return nil
}

// linkIdentical reads only the tables of one side.
func (p *inputPair) linkIdentical(open scan.Opener) error {
	opened := p.new.Open(open)
	defer opened.Close()
	p.problems = opened.Problems
	for i, file := range opened.Files {
		oldName := file.Name
		if opened.Kind == scan.Serialized {
			oldName = input.BaseName(p.old.Rel)
		}
		p.fileLinks = append(p.fileLinks, &link{index: both[int]{i, i}, location: locate.Location(p.old.Rel, oldName), newKey: locate.Key(file.Name)})
		for _, external := range file.Tables.Externals {
			p.externals = append(p.externals, locate.ExternalKey(external))
		}
	}
	return opened.Err
}

// open opens both sides, unless they are open. A missing one has no files.
func (p *inputPair) open(open scan.Opener) {
	side := func(in *scan.Input) *scan.Opened {
		if in == nil {
			return &scan.Opened{}
		}
		return in.Open(open)
	}
	if p.opened.old == nil {
		p.opened = both[*scan.Opened]{side(p.old), side(p.new)}
	}
}

func (p *inputPair) close() {
	if p.opened.old != nil {
		p.opened.old.Close()
		p.opened.new.Close()
		p.opened = both[*scan.Opened]{}
	}
}

func (l *link) files(opened both[*scan.Opened]) (files both[*assets.File]) {
	// The bounds also hold if an input was replaced between the passes.
	if i := l.index.old; i >= 0 && i < len(opened.old.Files) {
		files.old = opened.old.Files[i]
	}
	if j := l.index.new; j >= 0 && j < len(opened.new.Files) {
		files.new = opened.new.Files[j]
	}
	return files
}

func sameBytes(a, b *scan.Input) bool {
	return a.Size == b.Size && slices.EqualFunc(a.Paths(), b.Paths(), func(x, y string) bool {
		before, oldErr := hashFile(x)
		after, newErr := hashFile(y)
		return oldErr == nil && newErr == nil && before == after
	})
}

// digest stands for bytes.
type digest struct {
	size int64
	hash uint64
}

func hashFile(path string) (digest, error) {
	defer profile.Begin(profile.Open).End()
	file, err := input.OpenUnmapped(path)
	if err != nil {
		return digest{}, err
	}
	defer file.Close()
	return hashContent(path, file)
}

func hashContent(name string, content input.Sized) (digest, error) {
	hash, err := scan.Hash(io.NewSectionReader(content, 0, content.Size()))
	if err != nil {
		return digest{}, cursor.InFile(name, err)
	}
	return digest{content.Size(), hash}, nil
}
