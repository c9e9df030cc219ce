package utoc

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/treefs"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Directory is the chunks that have a file name. It follows FIoDirectoryIndexResource.
type Directory struct {
	MountPoint string
	Files      []File // in the order of their names

	treeOnce, locateOnce sync.Once
	tree                 *treefs.FS
	byChunk              map[uint32]uint32
}

// File is a chunk with its path below the mount point.
type File struct {
	Name string
	Chunk

	// These repeat the chunk's, which lie scattered over tables too large for any cache.
	size   int64
	method uint8
}

// Size returns the size of the contents.
func (f *File) Size() int64 { return f.size }

// Method names the compression of the first compressed block, or is empty.
func (f *File) Method() string { return f.container.methodName(int(f.method)) }

// Directory reads the directory index on first use.
// A package or bulk data that the index leaves out is named after its id.
func (c *Container) Directory() (*Directory, error) { return c.directory() }

// Find returns the place in Files of the first with exactly this name.
func (d *Directory) Find(name string) (int, bool) {
	i := d.position(name)
	return i, i < len(d.Files) && d.Files[i].Name == name
}

// Locate returns the place in Files of one of the container's chunks.
func (d *Directory) Locate(chunk Chunk) (int, bool) {
	d.locateOnce.Do(func() {
		d.byChunk = make(map[uint32]uint32, len(d.Files))
		for i, f := range slices.Backward(d.Files) {
			d.byChunk[f.number] = uint32(i)
		}
	})
	i, ok := d.byChunk[chunk.number]
	return int(i), ok
}

func (d *Directory) hasFolder(name string) bool {
	i := d.position(name + "/")
	return i < len(d.Files) && strings.HasPrefix(d.Files[i].Name, name+"/")
}

func (d *Directory) position(name string) int {
	i, _ := slices.BinarySearchFunc(d.Files, name, func(f File, name string) int { return strings.Compare(f.Name, name) })
	return i
}

func loadDirectory(data []byte, offset int64) *wire.Archive {
	return wire.Load(&wire.Context{Version: wire.Version{Legacy: wire.LegacyNewest}}, data, offset)
}

func readName(a *wire.Archive) string {
	var s wire.String
	a.String(&s)
	if len(s.Text) > limits.PakPathLength {
		a.Failf("a name of %d bytes is over the limit of %d", len(s.Text), limits.PakPathLength)
	}
	return s.Text
}

func (c *Container) readDirectory() (*Directory, error) {
	defer profile.Begin(profile.Open).End()
	data := c.storedDirectory
	c.storedDirectory = nil
	fail := func(err error) error {
		return &cursor.Error{Offset: c.directoryOffset, Path: "directory index", Err: err}
	}
	switch {
	case len(data) == 0:
		return &Directory{Files: c.completeFiles(nil)}, nil
	case c.keyErr != nil:
		return nil, fmt.Errorf("the directory index is %w", c.keyErr)
	case c.Encrypted:
		c.decrypter(data, c.blockCount)
	}
	a := loadDirectory(data, c.directoryOffset)
	d := &Directory{MountPoint: readName(a)}
	w := walk{container: c}
	w.folders = a.Take(folderRowSize * a.Count(0, folderRowSize))
	w.files = a.Take(fileRowSize * a.Count(0, fileRowSize))
	w.readNames(a)
	if !a.OK() {
		return nil, a.Err()
	}
	if err := w.run(); err != nil {
		return nil, fail(err)
	}
	d.Files = c.completeFiles(w.found)
	return d, nil
}

// completeFiles adds the packages and bulk data that have no name, fills in the sizes and methods, and sorts the result.
func (c *Container) completeFiles(files []File) []File {
	extensions := []string{TypePackage: ".uasset", ".ubulk", ".uptnl", ".m.ubulk"}
	if c.NumbersAsUE4() {
		extensions = slices.Insert(extensions, 0, "")
	}
	named, methods := make([]bool, c.chunkCount), make([]uint8, c.chunkCount)
	for _, f := range files {
		named[f.number] = true
	}
	for n := range named {
		chunk := Chunk{c, uint32(n)}
		id := chunk.ID()
		methods[n] = chunk.method()
		if named[n] || int(id.Type()) >= len(extensions) || extensions[id.Type()] == "" {
			continue
		}
		stem := fmt.Sprintf("%016x", id.Owner())
		if id.Index() != 0 {
			stem += fmt.Sprintf(".%03d", id.Index())
		}
		files = append(files, File{Name: stem + extensions[id.Type()], Chunk: chunk})
	}
	for i := range files {
		f := &files[i]
		f.size, f.method = f.Chunk.Size(), methods[f.number]
	}
	// The walk has sorted all else, unless a tool put a whole path in one name.
	byName := func(a, b File) int { return strings.Compare(a.Name, b.Name) }
	if !slices.IsSortedFunc(files, byName) {
		slices.SortStableFunc(files, byName)
	}
	return files
}
