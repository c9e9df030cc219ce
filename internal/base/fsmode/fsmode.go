// Package fsmode tells ordinary files from the rest, on every system.
package fsmode

import "io/fs"

// IsFile reports whether the mode is that of a file with stored content. Unlike
// [fs.FileMode.IsRegular] it accepts ModeIrregular, which is what Windows reports
// for a file in OneDrive or another cloud-backed folder.
func IsFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }
