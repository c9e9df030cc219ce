package blob

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/blobfmt"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/unity/blobassets"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Result is a blob and the sizes of what it holds.
type Result struct {
	Blob    *blobfmt.Layout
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
	path    string // the file or folder that the files come from
	run     *inputs.Run
	packer  *blobassets.Packer
	names   map[string]bool
	classes map[string]Class
	leftOut int
}

// Convert stores the selected objects of the file or folder at path. One that
// cannot be decoded is reported and left out.
func Convert(ctx context.Context, path string, o Options, r status.Reporter) (*Result, error) {
	c := converter{
		path: path, run: inputs.Open(ctx, []string{path}, o.Options, r), packer: blobassets.NewPacker(o.Reduce),
		names: map[string]bool{}, classes: map[string]Class{},
	}
	if err := c.run.Each(c.addFile); err != nil {
		return nil, err
	}
	if err := c.run.Finish(); err != nil {
		return nil, err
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
	c.packer.StartFile(c.nameOf(file), file.Tables)
	for _, o := range c.run.Selected(file) {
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
			c.run.Failed(o, err)
		}
	}
	return nil
}

// nameOf keeps a file's name, unless another in the folder has taken it.
func (c *converter) nameOf(file *assets.File) string {
	name := file.Name
	if below, err := filepath.Rel(c.path, file.String()); c.names[name] && err == nil {
		name = filepath.ToSlash(below)
	}
	c.names[name] = true
	return name
}
