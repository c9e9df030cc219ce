// Package classid names Unity's built-in classes, for files whose type trees do not.
package classid

import (
	"cmp"
	"slices"
	"strconv"
)

// The classes that this project's code treats specially.
const (
	GameObject    = 1
	Shader        = 48
	MonoBehaviour = 114
	MonoScript    = 115
	AssetBundle   = 142
)

type class struct {
	id   int32
	name string
}

// Name returns the name of a class, or such as Class1234 for one that we do not know.
func Name(id int32) string {
	i, found := slices.BinarySearchFunc(classes, id, func(c class, id int32) int { return cmp.Compare(c.id, id) })
	if !found {
		return "Class" + strconv.Itoa(int(id))
	}
	return classes[i].name
}
