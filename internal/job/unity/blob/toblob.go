// Package blob turns the objects of Unity files into one blob, and reports
// what sharing equal data saved.
package blob

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/unity/blobassets"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Options says what to store, and how.
type Options struct {
	dump.Selection
	Reduce bool
	Input  string // the file or folder that the files come from
}

// Result is a blob and an account of it.
type Result struct {
	Blob    []byte
	Classes []Class // by name
	LeftOut int     // selected objects that could not be decoded
}

// Class counts the data of one class, without types. Data that classes share
// counts for the one that stored it first.
type Class struct {
	Type           string
	Objects        int
	Plain, Reduced int64
}

// Total adds up the classes.
func (r *Result) Total() Class {
	total := Class{Type: "total"}
	for _, class := range r.Classes {
		total.add(class)
	}
	return total
}

func (c *Class) add(other Class) {
	c.Objects += other.Objects
	c.Plain += other.Plain
	c.Reduced += other.Reduced
}

type converter struct {
	Options
	observer dump.Observer
	packer   *blobassets.Packer
	names    map[string]bool
	classes  map[string]Class
	leftOut  int
}

// Convert stores the selected objects. One that cannot be decoded is reported and left out.
func Convert(files iter.Seq2[*assets.File, error], options Options, observer dump.Observer) (*Result, error) {
	c := converter{
		Options: options, observer: observer, packer: blobassets.NewPacker(options.Reduce),
		names: map[string]bool{}, classes: map[string]Class{},
	}
	for file, err := range files {
		if err != nil {
			observer.Unreadable(err)
		} else if err := c.addFile(file); err != nil {
			return nil, err
		}
	}
	defer profile.Begin(profile.Format).End()
	data, err := c.packer.Finish()
	if err != nil {
		return nil, err
	}
	classes := slices.SortedFunc(maps.Values(c.classes), func(a, b Class) int { return cmp.Compare(a.Type, b.Type) })
	return &Result{data, classes, c.leftOut}, nil
}

func (c *converter) addFile(file *assets.File) error {
	defer profile.Begin(profile.Decode).End()
	if err := file.Check(); err != nil {
		c.observer.Damaged(err)
	}
	c.packer.StartFile(c.nameOf(file), file.Tables)
	for o := range file.Objects() {
		if !c.Has(o) {
			continue
		}
		switch sizes, err := c.packer.Add(o.Object, o.Value()); {
		case err == nil:
			class := c.classes[o.TypeName()]
			class.add(Class{Objects: 1, Plain: sizes.Plain, Reduced: sizes.Stored})
			class.Type = o.TypeName()
			c.classes[class.Type] = class
		case errors.Is(err, blobfmt.ErrTooLarge):
			return err
		default:
			c.leftOut++
			dump.ReportFailure(c.observer, o, err)
		}
		c.observer.Wrote(1)
	}
	return nil
}

// nameOf keeps a file's name, unless another in the folder has taken it.
func (c *converter) nameOf(file *assets.File) string {
	name := file.Name
	if below, err := filepath.Rel(c.Input, file.String()); c.names[name] && err == nil {
		name = filepath.ToSlash(below)
	}
	c.names[name] = true
	return name
}
