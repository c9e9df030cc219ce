package search

import (
	"errors"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Container is an archive that the engine mounts: a pak or an IoStore container.
// Its entries are counted from zero. Its methods must be safe for concurrent use,
// and their errors name the entry but not the container.
type Container interface {
	io.Closer

	// Format names the kind and version, such as "pak version 11".
	Format() string

	// MountPoint is the folder of the entries, such as ../../../MyGame/Content/.
	MountPoint() string

	Len() int
	Entry(i int) Entry

	// Open returns an entry's contents, decrypted and decompressed.
	Open(i int) (*io.SectionReader, error)

	// Verify compares an entry with the hash that the container has for it, if any.
	Verify(i int) error
}

// Entry is one file of a [Container].
type Entry struct {
	Name      string // below the mount point, with slashes
	Size      int64
	Method    string // of compression; empty for none
	Encrypted bool
	Deleted   bool // a patch's record that hides the file in the containers below it
}

func isContainer(kind filekind.Kind) bool { return kind == filekind.Pak || kind == filekind.Utoc }

func hasContainerExtension(name string) bool {
	return hasExtension(name, ".pak") || hasExtension(name, ".utoc")
}

// OpenContainer opens a container with the path's keys, and does not add it. Close both it
// and the path. Errors name the file.
func (p *Path) OpenContainer(name string) (Container, error) {
	file, err := input.Open(name)
	if err != nil {
		return nil, err
	}
	if kind := filekind.Identify(file, file.Size()); kind == filekind.Utoc || kind != filekind.Pak && hasExtension(name, ".utoc") {
		_ = file.Close() // it was only read
		return p.openIoStore(name)
	}
	var options []pak.Option
	for _, key := range p.Keys {
		options = append(options, pak.WithKey(key))
	}
	archive, err := pak.NewPak(file, file.Size(), options...)
	if err != nil {
		return nil, errors.Join(cursor.InFile(name, err), file.Close())
	}
	return &Pak{Archive: archive, file: file}, nil
}

// Pak is a pak as a [Container]. Its records of deleted files follow its other entries.
type Pak struct {
	Archive *pak.Pak
	file    io.Closer // nil if the pak is someone else's to close
}

// Close implements [Container].
func (p *Pak) Close() error {
	if p.file == nil {
		return nil
	}
	return p.file.Close()
}

// Format implements [Container].
func (p *Pak) Format() string { return fmt.Sprintf("pak version %d", p.Archive.Version) }

// MountPoint implements [Container].
func (p *Pak) MountPoint() string { return p.Archive.MountPoint }

// Len implements [Container].
func (p *Pak) Len() int { return len(p.Archive.Entries()) + len(p.Archive.Deleted()) }

// Entry implements [Container].
func (p *Pak) Entry(i int) Entry {
	entries := p.Archive.Entries()
	if i >= len(entries) {
		return Entry{Name: p.Archive.Deleted()[i-len(entries)], Deleted: true}
	}
	e := entries[i]
	return Entry{Name: e.Name, Size: e.Size, Method: e.Method, Encrypted: e.Encrypted}
}

// Open implements [Container].
func (p *Pak) Open(i int) (*io.SectionReader, error) { return p.Archive.Entries()[i].Open() }

// Verify implements [Container].
func (p *Pak) Verify(i int) error { return p.Archive.Entries()[i].Verify() }
