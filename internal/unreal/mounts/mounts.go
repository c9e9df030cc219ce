// Package mounts knows which paks and IoStore containers a game mounts together,
// and which of them wins. It follows the engine's FPakPlatformFile.
package mounts

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/fsmode"
)

// ByPrecedence orders containers as the engine does: patches first, and among
// equals the name that sorts last.
func ByPrecedence(a, b string) int {
	a, b = strings.ToLower(filepath.ToSlash(a)), strings.ToLower(filepath.ToSlash(b))
	return cmp.Or(cmp.Compare(PatchLevel(b), PatchLevel(a)), strings.Compare(b, a))
}

// PatchLevel is 1 for Name_P.pak, 3 for Name_2_P.pak, and 0 for a container that is no patch.
func PatchLevel(name string) int {
	base, patch := strings.CutSuffix(strings.ToLower(strings.TrimSuffix(name, path.Ext(name))), "_p")
	if !patch {
		return 0
	}
	n, _ := strconv.ParseUint(base[strings.LastIndexByte(base, '_')+1:], 10, 16)
	return 1 + int(n)
}

// Lower is the engine's FString::ToLower, by which it compares paths. Only ASCII letters change, so every byte keeps its place.
func Lower(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c - 'A' + 'a'
		}
	}
	return string(b)
}

// Global is the container that names a game's native classes.
const Global = "global.utoc"

// IsGlobal reports whether a path is that of a [Global] container.
func IsGlobal(name string) bool { return strings.EqualFold(filepath.Base(name), Global) }

// modDepth is how far below its game a mod may lie, as in Paks/LogicMods/Name/Name.utoc.
const modDepth = 3

// ContainersNear returns the absolute paths of the .utoc files that a game would
// mount with a container in folder, winners first. Within a folder named Paks that
// is all of them. Elsewhere it is those of the folder, and of the nearest one above
// it that has a global.utoc.
func ContainersNear(folder string) []string { return near(folder, ".utoc") }

// Beneath returns the absolute paths of the containers of its own format that a patch
// is mounted over, winners first. For a container that is no patch there are none.
func Beneath(patch string) []string {
	level := PatchLevel(patch)
	if level == 0 {
		return nil
	}
	return slices.DeleteFunc(near(filepath.Dir(patch), filepath.Ext(patch)), func(name string) bool { return PatchLevel(name) >= level })
}

func near(folder, extension string) []string {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil
	}
	found := containersIn(folder, extension, 0)
	hasGlobal := slices.ContainsFunc(found, IsGlobal)
	for dir, up := folder, 0; up <= modDepth; dir, up = filepath.Dir(dir), up+1 {
		if strings.EqualFold(filepath.Base(dir), "Paks") && (up == 0 || !hasGlobal) {
			found = append(found, containersIn(dir, extension, modDepth)...)
			break
		}
		if up > 0 && !hasGlobal && isFile(filepath.Join(dir, Global)) {
			found = append(found, containersIn(dir, extension, 0)...)
			break
		}
	}
	slices.SortFunc(found, ByPrecedence)
	return slices.Compact(found)
}

// GlobalAbove returns the nearest global.utoc in or above a folder, or "".
func GlobalAbove(folder string) string {
	dir, err := filepath.Abs(folder)
	for last := ""; err == nil && dir != last; dir, last = filepath.Dir(dir), dir {
		if name := filepath.Join(dir, Global); isFile(name) {
			return name
		}
	}
	return ""
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && fsmode.IsFile(info.Mode())
}

// containersIn passes over a folder that it cannot read, as the engine would.
func containersIn(folder, extension string, depth int) (found []string) {
	entries, _ := os.ReadDir(folder)
	for _, e := range entries {
		name := filepath.Join(folder, e.Name())
		switch {
		case e.Type() == fs.ModeDir && depth > 0:
			found = append(found, containersIn(name, extension, depth-1)...)
		case strings.EqualFold(filepath.Ext(name), extension) && isFile(name):
			found = append(found, name)
		}
	}
	return found
}
