package bundle

import (
	"errors"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/assetlens/assetlens/internal/testkit/bundletest"
)

func TestCRC(t *testing.T) {
	files := []testFile{{Name: "CAB-1", Data: text(1, 700_000)}, {Name: "CAB-1.resS", Data: text(2, 320)}}
	both := crc32.ChecksumIEEE(slices.Concat(files[0].Data, files[1].Data))
	for name, c := range map[string]struct {
		data []byte
		want uint32 // 0 if there is none
	}{
		"LZ4":                 {lz4Bundle(files), both},
		"LZMA":                {lzmaBundle(files), both},
		"legacy":              {bundletest.Legacy("UnityRaw", 3, files[1:]), crc32.ChecksumIEEE(files[1].Data)},
		"legacy, two entries": {bundletest.Legacy("UnityRaw", 3, files), 0},
		"WebGL data":          {bundletest.WebData(files), 0},
	} {
		if got, err := open(t, c.data).CRC(); got != c.want || errors.Is(err, errors.ErrUnsupported) != (c.want == 0) {
			t.Errorf("%s: got %d, %v; want %d", name, got, err, c.want)
		}
	}
}

func TestCRCCountsBytesThatNoEntryHas(t *testing.T) {
	content := text(1, 100)
	b := open(t, lz4Bundle([]testFile{{Name: "CAB-1", Data: content}}))
	b.layout.(*archives).all[0].records[0].size -= 4
	b.entries[0].data = span{0, 96}.of(b.entries[0].data)
	if got, err := b.CRC(); got != crc32.ChecksumIEEE(content) || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
