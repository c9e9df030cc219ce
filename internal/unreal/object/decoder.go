package object

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/kismet"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Decoder decodes the exports of one package. It is not safe for concurrent use.
type Decoder struct {
	// File is the package. If its release was inferred, this is the one that decodes it best.
	File *upk.File
	Env  prop.Env

	// SoftPathsEnd is the offset just past the package's list of soft paths.
	SoftPathsEnd int64

	softPathsErr error                       // without that list, values would be misread
	declared     map[wire.Index][]wire.Index // property exports by outer
	nativeRows   map[string][]nativeClass    // by class
	pinNames     map[kismet.PinRef]string
	nodes        map[wire.Index]nativeData // the graph nodes that have been read, whose pins are in pinNames
	notNodes     map[wire.Index]bool       // what links lead to, and is no readable node
	paths        map[wire.Index]string     // that a describer has spelled
	members      []prop.Value              // of the Record that a describer is building
}

// NewDecoder returns a decoder. The mappings may be nil.
func NewDecoder(f *upk.File, mappings *usmap.Mappings) *Decoder {
	if len(f.Fits) > 1 {
		f = bestRelease(f, mappings)
	}
	return newDecoder(f, newSchema(mappings))
}

func newDecoder(f *upk.File, s *schema) *Decoder {
	d := &Decoder{File: f, Env: prop.Env{Schema: s, ObjectName: f.ObjectName}, nativeRows: map[string][]nativeClass{}, notNodes: map[wire.Index]bool{}, paths: map[wire.Index]string{}}
	if paths := f.Summary.SoftPaths; paths.Count > 0 {
		var list []prop.Value
		d.SoftPathsEnd, d.softPathsErr = f.Parse(int64(paths.Offset), 64*int64(paths.Count), limits.UnrealTable, func(a *wire.Archive) {
			prop.NewCoder(a, nil).SoftPathList(&list, paths.Count)
		})
		d.Env.SoftPaths = list
	}
	s.add(d)
	return d
}

// Decode decodes an export, counted from zero. A failure is in the result's Err.
func (d *Decoder) Decode(i int) *Object {
	r := d.read(i)
	if r.Err == nil && len(r.data) > 0 {
		r.loadProperties()
	}
	if r.Err == nil && len(r.data) > 0 {
		if row := r.nativeClass(); row != nil && row.parts != nil {
			row.parts(r)
		}
	}
	if r.Err != nil {
		r.Err = r.locate(r.Err)
	}
	r.Tail, r.Irregular = r.data[r.done:], r.c != nil && r.c.Irregular > 0
	return r.Object
}

// reading is the state of decoding one export.
type reading struct {
	*Object
	*Decoder
	export *table.Export
	data   []byte
	done   int // bytes that the Object accounts for
	c      *prop.Coder
}

func (d *Decoder) read(i int) *reading {
	index := wire.Index(i + 1)
	r := &reading{Object: &Object{class: d.File.ClassName(index), decoder: d, index: index}, Decoder: d, export: &d.File.Exports[i]}
	r.data, r.Err = d.File.ExportData(i)
	if r.Err == nil {
		r.c, r.Err = prop.NewCoder(wire.Load(&d.File.Context, r.data, r.export.Offset), &d.Env), d.softPathsErr
	}
	return r
}

// locate adds the object's path to an error.
func (o *Object) locate(err error) error {
	var format *cursor.Error
	if !errors.As(err, &format) {
		return err
	}
	located := *format
	located.Path = o.decoder.File.Path(o.index)
	return &located
}

// advance marks the bytes that were loaded since the last call as done, and returns them.
func (r *reading) advance() []byte {
	from := r.done
	r.done = int(r.c.Offset() - r.export.Offset)
	return r.data[from:r.done]
}

// loadProperties tries each prefix that can precede the properties, since the file does not say which it has.
func (r *reading) loadProperties() {
	if r.export.Class == 0 && !r.c.Has(wire.Engine4) || r.isRigLink() && r.loadRigLink() || r.lacksTags() {
		return
	}
	start := r.c.Mark()
	var first Object
	for _, skip := range r.prefixes() {
		r.c.Rewind(start)
		skip(r)
		r.done, r.Properties = 0, prop.Value{}
		r.Prefix = r.advance()
		r.properties(r.c)
		if r.c.OK() {
			r.advance()
			r.loadIdentity()
			return
		}
		if first.Err == nil {
			first = Object{Properties: r.Properties, Err: r.c.Err()}
		}
	}
	r.Prefix, r.done, r.Properties, r.Err = nil, 0, first.Properties, first.Err
}

func (r *reading) lacksTags() bool {
	if r.c.Has(wire.TagRanges) && !r.c.Unversioned() {
		return r.export.TagsEnd == r.export.TagsStart
	}
	return r.c.Has(wire.Engine4) && !r.export.IsDefaultObject(&r.c.Version) && upk.StoresNoProperties(r.class)
}

func (r *reading) loadIdentity() {
	if !r.c.Has(wire.Engine4) {
		return
	}
	before := r.c.Mark()
	var hasGUID bool
	r.c.Bool(&hasGUID, 4)
	if hasGUID {
		r.c.Take(16)
	}
	if r.c.OK() {
		r.Identity = r.advance()
		return
	}
	r.c.Rewind(before)
	if r.c.Unversioned() && !r.export.IsDefaultObject(&r.c.Version) {
		r.c.Failf("the properties of %s do not end where they should, so the mappings or the engine version do not suit this package", r.class)
		r.Err, r.done = r.c.Err(), 0
	}
}

func (r *reading) loadStrings() { r.loadPart(r.strings) }

func (r *reading) loadStructDefaults() {
	if !r.c.Uses(wire.StructDefaults) {
		return
	}
	r.loadDefaults(func() {
		kismet.ReadFields(r.c)
		r.c.Take(4) // the size of no bytecode in memory
		r.c.Take(r.c.Count(0, 1))
		r.c.Take(4) // struct flags
	})
}

func (r *reading) loadCurves() {
	r.curveTable = true
	r.loadPart(r.rows)
}

func (r *reading) loadRows() {
	if rowStruct := &prop.Find(r.Properties.Fields, "RowStruct").Value; rowStruct.Kind == prop.Object {
		r.rowStruct = r.File.ObjectName(rowStruct.Index())
		r.loadPart(r.rows)
	}
}

func (r *reading) loadPart(load func(*prop.Coder)) {
	if r.c.Len() == 0 {
		return
	}
	load(r.c)
	if r.c.OK() {
		r.advance()
	}
	r.Err = r.c.Err()
}

// loadDefaults reports whether skip leads to properties that end with the export.
func (r *reading) loadDefaults(skip func()) bool {
	before, done := r.c.Mark(), r.done
	skip()
	r.Middle, r.defaultsOf = r.advance(), r.export.Name.Text
	r.defaults(r.c)
	if r.c.OK() && r.c.Len() == 0 {
		r.advance()
		return true
	}
	r.c.Rewind(before)
	r.Middle, r.Defaults, r.done = nil, prop.Value{}, done
	return false
}
