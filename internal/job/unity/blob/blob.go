// Package blob turns the objects of Unity files into one blob, and reports
// what sharing equal data saved.
package blob

import (
	"context"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
)

// Options say what to store, and how.
type Options struct {
	inputs.Options
	Output string // the blob's path
	Reduce bool   // store equal data once
	JSON   bool   // for the report
}

// Run stores the selected objects of the file or folder at path as a blob, and
// writes the sizes of each class to w.
func Run(ctx context.Context, w io.Writer, path string, o Options, r status.Reporter) error {
	if err := input.RefuseAsset(o.Output, "a blob", filekind.Blob); err != nil {
		return err
	}
	result, err := Convert(ctx, path, o, r)
	if err != nil {
		return err
	}
	if result.Total().Objects == 0 {
		return fmt.Errorf("%s: no object to store", path)
	}
	if err := result.save(o.Output, r); err != nil {
		return err
	}
	if o.JSON {
		return result.writeJSON(w)
	}
	return result.writeTable(w)
}

func (r *Result) save(path string, reporter status.Reporter) error {
	if err := output.Write(path, r.Blob.Write); err != nil {
		return err
	}
	total, size := r.Total(), r.Blob.Size()
	reporter.Notef("wrote %s: %s, of which types and tables take %s", path, textfmt.Size(size), textfmt.Size(size-total.Reduced))
	if r.LeftOut > 0 {
		reporter.Warnf("left out %s that could not be decoded", textfmt.Count(r.LeftOut, "object"))
	}
	if 2*total.Plain > limits.BlobExpansion(size) { // small values count for up to twice their bytes
		reporter.Warnf("so much is shared that a dump of this blob may pass its limit; --no-reduce avoids that")
	}
	return nil
}
