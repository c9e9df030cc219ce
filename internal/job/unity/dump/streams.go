package dump

import (
	"fmt"
	"hash/crc32"
	"io"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// StreamChecksums writes a line for each entry of a bundle that holds no objects, such as a
// .resS of pixels, so that a change in it changes the text. It writes nothing for any other file.
func StreamChecksums(w io.Writer, path string, r status.Reporter) error {
	b, notBundle := bundle.Open(path)
	if notBundle != nil {
		return nil //nolint:nilerr // the dump has said what is wrong with it, if anything is
	}
	defer b.Close()
	for entry, err := range b.Leaves() {
		if err == nil && filekind.Identify(entry, entry.Size()) == filekind.Serialized {
			continue
		}
		crc := crc32.NewIEEE()
		if err == nil {
			_, err = entry.WriteTo(crc)
		}
		if err != nil {
			r.Problem(err)
			continue
		}
		if _, err := fmt.Fprintf(w, "<%s: %s, CRC %08x>\n", textfmt.Safe(entry.Name()), textfmt.Count(entry.Size(), "byte"), crc.Sum32()); err != nil {
			return err
		}
	}
	return nil
}
