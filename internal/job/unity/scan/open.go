package scan

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/assets"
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

// Options are what every pass over a build needs.
type Options struct {
	Open Opener
	// Progress, if set, is told how many bytes a pass will read, and returns
	// what to call with each amount done.
	Progress func(total int64) func(done int64)
}

// Begin starts reporting the progress of a pass over inputs.
func (o Options) Begin(inputs []Input) func(done int64) {
	if o.Progress == nil {
		return func(int64) {}
	}
	return o.Progress(TotalSize(inputs))
}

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
		o.build, err = open(in.Path.Path)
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
	switch kind := input.Identify(file, file.Size()); {
	case kind.IsContainer():
		return Bundle, nil
	case kind == input.Serialized:
		return Serialized, nil
	case kind == input.Blob:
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

// Label names an object for people: Texture2D "wood" #12.
func Label(typeName, name string, id int64) string {
	if name == "" {
		return fmt.Sprintf("%s #%d", typeName, id)
	}
	return fmt.Sprintf("%s %q #%d", typeName, name, id)
}
