// Package treefs presents the flat list of paths in an archive as a file system.
package treefs

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// FS is a read-only [fs.FS] whose folders are implied by its files. Open files
// are also [io.ReaderAt] and [io.Seeker]. Once filled it is safe for concurrent use.
type FS struct {
	nodes map[string]*node
}

// Opener returns a new reader over a file's contents.
type Opener func() (*io.SectionReader, error)

// New returns an empty file system.
func New() *FS {
	return &FS{nodes: map[string]*node{".": {name: "."}}}
}

// Add adds a file, unless its name is not valid in a file system or collides
// with what was added before. It reports whether it did.
func (f *FS) Add(name string, size int64, open Opener) bool {
	if !fs.ValidPath(name) || f.nodes[name] != nil {
		return false
	}
	return f.link(name, &node{size: size, open: open})
}

func (f *FS) link(name string, n *node) bool {
	folder := "."
	if i := strings.LastIndexByte(name, '/'); i >= 0 {
		folder = name[:i]
	}
	parent := f.nodes[folder]
	if parent == nil {
		parent = new(node)
		if !f.link(folder, parent) {
			return false
		}
	}
	if !parent.IsDir() {
		return false
	}
	n.name, f.nodes[name] = path.Base(name), n
	parent.children = append(parent.children, n)
	return true
}

func (f *FS) find(op, name string) (*node, error) {
	if n := f.nodes[name]; n != nil {
		return n, nil
	}
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist}
}

// Stat describes a file without opening it.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	n, err := f.find("stat", name)
	if err != nil {
		return nil, err
	}
	return n, nil
}

// Open implements [fs.FS].
func (f *FS) Open(name string) (fs.File, error) {
	n, err := f.find("open", name)
	if err != nil {
		return nil, err
	}
	if n.IsDir() {
		byName := func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }
		return &folder{handle{n}, slices.SortedFunc(slices.Values(n.children), byName)}, nil
	}
	r, err := n.open()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file{handle{n}, r}, nil
}

// A node is its own fs.FileInfo and fs.DirEntry.
type node struct {
	name     string
	size     int64
	open     Opener // nil for a folder
	children []fs.DirEntry
}

func (n *node) Name() string               { return n.name }
func (n *node) Size() int64                { return n.size }
func (n *node) IsDir() bool                { return n.open == nil }
func (n *node) ModTime() time.Time         { return time.Time{} }
func (n *node) Sys() any                   { return nil }
func (n *node) Type() fs.FileMode          { return n.Mode().Type() }
func (n *node) Info() (fs.FileInfo, error) { return n, nil }

func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type handle struct{ node *node }

func (h handle) Stat() (fs.FileInfo, error) { return h.node, nil }
func (h handle) Close() error               { return nil }

type file struct {
	handle
	*io.SectionReader
}

type folder struct {
	handle
	unread []fs.DirEntry
}

func (d *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.node.name, Err: errors.New("is a directory")}
}

func (d *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.unread) {
		n = len(d.unread)
	}
	entries := d.unread[:n:n]
	d.unread = d.unread[n:]
	return entries, nil
}
