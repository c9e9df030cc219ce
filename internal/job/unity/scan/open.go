package scan

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// Kind is what an input holds.
type Kind string

// The kinds, as the index spells them.
const (
	Bundle     Kind = "bundle"
	Serialized Kind = "serialized"
	Blob       Kind = "blob"
	Other      Kind = "other"
)

// Opener opens one file with whatever type trees the user supplied.
type Opener func(path string) (*assets.Build, error)

// OrPlain returns the opener, or for nil one without type sources.
func (open Opener) OrPlain() Opener {
	if open == nil {
		return func(path string) (*assets.Build, error) { return assets.Open(path) }
	}
	return open
}

// Options are what every pass over a build needs. The zero value is usable.
type Options struct {
	Open Opener // if nil, files are opened without type sources
	Jobs int    // zero means one for each core
}

// BatchSize is how many objects of one file a worker takes at a time.
const BatchSize = 512

// JobsFor returns the workers worth starting for the objects of one file.
func (o Options) JobsFor(objects int) int { return min(parallel.Jobs(o.Jobs), 1+objects/BatchSize) }

// Opened is an input whose serialized files are ready to read.
type Opened struct {
	Kind     Kind
	Files    []*assets.File
	Problems []error // why the input, or a file in it, is missing from Files or damaged
	Err      error   // the problems, if the user named the input and nothing in it opened

	build *assets.Build
}

// Open opens an input. One that is not Unity's has no files, and no problems
// unless it was named or its name promises more.
func (in Input) Open(open Opener) *Opened {
	o := in.open(open)
	if in.Named && len(o.Files) == 0 {
		o.Err = errors.Join(o.Problems...)
	}
	return o
}

func (in Input) open(open Opener) *Opened {
	o := &Opened{}
	var err error
	if o.Kind, err = in.Identify(); err == nil && o.Kind != Other {
		o.build, err = open.OrPlain()(in.Path.Path)
	}
	if err != nil {
		o.Problems = append(o.Problems, err)
	}
	if o.build == nil {
		return o
	}
	for file, err := range o.build.Files() {
		if err == nil {
			o.Files, err = append(o.Files, file), file.Check()
		}
		if err != nil {
			o.Problems = append(o.Problems, err)
		}
	}
	return o
}

// Close releases the files.
func (o *Opened) Close() {
	if o.build != nil {
		_ = o.build.Close() // nothing was written, so nothing is lost
	}
}

// Identify returns the input's kind, and an error if it should be Unity's but is not.
func (in Input) Identify() (Kind, error) {
	if in.Err != nil {
		return Other, in.Err
	}
	file, err := input.OpenUnmapped(in.Path.Path)
	if err != nil {
		return Other, err
	}
	defer file.Close()
	switch kind := filekind.Identify(file, file.Size()); {
	case kind.IsContainer():
		return Bundle, nil
	case kind == filekind.Serialized:
		return Serialized, nil
	case kind == filekind.Blob:
		return Blob, nil
	default:
		return Other, in.Triage(fmt.Errorf("%s: %w", in.Path.Path, kind.Refusal("a Unity serialized file or bundle")), input.UnityNames)
	}
}

// RequireUnity fails if the inputs of root hold nothing of Unity's.
func RequireUnity(root string, inputs []Input) error {
	for _, in := range inputs {
		if kind, err := in.Identify(); kind != Other {
			return nil
		} else if in.Named || in.Path.Path == root {
			return err
		}
	}
	return fmt.Errorf("%s: the folder holds no Unity bundles or serialized files", root)
}

// InObject adds to an error which object it is about, unless it is about them all.
func InObject(o *assets.Object, err error) error {
	if err == nil || errors.Is(err, serialized.ErrUnsupportedFormat) {
		return err
	}
	return fmt.Errorf("%w, in %s", err, textfmt.Label(o.TypeName(), "", o.ID))
}

// IsMissing reports whether err is about a file or object that the build lacks.
func IsMissing(err error) bool {
	_, missing := errors.AsType[*assets.DanglingError](err)
	return missing
}
