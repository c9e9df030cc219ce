package inspect

import (
	"cmp"
	"context"
	"io"
	"iter"
	"strings"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/job/unreal/diff"
	"github.com/assetlens/assetlens/internal/job/unreal/dump"
	"github.com/assetlens/assetlens/internal/job/unreal/pack"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/wire"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Unreal does jobs on Unreal's files. Unless a method says otherwise, a path is a
// package, a .pak, a .utoc or a folder of them. Every field may be zero.
type Unreal struct {
	// Engine is the release, such as "4.27", of packages that store no version. If empty, it is inferred.
	Engine string
	// Mappings is the path of the .usmap file that unversioned properties need.
	Mappings string
	// Keys decrypt containers.
	Keys []pak.Key
	// Jobs and Warn are as for [Unity].
	Jobs int
	Warn func(message string)
}

func (u Unreal) hints() (h sources.Hints, err error) {
	h.Keys = u.Keys
	if u.Engine != "" {
		h.Release, err = wire.ParseRelease(u.Engine)
	}
	if err == nil && u.Mappings != "" {
		h.Mappings, err = sources.ReadMappings(u.Mappings)
	}
	return h, err
}

// UnrealDumpOptions shape a dump. The zero value gives each export's properties as text.
type UnrealDumpOptions struct {
	// JSON writes one record for each package, with its tables too. [Unreal.Apply] takes it back.
	JSON bool
	// QuoteLargeInts makes JSON give integers beyond 2^53 as strings, which no reader rounds.
	QuoteLargeInts bool
}

// Dump writes the packages at path to w. After damage, w has all that could be read.
func (u Unreal) Dump(ctx context.Context, w io.Writer, path string, o UnrealDumpOptions) error {
	hints, err := u.hints()
	if err != nil {
		return err
	}
	r, sections := &reporter{warn: u.Warn}, render.Sections{Names: o.JSON, Imports: o.JSON, Exports: o.JSON, Properties: true}
	options := dump.Options{Sections: sections, Hints: hints, JSON: o.JSON, QuoteLargeInts: o.QuoteLargeInts, Jobs: u.Jobs}
	return r.finish(dump.Run(ctx, w, []string{path}, options, r))
}

// Apply edits the loose package at base, and writes it to the path output, which may be
// base. The edits are the package's JSON record, and may leave out the exports that stay
// as they are. Its .uexp and bulk data go beside the output: all files are written, or none.
func (u Unreal) Apply(ctx context.Context, output, base string, edits io.Reader) error {
	hints, err := u.hints()
	if err != nil {
		return err
	}
	if output == "-" { // which to the job is standard output
		output = "./-"
	}
	r := &reporter{warn: u.Warn}
	return r.finish(pack.Records(ctx, editsName, jsonedit.Records(editsName, edits), base, output, hints, r))
}

// UnrealChange is one difference between two sets of Unreal packages. What does not apply to its kind is zero.
type UnrealChange struct {
	// Kind is what changed: an "export", an "import", a "package", another "file", or
	// in a Blueprint a "pin" or a "link". Later releases may add kinds.
	Kind string
	Op   Op // to the field if there is one, and otherwise to the whole

	File  string // below the folder or container, if those are compared
	Class string // of an export or import
	// Object is the path of an export or import, Node.Pin for a pin, and two of those for a link.
	Object string

	// Field is a path such as Points[2].X. It is empty for something that was added or removed as a whole.
	Field    string
	Old, New Value
}

// String describes the change in one line. Its wording may change.
func (c UnrealChange) String() string {
	return describe(cmp.Or(c.Class, c.Kind)+" "+cmp.Or(c.Object, c.File), c.Op, c.Field, c.Old, c.New)
}

// Diff yields what differs between two packages, or two folders or containers of
// them, one change for each field. Objects are paired by class and path.
func (u Unreal) Diff(ctx context.Context, oldPath, newPath string) iter.Seq2[UnrealChange, error] {
	return func(yield func(UnrealChange, error) bool) {
		hints, err := u.hints()
		if err != nil {
			yield(UnrealChange{}, err)
			return
		}
		r := &reporter{warn: u.Warn}
		relay(r, diff.Differences(ctx, oldPath, newPath, diff.Options{Hints: hints, Jobs: u.Jobs}, r), unrealChanges, yield)
	}
}

func unrealChanges(d diff.Difference) []UnrealChange {
	s := d.Subject
	c := UnrealChange{Kind: s.Kind, Op: Op(d.Op), File: cmp.Or(d.File, s.Attr("file").Label()), Class: s.Attr("class").Label(), Object: s.Attr("object").Label()}
	if s.Attr("graph").Exists() {
		c.Object = strings.TrimPrefix(s.Title, s.Kind+" ")
	}
	if len(d.Fields) == 0 {
		return []UnrealChange{c}
	}
	changes := make([]UnrealChange, len(d.Fields))
	for i, field := range d.Fields {
		before, after := field.Show()
		c.Op, c.Field, c.Old, c.New = Op(field.Op()), field.Field, valueOf(field.Old.JSON(), before), valueOf(field.New.JSON(), after)
		changes[i] = c
	}
	return changes
}
