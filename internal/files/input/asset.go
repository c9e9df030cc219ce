package input

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// RefuseAsset fails if writing the output, such as "a report", to path would destroy
// an asset or another binary file, unless that is of a kind that it may replace.
func RefuseAsset(path, output string, replaceable ...Kind) error {
	what := assetAt(path)
	if what == "" || slices.ContainsFunc(replaceable, func(k Kind) bool { return k.String() == what }) {
		return nil
	}
	return fmt.Errorf("%s is %s, so %s will not replace it", path, what, output)
}

// assetAt says what the file at path is. It returns "" for no file, a device,
// or what may be an earlier dump.
func assetAt(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return ""
	}
	// Streamed data and later parts have no signature, only their names.
	_, _, isPart := SplitPart(filepath.Base(path))
	if isPart || IsResource(path) {
		return "data of a Unity build"
	}
	f, err := Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	if kind := Identify(f, f.Size()); kind != Unknown && kind != Empty {
		return kind.String()
	}
	// An encrypted bundle is of no known kind, but no dump holds a NUL.
	start := make([]byte, 8<<10)
	if n, _ := f.ReadAt(start, 0); bytes.IndexByte(start[:n], 0) >= 0 && !isUTF16(start) {
		return "a binary file"
	}
	return ""
}

// isUTF16 spots a dump that PowerShell redirected to a file.
func isUTF16(start []byte) bool { return bytes.HasPrefix(start, []byte{0xff, 0xfe}) }
