package search

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// File is a file on a search path. A file on disk has one File, however often it was added.
type File struct {
	// Place is where the file is. Its siblings are those that the engine would
	// read with it, which may lie in another container.
	upk.Place

	path    *Path    // empty for a file that was opened by itself
	ref     entryRef // zero outside a container
	onDisk  string   // outside a container, its path from the top, with slashes
	mounted string   // its UE4 name, if a mount was given

	sniff sync.Once
	kind  filekind.Kind
}

// Container returns the name of the container that holds the file, or "".
func (f *File) Container() string {
	if f.ref.in == nil {
		return ""
	}
	return f.ref.in.name
}

// GamePath returns the path of a container's entry from the top of the game, such
// as /MyGame/Content/Maps/Entry.umap, or "" for a file outside a container.
func (f *File) GamePath() string {
	if f.ref.in == nil {
		return ""
	}
	return path.Join(f.ref.in.root, f.Path)
}

func (f *File) fullPath() string {
	if f.ref.in == nil {
		return f.onDisk
	}
	return f.GamePath()
}

// Label returns the file's path as the user would type it, through its container.
func (f *File) Label() string {
	if container := f.Container(); container != "" {
		return container + "/" + f.Path
	}
	return f.Path
}

// String is [File.Label], cleaned and with slashes.
func (f *File) String() string { return path.Clean(filepath.ToSlash(f.Label())) }

// Wrap names the file in an error about its contents.
func (f *File) Wrap(err error) error { return cursor.InFile(f.String(), err) }

// Open reads the package's tables. Errors name the file. Close the result.
func (f *File) Open(release wire.Release) (*upk.File, error) {
	opened, err := f.read(release)
	if err != nil {
		return nil, cursor.InFile(f.Container(), err)
	}
	opened.Place = f.Place
	opened.OpenPackage = func(name string) (*upk.File, error) { return f.openImported(name, opened.Assumed) }
	return opened, nil
}

// entryNamed returns the entry for a name that counts from the mount point of the file's container.
func (f *File) entryNamed(name string) (e entryRef, ok bool) {
	switch {
	case f.ref.in == nil:
		return e, false
	case name == f.Path:
		return f.ref, true
	}
	return f.ref.in.findBeside(path.Join(f.ref.in.root, name))
}

// entryBeside returns the file's own entry for an empty extension, and otherwise its sibling's.
func (f *File) entryBeside(extension string) (entryRef, bool) {
	if extension == "" {
		return f.entryNamed(f.Path)
	}
	return f.entryNamed(f.Sibling(extension).Path)
}

// Verify compares the file, and its siblings with the given extensions, with
// the hashes that their containers have. Files that are absent or loose pass.
func (f *File) Verify(siblings ...string) (err error) {
	for _, extension := range append([]string{""}, siblings...) {
		if _, _, isChunk := f.chunk(); isChunk && extension == ".uexp" {
			continue // a Zen package has none, and looking would index the whole game
		}
		if e, ok := f.entryBeside(extension); ok {
			err = errors.Join(err, cursor.InFile(e.in.name, e.in.Verify(e.index)))
		}
	}
	return err
}

// IsPackage reports whether the file is meant as a package. Before UE4 each game
// chose its own extensions, and Name.int or Name.dll lies beside Name.u. The entries
// of a container go by their names, since looking inside would decompress them all.
func (f *File) IsPackage() bool {
	if hasExtension(f.Path, ".tfc") { // its first compressed chunk starts with a package's magic
		return false
	}
	return hasModernExtension(f.Path) || f.ref.in == nil && (f.identify() == filekind.UnrealPackage || hasExtension(f.Path, ".uzenasset"))
}

func (f *File) identify() filekind.Kind {
	f.sniff.Do(func() {
		if f.FS == nil {
			f.kind = input.KindAt(f.Path)
			return
		}
		f.kind = kindIn(f.FS, f.Path)
	})
	return f.kind
}

func kindIn(fsys fs.FS, name string) filekind.Kind {
	file, err := fsys.Open(name)
	if err != nil {
		return filekind.Unknown
	}
	defer file.Close()
	const enough = 64
	head, _ := io.ReadAll(io.LimitReader(file, enough))
	return filekind.Identify(strings.NewReader(string(head)), int64(len(head)))
}

const pluginExtension = ".uplugin"

func hasExtension(name, extension string) bool { return strings.EqualFold(path.Ext(name), extension) }

func hasModernExtension(name string) bool {
	return hasExtension(name, ".uasset") || hasExtension(name, ".umap")
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
