package assets

import (
	"iter"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// File is one serialized file of a build.
type File struct {
	serialized.Header
	// Input is the path of the file on disk that is, or holds, this one.
	Input string
	// Name is the path inside Input, such as data.unity3d/level0, or the base
	// name of a file that stands alone.
	Name string
	// Tables gives the types, scripts and externals as they are stored.
	Tables *serialized.File

	member  *member
	objects []Object
	layouts sync.Map // what finding trees has worked out; see once
	targets sync.Map // FileID to *File; see once
}

func newFile(m *member, tables *serialized.File) *File {
	f := &File{Header: tables.Header, Input: m.source.path, Name: m.name, Tables: tables, member: m}
	f.objects = make([]Object, len(tables.Objects))
	for i := range tables.Objects {
		f.objects[i] = Object{Object: &tables.Objects[i], File: f}
	}
	return f
}

// String returns Input, followed by Name if the file is inside a container.
func (f *File) String() string { return f.member.String() }

// EngineVersion returns the version of Unity that wrote the file: its own, or
// where that is missing or stripped, its bundle's. It is empty if neither says.
func (f *File) EngineVersion() string {
	for _, version := range []string{f.UnityVersion, f.member.engineVersion} {
		if version != "" && version[0] != '0' {
			return version
		}
	}
	return ""
}

// Check reports damage to the file as a whole, such as that it was cut short
// or fails the checksum of a zip archive. Its objects may still be readable.
func (f *File) Check() error {
	if err := f.Tables.Check(); err != nil || f.member.verify == nil {
		return f.named(err)
	}
	return f.member.verify()
}

// Objects yields the objects in stored order.
func (f *File) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for i := range f.objects {
			if !yield(&f.objects[i]) {
				return
			}
		}
	}
}

// Object returns the object with the given path ID, or nil.
func (f *File) Object(id int64) *Object {
	i, found := f.Tables.Find(id)
	if !found {
		return nil
	}
	return &f.objects[i]
}

func (f *File) named(err error) error {
	if err == nil {
		return nil
	}
	return cursor.InFile(f.String(), err)
}

// once returns what compute gave for key, calling it for the first caller only.
func once[T any](cache *sync.Map, key any, compute func() (T, error)) (T, error) {
	// Unlike sync.OnceValues, this does not keep compute, so a hit allocates nothing.
	type result struct {
		sync.Once
		value T
		err   error
	}
	cached, ok := cache.Load(key)
	if !ok {
		cached, _ = cache.LoadOrStore(key, new(result))
	}
	r := cached.(*result)
	r.Do(func() { r.value, r.err = compute() })
	return r.value, r.err
}
