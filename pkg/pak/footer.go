package pak

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

// The versions that changed the layout, named after what they brought.
const (
	versionNoTimestamps    = 2
	versionBlocks          = 3
	versionIndexEncryption = 4
	versionRelativeBlocks  = 5
	versionMethodNames     = 8
	versionFrozenIndex     = 9 // this version alone
	versionSplitIndex      = 10
	versionUTF8Names       = 12
	versionLatest          = versionUTF8Names
)

const (
	magic        = 0x5A6F12E1
	ioStoreMagic = "-==--==--==--==-"

	// The part of the footer that every version has, from the magic on.
	footerCoreSize = 44
	methodNameSize = 32

	// footerSearch is how far from the end a newer version's footer is looked for.
	footerSearch = 512
)

// A section is a part of the index.
type section struct {
	offset, size int64
	hash         [sha1.Size]byte
}

func readSection(c *cursor.Cursor) section {
	s := section{offset: c.I64(), size: c.I64()}
	c.Read(s.hash[:])
	return s
}

type footer struct {
	version        int
	index          section
	encryptedIndex bool
	frozenIndex    bool
	methods        []string
	narrowMethod   bool // Unreal 4.22 numbers methods with one byte
}

// readFooter probes for the magic, as nothing says how long the footer is.
func readFooter(r io.ReaderAt, size int64) (footer, error) {
	n := min(size, footerSearch)
	c := cursor.Load(r, size, size-n, n, "footer")
	for length := int64(footerCoreSize); length <= n && c.OK(); length++ {
		c.MoveTo(size - length)
		if c.U32() != magic {
			continue
		}
		version := int(c.I32())
		if version > versionLatest && version < 100 {
			c.FailAt(size-length, "pak version %d is newer than %d, the last that is supported", version, versionLatest)
		} else if fitsFooter(version, length) {
			return parseFooter(c, version), c.Err()
		}
	}
	if !c.OK() {
		return footer{}, c.Err()
	}
	if string(cursor.Load(r, size, 0, int64(len(ioStoreMagic)), "").Bytes(len(ioStoreMagic))) == ioStoreMagic {
		return footer{}, ErrIoStore
	}
	return footer{}, fmt.Errorf("%w: it has no footer, so it is another kind of file or was cut short", ErrNotPak)
}

// fitsFooter reports whether a version has a footer of that length from its magic on.
func fitsFooter(version int, length int64) bool {
	rest := length - footerCoreSize
	switch version {
	case versionMethodNames:
		return rest == 4*methodNameSize || rest == 5*methodNameSize
	case versionFrozenIndex:
		return rest == 1+5*methodNameSize
	}
	if version > versionFrozenIndex {
		return version <= versionLatest && rest == 5*methodNameSize
	}
	return version > 0 && rest == 0
}

// parseFooter starts just after the version.
func parseFooter(c *cursor.Cursor, version int) footer {
	f := footer{version: version}
	if version >= versionIndexEncryption {
		const magicAndVersion = 8
		c.MoveTo(c.Offset() - magicAndVersion - 1)
		f.encryptedIndex = c.U8() != 0
		c.Bytes(magicAndVersion)
	}
	f.index = readSection(c)
	f.frozenIndex = version == versionFrozenIndex && c.U8() != 0
	for c.Len() > 0 {
		name, _, _ := bytes.Cut(c.Bytes(methodNameSize), []byte{0})
		f.methods = append(f.methods, string(name))
	}
	f.narrowMethod = len(f.methods) == 4
	return f
}

// method names the compression that an entry gives as a number.
func (f *footer) method(n uint32) string {
	const zlibFlag, gzipFlag, customFlag, biasFlags = 1, 2, 4, 0x30
	if f.version >= versionMethodNames {
		if n == 0 {
			return ""
		}
		if n <= uint32(len(f.methods)) && f.methods[n-1] != "" {
			return f.methods[n-1]
		}
		return fmt.Sprintf("method %d", n)
	}
	switch n &^ biasFlags {
	case 0:
		return ""
	case zlibFlag:
		return "Zlib"
	case gzipFlag:
		return "Gzip"
	case customFlag, 3: // the engine's flag for a plugin, and the number that repak gives it
		return "Oodle"
	}
	return fmt.Sprintf("method %d", n)
}
