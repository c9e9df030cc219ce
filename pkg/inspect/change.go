package inspect

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/diff"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Op says what happened to something.
type Op string

// The operations.
const (
	Added   Op = "added"
	Removed Op = "removed"
	Changed Op = "changed"
)

// Value is a field's value on one side of a change. It is zero if that side lacks the field.
type Value struct {
	// JSON is the whole value. An array of bytes is given by its size and hash, unless it is short.
	JSON json.RawMessage
	// Text is for people. It is one line, and cuts long values short.
	Text string
}

func valueOf(whole json.RawMessage, text string) Value {
	if whole == nil {
		return Value{}
	}
	return Value{whole, text}
}

// Change is one difference between two Unity builds. What does not apply to its kind is zero.
type Change struct {
	// Kind is what changed: an "object", a serialized "file", a file's "external", an
	// "input" on disk, a container's other "entry", or a "stream" that no object
	// claims. It is "storage" for a difference that leaves the content the same,
	// such as another compression. An Addressables catalog has an "address" or "bundle",
	// and a last "download" has as its Size what players must fetch. Later releases may add kinds.
	Kind string
	Op   Op // to the field if there is one, and otherwise to the whole

	Input string // the file on disk, below the folder that is compared
	File  string // the serialized file in it

	ID         int64  // an object's path ID
	OldID      int64  // zero unless that changed
	Type       string // such as Texture2D
	Name       string
	Script     string // such as Assembly-CSharp:Game.Turret
	GameObject string // the name of a component's
	Size       int64  // in bytes, with those that an object streams
	OldSize    int64  // zero unless both sides have it

	// Field is a path such as m_Materials[2], or @bytes for what no type tree describes.
	// It is empty for something that was added, removed or renumbered as a whole.
	Field    string
	Old, New Value
}

// String describes the change in one line. Its wording may change.
func (c Change) String() string {
	subject := c.Kind + " " + cmp.Or(c.Name, c.File, c.Input)
	if c.Kind == "object" {
		subject = textfmt.Label(c.Type, cmp.Or(c.Name, c.GameObject), c.ID)
	}
	if c.Field == "" && c.OldID != 0 {
		return textfmt.Safe(fmt.Sprintf("%s: was #%d", subject, c.OldID))
	}
	return describe(subject, c.Op, c.Field, c.Old, c.New)
}

func describe(subject string, op Op, field string, before, after Value) string {
	switch {
	case field == "":
		return textfmt.Safe(fmt.Sprintf("%s: %s", subject, op))
	case op == Changed:
		return textfmt.Safe(fmt.Sprintf("%s: %s: %s -> %s", subject, field, before.Text, after.Text))
	}
	return textfmt.Safe(fmt.Sprintf("%s: %s: %s %s", subject, field, op, cmp.Or(after.Text, before.Text)))
}

// Diff yields what differs between two files or builds, one change for each field.
// Objects are paired even if they were renumbered, and pointers are compared by
// what they point at. The order is the same on every run.
func (u Unity) Diff(ctx context.Context, oldPath, newPath string) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		options, err := u.assetOptions()
		if err != nil {
			yield(Change{}, err)
			return
		}
		r := &reporter{warn: u.Warn}
		open := func(path string) (*assets.Build, error) { return assets.Open(path, options...) }
		relay(r, diff.Changes(ctx, oldPath, newPath, scan.Options{Open: open, Jobs: u.Jobs}, r), unityChange, yield)
	}
}

func unityChange(c diff.Change) []Change {
	return []Change{{
		Kind: c.Kind, Op: Op(c.Op), Input: c.Input, File: c.File,
		ID: c.ID, OldID: c.OldID, Type: c.Type, Name: c.Name, Script: c.Script, GameObject: c.GameObject, Size: c.Size, OldSize: c.OldSize,
		Field: c.Field, Old: valueOf(c.Old, c.OldText), New: valueOf(c.New, c.NewText),
	}}
}
