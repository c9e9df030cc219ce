package spool

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// deleteOnClose is FILE_FLAG_DELETE_ON_CLOSE: Windows cannot unlink an open file.
const deleteOnClose = 0x04000000

// createTemp returns a file that goes away with its handle, however the process ends.
func createTemp() (*os.File, error) {
	name := filepath.Join(os.TempDir(), "assetlens-"+rand.Text())
	flags := os.O_RDWR | os.O_CREATE | os.O_EXCL
	if runtime.GOOS == "windows" {
		return os.OpenFile(name, flags|deleteOnClose, 0o600)
	}
	file, err := os.OpenFile(name, flags, 0o600)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(name); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
