package inspect

import (
	"context"
	"errors"
	"io"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/files/spool"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/job/unity/pack"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Unity does jobs on Unity's files. Unless a method says otherwise, a path is
// anything that [assets.Open] takes. Every field may be zero.
type Unity struct {
	// Types says where the type trees that files lack come from.
	Types assets.TypeSources
	// Jobs is how many threads a job may use. Zero means one for each core.
	Jobs int
	// Warn receives what is no error but limits a result, in words for people. It
	// is called on the goroutine that called the job.
	Warn func(message string)
}

func (u Unity) assetOptions() ([]assets.Option, error) {
	types, err := u.Types.Load()
	return []assets.Option{assets.WithTypes(types)}, err
}

// DumpOptions shape a dump. The zero value gives the text that Unity's own tool would.
type DumpOptions struct {
	// Select picks the objects, and nil picks all. Several goroutines call it at once.
	Select func(*assets.Object) bool

	// JSON writes one record a line, which [Unity.Apply] takes back.
	JSON bool
	// QuoteLargeInts makes JSON give integers beyond 2^53 as strings, which no reader rounds.
	QuoteLargeInts bool

	// The rest shape the text, and do nothing to JSON.
	Annotate        bool // end lines with what each object is, and what each pointer points at
	Detailed        bool // show node indices and sizes
	HexFloat        bool // show the bits of floats too
	HashLargeArrays bool // show a hash for each array of 1 KiB or more
	TypeInfo        bool // show the type trees
}

func (o DumpOptions) forJob(jobs int) dump.Options {
	return dump.Options{
		Options:     inputs.Options{Selection: inputs.Selection{Test: o.Select}, Jobs: jobs},
		JSON:        o.JSON,
		JSONOptions: dump.JSONOptions{QuoteLargeInts: o.QuoteLargeInts},
		TextOptions: dump.TextOptions{
			Annotate: o.Annotate, Detailed: o.Detailed, HexFloat: o.HexFloat, LargeBinaryHashOnly: o.HashLargeArrays, TypeInfo: o.TypeInfo,
		},
	}
}

// Dump writes the objects at path to w. After damage, w has all that could be read.
func (u Unity) Dump(ctx context.Context, w io.Writer, path string, o DumpOptions) error {
	options, err := u.assetOptions()
	if err != nil {
		return err
	}
	build, err := assets.Open(path, options...)
	if err != nil {
		return err
	}
	return errors.Join(u.DumpBuild(ctx, w, build, o), build.Close())
}

// DumpBuild is [Unity.Dump] for a build that is open, such as one from [assets.OpenFS].
// The build's own type sources count, and not u.Types.
func (u Unity) DumpBuild(ctx context.Context, w io.Writer, build *assets.Build, o DumpOptions) error {
	r := &reporter{warn: u.Warn}
	return r.finish(dump.Build(ctx, w, build, o.forJob(u.Jobs), r))
}

// Apply writes base, a serialized file or container, to w with edits applied. They are
// records of a JSON dump, and may leave out the objects and fields that stay as they are.
// Every other byte is kept. If a record is refused, nothing is written.
func (u Unity) Apply(ctx context.Context, w io.Writer, base string, edits io.Reader) error {
	options, err := u.assetOptions()
	if err != nil {
		return err
	}
	r := &reporter{warn: u.Warn}
	var long spool.Buffer
	defer long.Release()
	_, err = pack.Apply(ctx, w, base, jsonedit.Reader{Long: &long}.Records(editsName, edits), r, options...)
	return r.finish(err)
}

// editsName stands for a reader of edits in errors.
const editsName = "edits"
