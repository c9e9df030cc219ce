// Package gamegen generates Unity builds of any size, for tests and benchmarks
// of the commands that work on whole builds. They are not meant to load in Unity.
package gamegen

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

const engine = "2022.3.10f1"

// File is a serialized file to be written, with its stream.
type File struct {
	Name                string
	Stripped, BigEndian bool

	ids       []int64
	objects   []Object
	externals []string
	stream    []byte
}

// Add adds an object, and returns a pointer to it.
func (f *File) Add(id int64, o Object) Pointer {
	f.ids, f.objects = append(f.ids, id), append(f.objects, o)
	return Local(id)
}

// Local returns a pointer to an object of the same file.
func Local(id int64) Pointer { return Pointer{PathID: id} }

// External returns a pointer to an object of the named file.
func (f *File) External(name string, id int64) Pointer {
	if !slices.Contains(f.externals, name) {
		f.externals = append(f.externals, name)
	}
	return Pointer{FileID: int32(1 + slices.Index(f.externals, name)), PathID: id}
}

// Stream appends to the file's .resS, and returns where the bytes went.
func (f *File) Stream(data []byte) StreamingInfo {
	info := StreamingInfo{uint64(len(f.stream)), uint32(len(data)), f.Name + ".resS"}
	f.stream = append(f.stream, data...)
	return info
}

func (f *File) encode() ([]byte, error) {
	w, err := serialized.NewWriter(serialized.Header{UnityVersion: engine, Platform: 19, TypeTrees: !f.Stripped, BigEndian: f.BigEndian})
	if err != nil {
		return nil, err
	}
	for _, name := range f.externals {
		w.AddExternal(serialized.External{Path: name})
	}
	types := map[int32]*serialized.Type{}
	for i, o := range f.objects {
		tree, data, err := typetree.Encoder{BigEndian: f.BigEndian}.Encode(o)
		if err != nil {
			return nil, err
		}
		if types[o.class()] == nil {
			types[o.class()] = serialized.NewType(o.class(), tree)
		}
		if err := w.Add(f.ids[i], types[o.class()], data); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	_, err = w.WriteTo(&out)
	return out.Bytes(), err
}

// WriteLoose writes the file and its stream loose into a folder, as a player has them.
func (f *File) WriteLoose(folder string) error {
	data, err := f.encode()
	if err != nil {
		return err
	}
	err = writeFile(filepath.Join(folder, f.Name), data)
	if len(f.stream) > 0 {
		err = errors.Join(err, writeFile(filepath.Join(folder, f.Name+".resS"), f.stream))
	}
	return err
}

// WriteBundle writes files and their streams as one bundle.
func WriteBundle(path string, compression bundle.Compression, files ...*File) error {
	var entries []bundle.File
	for _, f := range files {
		data, err := f.encode()
		if err != nil {
			return err
		}
		entries = append(entries, bundle.File{Name: f.Name, Content: bytes.NewReader(data)})
		if len(f.stream) > 0 {
			entries = append(entries, bundle.File{Name: f.Name + ".resS", Content: bytes.NewReader(f.stream)})
		}
	}
	var out bytes.Buffer
	if err := bundle.Write(&out, entries, bundle.WriteOptions{Compression: compression, UnityRevision: engine}); err != nil {
		return err
	}
	return writeFile(path, out.Bytes())
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
