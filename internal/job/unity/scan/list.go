// Package scan is what the jobs that go over a whole build share: it lists the
// inputs, opens and verifies them, and hashes their objects.
package scan

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/stamp"
	"github.com/assetlens/assetlens/internal/unity/addressables"
	"github.com/assetlens/assetlens/internal/unity/locate"
)

// Input is a file on disk, together with the stream files that belong to it.
type Input struct {
	input.Path
	Streams []string // the paths of its .resS and .resource files
	Size    int64    // on disk, with all parts and streams
	Stamp   uint64   // changes when the size or time of any of them does
}

// List returns the inputs in a folder, or the one that a file is, in a stable order.
func List(root string) ([]Input, error) {
	info, err := input.Stat(root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root, errors.Unwrap(err))
	}
	if info.IsDir() {
		return group(input.Expand([]string{root})), nil
	}
	files := input.Expand([]string{root})
	folder := filepath.Dir(root)
	entries, _ := os.ReadDir(folder) // without a listing, the file stands alone
	for _, entry := range entries {
		_, part, _ := input.SplitPart(entry.Name())
		if filekind.IsResource(locate.Key(entry.Name())) && part == 0 && entry.Name() != filepath.Base(root) {
			files = append(files, input.Path{Path: filepath.Join(folder, entry.Name()), Rel: entry.Name()})
		}
	}
	return group(files)[:1], nil
}

// group gives each stream file to its owner.
func group(files []input.Path) []Input {
	owners := map[string]int{}
	inputs := make([]Input, len(files))
	for i, file := range files {
		inputs[i].Path = file
		owners[path.Join(path.Dir(file.Rel), locate.Key(file.Rel))] = i
	}
	owned := map[string]bool{}
	for _, file := range files {
		if !filekind.IsResource(locate.Key(file.Rel)) || file.Named || file.Err != nil {
			continue
		}
		stem := strings.TrimSuffix(locate.Key(file.Rel), path.Ext(locate.Key(file.Rel)))
		// A compressed player keeps sounds and videos beside its one bundle.
		for _, name := range []string{stem, stem + ".assets", stem + ".sharedassets", "data.unity3d", "data.tj3d"} {
			if i, ok := owners[path.Join(path.Dir(file.Rel), name)]; ok {
				inputs[i].Streams, owned[file.Path] = append(inputs[i].Streams, file.Path), true
				break
			}
		}
	}
	inputs = slices.DeleteFunc(inputs, func(in Input) bool { return owned[in.Path.Path] })
	for i := range inputs {
		inputs[i].Size, inputs[i].Stamp = stamp.Of(inputs[i].Paths()...)
	}
	return inputs
}

// Paths returns the file's path and those of its streams.
func (in Input) Paths() []string { return append([]string{in.Path.Path}, in.Streams...) }

// HoldsCatalog reports whether inputs that may have no bundles are still worth reading.
func HoldsCatalog(inputs []Input) bool {
	return slices.ContainsFunc(inputs, func(in Input) bool { return addressables.IsCatalog(in.Path.Path) })
}

// TotalSize returns the bytes that inputs take on disk.
func TotalSize(inputs []Input) (size int64) {
	for _, in := range inputs {
		size += in.Size
	}
	return size
}
