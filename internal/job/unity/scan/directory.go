package scan

import (
	"slices"
	"strings"
)

// Directory finds the file that a stored path names. A build can hold many
// files of one name, such as one for each platform; the nearest is meant.
type Directory[T any] struct {
	byKey map[string][]located[T]
}

type located[T any] struct {
	location string
	value    T
}

// Location returns where a serialized file lies, given its input's relative path.
func Location(rel, name string) string { return rel + "/" + name }

// NewDirectory returns a Directory of files, each of which has a distinct location.
func NewDirectory[T any](files []T, location func(T) string) Directory[T] {
	d := Directory[T]{map[string][]located[T]{}}
	for _, file := range files {
		at := location(file)
		d.byKey[Key(at)] = append(d.byKey[Key(at)], located[T]{at, file})
	}
	for _, named := range d.byKey {
		slices.SortStableFunc(named, func(a, b located[T]) int { return strings.Compare(a.location, b.location) })
	}
	return d
}

// Find returns the file with the given [Key] that shares the most folders with from.
func (d Directory[T]) Find(key, from string) (file T, found bool) {
	named := d.byKey[key]
	if len(named) == 0 {
		return file, false
	}
	// In sorted order, the longest shared prefix is next to where from would go.
	i, _ := slices.BinarySearchFunc(named, from, func(l located[T], from string) int { return strings.Compare(l.location, from) })
	if i == len(named) || i > 0 && sharedFolders(named[i-1].location, from) > sharedFolders(named[i].location, from) {
		i--
	}
	return named[i].value, true
}

func sharedFolders(a, b string) int {
	n := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}
