package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// Bits of a zip entry's flags, from PKWARE's APPNOTE.TXT.
const (
	zipEncrypted   = 1
	zipSizesFollow = 8 // in a descriptor after the data
)

// zipLayout is a zip archive, such as an .apk. The parts of a split file are one entry.
type zipLayout struct {
	content Content
	reader  *zip.Reader
	parts   map[*Entry][]*zipPart
}

func (b *Bundle) readZip(content Content) error {
	reader, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return formatErrorf(content.Size(), "the archive is cut short or damaged: %w", err)
	}
	z := &zipLayout{content: content, reader: reader, parts: map[*Entry][]*zipPart{}}
	b.Signature, b.layout = "zip", z
	for _, group := range groupParts(reader.File) {
		e := &Entry{bundle: b, name: group.name}
		var joined []input.Sized
		for _, f := range group.files {
			if limit := uint64(b.budget.limit); f.UncompressedSize64 > limit {
				return b.budget.spend(b.budget.limit + 1)
			}
			part := newZipPart(content, f)
			z.parts[e], joined = append(z.parts[e], part), append(joined, part)
			b.caches = append(b.caches, part.inflated)
		}
		data := input.Join(joined...)
		e.data = io.NewSectionReader(data, 0, data.Size())
		b.entries = append(b.entries, e)
	}
	return nil
}

type zipGroup struct {
	name  string
	files []*zip.File
}

// groupParts lists the files, with each split file whole in the place of its
// first part. Parts that follow a missing one stay files of their own.
func groupParts(files []*zip.File) []zipGroup {
	byName := make(map[string]*zip.File, len(files))
	for _, f := range slices.Backward(files) {
		byName[f.Name] = f
	}
	var groups []zipGroup
	joined := map[*zip.File]bool{}
	for _, f := range files {
		group := zipGroup{f.Name, []*zip.File{f}}
		if whole, index, ok := input.SplitPart(f.Name); ok && index == 0 && byName[f.Name] == f {
			group.name = whole
			for i := 1; byName[input.PartName(whole, i)] != nil; i++ {
				part := byName[input.PartName(whole, i)]
				group.files, joined[part] = append(group.files, part), true
			}
		}
		groups = append(groups, group)
	}
	return slices.DeleteFunc(groups, func(g zipGroup) bool {
		return joined[g.files[0]] || strings.HasSuffix(g.name, "/") && g.files[0].UncompressedSize64 == 0
	})
}

// zipPart is one file of the archive. Its own header is read on first use.
type zipPart struct {
	*zip.File
	stored   func() (*io.SectionReader, error)
	inflated *spool.Spool
}

func newZipPart(archive Content, f *zip.File) *zipPart {
	p := &zipPart{File: f}
	p.stored = sync.OnceValues(func() (*io.SectionReader, error) { return p.locate(archive) })
	p.inflated = spool.New(p.Size(), p.inflate)
	return p
}

func (p *zipPart) Size() int64 { return int64(p.UncompressedSize64) }

func (p *zipPart) locate(archive Content) (*io.SectionReader, error) {
	offset, err := p.DataOffset()
	switch {
	case errors.Is(err, io.EOF):
		return nil, io.ErrUnexpectedEOF
	case err != nil:
		return nil, err
	case p.Flags&zipEncrypted != 0:
		return nil, fmt.Errorf("is %w with a password", ErrEncrypted)
	case p.Method != zip.Store && p.Method != zip.Deflate:
		return nil, formatErrorf(offset, "zip compression method %d is not supported", p.Method)
	case offset > archive.Size() || p.CompressedSize64 > uint64(archive.Size()-offset),
		p.Method == zip.Store && p.CompressedSize64 != p.UncompressedSize64:
		return nil, formatErrorf(offset, "the stated size of %d bytes does not fit", p.CompressedSize64)
	}
	return io.NewSectionReader(archive, offset, int64(p.CompressedSize64)), nil
}

func (p *zipPart) ReadAt(b []byte, off int64) (int, error) {
	stored, err := p.stored()
	if err != nil {
		return 0, err
	}
	if p.Method == zip.Store {
		return stored.ReadAt(b, off)
	}
	return p.inflated.ReadAt(b, off)
}

// inflate streams the part, and tests its checksum at the end.
func (p *zipPart) inflate() (io.Reader, error) {
	stored, err := p.stored()
	if err != nil {
		return nil, err
	}
	return input.Decompress("zip", io.NewSectionReader(stored.Outer()), func(r io.Reader) (io.Reader, error) {
		method := codec.None
		if p.Method == zip.Deflate {
			method = codec.Deflate
		}
		r, err := method.NewReader(r, p.Size())
		return &checksumReader{r: r, want: p.CRC32}, err
	})
}

type checksumReader struct {
	r         io.Reader
	got, want uint32
}

func (c *checksumReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.got = crc32.Update(c.got, crc32.IEEETable, p[:n])
	if errors.Is(err, io.EOF) && c.got != c.want {
		err = zip.ErrChecksum
	}
	return n, err
}

// verify tests the checksums of an entry's stored parts, which reading them does not.
func (z *zipLayout) verify(e *Entry) error {
	for _, p := range z.parts[e] {
		if p.Method != zip.Store {
			continue
		}
		r, err := p.inflate()
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (z *zipLayout) compression() string {
	if slices.ContainsFunc(z.reader.File, func(f *zip.File) bool { return f.Method == zip.Deflate }) {
		return "deflate"
	}
	return codecNone.String()
}
