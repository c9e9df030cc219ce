// Package pak puts the files of a folder into a .pak, as a mod or a patch.
package pak

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Run writes the files in and below folder to a pak at target.
func Run(ctx context.Context, folder, target string, o pak.WriteOptions, r status.Reporter) error {
	names, err := list(folder, target)
	if err != nil {
		return err
	}
	progress := r.Progress("Packing", int64(len(names)))
	files := make([]pak.File, len(names))
	for i, name := range names {
		opened := false
		files[i] = pak.File{Name: name, Open: func() (io.ReadCloser, error) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if !opened {
				progress.Add(1)
			}
			opened = true
			return os.Open(filepath.Join(folder, filepath.FromSlash(name)))
		}}
	}
	if err := output.Write(target, func(w io.Writer) error { return pak.Write(w, files, o) }); err != nil {
		return err
	}
	r.Notef("wrote %s to %s: %s", textfmt.Count(len(files), "file"), target, Describe(o))
	advise(r, mod{folder, target, o.MountPoint, names})
	return nil
}

// list returns the paths below folder, less version control folders and an earlier pak at target.
func list(folder, target string) (names []string, err error) {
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
		case entry.IsDir():
			return nil
		}
		wanted, err := isWanted(filepath.Join(folder, filepath.FromSlash(name)), earlier)
		if wanted {
			names = append(names, name)
		}
		return err
	})
	if err == nil && len(names) == 0 {
		err = errors.New(folder + ": holds no files")
	}
	return names, err
}

func isWanted(path string, output fs.FileInfo) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false, err
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%s: is a link to a folder, a pipe or a device, which a pak cannot hold", path)
	case !os.SameFile(info, output):
		return true, nil
	case !strings.EqualFold(filepath.Ext(path), ".pak"):
		return false, fmt.Errorf("%s: is one of the files to pack, so it cannot be the output", path)
	}
	return false, nil
}
