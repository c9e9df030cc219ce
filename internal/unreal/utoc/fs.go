package utoc

import (
	"io/fs"

	"github.com/assetlens/assetlens/internal/files/treefs"
)

// Open implements [fs.FS].
func (d *Directory) Open(name string) (fs.File, error) { return d.treeFor(name).Open(name) }

// Stat implements [fs.StatFS].
func (d *Directory) Stat(name string) (fs.FileInfo, error) { return d.treeFor(name).Stat(name) }

// treeFor spares whoever opens a file the tree of a million others.
func (d *Directory) treeFor(name string) *treefs.FS {
	if name == "." || d.hasFolder(name) {
		d.treeOnce.Do(func() { d.tree = treeOf(d.Files) })
		return d.tree
	}
	if i, ok := d.Find(name); ok {
		return treeOf(d.Files[i : i+1])
	}
	return treefs.New()
}

func treeOf(files []File) *treefs.FS {
	tree := treefs.New()
	for i := range files {
		f := &files[i]
		tree.Add(f.Name, f.Size(), f.Open)
	}
	return tree
}
