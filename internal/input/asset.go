package input

import (
	"os"
	"path/filepath"
	"strings"
)

// AssetAt says what the file at path is, if it is one that a dump must not
// replace. It returns "" for no file, a device, or what may be an earlier dump.
func AssetAt(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return ""
	}
	// Streamed data and later parts have no signature, only their names.
	_, _, isPart := SplitPart(filepath.Base(path))
	if extension := strings.ToLower(filepath.Ext(path)); isPart || extension == ".ress" || extension == ".resource" {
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
	return ""
}
