// Package extract writes named items into a folder, for every subcommand that
// extracts or exports. Items are written in parallel, but named and reported in
// order, so threads change neither the files nor the messages.
//
//	folder, err := extract.Create(path, inputs...)
//	if err != nil {
//		return err
//	}
//	defer folder.Discard()
//	if err := folder.Write(ctx, jobs, items); err != nil {
//		return err
//	}
//	return folder.Commit()
package extract

import (
	"context"
	"errors"
	"io"
	"iter"
	"path/filepath"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/output"
)

// Item is one file to write.
type Item struct {
	// Name is the path wanted within the folder, and may come from untrusted input.
	// One that would escape, collide with an earlier one, or be unusable on some
	// system is changed.
	Name string

	// Write produces the content, on any goroutine. If it fails, the file is left
	// out and the others go on. An item with no Write takes no name and makes no
	// file; it lets Done report something in its turn.
	Write func(w io.Writer) error

	// Done, if set, hears the result. Calls come in the items' order, one at a time.
	Done func(Result)
}

// Result is what became of an [Item].
type Result struct {
	Path    string // within the folder, with forward slashes; empty if nothing was written
	Renamed bool   // Path is not the item's Name
	Size    int64
	Err     error // of the item's Write, or of its name
}

// Folder is an output folder. Nothing shows at its path until Commit.
type Folder struct {
	// Bytes, if set, counts the bytes as they are written.
	Bytes *status.Progress

	path   string
	staged *output.Folder
	files  int
	size   int64
}

// Create starts a folder at path. If one is there, Commit adds to it and replaces
// its files of the same names, but fails rather than replace one of the inputs.
func Create(path string, inputs ...string) (*Folder, error) {
	staged, err := output.CreateFolder(path, inputs...)
	if err != nil {
		return nil, err
	}
	return &Folder{path: path, staged: staged}, nil
}

type namedItem struct {
	Item
	place *output.Entry
	err   error
}

// Write writes the items on up to jobs threads, and may be called again with more.
// It fails only if ctx ends or the disk refuses; an item's own failure goes to its Done.
//
// Items are drawn only a few ahead of the writing. Where a name depends on costly
// work, such as a decoded file's extension, draw them from [parallel.Map].
func (f *Folder) Write(ctx context.Context, jobs int, items iter.Seq[Item]) error {
	named := func(yield func(namedItem) bool) {
		for item := range items {
			n := namedItem{Item: item}
			if item.Write != nil {
				n.place, n.err = f.staged.Add(item.Name)
			}
			if !yield(n) {
				return
			}
		}
	}
	return parallel.Stream(io.Discard, jobs, named, func(n namedItem, turn *parallel.Buffer) error {
		result := f.write(ctx, n)
		if _, ok := errors.AsType[*output.Error](result.Err); ok {
			return result.Err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		turn.After(func() { f.finish(n.Item, result) })
		return nil
	})
}

func (f *Folder) write(ctx context.Context, n namedItem) Result {
	if n.place == nil {
		return Result{Err: n.err}
	}
	counter := countingWriter{stopped: ctx.Err, progress: f.Bytes}
	err := n.place.Write(func(w io.Writer) error {
		counter.w = w
		return n.Write(&counter)
	})
	if err != nil {
		return Result{Err: err}
	}
	return Result{Path: n.place.Path, Renamed: n.place.Renamed, Size: counter.size}
}

func (f *Folder) finish(item Item, result Result) {
	if result.Path != "" {
		f.files++
		f.size += result.Size
	}
	if item.Done != nil {
		item.Done(result)
	}
}

// Written returns how many files have been written, and their total size.
func (f *Folder) Written() (files int, size int64) { return f.files, f.size }

// Locate returns where a result's file will be on disk, or "" if it has none.
func (f *Folder) Locate(r Result) string {
	if r.Path == "" {
		return ""
	}
	return filepath.Join(f.path, filepath.FromSlash(r.Path))
}

// Commit puts the files in place: all of them, or none.
func (f *Folder) Commit() error { return f.staged.Commit() }

// Discard removes whatever was not committed, so it is safe to defer.
func (f *Folder) Discard() { f.staged.Discard() }

type countingWriter struct {
	w        io.Writer
	stopped  func() error
	progress *status.Progress
	size     int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	if err := c.stopped(); err != nil {
		return 0, err
	}
	n, err := c.w.Write(p)
	c.size += int64(n)
	c.progress.Add(int64(n))
	return n, err
}
