// Package pack applies edited JSON records to a Unity file or bundle. An edit
// changes what was asked and keeps every other byte, or is refused.
package pack

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/files/spool"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Options name the files of a run.
type Options struct {
	Edits  string // the records, or - for standard input
	Base   string
	Output string // may be the base

	// Records, if set, stand in for those of the file Edits.
	Records iter.Seq2[jsonedit.Value, error]

	Assets      []assets.Option // for opening the base
	OtherInputs []string        // such as class databases, which the output must not replace
}

// Run writes the base, with the edits applied, to the output. After a failure nothing is written.
func Run(ctx context.Context, o Options, r status.Reporter) error {
	if err := o.checkOutput(); err != nil {
		return err
	}
	if o.Records == nil {
		var long spool.Buffer
		defer long.Release()
		o.Records = jsonedit.Reader{Long: &long}.File(o.Edits)
	}
	var done Summary
	options := append(slices.Clip(o.Assets), assets.WithSearchPath(streamsBeside(o.Output)...))
	fill := func(w io.Writer) (err error) {
		done, err = Apply(ctx, w, o.Base, o.Records, r, options...)
		if err == nil && done.Records == 0 {
			return fmt.Errorf("%s: holds no records", o.Edits)
		}
		return err
	}
	if err := writeWholeOrSplit(o.Output, o.Base, fill, r); err != nil {
		return err
	}
	changes := textfmt.Count(done.ChangedObjects, "object")
	if done.ChangedExternals > 0 {
		changes += " and " + textfmt.Count(done.ChangedExternals, "external")
	}
	r.Notef("wrote %s with %s changed", o.Output, changes)
	return nil
}

// streamsBeside returns the stream files in the output's folder, which an edit may point at.
func streamsBeside(output string) []string {
	entries, _ := os.ReadDir(filepath.Dir(output)) // writing the output reports a bad folder
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && filekind.IsResource(entry.Name()) {
			paths = append(paths, filepath.Join(filepath.Dir(output), entry.Name()))
		}
	}
	return paths
}

func (o Options) checkOutput() error {
	if output.IsSameFile(o.Output, o.Base) {
		return nil
	}
	if err := output.RefuseInputs(o.Output, append([]string{o.Edits}, o.OtherInputs...)...); err != nil {
		return err
	}
	// A base of the wrong kind gets a better message when it is opened.
	if kind := input.KindAt(o.Base); isEditable(kind) {
		return output.RefuseName(o.Output, kind, o.Base)
	}
	return nil
}
