package utoc

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

const (
	noLink = math.MaxUint32

	folderRowSize = 16 // name, first child, next sibling, first file
	fileRowSize   = 12 // name, next file, chunk
)

// A walk lists the files of a directory index.
//
// Its time must grow only in step with the number of files. So it sorts each folder
// by itself, and fetches the scattered rows and names of a folder in short loops,
// where the processor can wait for several at once.
type walk struct {
	container      *Container
	folders, files []byte
	text           []byte   // all the names
	starts         []uint32 // of each name in text, and the end of the last

	nextFolder, nextFile []uint32 // the rows' links, packed to stay in the cache
	steps                int      // how many more rows can be visited before one must have come twice
	found                []File
}

// A child is a file or a folder.
type child struct {
	path       string // a folder's ends in a slash, to sort as the paths below it do
	row        uint32
	folder     bool
	name       uint32
	start, end uint32 // of the name
	chunk      uint32
}

func (w *walk) readNames(a *wire.Archive) {
	count := a.Count(0, 4)
	w.text, w.starts = make([]byte, 0, a.Len()-4*count), make([]uint32, 1, count+1)
	for ; count > 0 && a.OK(); count-- {
		w.text = append(w.text, strings.ReplaceAll(readName(a), `\`, "/")...)
		w.starts = append(w.starts, uint32(len(w.text)))
	}
}

func word(table []byte, rowSize int, row uint32, n int) uint32 {
	return binary.LittleEndian.Uint32(table[int(row)*rowSize+4*n:])
}

func column(table []byte, rowSize, n int) []uint32 {
	words := make([]uint32, len(table)/rowSize)
	for row := range words {
		words[row] = word(table, rowSize, uint32(row), n)
	}
	return words
}

func (w *walk) run() error {
	if len(w.folders) == 0 {
		return nil
	}
	w.nextFolder, w.nextFile = column(w.folders, folderRowSize, 2), column(w.files, fileRowSize, 1)
	w.steps = len(w.nextFolder) + len(w.nextFile)
	w.found = make([]File, 0, len(w.nextFile))
	return w.folder("", 0)
}

// folder adds what lies below a folder. The limit on a path's length bounds the depth.
func (w *walk) folder(prefix string, row uint32) error {
	children, err := w.siblings(nil, word(w.folders, folderRowSize, row, 1), w.nextFolder, true)
	if err == nil {
		children, err = w.siblings(children, word(w.folders, folderRowSize, row, 3), w.nextFile, false)
	}
	if err == nil {
		err = w.fetch(prefix, children)
	}
	if err != nil {
		return err
	}
	slices.SortFunc(children, func(a, b child) int { return strings.Compare(a.path, b.path) })
	for _, c := range children {
		switch {
		case c.folder:
			if err := w.folder(c.path, c.row); err != nil {
				return err
			}
		case int64(c.chunk) >= w.container.chunkCount:
			return fmt.Errorf("%s is chunk %d, of only %d", c.path, c.chunk, w.container.chunkCount)
		default:
			w.found = append(w.found, File{Name: strings.TrimLeft(c.path, "/"), Chunk: Chunk{w.container, c.chunk}})
		}
	}
	return nil
}

// siblings appends the rows of a linked list.
func (w *walk) siblings(children []child, row uint32, next []uint32, folders bool) ([]child, error) {
	for ; row != noLink; row = next[row] {
		w.steps--
		if w.steps < 0 || int64(row) >= int64(len(next)) {
			return nil, fmt.Errorf("the link to row %d leaves its table or goes round in a circle", row)
		}
		children = append(children, child{row: row, folder: folders})
	}
	return children, nil
}

// fetch fills in the children from their rows. Their paths share one string.
func (w *walk) fetch(prefix string, children []child) error {
	for i := range children {
		if c := &children[i]; c.folder {
			c.name = word(w.folders, folderRowSize, c.row, 0)
		} else {
			c.name, c.chunk = word(w.files, fileRowSize, c.row, 0), word(w.files, fileRowSize, c.row, 2)
		}
	}
	size := int64(0)
	for i := range children {
		c := &children[i]
		if int64(c.name) >= int64(len(w.starts)-1) {
			return fmt.Errorf("name %d is not in a table of %d", c.name, len(w.starts)-1)
		}
		c.start, c.end = w.starts[c.name], w.starts[c.name+1]
		length := len(prefix) + int(c.end-c.start)
		size += int64(length + 1)
		if length > limits.PakPathLength || size > limits.IoStoreTables {
			return fmt.Errorf("a path of %d bytes is over the limit of %d, or its folder has too many", length, limits.PakPathLength)
		}
	}
	var paths strings.Builder
	paths.Grow(int(size))
	for i := range children {
		c, start := &children[i], paths.Len()
		paths.WriteString(prefix)
		paths.Write(w.text[c.start:c.end])
		if c.folder {
			paths.WriteByte('/')
		}
		c.path = paths.String()[start:]
	}
	return nil
}
