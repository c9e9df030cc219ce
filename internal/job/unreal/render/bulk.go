package render

import (
	"fmt"
	"hash/crc32"
	"io"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// BulkChecksums returns a line for each area of bulk data outside a package's exports.
// After an error it has those that came before.
func BulkChecksums(f *upk.File) (lines []string, err error) {
	payloads := bulk.NewReader(f)
	defer payloads.Close()
	areas, err := payloads.Areas()
	for _, area := range areas {
		crc := crc32.NewIEEE()
		size, err := io.Copy(crc, io.NewSectionReader(area.Data, 0, area.Data.Size()))
		if err != nil {
			return lines, err
		}
		lines = append(lines, fmt.Sprintf("<%s of bulk data (%s), CRC %08x>", textfmt.Count(size, "byte"), area.Name, crc.Sum32()))
	}
	return lines, err
}
