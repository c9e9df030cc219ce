package main

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
)

type fileSeq = iter.Seq2[*assets.File, error]

// readInputs gives work the files at paths, and turns what it meets into
// messages and an exit code. It fails if no file could be read at all.
func readInputs(c *cli.Context, paths []string, types *typeFlags, selection dump.Selection, work func(fileSeq, dump.Observer) error) error {
	options, err := types.options()
	if err != nil {
		return err
	}
	inputs := input.Expand(paths)
	r := &readReport{c: c}
	done := func() {}
	if len(inputs) > 1 {
		progress := c.Progress("files", int64(len(inputs)))
		done = func() { progress.Add(1) }
	} else {
		r.progress = c.Progress("objects", 0)
	}
	files := 0
	counted := func(yield func(*assets.File, error) bool) {
		for file, err := range dump.Files(inputs, c.Jobs, options, done) {
			if err == nil {
				files++
			}
			if !yield(file, err) {
				return
			}
		}
	}
	if err := work(counted, r); err != nil {
		return err
	}
	r.summarise(types)
	switch {
	case files == 0 && r.unreadable > 0:
		return status.ErrReported
	case files == 0:
		return fmt.Errorf("%s: holds no Unity serialized file", strings.Join(paths, ", "))
	case r.objects == 0 && !selection.IsEmpty():
		c.Warnf("no object matches the selection")
	}
	return nil
}

// damageShown bounds the messages about one file; the output marks every object.
const damageShown = 10

// readReport is the [dump.Observer] of a command.
type readReport struct {
	c        *cli.Context
	progress *status.Progress

	objects, unreadable int

	lastDamaged    *assets.File
	inFile, hidden int

	refused *assets.File // the last file whose format is too new

	treeless      int
	firstTreeless *assets.Object
	whyTreeless   error
}

func (r *readReport) Wrote(objects int) {
	r.objects += objects
	r.progress.Add(int64(objects))
}

func (r *readReport) Unreadable(err error) {
	r.unreadable++
	if input.IsMisnamed(err) {
		r.c.Fail(err)
		return
	}
	r.c.Problem(err)
}

func (r *readReport) Damaged(err error) {
	if damage, ok := errors.AsType[*dump.ObjectError](err); ok {
		if damage.Object.File != r.lastDamaged {
			r.lastDamaged, r.inFile = damage.Object.File, 0
		}
		r.inFile++
		if r.inFile > damageShown {
			r.hidden++
			return
		}
	}
	r.c.Problem(err)
}

func (r *readReport) Undecoded(o *assets.Object, why error) {
	if !errors.Is(why, serialized.ErrUnsupportedFormat) {
		r.treeless++
		if r.treeless == 1 {
			r.firstTreeless, r.whyTreeless = o, why
		}
	} else if r.refused != o.File {
		r.refused = o.File
		r.c.Problem(why)
	}
}

func (r *readReport) summarise(types *typeFlags) {
	if r.hidden > 0 {
		r.c.Warnf("%s not named here", textfmt.Count(r.hidden, "more damaged object"))
	}
	if r.treeless > 0 {
		types.hint(r.c, r.treeless, r.firstTreeless, r.whyTreeless)
	}
}
