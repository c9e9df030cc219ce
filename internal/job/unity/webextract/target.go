package webextract

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/input"
)

// folderSuffix is what Unity's tool adds to a bundle's path to name its folder.
const folderSuffix = "_data"

// target is the folder that one input is extracted to.
type target struct {
	path    string
	renamed bool // because another input has the same name
}

// targets chooses a folder for each input, none of them twice.
func targets(inputs []input.Path, output string, direct bool) []target {
	if direct {
		return []target{{path: output}}
	}
	chosen := make([]target, len(inputs))
	taken := make(map[string]bool, len(inputs))
	for i, in := range inputs {
		if output == "" {
			chosen[i].path = in.Path + folderSuffix
			continue
		}
		// Ignoring case gives the same names on every disk.
		name := in.Rel + folderSuffix
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name, chosen[i].renamed = fmt.Sprintf("%s_%d%s", in.Rel, n, folderSuffix), true
		}
		taken[strings.ToLower(name)] = true
		chosen[i].path = filepath.Join(output, filepath.FromSlash(name))
	}
	return chosen
}

// withoutEarlierOutput leaves out the files that were found in the folder of
// another input, or in the output folder, so that a second run equals the first.
func withoutEarlierOutput(inputs []input.Path, output string) []input.Path {
	folders := make(map[string]bool, len(inputs))
	for _, in := range inputs {
		folders[absolute(in.Path)+folderSuffix] = true
		if output != "" {
			folders[absolute(filepath.Join(output, filepath.FromSlash(in.Rel)))+folderSuffix] = true
		}
	}
	return slices.DeleteFunc(inputs, func(in input.Path) bool {
		folder := absolute(in.Path)
		for range strings.Count(in.Rel, "/") {
			folder = filepath.Dir(folder)
			if folders[folder] {
				return true
			}
		}
		return false
	})
}

// inputIndex finds the inputs that an extraction could overwrite, without
// looking at each of a large build's files for each of its bundles.
type inputIndex []string

func newInputIndex(inputs []input.Path) inputIndex {
	paths := make([]string, len(inputs))
	for i, in := range inputs {
		paths[i] = absolute(in.Path)
	}
	slices.Sort(paths)
	return paths
}

func (x inputIndex) below(folder string) []string {
	prefix := absolute(folder) + string(filepath.Separator)
	start, _ := slices.BinarySearch(x, prefix)
	end := start
	for end < len(x) && strings.HasPrefix(x[end], prefix) {
		end++
	}
	return x[start:end:end]
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return filepath.Clean(path)
}
