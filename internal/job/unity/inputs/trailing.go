package inputs

import (
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Trailing finds the data that follows serialized files and bundles, as in the WebGL builds of Unity 5.
// Its zero value is ready.
type Trailing struct{ last *bundle.Bundle }

// After returns a message for the data after a file, and one for that after its bundle.
// Give it the files in order, and it names each bundle once.
func (t *Trailing) After(file *assets.File) (messages []string) {
	add := func(name, kind string, rest *io.SectionReader) {
		if !cursor.AllZero(rest, rest.Size()) {
			messages = append(messages, fmt.Sprintf("%s: %s of other data follow the %s, and are not read", name, textfmt.Count(rest.Size(), "byte"), kind))
		}
	}
	add(file.String(), "serialized file", file.Tables.Trailing())
	if entry := file.Entry(); entry != nil && entry.Bundle() != t.last {
		t.last = entry.Bundle()
		add(strings.TrimSuffix(file.String(), "/"+entry.Name()), "bundle", t.last.Trailing())
	}
	return messages
}
