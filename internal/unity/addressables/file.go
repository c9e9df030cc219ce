package addressables

import (
	"bufio"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// File is a file on disk, or an entry of an app package.
type File struct {
	Path  string        // as the user would type it, followed by the entry's name
	Rel   string        // the same from the folder that was scanned, with slashes
	Entry *bundle.Entry // nil for a file on disk
}

// Input returns the path below the scanned folder of the file on disk that is, or holds, this one.
func (f *File) Input() string {
	if f.Entry == nil {
		return f.Rel
	}
	return strings.TrimSuffix(f.Rel, "/"+f.Entry.Name())
}

// with opens the file for the length of use, and names it in any error.
func (f *File) with(use func(r io.ReaderAt, size int64) error) error {
	if f.Entry != nil {
		return cursor.InFile(f.Path, use(f.Entry, f.Entry.Size()))
	}
	file, err := input.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	return cursor.InFile(f.Path, use(file, file.Size()))
}

// head returns up to n bytes from the start of a text file, or nothing if it cannot be read.
func (f *File) head(n int64) (text []byte) {
	_ = f.with(func(r io.ReaderAt, size int64) (err error) {
		text, err = io.ReadAll(textfmt.Decode(io.NewSectionReader(r, 0, min(size, n))))
		return err
	})
	return text
}

// Parse reads the file as a catalog.
func (f *File) Parse() (c *Catalog, err error) {
	err = f.with(func(r io.ReaderAt, size int64) (err error) {
		c, err = Parse(r, size)
		return err
	})
	return c, err
}

// IsPlainCatalog reports whether the file starts like a JSON or binary catalog.
func (f *File) IsPlainCatalog() bool {
	var format Format
	_ = f.with(func(r io.ReaderAt, size int64) (err error) { // what cannot be read is none
		format, err = formatOf(r, size)
		return err
	})
	return format != ""
}

// IsCatalog is [File.IsPlainCatalog] for a file on disk.
func IsCatalog(path string) bool { return (&File{Path: path}).IsPlainCatalog() }

// BuildAt lets a JSON or binary catalog stand for its folder. It returns any other path as it is.
func BuildAt(path string) string {
	if IsCatalog(path) {
		return filepath.Dir(path)
	}
	return path
}

// Size returns the file's size, or 0 if it cannot be opened.
func (f *File) Size() (n int64) {
	_ = f.with(func(_ io.ReaderAt, size int64) error {
		n = size
		return nil
	})
	return n
}

// Measure is what a catalog records of a bundle's bytes.
type Measure struct {
	CRC  uint32
	Size int64
	// Whole is set if working out the CRC decompressed every entry of the file.
	Whole bool
}

// Measure decompresses the file, which must be a bundle.
func (f *File) Measure() (m Measure, err error) {
	err = f.with(func(r io.ReaderAt, size int64) error {
		b, err := bundle.NewBundle(r, size)
		if err != nil {
			return err
		}
		defer b.Close()
		m.Size, m.Whole = size, b.Joined() == 1
		m.CRC, err = b.CRC()
		return err
	})
	return m, err
}

// Fits reports whether a file of this measure is the bundle. Recompressing changes
// the size and not the CRC, so the size counts only if there is no CRC.
func (b *Bundle) Fits(m Measure) bool {
	if b.CRC != 0 {
		return b.CRC == m.CRC
	}
	return b.Size == 0 || b.Size == m.Size
}

// manifestCRC returns the CRC in the YAML that BuildPipeline writes beside a bundle, or 0.
func (f *File) manifestCRC() uint32 {
	lines := bufio.NewScanner(strings.NewReader(string(f.head(512))))
	for lines.Scan() {
		if number, found := strings.CutPrefix(lines.Text(), "CRC:"); found {
			crc, _ := strconv.ParseUint(strings.TrimSpace(number), 10, 32)
			return uint32(crc)
		}
	}
	return 0
}
