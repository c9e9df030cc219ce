package archive

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
	"github.com/assetlens/assetlens/internal/unreal/zen"
)

// FormatError reports bytes that do not follow the format. It has these fields:
//
//	File   string // the package's path; empty for one that was read from memory
//	Offset int64  // counted as [Export.Offset] is
//	Path   string // the export's path, or the part of the header, such as "name table"
//	Err    error  // the cause, which Unwrap returns
type FormatError = cursor.Error

// Causes that a caller may want to tell apart, with [errors.Is].
var (
	// ErrNotPackage is the cause for a file of another kind.
	ErrNotPackage = filekind.ErrWrongKind
	// ErrNoExportData is the cause when the .uexp of a split package is not at hand.
	ErrNoExportData = upk.ErrNoExportData
	// ErrNoMappings is the cause when unversioned properties belong to a class that no mappings describe.
	ErrNoMappings = prop.ErrNoLayout
)

// Package is an opened package. It is safe for concurrent use; changing its fields changes no file.
type Package struct {
	Name    string
	Version Version
	Flags   uint32

	Names   []string
	Imports []Import
	Exports []Export

	file     *upk.File
	mappings *usmap.Mappings

	mu      sync.Mutex
	decoder *object.Decoder // made on first use
}

// Version says which engine wrote a package.
type Version struct {
	Generation int // 1 to 5
	Number     int // the package version; UE4 started it again from zero
	UE5        int // the second number that UE5 added
	Licensee   int

	// Assumed is set when the file stores no version, so that the numbers were inferred or given.
	Assumed bool
}

func versionOf(c *wire.Context) Version {
	return Version{c.Generation(), int(c.Number()), int(c.UE5), int(c.Licensee), c.Assumed != 0}
}

// Index refers to an object of a package: zero is none, n is Exports[n-1] and -n is Imports[n-1].
type Index int32

// Import is an object of another package. Its outermost import is that package.
type Import struct {
	Name         string
	Class        string
	ClassPackage string
	Outer        Index
}

// Export is an object of this package.
type Export struct {
	Index Index
	Name  string
	Class string
	Outer Index
	Super Index // of a class or struct
	Flags uint32

	// Offset counts from the start of the file as if it were not compressed and its .uexp followed it.
	Offset, Size int64

	pkg *Package
	exportHandle
}

type exportHandle = object.Handle // for package export

// Open maps the package at path, and the .uexp beside it if it has one.
func Open(path string, options ...Option) (*Package, error) {
	return open(upk.Place{Path: path}, options)
}

// OpenFS is [Open] for a file system, such as a pak or an IoStore container.
func OpenFS(fsys fs.FS, name string, options ...Option) (*Package, error) {
	return open(upk.Place{FS: fsys, Path: name}, options)
}

func open(at upk.Place, options []Option) (*Package, error) {
	s, err := settingsOf(options)
	if err != nil {
		return nil, err
	}
	f, err := (&search.Path{Mappings: s.mappings}).Open(at, s.release)
	if err != nil {
		return nil, err
	}
	if s.name != "" {
		f.Name = s.name
	}
	return packageOf(f, s.mappings), nil
}

// NewPackage reads the tables of a package from r, which must stay readable while its exports are wanted.
func NewPackage(r io.ReaderAt, size int64, options ...Option) (*Package, error) {
	s, err := settingsOf(options)
	if err != nil {
		return nil, err
	}
	data := io.NewSectionReader(r, 0, size)
	f, err := upk.Place{}.Read(upk.Source{Name: s.name, File: data, Sidecar: s.sidecar, Release: s.release})
	if errors.Is(err, ErrNotPackage) && zen.Recognise(data, size) {
		f, err = new(zen.Library).ReadLoose(data, zen.Request{Release: s.release, Classes: zen.NewClassNames(s.mappings)})
	}
	if err != nil {
		return nil, err
	}
	f.Name = cmp.Or(s.name, f.Name)
	return packageOf(f, s.mappings), nil
}

func packageOf(f *upk.File, mappings *usmap.Mappings) *Package {
	p := &Package{Name: f.Name, Version: versionOf(&f.Context), Flags: uint32(f.Summary.Flags), file: f, mappings: mappings}
	for i := range f.Names.Entries {
		p.Names = append(p.Names, f.Names.Entries[i].Text)
	}
	for i := range f.Imports {
		m := &f.Imports[i]
		p.Imports = append(p.Imports, Import{m.Name.Text, m.ClassName.Text, m.ClassPackage.Text, Index(m.Outer)})
	}
	for i := range f.Exports {
		e := &f.Exports[i]
		p.Exports = append(p.Exports, Export{
			Index: Index(i + 1), Name: e.Name.Text, Class: f.ClassName(wire.Index(i + 1)), Outer: Index(e.Outer), Super: Index(e.Super),
			Flags: e.Flags, Offset: e.Offset, Size: e.Size, pkg: p, exportHandle: object.NewHandle(f, mappings, i),
		})
	}
	return p
}

// Close releases the files that [Open] or [OpenFS] opened. Values already decoded
// stay valid, and further reads fail with [fs.ErrClosed].
func (p *Package) Close() error { return p.file.Close() }

// Path returns the dotted path through an object's outers, or "None". An import's
// starts with its package; an export's leaves out the name of this one.
func (p *Package) Path(i Index) string { return p.file.Path(wire.Index(i)) }

// Export returns the export with a path, ignoring case, or nil. Where objects of
// several classes share a path, name one as in Texture'Walls.Brick'.
func (p *Package) Export(path string) *Export {
	if i, err := p.file.Resolve(path); err == nil && i > 0 && int(i) <= len(p.Exports) {
		return &p.Exports[i-1]
	}
	return nil
}

// Bytes returns a copy of the export's stored bytes.
func (e *Export) Bytes() ([]byte, error) {
	data, err := e.pkg.file.ExportData(int(e.Index - 1))
	return data, cursor.InFile(e.pkg.file.Place.Path, err)
}
