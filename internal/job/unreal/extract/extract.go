// Package extract writes out the files of a container, or the exports of a package.
package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/glob"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/extract"
	"github.com/assetlens/assetlens/internal/job/tally"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/zen"
)

// Options are the choices of an extraction or a listing.
type Options struct {
	sources.Hints
	Output  string
	Filters []glob.Pattern
	Raw     bool // write text and audio as their exports' bytes, like all else
	JSON    bool
	Jobs    int

	// For a listing as text.
	Colour     textfmt.Colour
	WriteTable render.TableWriter
}

// An item is one file to write.
type item struct {
	Name      string `json:"name"`
	Size      int64  `json:"size"`
	Method    string `json:"method,omitempty"`
	Encrypted bool   `json:"encrypted,omitempty"`
	Class     string `json:"class,omitempty"`
	Object    string `json:"object,omitempty"`

	// An item is an entry of a container, or else has open. Errors do not name the input.
	from   *origin
	entry  int
	open   func() (io.Reader, error)
	verify func() error // says what is wrong with bytes that could be read; it may be nil
}

// A source is an opened input.
type source struct {
	close func() error
	title string
	note  string // for the user, if not empty
	items []item

	unopened []error // the containers of a folder that are left out

	// advise, if set, tells how the files lay in the game, once they are written.
	advise func(r status.Reporter)

	// ready, if set, says whether there is any point in starting.
	ready func(r status.Reporter) error
}

func (s *source) Close() error { return s.close() }

func (o *Options) openAny(name string) (*source, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return o.openGame(name)
	}
	file, err := input.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch kind := filekind.Identify(file, file.Size()); {
	case kind == filekind.Pak || kind == filekind.Utoc:
		return o.openContainer(name)
	case kind == filekind.UnrealPackage || zen.Recognise(file, file.Size()):
		return o.openPackage(name)
	default:
		return nil, upk.Refusal(name, kind, "a pak or an Unreal package")
	}
}

func (o *Options) open(name string, r status.Reporter) (*source, error) {
	s, err := o.openAny(name)
	if err != nil {
		return nil, err
	}
	for _, err := range s.unopened {
		r.Problem(err)
	}
	if s.note != "" {
		r.Notef("%s", s.note)
	}
	if len(o.Filters) == 0 {
		return s, nil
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

// Extract writes what the named container, folder of containers or package holds into the output folder.
// With JSON, a record for each file goes to w.
func Extract(ctx context.Context, w io.Writer, name string, o Options, r status.Reporter) error {
	s, err := o.open(name, r)
	if err != nil {
		return err
	}
	defer s.Close()
	if s.ready != nil {
		if err := s.ready(r); err != nil {
			return err
		}
	}
	folder, err := extract.Create(o.Output, name)
	if err != nil {
		return err
	}
	defer folder.Discard()
	x := &extraction{input: name, folder: folder, reporter: r, tally: tally.New(r), progress: r.Progress("files", int64(len(s.items)))}
	if err := folder.Write(ctx, o.Jobs, x.items(s.items)); err != nil {
		return err
	}
	for _, err := range x.locked.Errors("file") {
		x.tally.Unreadable(err)
	}
	if err := x.tally.Finish(nil); err != nil {
		return err
	}
	if err := folder.Commit(); err != nil {
		return err
	}
	written, size := folder.Written()
	r.Notef("wrote %s (%s) to %s", textfmt.Count(written, "file"), textfmt.Size(size), o.Output)
	if s.advise != nil {
		s.advise(r)
	}
	if o.JSON {
		return writeRecords(w, x.records)
	}
	return nil
}

// extraction collects the results of the items, in order.
type extraction struct {
	input    string
	folder   *extract.Folder
	reporter status.Reporter
	progress *status.Progress
	tally    *tally.Tally
	locked   outcome.Locked
	records  []record
}

func (x *extraction) items(all []item) iter.Seq[extract.Item] {
	return func(yield func(extract.Item) bool) {
		for _, it := range all {
			var warning error
			write := func(w io.Writer) (err error) {
				warning, err = it.copyTo(w)
				return err
			}
			if !yield(extract.Item{Name: it.Name, Write: write, Done: func(r extract.Result) { x.done(it, r, warning) }}) {
				return
			}
		}
	}
}

// copyTo writes the item. The warning says what is wrong with bytes that could be read.
func (i item) copyTo(w io.Writer) (warning, err error) {
	if i.from != nil {
		return search.Copy(w, i.from.Container, i.entry)
	}
	r, err := i.open()
	if err == nil {
		_, err = io.Copy(w, r)
	}
	if err == nil && i.verify != nil {
		warning = i.verify()
	}
	return warning, err
}

// input returns the item's container, which may be one of a folder, or else the name that was given.
func (i item) input(given string) string {
	if i.from != nil {
		return i.from.name
	}
	return given
}

func (x *extraction) done(it item, result extract.Result, verifyErr error) {
	x.progress.Add(1)
	input := it.input(x.input)
	if result.Renamed {
		x.reporter.Warnf("'%s' is written as '%s'", it.Name, result.Path)
	}
	switch {
	case result.Err == nil:
		x.tally.Done()
		if verifyErr != nil {
			x.tally.Damaged(input, fmt.Errorf("%w; written as it is", cursor.InFile(input, verifyErr)))
		}
	case !x.locked.Add(input, result.Err):
		x.tally.Unreadable(cursor.InFile(input, result.Err))
	}
	r := newRecord(input, it)
	r.Output = x.folder.Locate(result)
	if err := cmp.Or(result.Err, verifyErr); err != nil {
		r.Error = cursor.Cause(err).Error()
	}
	x.records = append(x.records, r)
}
