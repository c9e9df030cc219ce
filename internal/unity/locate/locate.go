// Package locate says which file of a Unity build a stored path names. The
// library, the index and the diff all go by it.
//
// Only the last element of a stored path counts, without regard to case. If several
// files have that name, as in a build for two platforms, the nearest is meant.
// A file of one player never names a file of another.
package locate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// The keys of the files that come with the engine.
const (
	defaultResources = "unity default resources"
	builtinExtra     = "unity_builtin_extra"
)

// Key returns what a stored path and the file that it names have in common.
func Key(name string) string {
	if name == "" {
		return ""
	}
	key := strings.ToLower(input.BaseName(path.Base(strings.ReplaceAll(name, `\`, "/"))))
	// WebGL and iOS builds use underscores, and Tuanjie its own name.
	switch key {
	case "unity_default_resources", "tuanjie default resources", "tuanjie_default_resources":
		return defaultResources
	case "tuanjie_builtin_extra":
		return builtinExtra
	}
	return key
}

// ExternalKey is the [Key] of an external file, or its GUID if it has no path.
func ExternalKey(e serialized.External) string {
	if e.Path == "" {
		return e.GUID.String()
	}
	return Key(e.Path)
}

// IsDefaultResources reports whether a file is the one that is copied from the
// editor's installation. No build writes it, and it often states an earlier version.
func IsDefaultResources(name string) bool { return Key(name) == defaultResources }

// IsBuiltIn reports whether every player has the file, so that no content lacks it.
func IsBuiltIn(name string) bool { return IsDefaultResources(name) || Key(name) == builtinExtra }

// IsMainFile reports whether a file is the one that a player loads first.
func IsMainFile(name string) bool {
	return Key(name) == "globalgamemanagers" || Key(name) == "maindata"
}

// IsPlayerBundle reports whether a file is the bundle that holds a compressed player.
func IsPlayerBundle(name string) bool { return Key(name) == "data.unity3d" || Key(name) == "data.tj3d" }

// Location returns where a file lies, given the slash-separated path of the file
// on disk that is or holds it. A container counts as a folder.
func Location(onDisk, name string) string {
	if input.BaseName(onDisk) == name {
		return path.Join(path.Dir(onDisk), name)
	}
	return onDisk + "/" + name
}

// Directory finds the nearest file of a name. The zero value is empty.
type Directory[T any] struct {
	byKey    map[string][]located[T] // sorted by location
	inFolder map[place]located[T]
	players  map[string]bool // the folders that hold a player's main file
}

type located[T any] struct {
	location string
	file     T
}

type place struct{ folder, key string } // the folder is empty or ends in a slash

// NewDirectory returns a Directory of files, each of which has a [Location].
func NewDirectory[T any](files []T, location func(T) string) Directory[T] {
	d := Directory[T]{make(map[string][]located[T], len(files)), map[place]located[T]{}, map[string]bool{}}
	for _, file := range files {
		at := location(file)
		key := Key(at)
		d.byKey[key] = append(d.byKey[key], located[T]{at, file})
		if IsMainFile(key) {
			d.players[playerFolder(at)] = true
		}
	}
	for key, named := range d.byKey {
		if len(named) == 1 {
			continue
		}
		slices.SortStableFunc(named, func(a, b located[T]) int { return cmp.Compare(a.location, b.location) })
		for _, l := range slices.Backward(named) {
			folder, _ := path.Split(l.location)
			d.inFolder[place{folder, key}] = l
		}
	}
	return d
}

// playerFolder returns the data folder of the main file at a location.
func playerFolder(main string) string {
	folder, _ := path.Split(main)
	if inBundle := strings.TrimSuffix(folder, "/"); IsPlayerBundle(inBundle) {
		folder, _ = path.Split(inBundle)
	}
	return folder
}

// playerOf returns the innermost data folder above a location.
func (d Directory[T]) playerOf(location string) (folder string, found bool) {
	for location != "" {
		location, _ = path.Split(strings.TrimSuffix(location, "/"))
		if d.players[location] {
			return location, true
		}
	}
	return "", false
}

// Find returns the file with a [Key] that is nearest to the location from. It looks in
// the deepest folder above from that has one: in that folder itself, then in its
// Resources, where a player keeps the built-in files, and then in the subfolder
// whose path starts most like from. If from is in a player, other players do not count.
func (d Directory[T]) Find(key, from string) (file T, found bool) {
	named := d.byKey[key]
	if len(named) == 0 {
		return file, false
	}
	own, inPlayer := d.playerOf(from)
	isForeign := func(l located[T]) bool {
		other, found := d.playerOf(l.location)
		return inPlayer && found && other != own
	}
	if nearest := d.nearest(named, key, from); !isForeign(nearest) {
		return nearest.file, true
	}
	named = slices.DeleteFunc(slices.Clone(named), isForeign)
	if len(named) == 0 {
		return file, false
	}
	return d.nearest(named, key, from).file, true
}

func (d Directory[T]) nearest(named []located[T], key, from string) located[T] {
	// In sorted order, the longest shared prefix is next to where from would go.
	i := search(named, from)
	before, after := named[max(i-1, 0)], named[min(i, len(named)-1)]
	prefix := max(input.SharedPrefix(before.location, from), input.SharedPrefix(after.location, from))
	folder, _ := path.Split(from[:prefix])
	for _, folder := range []string{folder, folder + "Resources/"} {
		l, found := d.inFolder[place{folder, key}]
		if i := search(named, l.location); found && i < len(named) && named[i].location == l.location {
			return l
		}
	}
	return named[search(named, from[:prefix])]
}

func search[T any](named []located[T], location string) int {
	i, _ := slices.BinarySearchFunc(named, location, func(l located[T], location string) int { return cmp.Compare(l.location, location) })
	return i
}
