// Package webextract does the work of the webextract command: it lists and
// extracts Unity containers, and packs bundles.
package webextract

import (
	"errors"
	"iter"
	"path"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Options are the choices of a listing or an extraction.
type Options struct {
	Output    string // empty for beside each input
	Filters   []glob.Pattern
	Recursive bool
	JSON      bool
	Quiet     bool // an extraction prints no transcript
	Colour    textfmt.Colour
	Jobs      int
}

// source is an opened input.
type source struct {
	*bundle.Bundle
	file *input.File
}

func openSource(path string) (*source, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	b, err := bundle.NewBundle(file, file.Size())
	if err != nil {
		_ = file.Close() // the first failure is the one to report
		return nil, cursor.InFile(path, err)
	}
	return &source{b, file}, nil
}

func (s *source) Close() error { return errors.Join(s.Bundle.Close(), s.file.Close()) }

// entriesOf yields the entries that the options ask for. An entry with an error
// is a nested container that could not be opened.
func (o Options) entriesOf(s *source) iter.Seq2[*bundle.Entry, error] {
	all := s.Leaves()
	if !o.Recursive {
		all = func(yield func(*bundle.Entry, error) bool) {
			for _, e := range s.Entries() {
				if !yield(e, knownDamage(e)) {
					return
				}
			}
		}
	}
	return func(yield func(*bundle.Entry, error) bool) {
		for e, err := range all {
			if (err != nil || o.matches(e)) && !yield(e, cursor.InFile(s.file.Name(), err)) {
				return
			}
		}
	}
}

// knownDamage returns what is wrong with an entry that stands for an unreadable
// bundle among several. Reading no bytes decompresses nothing.
func knownDamage(e *bundle.Entry) error {
	if e.Bundle().Joined() == 1 || e.Size() == 0 {
		return nil
	}
	_, err := e.ReadAt(nil, 0)
	return cursor.InFile(e.Path(), err)
}

func (o Options) matches(e *bundle.Entry) bool {
	return len(o.Filters) == 0 || slices.ContainsFunc(o.Filters, func(p glob.Pattern) bool {
		return p.Match(e.Path()) || p.Match(path.Base(e.Name()))
	})
}
