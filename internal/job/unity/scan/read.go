package scan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// BatchSize is how many objects of one file a worker takes at a time.
const BatchSize = 512

// Container is what one input holds. It keeps nothing open.
type Container struct {
	Input
	Kind     Kind
	Files    []File
	Problems []error
}

// File is a serialized file.
type File struct {
	serialized.Header
	Name      string
	Externals []serialized.External
	Objects   []Object
	IsScene   bool
}

// Object is the summary of one object.
type Object struct {
	ID             int64
	Class          int32
	Type, Name     string
	Size, Streamed int64
	// Hash covers values and streamed bytes, but not where the stream lies or
	// how external files are numbered. It is zero if some could not be read.
	Hash       uint64
	Decoded    bool
	GameObject int // the owner's index in File.Objects, or -1
	References []Reference
	Details    Details // nil for most classes

	err error
}

// Reference is a pointer that is not null.
type Reference struct {
	typetree.Pointer
	Field string // such as m_Materials[2]
	Type  string // what the field points at, such as Material
}

// Read summarises an input. Damage is listed in the result, and hides nothing else.
func Read(in Input, open Opener) *Container {
	opened := in.Open(open)
	defer opened.Close()
	c := &Container{Input: in, Kind: opened.Kind, Problems: opened.Problems}
	var damage []error
	for _, source := range opened.Files {
		file := readFile(source)
		c.Files = append(c.Files, file)
		for i := range file.Objects {
			// A blob leaves streamed bytes behind by design.
			if err := file.Objects[i].err; err != nil && (c.Kind != Blob || !IsMissing(err)) {
				damage = append(damage, err)
			}
		}
	}
	c.Problems = append(c.Problems, Condense(in.Path.Path, damage)...)
	return c
}

func readFile(source *assets.File) File {
	objects := slices.Collect(source.Objects())
	file := File{Header: source.Header, Name: source.Name, Externals: source.Tables.Externals, Objects: make([]Object, len(objects))}
	file.UnityVersion = cmp.Or(source.EngineVersion(), file.UnityVersion)
	externals := []uint64{0}
	for _, external := range file.Externals {
		externals = append(externals, xxh3.HashString(ExternalKey(external)))
	}
	// Reading in stored order spares a compressed file from seeking back.
	order := slices.Collect(parallel.Count(len(objects)))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(objects[i].Offset, objects[j].Offset) })
	_ = parallel.Each(JobsFor(len(order)), slices.Chunk(order, BatchSize), func(batch []int) error {
		defer profile.Begin(profile.Decode).End()
		w := walk{externals: externals}
		for _, i := range batch {
			file.Objects[i] = w.summarise(objects[i])
		}
		return nil // errors stay with their objects
	})
	file.IsScene = slices.ContainsFunc(objects, func(o *assets.Object) bool {
		return o.Class == classid.RenderSettings || o.Class == classid.OcclusionCullingSettings
	})
	return file
}

// JobsFor returns the workers worth starting for the objects of one file.
func JobsFor(objects int) int { return min(parallel.Jobs(0), 1+objects/BatchSize) }

// ExternalKey is the [Key] of an external file, or its GUID if it has no path.
func ExternalKey(e serialized.External) string {
	if e.Path == "" {
		return e.GUID.String()
	}
	return Key(e.Path)
}

func (w *walk) summarise(source *assets.Object) Object {
	o := Object{ID: source.ID, Class: source.Class, Type: source.TypeName(), Size: source.Size, GameObject: -1}
	streams, _ := source.Streams() // the walk meets the same damage
	value := source.Value()
	w.reset(streams)
	o.err = value.Walk(w)
	// A script without its code still has a name, a GameObject and a MonoScript.
	o.Name, o.References = source.Name(), w.references
	o.GameObject = owner(source.File, o.References)
	if errors.Is(o.err, assets.ErrNoTypeTree) {
		o.Hash, o.err = HashBytes(source)
		return o
	}
	o.Decoded = o.err == nil
	if !o.Decoded {
		o.err = InObject(source, o.err)
		return o
	}
	o.Details = readDetails(source, value)
	for _, stream := range streams {
		hash, err := HashStream(source, stream)
		o.Streamed, o.err = o.Streamed+stream.Size, cmp.Or(o.err, err)
		w.add(hash)
	}
	if o.err == nil {
		o.Hash = w.sum()
	}
	return o
}

func owner(file *assets.File, references []Reference) int {
	for _, r := range references {
		if r.Field != "m_GameObject" || r.FileID != 0 {
			continue
		}
		if i, found := file.Tables.Find(r.PathID); found {
			return i
		}
	}
	return -1
}
