// Package upk is the model of an Unreal package of any generation: its summary,
// names, imports and exports, as the engine's FLinkerLoad holds them.
//
// [Read] fills a [File] from the classic format (FPackageFileSummary), and a
// [Draft] writes that format. A parser of another format fills a File itself and
// calls [File.Complete].
package upk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// ErrNoExportData is the cause when a split package's .uexp is not at hand.
var ErrNoExportData = errors.New("the export data is in a .uexp file, which is not beside this one")

// File is a package whose tables have been read. It is safe for concurrent use.
type File struct {
	wire.Context

	Name  string // of the package; classic packages do not store it
	Place Place  // empty for a package that was read from memory

	// Summary is as stored. A Zen package fills only Version, Flags, HeaderSize and Folder.
	Summary table.Summary
	Imports []table.Import
	Exports []table.Export

	// Data is what the exports' offsets refer to: the file expanded, or followed by its .uexp.
	Data input.Sized

	// Compression names the codec of a compressed package.
	Compression string

	// Fits lists, newest first, the releases that suit a package which stores no
	// version and was given none. Assumed is one of them.
	Fits []wire.Release

	// Zen is set for a package in the format of IoStore. Classic is then zero.
	Zen bool
	Classic

	// Unnamed says why some imports of a Zen package have a hash for a name. It is nil if none has.
	Unnamed error

	// PublicHashes are those by which Zen packages import each export. They may be nil.
	PublicHashes []uint64

	// BulkMap is a Zen package's table of bulk data. See [File.DataResources].
	BulkMap []table.DataResource

	// OpenPackage opens another package by its name, such as /Game/Items/Sword.
	// The finder that opened this package sets it; otherwise it is nil.
	OpenPackage func(name string) (*File, error)

	handles     []io.Closer
	overclaimed int // the first export whose bytes others have claimed several times over
	paths       *pathIndex
	resources   func() ([]table.DataResource, error)
	closed      *atomic.Bool // shared with the copies that As and WithImports make
}

// Complete is a parser's last step, once the tables and Data are set.
// [File.Close] will close the handles.
func (f *File) Complete(handles ...io.Closer) {
	f.ImportCount, f.ExportCount = len(f.Imports), len(f.Exports)
	f.handles, f.paths, f.closed = handles, &pathIndex{}, &atomic.Bool{}
	f.resources = sync.OnceValues(f.readDataResources)
	f.findOverclaim()
}

// WithImports returns a view of the package with another import table.
func (f *File) WithImports(imports []table.Import) *File {
	edited := *f
	edited.Imports, edited.ImportCount, edited.paths = imports, len(imports), &pathIndex{}
	return &edited
}

// DataResources returns the table of bulk data that cooked packages have from UE5.2 on.
// Where it has rows, an export stores a row's number in place of a payload's header.
func (f *File) DataResources() ([]table.DataResource, error) {
	if f.Summary.DataResourcesOffset <= 0 {
		return f.BulkMap, nil
	}
	return f.resources()
}

func (f *File) readDataResources() ([]table.DataResource, error) {
	var resources table.DataResources
	_, err := f.Parse(int64(f.Summary.DataResourcesOffset), 4096, limits.UnrealTable, resources.Serialize)
	return resources.Rows, within("data resource table", err)
}

// within says which part of the file a format error is about.
func within(part string, err error) error {
	var format *cursor.Error
	if errors.As(err, &format) && format.Path == "" {
		format.Path = part
	}
	return err
}

// Parse loads something of unknown size at offset, and returns where it ends.
// It reads guess bytes first, and calls load again with more while that fails.
func (f *File) Parse(offset, guess, most int64, load func(*wire.Archive)) (end int64, err error) {
	size := f.Data.Size()
	if offset < 0 || offset > size {
		return 0, &cursor.Error{Offset: offset, Err: fmt.Errorf("outside a file of %d bytes: %w", size, io.ErrUnexpectedEOF)}
	}
	most = min(most, size-offset)
	for n := min(max(guess, 256), most); ; n = min(n*8, most) {
		data, err := f.Range(offset, n)
		if err != nil {
			return 0, err
		}
		a := wire.Load(&f.Context, data, offset)
		load(a)
		if a.OK() || n == most {
			return a.Offset(), a.Err()
		}
	}
}

// Range returns a copy of n bytes at offset.
func (f *File) Range(offset, n int64) ([]byte, error) {
	if f.closed != nil && f.closed.Load() {
		return nil, fs.ErrClosed
	}
	c := cursor.Load(f.Data, f.Data.Size(), offset, n, "data")
	return c.Bytes(c.Len()), c.Err()
}

// Engine returns the release that the package is read as or was saved by, or "" if it does not say.
func (f *File) Engine() string {
	switch by := &f.Summary.SavedBy; {
	case f.Assumed != 0:
		return f.Assumed.String()
	case by.Major != 0:
		return fmt.Sprintf("%d.%d.%d", by.Major, by.Minor, by.Patch)
	}
	return ""
}

// Cooked reports whether the package was prepared for a platform.
func (f *File) Cooked() bool {
	if f.Has(wire.Engine4) {
		return !f.Editor()
	}
	return f.Has(wire.Engine3) && f.Flags&wire.Cooked3 != 0
}

// findOverclaim bounds the work on a small file whose exports all claim the same bytes.
func (f *File) findOverclaim() {
	room := 4 * f.Data.Size()
	for i := range f.Exports {
		if e := &f.Exports[i]; f.inFile(e) {
			room -= e.Size
		}
		if room < 0 {
			f.overclaimed = i
			return
		}
	}
	f.overclaimed = len(f.Exports)
}

func (f *File) inFile(e *table.Export) bool {
	return e.Size == 0 || e.Size > 0 && e.Offset >= 0 && e.Size <= f.Data.Size()-e.Offset
}

// CheckExport reports what is wrong with a row of the export table, counted from zero.
func (f *File) CheckExport(i int) error {
	e := &f.Exports[i]
	cause := f.checkOuters(wire.Index(i + 1))
	switch {
	case !f.Holds(e.Class) || !f.Holds(e.Super) || !f.Holds(e.Template):
		cause = errors.New("its class, super or template is in neither table")
	case cause != nil:
	case f.LacksExportData():
		return nil
	case !f.inFile(e):
		cause = fmt.Errorf("its %d bytes do not fit in a file of %d: %w", e.Size, f.Data.Size(), io.ErrUnexpectedEOF)
	case i >= f.overclaimed:
		cause = errors.New("its bytes overlap those of other exports")
	default:
		return nil
	}
	return &cursor.Error{Offset: e.Offset, Path: f.Path(wire.Index(i + 1)), Err: cause}
}

// CheckImport is CheckExport for the import table.
func (f *File) CheckImport(i int) error {
	cause := f.checkOuters(wire.Index(-i - 1))
	if cause == nil {
		return nil
	}
	return &cursor.Error{Offset: int64(f.Summary.Imports.Offset), Path: "import " + f.Imports[i].Name.Text, Err: cause}
}

// ExportData returns a copy of the bytes of an export, counted from zero.
func (f *File) ExportData(i int) ([]byte, error) {
	if f.LacksExportData() {
		return nil, ErrNoExportData
	}
	if err := f.CheckExport(i); err != nil || f.Exports[i].Size == 0 {
		return nil, err
	}
	return f.Range(f.Exports[i].Offset, f.Exports[i].Size)
}

// SoftPackages returns the packages that this one refers to by path only.
// Before UE4.11 they are paths of objects.
func (f *File) SoftPackages() ([]string, error) {
	var rows []table.SoftPackage
	if err := readTable(f, "soft package table", f.Summary.SoftPackages, &rows, new(int64)); err != nil {
		return nil, err
	}
	names := make([]string, len(rows))
	for i := range rows {
		names[i] = rows[i].Text
	}
	return names, nil
}
