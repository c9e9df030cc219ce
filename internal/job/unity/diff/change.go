package diff

import (
	"context"
	"encoding/json"
	"io"
	"iter"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
)

// Change is one difference, as data. It has the members of a JSON record, and
// those that do not apply to its kind are zero.
type Change struct {
	// Kind is input, file, external, object, entry or stream. It is storage for a
	// difference that is not one of content. A catalog has the kinds address and bundle,
	// and a download has its bytes as Size.
	Kind string
	Op   diff.Op

	Input, File            string
	ID, OldID              int64 // OldID is set only if the ID changed
	Type, Name, GameObject string
	Script                 string
	Size, OldSize          int64

	// Field is empty if the subject was added, removed or renumbered as a whole.
	Field string
	// Old and New are nil for the side that lacks the field.
	Old, New json.RawMessage
	// OldText and NewText are the same for people to read. Long arrays and structs are cut short.
	OldText, NewText string
}

// Changes yields the differences between two files or folders, and reports damage
// to r. If a side cannot be read at all, that error is yielded last.
func Changes(ctx context.Context, oldRoot, newRoot string, options scan.Options, r status.Reporter) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		// The changes come from workers, and the loop's body must run on its own goroutine.
		changes := make(chan Change)
		defer func() {
			cancel()
			for range changes { //nolint:revive // waits for the workers
			}
		}()
		job := &run{ctx: ctx, options: Options{Options: options, JSON: true}, reporter: r, each: func(c Change) { changes <- c }}
		var err error
		go func() {
			defer close(changes)
			var result Result
			if result, err = job.compare(io.Discard, oldRoot, newRoot); err == nil {
				result.Tell(r, "supply some")
			}
		}()
		for change := range changes {
			if !yield(change, nil) {
				return
			}
		}
		if err != nil {
			yield(Change{}, err)
		}
	}
}

// printer turns differences into text, JSON or data.
type printer struct {
	diff.Style
	asData bool
}

// output is what a printer made.
type output struct {
	text    []byte
	changes []Change
}

// whole gives a difference that has no fields.
func (p printer) whole(op diff.Op, subject diff.Subject) output {
	if p.asData {
		return output{changes: []Change{changeTo(subject, op)}}
	}
	return output{text: p.Append(nil, op, subject)}
}

// fields gives the differences of two values, and reports whether there are any.
func (p printer) fields(subject diff.Subject, before, after diff.Value) (out output, differ bool) {
	return p.changes(subject, diff.Compare(before, after))
}

func (p printer) changes(subject diff.Subject, changes iter.Seq[diff.Change]) (out output, differ bool) {
	if !p.asData {
		text, n := p.AppendChanges(nil, subject, changes)
		return output{text: text}, n > 0
	}
	for field := range changes {
		c := changeTo(subject, field.Op())
		c.Field, c.Old, c.New = field.Field, field.Old.JSON(), field.New.JSON()
		c.OldText, c.NewText = field.Show()
		out.changes = append(out.changes, c)
	}
	return out, len(out.changes) > 0
}

func changeTo(subject diff.Subject, op diff.Op) Change {
	attr := subject.Attr
	return Change{
		Kind: subject.Kind, Op: op, Input: attr("input").Label(), File: attr("file").Label(),
		ID: attr("id").Int64(), OldID: attr("oldId").Int64(), Size: attr("size").Int64() + attr("bytes").Int64(), OldSize: attr("oldSize").Int64(),
		Type: attr("type").Label(), Name: attr("name").Label(), GameObject: attr("gameObject").Label(), Field: attr("field").Label(),
		Script: attr("script").Label(), Old: attr("old").JSON(), New: attr("new").JSON(), OldText: attr("old").Label(), NewText: attr("new").Label(),
	}
}
