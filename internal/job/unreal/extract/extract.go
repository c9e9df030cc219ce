// Package extract writes out the files of a pak, or the exports of a package.
package extract

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// Options are the choices of an extraction or a listing.
type Options struct {
	sources.Hints
	Output  string
	Filters []glob.Pattern
	Raw     bool // write text and audio as their exports' bytes, like all else
	JSON    bool
}

// An item is one file to write.
type item struct {
	Name      string `json:"name"`
	Size      int64  `json:"size"`
	Method    string `json:"method,omitempty"`
	Encrypted bool   `json:"encrypted,omitempty"`
	Class     string `json:"class,omitempty"`
	Object    string `json:"object,omitempty"`

	open func() (io.Reader, error)
	// doubt says what may be wrong with bytes that could be read. It may be nil.
	doubt func() error
}

// A source is an opened input.
type source struct {
	io.Closer
	title string
	items []item

	// ready, if set, says whether there is any point in starting.
	ready func(c *cli.Context) error
}

func (o *Options) open(name string) (*source, error) {
	file, err := input.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var s *source
	switch kind := input.Identify(file, file.Size()); kind {
	case input.Pak, input.Utoc:
		s, err = o.openPak(name)
	case input.UnrealPackage:
		s, err = o.openPackage(name)
	default:
		err = upk.Refusal(name, file, kind, "a pak or an Unreal package")
	}
	if err != nil || len(o.Filters) == 0 {
		return s, err
	}
	s.items = slices.DeleteFunc(s.items, func(i item) bool { return !o.matches(i) })
	if len(s.items) == 0 {
		return nil, errors.Join(fmt.Errorf("%s: nothing matches the filter; --list shows the names", name), s.Close())
	}
	return s, nil
}

func (o *Options) matches(i item) bool {
	return slices.ContainsFunc(o.Filters, func(p glob.Pattern) bool {
		return p.Match(i.Name) || p.Match(path.Base(i.Name)) || i.Object != "" && p.Match(i.Object)
	})
}

// Extract writes what the named pak or package holds into the output folder.
func Extract(c *cli.Context, name string, o Options) error {
	s, err := o.open(name)
	if err != nil {
		return err
	}
	defer s.Close()
	if s.ready != nil {
		if err := s.ready(c); err != nil {
			return err
		}
	}
	folder, err := output.CreateFolder(o.Output, name)
	if err != nil {
		return err
	}
	defer folder.Discard()
	tasks, err := plan(c, folder, s.items)
	if err != nil {
		return err
	}
	if err := writeAll(c, tasks); err != nil {
		return err
	}
	written, size := report(c, name, tasks)
	if written == 0 && len(tasks) > 0 {
		return status.ErrReported
	}
	if err := folder.Commit(); err != nil {
		return err
	}
	c.Notef("wrote %s (%s) to %s", textfmt.Count(written, "file"), textfmt.Size(size), o.Output)
	if o.JSON {
		return writeRecords(c.Stdout, name, o.Output, tasks)
	}
	return nil
}

type task struct {
	item
	place   *output.Entry
	written bool
	err     error
}

// plan reserves the names in order, so that threads have no say in which of two colliding names is kept.
func plan(c *cli.Context, folder *output.Folder, items []item) (tasks []*task, err error) {
	for _, i := range items {
		t := &task{item: i}
		t.place, t.err = folder.Add(i.Name)
		if _, ok := errors.AsType[*output.Error](t.err); ok {
			return nil, t.err
		}
		if t.err == nil && t.place.Renamed {
			c.Warnf("'%s' is written as '%s'", i.Name, t.place.Path)
		}
		tasks = append(tasks, t)
	}
	return tasks, nil
}

// writeAll fails only for want of a place to write. Other errors stay with their tasks.
func writeAll(c *cli.Context, tasks []*task) error {
	progress := c.Progress("files", int64(len(tasks)))
	return parallel.Each(c.Jobs, slices.Values(tasks), func(t *task) error {
		defer progress.Add(1)
		if t.err == nil {
			t.err = t.write()
		}
		if _, ok := errors.AsType[*output.Error](t.err); ok {
			return t.err
		}
		return nil
	})
}

func (t *task) write() error {
	r, err := t.open()
	if err != nil {
		t.place.Remove()
		return err
	}
	err = t.place.Write(func(w io.Writer) (err error) {
		const wholeBlocks = 256 << 10
		t.Size, err = io.CopyBuffer(w, r, make([]byte, min(max(t.Size, 1), wholeBlocks)))
		return err
	})
	t.written = err == nil
	if !t.written || t.doubt == nil {
		return err
	}
	return t.doubt()
}

// report prints the problems and sums up the rest.
func report(c *cli.Context, name string, tasks []*task) (written int, size int64) {
	var withheld sources.Withheld
	for _, t := range tasks {
		if t.written {
			written, size = written+1, size+t.Size
		}
		switch {
		case withheld.Note(name, t.err):
		case t.err != nil && t.written:
			c.Problem(fmt.Errorf("%w; written as it is", t.err))
		case t.err != nil:
			c.Problem(t.err)
		}
	}
	withheld.Report(c, "file")
	return written, size
}
