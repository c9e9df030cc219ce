package bundle

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"

	"github.com/assetlens/assetlens/internal/files/spool"
)

// CRC returns the checksum that Unity tests when it loads an AssetBundle, and that
// Addressables catalogs and .manifest files record. It is the CRC-32 of all the
// decompressed data, padding included, so recompressing does not change it.
// For WebGL data and zip archives the error matches [errors.ErrUnsupported].
func (b *Bundle) CRC() (uint32, error) {
	s, ok := b.layout.(*archives)
	if !ok {
		return 0, fmt.Errorf("the CRC of a %s container: %w", b.Signature, errors.ErrUnsupported)
	}
	if b.closed.Load() {
		return 0, fs.ErrClosed
	}
	first, sum := s.all[0], crc32.NewIEEE()
	stream, _ := first.data.(*spool.Spool)
	_, err := copyAligned(sum, io.NewSectionReader(first.data, 0, dataSize(first.blocks)), 0, stream)
	return sum.Sum32(), err
}
