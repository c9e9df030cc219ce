package input

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
)

const splitMark = ".split"

// SplitPart takes apart the name of one part of an Android split file, such as level0.split3.
func SplitPart(name string) (whole string, index int, ok bool) {
	at := strings.LastIndex(name, splitMark)
	if at <= 0 {
		return name, 0, false
	}
	index, err := strconv.Atoi(name[at+len(splitMark):])
	if err != nil || index < 0 || PartName(name[:at], index) != name {
		return name, 0, false
	}
	return name[:at], index, true
}

// PartName returns the name of one part of a split file.
func PartName(whole string, index int) string { return whole + splitMark + strconv.Itoa(index) }

// BaseName returns the name by which other files refer to the one at path: its
// last element, less .zst and .split0.
func BaseName(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".zst"), splitMark+"0")
}

// partPaths returns the files that make up the input at path, in order.
func (v Volume) partPaths(path string) ([]string, error) {
	whole, index, isPart := SplitPart(path)
	if index > 0 && v.Exists(path) && !v.Exists(PartName(whole, 0)) {
		return nil, cursor.InFile(path, PartMissing(whole, 0))
	}
	if !isPart && v.Exists(path) || !v.Exists(PartName(whole, 0)) {
		return []string{path}, nil
	}
	if index > 0 {
		return nil, cursor.InFile(path, fmt.Errorf("is one part of a split file; name %s", PartName(filepath.Base(whole), 0)))
	}
	var paths []string
	for v.Exists(PartName(whole, len(paths))) {
		paths = append(paths, PartName(whole, len(paths)))
	}
	if v.Exists(PartName(whole, len(paths)+1)) {
		return nil, cursor.InFile(path, PartMissing(whole, len(paths)))
	}
	return paths, nil
}

// PartMissing returns the error for a split file that lacks a part.
func PartMissing(whole string, index int) error {
	return fmt.Errorf("its part %s is missing", PartName(filepath.Base(whole), index))
}
