package pack

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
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
	reporter  status.Reporter
	contained bool // the base is a container, and not one serialized file
	files     map[string]*assets.File
	repeated  map[string]bool // names that several files have
	broken    error           // why a file of the base did not open

	firstName string                    // the file that the records name, if the base is one file
	only      *assets.File              // if the base has no other
	lines     map[*assets.File][]uint32 // by object, the line of its record, or zero

	stored   scan.Stored // the object of the current record
	verbatim verbatim

	edited       []*assets.File // in the order of their first changes
	writers      map[*assets.File]*serialized.Writer
	editedValues map[*assets.Object]typetree.Value
	externals    []*externalChange
	links        []fileLink
	warned       map[string]bool
	relabellings []relabelling

	// For undoing what a tool rounded, filled on first need.
	byRoundedID map[*assets.File]map[float64][]*assets.Object
	largeInts   map[*assets.File]*largeInts
}

func isEditable(kind filekind.Kind) bool { return kind == filekind.Serialized || kind.IsContainer() }

// Apply writes base to w with the records applied. It writes nothing unless every record is valid.
func Apply(ctx context.Context, w io.Writer, base string, records iter.Seq2[jsonedit.Value, error], r status.Reporter, options ...assets.Option) (Summary, error) {
	in, err := input.Open(base)
	if err != nil {
		return Summary{}, err
	}
	defer in.Close()
	kind := filekind.Identify(in, in.Size())
	if !isEditable(kind) {
		return Summary{}, cursor.InFile(base, kind.Refusal("a Unity serialized file or bundle to edit"))
	}
	build, err := assets.Open(base, options...)
	if err != nil {
		return Summary{}, err
	}
	defer build.Close()

	e := newEditor(build, kind.IsContainer(), r)
	if len(e.files) == 0 && e.broken != nil {
		return Summary{}, e.broken
	}
	for record, err := range records {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = e.apply(record)
		}
		if err != nil {
			return Summary{}, err
		}
	}
	if err := cmp.Or(e.checkLinks(), e.checkRelabellings()); err != nil {
		return Summary{}, err
	}
	return e.Summary, e.write(w, in)
}

func newEditor(build *assets.Build, contained bool, r status.Reporter) *editor {
	e := &editor{
		reporter: r, contained: contained, files: map[string]*assets.File{}, repeated: map[string]bool{},
		lines: map[*assets.File][]uint32{}, writers: map[*assets.File]*serialized.Writer{},
		editedValues: map[*assets.Object]typetree.Value{}, warned: map[string]bool{},
		byRoundedID: map[*assets.File]map[float64][]*assets.Object{}, largeInts: map[*assets.File]*largeInts{},
	}
	for file, err := range build.Files() {
		if err != nil {
			e.broken = errors.Join(e.broken, err)
			continue
		}
		_, e.repeated[file.Name] = e.files[file.Name]
		e.files[file.Name], e.only = file, file
	}
	if len(e.files) > 1 {
		e.only = nil
	}
	return e
}

func (e *editor) apply(record jsonedit.Value) error {
	defer profile.Begin(profile.Format).End()
	e.Records++
	kind := record.Get("kind")
	switch {
	case !kind.Exists() || kind.Is("object"):
		return e.applyObject(record)
	case kind.Is("file"):
		return e.applyFile(record)
	}
	return kind.Errorf(`want "object" or "file", not %s`, kind)
}

func (e *editor) writer(file *assets.File) (*serialized.Writer, error) {
	if w := e.writers[file]; w != nil {
		return w, nil
	}
	w, err := file.Tables.Edit()
	if err != nil {
		return nil, cursor.InFile(file.String(), err)
	}
	e.writers[file], e.edited = w, append(e.edited, file)
	return w, nil
}
