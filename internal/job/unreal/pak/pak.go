// Package pak puts the files of a folder into a .pak, as a mod or a patch.
package pak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Run writes the files in and below folder to a pak at target.
func Run(ctx context.Context, folder, target string, o pak.WriteOptions, r status.Reporter) error {
	found, err := list(folder, target)
	if err = cmp.Or(err, output.RefuseName(target, filekind.Pak, "")); err != nil {
		return err
	}
	progress := r.Progress("Packing", int64(len(found)))
	files := make([]pak.File, len(found))
	for i, f := range found {
		count := sync.OnceFunc(func() { progress.Add(1) })
		files[i] = pak.File{Name: f.name, Open: func() (io.ReadCloser, error) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			count()
			return f.open()
		}}
	}
	if err := output.Write(target, func(w io.Writer) error { return pak.Write(w, files, o) }); err != nil {
		return err
	}
	r.Notef("wrote %s to %s: %s", textfmt.Count(len(files), "file"), target, describe(o))
	advise(r, target, o.MountPoint, found)
	return nil
}

// A file is one of those to pack.
type file struct {
	name string // below the folder, with slashes
	path string
	size int64
}

// open fails for a file that is being rewritten, which would otherwise be packed cut short.
func (f file) open() (io.ReadCloser, error) {
	opened, err := input.OpenRaw(f.path)
	if err != nil {
		return nil, err
	}
	if opened.Size() != f.size {
		return nil, errors.Join(fmt.Errorf("%s: changed while the pak was being written", f.path), opened.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(opened, 0, f.size), opened}, nil
}

// list returns the files below folder, less version control folders and an earlier pak at target.
func list(folder, target string) (files []file, err error) {
	info, err := os.Stat(folder)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s: is a file, not a folder", folder)
	}
	earlier, _ := os.Stat(target) // there need be none
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".svn"):
			return fs.SkipDir
		case !entry.IsDir():
			files, err = add(files, file{name: name, path: filepath.Join(folder, filepath.FromSlash(name))}, earlier)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = errors.New(folder + ": holds no files")
	}
	return files, err
}

func add(files []file, f file, output fs.FileInfo) ([]file, error) {
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		return nil, err
	case !fsmode.IsFile(info.Mode()):
		return nil, fmt.Errorf("%s: is a link to a folder, a pipe or a device, which a pak cannot hold", f.path)
	case !os.SameFile(info, output):
		f.size = info.Size()
		return append(files, f), nil
	case !strings.EqualFold(filepath.Ext(f.path), ".pak"):
		return nil, fmt.Errorf("%s: is one of the files to pack, so it cannot be the output", f.path)
	}
	return files, nil
}
