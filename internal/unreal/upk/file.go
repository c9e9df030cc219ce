// Package upk reads the header of an Unreal package of any generation, finds
// its exports' bytes, and writes new packages from tables.
package upk

import (
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// ErrNoExportData is the cause when a split package's .uexp is not at hand.
var ErrNoExportData = errors.New("the export data is in a .uexp file, which is not beside this one")

// File is a package whose tables have been read. It is safe for concurrent use.
type File struct {
	wire.Context

	Name    string // of the package; packages do not store it
	Place   Place  // set by Open
	Summary table.Summary
	Imports []table.Import
	Exports []table.Export

	// Data is what offsets refer to: the file expanded, or followed by its .uexp.
	Data input.Sized

	// Stored and Sidecar are the file and its .uexp as given. Sidecar may be nil.
	Stored, Sidecar input.Sized

	// Compression names the codec of a compressed package.
	Compression string

	// Fits lists, newest first, the releases that suit a package which stores no
	// version and was given none. Assumed is one of them.
	Fits []wire.Release

	// Foreign is set when a licensee has changed the end of the summary, which is then not read.
	Foreign bool

	// Ends holds the offset just past the summary and each table.
	Ends struct{ Summary, Names, Imports, Exports int64 }

	handles     []io.Closer
	overclaimed int // the first export whose bytes others have claimed several times over
}

// Source is the bytes of a package and what the caller knows about them.
type Source struct {
	Name    string
	File    input.Sized
	Sidecar input.Sized  // the .uexp, or nil
	Release wire.Release // for a package that stores no version; zero infers it
}

// Read reads the summary and the tables.
func Read(src Source) (*File, error) {
	defer profile.Begin(profile.Open).End()
	f := &File{Name: src.Name, Data: src.File, Stored: src.File, Sidecar: src.Sidecar}
	if err := f.readVersion(); err != nil {
		return nil, err
	}
	if f.Summary.Unversioned() {
		return f.infer(src.Release)
	}
	if err := f.readHeader(); err != nil {
		return nil, f.blameVersion(err)
	}
	return f, nil
}

func (f *File) readVersion() error {
	c := cursor.Load(f.Data, f.Data.Size(), 0, 8, "the start of a package")
	f.BigEndian = c.U32() == bits.ReverseBytes32(table.Magic)
	c.BigEndian = f.BigEndian
	// A package that is compressed whole has a block size where its version would be.
	if second := c.U32(); second != 0 && second&0xFFFF == 0 && f.Compression == "" {
		if err := f.expandWhole(); err != nil {
			return err
		}
	}
	_, err := f.Parse(0, 24, 24, f.Summary.SerializeVersion)
	return err
}

func (f *File) blameVersion(err error) error {
	switch {
	case f.Has(wire.Unreleased):
		return fmt.Errorf("%w; version %d is newer than any known", err, f.UE5)
	case f.Licensee != 0:
		return fmt.Errorf("%w; the game (licensee version %d) may have changed the format", err, f.Licensee)
	}
	return err
}

func (f *File) readHeader() error {
	if err := f.readSummary(); err != nil {
		return err
	}
	s := &f.Summary
	if len(s.Chunks) > 0 {
		if err := f.expandChunks(); err != nil {
			return err
		}
	}
	f.Names = &wire.Names{}
	if err := readTable(f, "name table", s.Names, &f.Names.Entries, &f.Ends.Names); err != nil {
		return err
	}
	const wideImport = 40
	f.WideImports = f.Has(wire.ImportHierarchies) && !f.Editor() && s.Exports.Offset-s.Imports.Offset == wideImport*s.Imports.Count
	f.ImportCount, f.ExportCount = int(s.Imports.Count), int(s.Exports.Count)
	if err := readTable(f, "import table", s.Imports, &f.Imports, &f.Ends.Imports); err != nil {
		return err
	}
	if err := readTable(f, "export table", s.Exports, &f.Exports, &f.Ends.Exports); err != nil {
		return err
	}
	if f.Split() && f.Sidecar != nil {
		f.Data = input.Join(f.Stored, f.Sidecar)
	} else {
		f.Sidecar = nil
	}
	f.findOverclaim()
	return nil
}

func (f *File) readSummary() (err error) {
	f.Ends.Summary, err = f.Parse(0, 2048, limits.UnrealSummary, f.Summary.Serialize)
	if err != nil && f.Licensee != 0 {
		f.Summary, f.Foreign = table.Summary{}, true
		f.Ends.Summary, err = f.Parse(0, 2048, limits.UnrealSummary, f.Summary.SerializeStart)
	}
	return within("summary", err)
}

func readTable[T any, P table.Row[T]](f *File, what string, at table.Section, rows *[]T, end *int64) (err error) {
	if at.Count == 0 {
		*end = int64(at.Offset)
		return nil
	}
	const generousRow = 128
	guess, most := int64(at.Count)*generousRow, int64(limits.UnrealTable)
	// What follows the header is not needed, and may be a damaged block.
	if header := int64(f.Summary.HeaderSize) - int64(at.Offset); header > 0 {
		guess = min(guess, header)
		if f.Summary.Unversioned() {
			most = min(most, header)
		}
	}
	*end, err = f.Parse(int64(at.Offset), guess, most, func(a *wire.Archive) {
		table.Rows[T, P](a, rows, at.Count)
	})
	return within(what, err)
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

// Split reports whether the exports' bytes are in a .uexp file.
func (f *File) Split() bool {
	return f.Has(wire.Engine4) && len(f.Exports) > 0 && f.Compression == "" &&
		int64(f.Summary.HeaderSize) == f.Stored.Size()
}

// findOverclaim keeps a small file from naming its bytes over and over.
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
	case f.Split() && f.Sidecar == nil:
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
	if f.Split() && f.Sidecar == nil {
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
