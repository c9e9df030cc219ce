package bundle

import (
	"errors"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
)

const (
	signatureFS  = "UnityFS"
	signatureWeb = "UnityWeb"
	signatureRaw = "UnityRaw"

	firstFSVersion     = 6
	firstAlignedHeader = 7
	firstBlockOffsets  = 9
	lastVersion        = 9

	// headerRoom holds the fixed fields and version strings of any header.
	headerRoom = 1024
)

// archive is a UnityFS, UnityWeb or UnityRaw bundle. All three are a list of
// entries over data that is stored as a run of blocks.
type archive struct {
	Header
	source  Content // including any junk
	blocks  []block
	records []record
	data    blockData
	end     int64 // in source

	// whole says that the header's sizes agree with the table's, which tells one
	// reading of a header from another. exact says that the file ends there too,
	// which tells a real header from a decoy.
	whole, exact bool

	fs     *fsHeader // one of these two is set
	legacy *legacyHeader
}

// findArchive returns the first bundle of the file. A header is a decoy, and is passed
// over, if a bundle that fits the file exactly starts inside what it describes.
func findArchive(source Content, budget *budget) (*archive, error) {
	best, err := parseArchive(source, 0, budget)
	if err == nil && best.exact {
		return best, nil
	}
	// In a cut or encrypted file, a later header is probably that of a nested bundle.
	onlyExact := errors.As(err, new(cutShortError)) || errors.Is(err, ErrEncrypted)
	for _, offset := range filekind.BundleOffsets(source, source.Size()) {
		if offset == 0 {
			continue
		}
		if best != nil && best.whole && offset >= best.end {
			break
		}
		a, laterErr := parseArchive(source, offset, budget)
		switch {
		case laterErr == nil && a.exact:
			return a, nil
		case laterErr == nil && best == nil && !onlyExact:
			best, err = a, nil
		case errors.Is(err, ErrNotBundle):
			err = laterErr
		}
	}
	return best, err
}

func parseArchive(source Content, offset int64, budget *budget) (*archive, error) {
	c := cursor.Load(source, source.Size(), offset, min(headerRoom, source.Size()-offset), "the header")
	c.BigEndian = true
	a := &archive{source: source, Header: Header{Offset: offset, Signature: c.CString()}}
	switch a.Signature {
	case signatureFS, signatureWeb, signatureRaw:
	case "UnityArchive":
		return nil, formatErrorf(offset, "UnityArchive bundles are not supported")
	default:
		return nil, ErrNotBundle
	}
	versionAt, version := c.Offset(), c.U32()
	a.Version, a.UnityVersion, a.UnityRevision = int(version), c.CString(), c.CString()
	if version == 0 || version > lastVersion || a.Signature == signatureFS && version < firstFSVersion {
		c.FailAt(versionAt, "%s format %d is not supported", a.Signature, version)
	}
	if !c.OK() {
		return nil, c.Err()
	}
	if version < firstFSVersion {
		return a.readLegacy(c, budget)
	}
	return a.readFS(c, budget)
}

func formatErrorf(offset int64, format string, args ...any) error {
	return &cursor.Error{Offset: offset, Err: fmt.Errorf(format, args...)}
}

// cutShortError is the size that a truncated file should have.
type cutShortError int64

func (e cutShortError) Error() string {
	return fmt.Sprintf("the file is cut short: it should have %d bytes", int64(e))
}

func (cutShortError) Unwrap() error { return io.ErrUnexpectedEOF }

func cutShort(size, wanted int64) error {
	return &cursor.Error{Offset: size, Err: cutShortError(wanted)}
}

// unlistedWork returns the cost of decoding the blocks, in bytes, beyond what the entries are charged.
func (a *archive) unlistedWork() int64 {
	const lzmaSetup = 64 << 10
	var work int64
	for _, b := range a.blocks {
		work += max(b.size, b.stored.size)
		if b.codec() == codecLZMA {
			work += lzmaSetup
		}
	}
	for _, r := range a.records {
		work = max(0, work-r.size)
	}
	return work
}

// mainFlags returns the flags of the first compressed block. Blocks that would
// not shrink are stored plain, so the others say little.
func (a *archive) mainFlags() blockFlags {
	for _, b := range a.blocks {
		if b.codec() != codecNone {
			return b.flags
		}
	}
	if len(a.blocks) == 0 {
		return blockStreamed
	}
	return a.blocks[0].flags
}

func (a *archive) compression() string { return a.mainFlags().codec().String() }

// dataSize returns the decompressed size of a run of blocks.
func dataSize(blocks []block) int64 {
	if len(blocks) == 0 {
		return 0
	}
	return blocks[len(blocks)-1].end()
}
