package input

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
)

// RefuseAsset fails if writing the output, such as "a report", to path would destroy
// an asset or another binary file, unless that is of a kind that it may replace.
func RefuseAsset(path, output string, replaceable ...filekind.Kind) error {
	what := assetAt(path)
	if what == "" || slices.ContainsFunc(replaceable, func(k filekind.Kind) bool { return k.String() == what }) {
		return nil
	}
	return fmt.Errorf("%s is %s, so %s will not replace it", path, what, output)
}

// assetAt says what the file at path is. It returns "" for no file, a device,
// or what may be an earlier dump.
func assetAt(path string) string {
	if info, err := os.Stat(path); err != nil || !fsmode.IsFile(info.Mode()) || info.Size() == 0 {
		return ""
	}
	// Streamed data and later parts have no signature, only their names.
	_, _, isPart := SplitPart(filepath.Base(path))
	if isPart || filekind.IsResource(path) {
		return "data of a Unity build"
	}
	f, err := Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	if kind := filekind.Identify(f, f.Size()); kind != filekind.Unknown && kind != filekind.Empty {
		return kind.String()
	}
	// An encrypted bundle is of no known kind, but no dump holds a NUL. A dump
	// that PowerShell redirected to a file is UTF-16.
	start, _ := io.ReadAll(textfmt.Decode(io.NewSectionReader(f, 0, 8<<10)))
	if bytes.IndexByte(start, 0) >= 0 {
		return "a binary file"
	}
	return ""
}
