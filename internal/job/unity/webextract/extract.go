package webextract

import (
	"context"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/extract"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Extract writes the entries of each container at paths to a folder, and says so on w.
func Extract(ctx context.Context, w io.Writer, paths []string, o Options, r status.Reporter) error {
	run := newRun(paths, o, r)
	single := len(run.inputs) == 1 && run.inputs[0].Named
	if !single {
		run.inputs = withoutEarlierOutput(run.inputs, o.Output)
	}
	folders, index := targets(run.inputs, o.Output, single && o.Output != ""), newInputIndex(run.inputs)
	transcript := !o.JSON && !o.Quiet
	err := run.each(ctx, w, func(t *task) error {
		x := extraction{Options: o, task: t, target: folders[t.index]}
		if len(run.inputs) == 1 {
			x.progress = r.Progress("bytes", 0)
		}
		written, err := x.run(ctx, append(index.below(x.target.path), t.file.Name()))
		if written && transcript {
			x.writeTranscript()
		}
		return err
	})
	if err == nil && transcript && run.tally.Clean() {
		_, err = fmt.Fprintln(w, "All ok!")
	}
	return err
}

// extraction is the work on one input.
type extraction struct {
	Options
	*task
	target   target
	folder   *extract.Folder
	progress *status.Progress
}

// run reports whether it wrote the folder. It fails only if the output cannot be written.
func (x *extraction) run(ctx context.Context, inputs []string) (written bool, err error) {
	if x.folder, err = extract.Create(x.target.path, inputs...); err != nil {
		return false, err
	}
	defer x.folder.Discard()
	x.folder.Bytes = x.progress
	if x.JSON {
		x.writeContainerRecord()
	}
	// An LZMA bundle can only be read in order, and an entry is decompressed on all threads anyway.
	if err := x.folder.Write(ctx, 1, x.items); err != nil {
		return false, err
	}
	files, _ := x.folder.Written()
	if last := len(x.damage) - 1; files == 0 && last >= 0 {
		x.failure, x.damage = x.damage[last], x.damage[:last]
		return false, nil
	}
	if files == 0 && len(x.Filters) > 0 {
		return false, nil
	}
	if x.Offset > 0 {
		x.warnf("skipped %s of junk or decoy before the bundle", textfmt.Count(x.Offset, "byte"))
	}
	if x.Joined() > 1 {
		x.warnf("holds %d bundles end to end; the entries of all go in one folder", x.Joined())
	}
	if x.target.renamed {
		x.warnf("another input has its name, so it goes to %s", x.target.path)
	}
	return true, x.folder.Commit()
}

// items yields the selected entries. A nested container that is damaged is written as it is.
func (x *extraction) items(yield func(extract.Item) bool) {
	for e, nestedErr := range x.entriesOf(x.source) {
		item := extract.Item{Name: e.Path(), Done: func(r extract.Result) { x.done(e, r, nestedErr) }}
		if x.matches(e) {
			x.progress.Grow(e.Size())
			item.Write = func(w io.Writer) error {
				_, err := e.WriteTo(w)
				return err
			}
		}
		if !yield(item) {
			return
		}
	}
}

func (x *extraction) done(e *bundle.Entry, r extract.Result, damage error) {
	if r.Err != nil {
		damage = inEntry(x.source, e, r.Err)
	}
	if r.Renamed {
		x.warnf("entry '%s' is written as '%s'", e.Path(), r.Path)
	}
	x.count(damage)
	if x.JSON {
		x.writeEntryRecord(e, x.folder.Locate(r), damage)
	}
}

// writeTranscript prints what Unity's WebExtract does. Only bundles have versions.
func (x *extraction) writeTranscript() {
	s, w := x.source, &x.text
	fmt.Fprintf(w, "Extracting file '%s'...\n", textfmt.Safe(s.file.Name()))
	if s.Version > 0 {
		fmt.Fprintf(w, "  stream version: %d\n", s.Version)
		fmt.Fprintf(w, "  unity version: %s\n", textfmt.Safe(s.UnityVersion))
		fmt.Fprintf(w, "  unity revision: %s\n", textfmt.Safe(s.UnityRevision))
	}
	fmt.Fprintf(w, "  data size: %d bytes\n", s.file.StoredSize())
	fmt.Fprintf(w, "  creating folder '%s'\n", textfmt.Safe(x.target.path))
}
