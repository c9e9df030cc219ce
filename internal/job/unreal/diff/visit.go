package diff

import (
	"context"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// Pair is two revisions of a package, for a job that compares them in its own way.
type Pair struct {
	Name     string    // below the folder or container, if several are compared
	Old, New *Revision // one may be nil

	comparison comparison
}

// Revision is one side of a [Pair].
type Revision struct {
	*upk.File

	// Decode decodes an export, counted from zero. Its failure is reported later.
	Decode func(export int) *object.Object
}

// Visit pairs the packages of two arguments as [Run] does, and writes what visit makes of each pair.
// Visit runs on several goroutines, and returns whether the two differ.
func Visit(ctx context.Context, w io.Writer, oldPath, newPath string, o Options, reporter status.Reporter, visit func(*Pair, *parallel.Buffer) bool) error {
	r, err := start(oldPath, newPath, o, reporter)
	if err != nil {
		return err
	}
	defer r.close()
	err = parallel.Stream(w, o.Jobs, slices.Values(r.pairs), func(p pair, out *parallel.Buffer) error {
		defer r.progress.Add(1)
		if !p.other && ctx.Err() == nil && r.visit(p, out, visit) {
			out.After(reporter.Found)
		}
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	if others := slices.DeleteFunc(r.pairs, func(p pair) bool { return !p.other }); len(others) > 0 {
		reporter.Notef("only packages were compared; diff compares the other files too")
	}
	return r.finish()
}

func (r *run) visit(p pair, out *parallel.Buffer, visit func(*Pair, *parallel.Buffer) bool) (differs bool) {
	before, beforeOK := r.open(p.before, out.After)
	defer before.close()
	after, afterOK := r.open(p.after, out.After)
	defer after.close()
	if !beforeOK || !afterOK {
		return false
	}
	visited := &Pair{Old: before.revision(), New: after.revision(), comparison: comparison{before: before, after: after}}
	sides := slices.DeleteFunc([]*side{before, after}, func(s *side) bool { return s == nil })
	if r.several {
		visited.Name = sides[len(sides)-1].opened.Input.Rel
	}
	differs = visit(visited, out)
	for _, s := range sides {
		out.After(func() { r.outcome.Report(s.opened) })
	}
	return differs
}

func (s *side) revision() *Revision {
	if s == nil {
		return nil
	}
	return &Revision{File: s.File, Decode: func(export int) *object.Object { return s.opened.Decode(s.decoder, export) }}
}

// SameBytes reports whether the undecoded bytes that end two exports, counted from zero, differ only by renumbering.
func (p *Pair) SameBytes(oldExport, newExport int, before, after []byte) bool {
	oldRow, newRow := &p.Old.Exports[oldExport], &p.New.Exports[newExport]
	return p.comparison.renumbered(before, after, oldRow.Offset+oldRow.Size, newRow.Offset+newRow.Size)
}

// SameBulkData reports whether the payloads outside the exports are the same.
func (p *Pair) SameBulkData() bool {
	return diff.Struct(p.comparison.before.bulkData()...).Hash() == diff.Struct(p.comparison.after.bulkData()...).Hash()
}
