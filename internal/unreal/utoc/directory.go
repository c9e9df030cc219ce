package utoc

import (
	"cmp"
	"fmt"
	"math"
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
}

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

const (
	noLink = math.MaxUint32

	folderRowSize = 16 // name, first child, next sibling, first file
	fileRowSize   = 12 // name, next file, chunk
)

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
	w.names = make([]string, a.Count(0, 4))
	for i := 0; i < len(w.names) && a.OK(); i++ {
		w.names[i] = strings.ReplaceAll(readName(a), `\`, "/")
	}
	if !a.OK() {
		return nil, a.Err()
	}
	if err := w.run(); err != nil {
		return nil, fail(err)
	}
	d.Files = c.completeFiles(w.found)
	return d, nil
}

// completeFiles adds the packages and bulk data that have no name, and sorts the result.
func (c *Container) completeFiles(files []File) []File {
	extensions := []string{TypePackage: ".uasset", ".ubulk", ".uptnl", ".m.ubulk"}
	if c.NumbersAsUE4() {
		extensions = slices.Insert(extensions, 0, "")
	}
	named := make([]bool, c.chunkCount)
	for _, f := range files {
		named[f.number] = true
	}
	for n := range named {
		chunk := Chunk{c, uint32(n)}
		id := chunk.ID()
		if named[n] || int(id.Type()) >= len(extensions) || extensions[id.Type()] == "" {
			continue
		}
		stem := fmt.Sprintf("%016x", id.Owner())
		if id.Index() != 0 {
			stem += fmt.Sprintf(".%03d", id.Index())
		}
		files = append(files, File{stem + extensions[id.Type()], chunk})
	}
	// The walk has sorted all else, unless a tool put a whole path in one name.
	byName := func(a, b File) int { return strings.Compare(a.Name, b.Name) }
	if !slices.IsSortedFunc(files, byName) {
		slices.SortStableFunc(files, byName)
	}
	return files
}

// A walk lists the files of a directory index. It sorts each folder by itself,
// so that the time grows in step with the number of files.
type walk struct {
	container      *Container
	folders, files []byte
	names          []string

	steps int // how many more rows can be visited before one must have come twice
	found []File
}

// A child is a file or a folder. A folder's name ends in a slash, to sort as the paths below it do.
type child struct {
	name   string
	folder bool
	number uint32 // of its chunk or its row
}

func (w *walk) run() error {
	if len(w.folders) == 0 {
		return nil
	}
	w.steps = len(w.folders)/folderRowSize + len(w.files)/fileRowSize
	w.found = make([]File, 0, len(w.files)/fileRowSize)
	return w.folder("", 0)
}

func word(row []byte, n int) uint32 { return uint32(cursor.Uint(row[4*n:][:4], false)) }

// folder adds what lies below a folder. The limit on a path's length bounds the depth.
func (w *walk) folder(prefix string, number uint32) error {
	own := row(w.folders, int64(number), folderRowSize)
	children, err := w.siblings(nil, word(own, 1), true)
	if err == nil {
		children, err = w.siblings(children, word(own, 3), false)
	}
	if err != nil {
		return err
	}
	slices.SortFunc(children, func(a, b child) int { return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.number, b.number)) })
	for _, c := range children {
		path := prefix + c.name
		switch {
		case len(path) > limits.PakPathLength:
			return fmt.Errorf("a path of %d bytes is over the limit of %d", len(path), limits.PakPathLength)
		case c.folder:
			if err := w.folder(path, c.number); err != nil {
				return err
			}
		case int64(c.number) >= w.container.chunkCount:
			return fmt.Errorf("%s is chunk %d, of only %d", path, c.number, w.container.chunkCount)
		default:
			w.found = append(w.found, File{strings.TrimLeft(path, "/"), Chunk{w.container, c.number}})
		}
	}
	return nil
}

// siblings appends a linked list of folders or of files.
func (w *walk) siblings(children []child, next uint32, folders bool) ([]child, error) {
	table, size := w.files, fileRowSize
	if folders {
		table, size = w.folders, folderRowSize
	}
	for ; next != noLink; w.steps-- {
		if w.steps == 0 || int64(next) >= int64(len(table)/size) {
			return nil, fmt.Errorf("the link to row %d leaves its table or goes round in a circle", next)
		}
		r := row(table, int64(next), size)
		name := word(r, 0)
		switch {
		case int64(name) >= int64(len(w.names)):
			return nil, fmt.Errorf("name %d is not in a table of %d", name, len(w.names))
		case folders:
			children, next = append(children, child{w.names[name] + "/", true, next}), word(r, 2)
		default:
			children, next = append(children, child{w.names[name], false, word(r, 2)}), word(r, 1)
		}
	}
	return children, nil
}
