package upk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Place is where a package is stored: on disk, or in a file system such as a pak.
type Place struct {
	FS   fs.FS // nil for the disk
	Path string
}

// Open reads the classic package at a place, with the .uexp beside it. The package
// is named after its file, and errors name the file. Close the result. To decode
// properties, open through package search, which also finds imported classes.
func Open(at Place, release wire.Release) (*File, error) {
	file, err := at.Open()
	if err != nil {
		return nil, err
	}
	handles := []io.Closer{file}
	src := Source{Name: at.PackageName(), File: file, Release: release}
	sidecar, err := at.Sibling(".uexp").Open()
	if err == nil {
		src.Sidecar, handles = sidecar, append(handles, sidecar)
	}
	var f *File
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		f, err = at.Read(src)
	}
	if err != nil {
		_ = closeAll(handles) // they were only read
		return nil, err
	}
	f.Place, f.handles = at, handles
	return f, nil
}

// Read is [Read] for bytes that may be of another kind. Errors name the place, if it has a path.
func (p Place) Read(src Source) (*File, error) {
	kind := filekind.Identify(src.File, src.File.Size())
	if kind == filekind.UnrealPackage {
		f, err := Read(src)
		return f, cursor.InFile(p.Path, err)
	}
	return nil, Refusal(p.Path, kind, "an Unreal package")
}

// Close releases the package's files, if it has any, after which reads fail with [fs.ErrClosed].
func (f *File) Close() error {
	if len(f.handles) == 0 || f.closed.Swap(true) {
		return nil
	}
	return closeAll(f.handles)
}

func closeAll(handles []io.Closer) (err error) {
	for _, h := range handles {
		err = errors.Join(err, h.Close())
	}
	return err
}

// PackageName returns the file's name without folders and extension.
func (p Place) PackageName() string {
	base := input.BaseName(p.Path)
	return strings.TrimSuffix(base, filepath.Ext(base))
}

// BulkExtensions are those of the files beside a package that hold its bulk data.
func BulkExtensions() []string { return []string{".ubulk", ".uptnl", ".m.ubulk", ".upayload"} }

// CompanionExtensions are those of all the files that go with a package: its bulk data, and then its exports.
func CompanionExtensions() []string { return append(BulkExtensions(), ".uexp") }

// Sibling returns the place of the same name with another extension, in capitals if this one's is.
func (p Place) Sibling(extension string) Place {
	own := filepath.Ext(p.Path)
	if own != strings.ToLower(own) && own == strings.ToUpper(own) {
		extension = strings.ToUpper(extension)
	}
	p.Path = strings.TrimSuffix(p.Path, own) + extension
	return p
}

// Handle is an open file.
type Handle interface {
	input.Sized
	io.Closer
}

// OpenRaw is [Place.Open] for bytes that are never unwrapped, even if they start as zstd does.
func (p Place) OpenRaw() (Handle, error) {
	if p.FS == nil {
		return input.OpenRaw(p.Path)
	}
	return p.Open()
}

// Open opens the file at the place, whatever it holds.
func (p Place) Open() (Handle, error) {
	if p.FS == nil {
		return input.Open(p.Path)
	}
	file, err := p.FS.Open(p.Path)
	if err != nil {
		return nil, err
	}
	data, err := randomAccess(file)
	if err != nil {
		_ = file.Close() // it was only read
		return nil, cursor.InFile(p.Path, err)
	}
	return struct {
		input.Sized
		io.Closer
	}{data, file}, nil
}

func randomAccess(file fs.File) (input.Sized, error) {
	r, ok := file.(io.ReaderAt)
	if !ok {
		data, err := io.ReadAll(file)
		return bytes.NewReader(data), err
	}
	data, ok := file.(input.Sized)
	if !ok {
		info, err := file.Stat()
		if err != nil {
			return nil, err
		}
		data = io.NewSectionReader(r, 0, info.Size())
	}
	if data.Size() == 0 {
		return data, nil
	}
	// An entry that cannot be decrypted or decompressed should say so, not pass for an unknown file.
	return data, cursor.ReadFull(data, make([]byte, 1), 0)
}
