// Package pack applies edited JSON records to a Unity file or bundle.
package pack

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/suggest"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/spool"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// Summary counts what the edits did.
type Summary struct {
	Records          int
	ChangedObjects   int
	ChangedExternals int
}

// editor holds the changes to one base until all records have passed.
type editor struct {
	Summary
	contained bool
	files     map[string]*assets.File
	broken    error // why a file of the base did not open
	writers   map[*assets.File]*serialized.Writer
	lines     map[*assets.Object]int // of the record that each object had
}

// Apply writes base to w with the records applied. It writes nothing unless every record is valid.
func Apply(w io.Writer, base string, records iter.Seq2[jsonedit.Value, error], options ...assets.Option) (Summary, error) {
	in, err := input.Open(base)
	if err != nil {
		return Summary{}, err
	}
	defer in.Close()
	kind := input.Identify(in, in.Size())
	if kind != input.Serialized && !kind.IsContainer() {
		return Summary{}, cursor.InFile(base, kind.Refusal("a Unity serialized file or bundle to edit"))
	}
	build, err := assets.Open(base, options...)
	if err != nil {
		return Summary{}, err
	}
	defer build.Close()

	e := newEditor(build, kind.IsContainer())
	if len(e.files) == 0 && e.broken != nil {
		return Summary{}, e.broken
	}
	for record, err := range records {
		if err == nil {
			err = e.apply(record)
		}
		if err != nil {
			return Summary{}, err
		}
	}
	return e.Summary, e.write(w, in)
}

func newEditor(build *assets.Build, contained bool) *editor {
	e := &editor{
		contained: contained, files: map[string]*assets.File{},
		writers: map[*assets.File]*serialized.Writer{}, lines: map[*assets.Object]int{},
	}
	for file, err := range build.Files() {
		if err != nil {
			e.broken = errors.Join(e.broken, err)
			continue
		}
		e.files[file.Name] = file
	}
	return e
}

func (e *editor) apply(record jsonedit.Value) error {
	defer profile.Begin(profile.Format).End()
	e.Records++
	kind := record.Get("kind")
	switch {
	case !kind.Exists() || kind.Literal() == "object":
		return e.applyObject(record)
	case kind.Literal() == "file":
		return e.applyFile(record)
	}
	return kind.Errorf(`want "object" or "file", not %s`, kind)
}

// file returns the file that a record is about. A file that stands alone may
// have been renamed since it was dumped, so its name is not compared.
func (e *editor) file(record jsonedit.Value) (*assets.File, error) {
	value := record.Get("file")
	if len(e.files) == 1 && (!e.contained || !value.Exists()) {
		for _, only := range e.files {
			return only, nil
		}
	}
	name, err := value.Text()
	if err != nil {
		return nil, err
	}
	if file := e.files[name]; file != nil {
		return file, nil
	}
	hint := suggest.Hint(name, slices.Sorted(maps.Keys(e.files)))
	return nil, errors.Join(value.Errorf("the base holds no file %q%s", name, hint), e.broken)
}

func (e *editor) writer(file *assets.File) (*serialized.Writer, error) {
	if w := e.writers[file]; w != nil {
		return w, nil
	}
	w, err := file.Tables.Edit()
	if err != nil {
		return nil, cursor.InFile(file.String(), err)
	}
	e.writers[file] = w
	return w, nil
}

func (e *editor) write(w io.Writer, in *input.File) error {
	if len(e.writers) == 0 {
		_, err := io.Copy(w, io.NewSectionReader(in, 0, in.Size()))
		return err
	}
	replacements := map[string]bundle.Content{}
	for file, writer := range e.writers {
		if !e.contained {
			_, err := writer.WriteTo(w)
			return err
		}
		var edited spool.Buffer
		defer edited.Release()
		if _, err := writer.WriteTo(&edited); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		replacements[file.Name] = &edited
	}
	container, err := bundle.NewBundle(in, in.Size())
	if err != nil {
		return cursor.InFile(in.Name(), err)
	}
	defer container.Close()
	err = container.Rewrite(w, replacements)
	if _, unreadable := errors.AsType[*cursor.Error](err); unreadable {
		return cursor.InFile(in.Name(), err)
	}
	return err
}
