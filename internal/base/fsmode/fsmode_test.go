package fsmode

import (
	"io/fs"
	"testing"
)

func TestIsFile(t *testing.T) {
	for mode, want := range map[fs.FileMode]bool{
		0o644: true, fs.ModeIrregular | 0o666: true, fs.ModeDir | fs.ModeIrregular: false, fs.ModeSymlink: false,
		fs.ModeNamedPipe: false, fs.ModeDevice | fs.ModeCharDevice: false, fs.ModeSocket: false,
	} {
		if IsFile(mode) != want {
			t.Errorf("%v: got %t", mode, !want)
		}
	}
}
