package search

import (
	"io"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// File is a file on a search path. A file on disk has one File, however often it was added.
type File struct {
	upk.Place

	container string // the pak that it lies in
	full      string // its path from the top, with slashes
	mounted   string // its UE4 name, if a mount was given
	deleted   bool   // a patch's record that hides the files after it

	sniff     sync.Once
	isPackage bool
}

// String returns the path to show.
func (f *File) String() string {
	return path.Join(filepath.ToSlash(f.container), filepath.ToSlash(f.Path))
}

// Open reads the package's tables.
func (f *File) Open(release wire.Release) (*upk.File, error) {
	opened, err := upk.Open(f.Place, release)
	return opened, cursor.InFile(f.container, err)
}

// Blame names the file in an error from its contents.
func (f *File) Blame(err error) error { return cursor.InFile(f.String(), err) }

// IsPackage reports whether the file is meant as a package. Before UE4 each game
// chose its own extensions, and Name.int or Name.dll lies beside Name.u.
func (f *File) IsPackage() bool {
	f.sniff.Do(func() {
		f.isPackage = hasModernExtension(f.Path) || f.kind() == input.UnrealPackage
	})
	return f.isPackage
}

func (f *File) kind() input.Kind {
	if f.FS == nil {
		return input.KindAt(f.Path)
	}
	file, err := f.FS.Open(f.Path)
	if err != nil {
		return input.Unknown
	}
	defer file.Close()
	const enough = 64
	head, _ := io.ReadAll(io.LimitReader(file, enough))
	return input.Identify(strings.NewReader(string(head)), int64(len(head)))
}

const pluginExtension = ".uplugin"

func hasExtension(name, extension string) bool { return strings.EqualFold(path.Ext(name), extension) }

func hasModernExtension(name string) bool {
	return hasExtension(name, ".uasset") || hasExtension(name, ".umap")
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
