package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// merge moves a staged folder into one that may exist. It follows no links there.
type merge struct {
	journal
	folder *Folder
	inputs []fs.FileInfo
}

func (m *merge) place(from, to string, isFolder bool) error {
	old, err := m.disk.Lstat(to)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = m.move(from, to)
	case err != nil:
	case isFolder && old.IsDir():
		err = m.placeEach(from, to)
	case isFolder:
		err = errNotFolder
	case m.isInput(old):
		err = errInput
	default:
		err = m.replace(from, to, false)
	}
	return failure(filepath.Join(m.folder.base, to), err)
}

func (m *merge) placeEach(from, to string) error {
	entries, err := fs.ReadDir(m.folder.root.FS(), filepath.ToSlash(from))
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := m.place(filepath.Join(from, e.Name()), filepath.Join(to, e.Name()), e.IsDir()); err != nil {
			return err
		}
	}
	return nil
}

func (m *merge) isInput(old fs.FileInfo) bool {
	if m.inputs == nil {
		for _, name := range m.folder.inputs {
			if info, err := os.Stat(name); err == nil {
				m.inputs = append(m.inputs, info)
			}
		}
	}
	return slices.ContainsFunc(m.inputs, func(input fs.FileInfo) bool { return os.SameFile(input, old) })
}
