package upk

import (
	"fmt"
	"math/bits"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Classic says how a package that starts with an FPackageFileSummary is stored.
type Classic struct {
	// Stored and Sidecar are the file and its .uexp as given. Sidecar may be nil.
	Stored, Sidecar input.Sized

	// Foreign is set when a licensee has changed the end of the summary, which is then not read.
	Foreign bool

	// Ends holds the offset just past the summary and each table.
	Ends struct{ Summary, Names, Imports, Exports int64 }
}

// Split reports whether the exports' bytes are in a .uexp file.
func (f *File) Split() bool {
	return f.Stored != nil && f.Has(wire.Engine4) && len(f.Exports) > 0 && f.Compression == "" &&
		int64(f.Summary.HeaderSize) == f.Stored.Size()
}

// LacksExportData reports whether the exports' bytes are in a .uexp that is not at hand.
func (f *File) LacksExportData() bool { return f.Split() && f.Sidecar == nil }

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
	f := &File{Name: src.Name, Data: src.File, Classic: Classic{Stored: src.File, Sidecar: src.Sidecar}}
	if err := f.readVersion(); err != nil {
		return nil, err
	}
	if f.Summary.Unversioned() {
		return f.infer(src.Release)
	}
	if err := f.readHeader(); err != nil {
		return nil, f.explainByVersion(err)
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

func (f *File) explainByVersion(err error) error {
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
	f.Complete()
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
