package webextract

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Extract writes out the entries of each container that the command's arguments name.
func Extract(c *cli.Context, o Options) error {
	inputs := input.Expand(c.Args)
	single := len(inputs) == 1 && inputs[0].Named
	if !single {
		inputs = withoutEarlierOutput(inputs, o.Output)
	}
	folders, index := targets(inputs, o.Output, single && o.Output != ""), newInputIndex(inputs)
	transcript := !o.JSON && !c.Quiet
	ok, err := run(c, inputs, o, func(i int, s *source, out *outcome) error {
		x := extraction{Options: o, source: s, out: out, target: folders[i]}
		if len(inputs) == 1 {
			x.progress = c.Progress("bytes", 0)
		}
		written, err := x.run(append(index.below(x.target.path), s.file.Name()))
		if written && transcript {
			x.writeTranscript()
		}
		return err
	})
	if ok && err == nil && transcript {
		fmt.Fprintln(c.Stdout, "All ok!")
	}
	return err
}

// extraction is the work on one input.
type extraction struct {
	Options
	source   *source
	target   target
	out      *outcome
	progress *status.Progress
	written  int
}

// run reports whether it wrote the folder. It fails only for want of a place to write.
func (x *extraction) run(inputs []string) (bool, error) {
	folder, err := output.CreateFolder(x.target.path, inputs...)
	if err != nil {
		return false, err
	}
	defer folder.Discard()
	if x.JSON {
		writeContainerRecord(&x.out.text, x.source)
	}
	for e, nestedErr := range x.selected(x.source) {
		if err := x.extract(folder, e, nestedErr); err != nil {
			return false, err
		}
	}
	if last := len(x.out.damage) - 1; x.written == 0 && last >= 0 {
		x.out.failure, x.out.damage = x.out.damage[last], x.out.damage[:last]
		return false, nil
	}
	if x.written == 0 && len(x.Filters) > 0 {
		return false, nil
	}
	if x.source.Offset > 0 {
		x.warnf("skipped %s of junk or decoy before the bundle", textfmt.Count(x.source.Offset, "byte"))
	}
	if x.target.renamed {
		x.warnf("another input has its name, so it goes to %s", x.target.path)
	}
	return true, folder.Commit()
}

// extract writes one entry. A nested container that is damaged is written as it is.
func (x *extraction) extract(folder *output.Folder, e *bundle.Entry, damage error) error {
	var path string
	if x.matches(e) {
		var err error
		path, err = x.write(folder, e)
		if _, ok := errors.AsType[*output.Error](err); ok {
			return err
		}
		if err != nil {
			damage = inEntry(x.source, e, err)
		}
	}
	x.out.count(damage)
	if x.JSON {
		writeEntryRecord(&x.out.text, x.source, e, path, damage)
	}
	return nil
}

func (x *extraction) write(folder *output.Folder, e *bundle.Entry) (path string, err error) {
	place, err := folder.Add(e.Path())
	if err != nil {
		return "", err
	}
	x.progress.Grow(e.Size())
	err = place.Write(func(w io.Writer) error {
		_, err := e.WriteTo(countingWriter{w, x.progress})
		return err
	})
	if err != nil {
		return "", err
	}
	x.written++
	if place.Renamed {
		x.warnf("entry '%s' is written as '%s'", e.Path(), place.Path)
	}
	return filepath.Join(x.target.path, filepath.FromSlash(place.Path)), nil
}

func (x *extraction) warnf(format string, args ...any) {
	x.out.warnings = append(x.out.warnings, x.source.file.Name()+": "+fmt.Sprintf(format, args...))
}

// writeTranscript prints what Unity's WebExtract does. Only bundles have versions.
func (x *extraction) writeTranscript() {
	s, w := x.source, &x.out.text
	fmt.Fprintf(w, "Extracting file '%s'...\n", textfmt.Safe(s.file.Name()))
	if s.Version > 0 {
		fmt.Fprintf(w, "  stream version: %d\n", s.Version)
		fmt.Fprintf(w, "  unity version: %s\n", textfmt.Safe(s.UnityVersion))
		fmt.Fprintf(w, "  unity revision: %s\n", textfmt.Safe(s.UnityRevision))
	}
	fmt.Fprintf(w, "  data size: %d bytes\n", s.file.StoredSize())
	fmt.Fprintf(w, "  creating folder '%s'\n", textfmt.Safe(x.target.path))
}

type countingWriter struct {
	w        io.Writer
	progress *status.Progress
}

func (c countingWriter) Write(p []byte) (int, error) {
	c.progress.Add(int64(len(p)))
	return c.w.Write(p)
}
