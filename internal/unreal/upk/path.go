package upk

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

var (
	errUnrooted = errors.New("its outers leave the tables or go round in a circle")
	errLongPath = errors.New("the path through its outers is too long")
)

// ObjectName returns an object's own name: None for null, and a number for a
// reference that is in neither table.
func (f *File) ObjectName(i wire.Index) string {
	switch {
	case !f.Holds(i):
		return "?" + strconv.Itoa(int(i))
	case i > 0:
		return f.Exports[i-1].Name.Text
	case i < 0:
		return f.Imports[-i-1].Name.Text
	}
	return wire.None
}

// ClassName returns the name of an object's class.
func (f *File) ClassName(i wire.Index) string {
	switch {
	case i == 0 || !f.Holds(i):
		return wire.None
	case i < 0:
		return f.Imports[-i-1].ClassName.Text
	case f.Exports[i-1].Class == 0:
		return "Class"
	}
	return f.ObjectName(f.Exports[i-1].Class)
}

// Outer returns the object around an object, or zero.
func (f *File) Outer(i wire.Index) wire.Index {
	switch {
	case i == 0 || !f.Holds(i):
		return 0
	case i > 0:
		return f.Exports[i-1].Outer
	}
	return f.Imports[-i-1].Outer
}

// Path returns the dotted path through an object's outers. An import's starts
// with its package; an export's leaves this package's name out.
func (f *File) Path(i wire.Index) string {
	if f.Outer(i) == 0 {
		return f.ObjectName(i)
	}
	parts := make([]string, 0, 8)
	for size := 0; i != 0 && len(parts) < limits.UnrealOuters && size <= limits.UnrealName; i = f.Outer(i) {
		name := f.ObjectName(i)
		parts, size = append(parts, name), size+len(name)
	}
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

// Reference spells an object as the editor does: Texture'Walls.Brick', or None.
func (f *File) Reference(i wire.Index) string {
	if i == 0 {
		return wire.None
	}
	return f.ClassName(i) + "'" + f.Path(i) + "'"
}

// checkOuters returns nil if an object's outers end, and its whole path can be given.
func (f *File) checkOuters(i wire.Index) error {
	size := 0
	for range limits.UnrealOuters {
		size += len(f.ObjectName(i))
		switch i = f.Outer(i); {
		case !f.Holds(i):
			return errUnrooted
		case i == 0 && size > limits.UnrealName:
			return errLongPath
		case i == 0:
			return nil
		}
	}
	return errUnrooted
}

// Resolve returns the one object that a path or a [File.Reference] names.
func (f *File) Resolve(reference string) (wire.Index, error) {
	if strings.EqualFold(reference, wire.None) {
		return 0, nil
	}
	class, path, quoted := strings.Cut(strings.TrimSuffix(reference, "'"), "'")
	if !quoted {
		path = reference
	}
	found := slices.DeleteFunc(f.Find(path), func(i wire.Index) bool { return quoted && !strings.EqualFold(f.ClassName(i), class) })
	switch len(found) {
	case 0:
		return 0, fmt.Errorf("the package has no export or import %s", reference)
	case 1:
		return found[0], nil
	}
	return 0, fmt.Errorf("%d objects have that path; say which, as in %s", len(found), f.Reference(found[0]))
}

// pathIndex lists the objects by a hash of their lower-case path. Paths can be
// far longer than the file, so it does not keep them.
type pathIndex struct {
	once    sync.Once
	seed    maphash.Seed
	objects map[uint64][]wire.Index
}

func (x *pathIndex) key(path string) uint64 { return maphash.String(x.seed, strings.ToLower(path)) }

func (x *pathIndex) fill(f *File) {
	x.seed, x.objects = maphash.MakeSeed(), make(map[uint64][]wire.Index, len(f.Exports)+len(f.Imports))
	add := func(i wire.Index) {
		key := x.key(f.Path(i))
		x.objects[key] = append(x.objects[key], i)
	}
	for i := range f.Exports {
		add(wire.Index(i + 1))
	}
	for i := range f.Imports {
		add(wire.Index(-i - 1))
	}
}

// Find returns the objects that have a path, ignoring case, exports first.
// There can be several, of different classes.
func (f *File) Find(path string) []wire.Index {
	x := f.paths
	x.once.Do(func() { x.fill(f) })
	return slices.DeleteFunc(slices.Clone(x.objects[x.key(path)]), func(i wire.Index) bool { return !strings.EqualFold(f.Path(i), path) })
}
