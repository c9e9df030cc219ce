package bundle

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"

	"github.com/assetlens/assetlens/internal/files/spool"
)

// CRC returns the checksum that Unity tests when it loads an AssetBundle, and that
// Addressables catalogs and .manifest files record. It is the CRC-32 of all the
// decompressed data, padding included, so recompressing does not change it.
//
// The error matches [errors.ErrUnsupported] for WebGL data and zip archives, and for
// a bundle from before Unity 5.3 that has several entries.
func (b *Bundle) CRC() (uint32, error) {
	s, ok := b.layout.(*archives)
	if !ok {
		return 0, fmt.Errorf("the CRC of a %s container: %w", b.Signature, errors.ErrUnsupported)
	}
	if b.closed.Load() {
		return 0, fs.ErrClosed
	}
	first, sum := s.all[0], crc32.NewIEEE()
	data := span{0, dataSize(first.blocks)}
	if first.legacy != nil {
		// The table is among the data, and does not count. With streamed sound, half of
		// real bundles have the CRC of their entries in order, and the rest one that we cannot derive.
		if len(first.records) != 1 {
			return 0, fmt.Errorf("the CRC of a %s bundle of %d entries: %w", b.Signature, len(first.records), errors.ErrUnsupported)
		}
		data = span{first.records[0].offset, first.records[0].size}
	}
	stream, _ := first.data.(*spool.Spool)
	_, err := copyAligned(sum, data.of(first.data), data.start, stream)
	return sum.Sum32(), err
}
