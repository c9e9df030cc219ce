package pack

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// unityPartSize is the size of the parts into which Unity splits a file for Android.
const unityPartSize = 1 << 20

// writeWholeOrSplit writes the file in parts if path names a first part, such as level0.split0.
func writeWholeOrSplit(path, base string, fill func(io.Writer) error, r status.Reporter) error {
	whole, index, isPart := input.SplitPart(path)
	if index > 0 {
		return fmt.Errorf("%s: is a later part of a split file; name %s to write all its parts", path, input.PartName(whole, 0))
	}
	if isPart {
		return writeSplit(whole, partSize(base), fill)
	}
	if err := output.Write(path, fill); err != nil {
		return err
	}
	if first := input.PartName(path, 0); exists(first) {
		r.Warnf("%s and the parts after it are now out of date; to replace them, name it as the output", first)
	}
	return nil
}

// partSize returns the size of the base's parts, if it has several, and otherwise Unity's.
func partSize(base string) int64 {
	whole, _, _ := input.SplitPart(base)
	if info, err := os.Stat(input.PartName(whole, 0)); err == nil && info.Size() > 0 && exists(input.PartName(whole, 1)) {
		return info.Size()
	}
	return unityPartSize
}

func writeSplit(whole string, size int64, fill func(io.Writer) error) error {
	var content spool.Buffer
	defer content.Release()
	if err := fill(&content); err != nil {
		return err
	}
	var parts []*output.File
	for at := int64(0); at < content.Size(); at += size {
		part, err := output.Create(input.PartName(whole, len(parts)))
		if err != nil {
			return err
		}
		defer part.Discard()
		if _, err := io.Copy(part, io.NewSectionReader(&content, at, min(size, content.Size()-at))); err != nil {
			return err
		}
		parts = append(parts, part)
	}
	if err := output.Commit(parts...); err != nil {
		return err
	}
	return removeParts(whole, len(parts))
}

// removeParts removes the parts of an older, longer file, which a reader would join to the new ones.
func removeParts(whole string, from int) error {
	for i := from; ; i++ {
		err := os.Remove(input.PartName(whole, i))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
