package build

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/suggest"
	"github.com/assetlens/assetlens/internal/job/unreal/pack"
	"github.com/assetlens/assetlens/internal/unreal/assemble"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

type export struct {
	jsonedit.Value
	path, class string
	flags       uint32
	source      *sourceKind // nil for an object with properties alone
	index       wire.Index  // zero until it is placed
}

func (b *builder) readExports(list jsonedit.Value) (exports []*export, err error) {
	if err := list.Expect(jsonedit.Array); err != nil {
		return nil, err
	}
	for _, v := range list.Elements() {
		e := &export{Value: v}
		if err := e.read(); err != nil {
			return nil, err
		}
		key := strings.ToLower(e.path)
		exports, b.byPath[key] = append(exports, e), append(b.byPath[key], e)
	}
	return exports, nil
}

func (e *export) read() (err error) {
	if err := e.Only("name", "class", "flags", "properties", "text", "sound", "music", "data"); err != nil {
		return err
	}
	if e.path, err = e.Get("name").Text(); err != nil {
		return err
	}
	if strings.Count(e.path, ".") >= limits.UnrealOuters-1 {
		return e.Get("name").Errorf("groups nest more than %d deep", limits.UnrealOuters-2)
	}
	const hasStack = 0x02000000
	if e.flags, err = optional(e.Get("flags"), assemble.Public|assemble.LoadEverywhere|assemble.Standalone); err != nil {
		return err
	} else if e.flags&hasStack != 0 {
		return e.Get("flags").Errorf("%#x says that the object holds the state of a script, which cannot be described", hasStack)
	}
	return e.readClass()
}

func (e *export) readClass() (err error) {
	for _, kind := range sourceKinds() {
		if !e.Get(kind.key).Exists() {
			continue
		}
		if e.source != nil {
			return e.Errorf("has both %q and %q; an object takes one source file", e.source.key, kind.key)
		}
		e.source, e.class = &kind, kind.class
	}
	if e.class == "" || e.Get("class").Exists() {
		if e.class, err = e.Get("class").Text(); err != nil {
			return err
		}
	}
	if _, name, err := assemble.SplitClass(e.class); err != nil {
		return e.Get("class").Errorf("%w", err)
	} else if strings.EqualFold(name, "Class") {
		return e.Get("class").Errorf("classes take a script compiler, and cannot be built")
	}
	// The engine would read past the end of such an object, and crash.
	for _, kind := range sourceKinds() {
		if e.source == nil && strings.EqualFold(e.class, kind.class) {
			return e.Errorf("a %s needs its file, as %q", kind.class, kind.key)
		}
	}
	return nil
}

// place gives an export its row, after those of its outers.
func (b *builder) place(e *export) error {
	if e.index != 0 {
		return nil
	}
	var err error
	if e.index, err = b.add(e.class, e.path, e.flags); err != nil && !isLocated(err) {
		return e.Get("name").Errorf("%w", err)
	}
	return err
}

func isLocated(err error) bool {
	_, ok := errors.AsType[*jsonedit.Error](err)
	return ok
}

func (b *builder) add(class, path string, flags uint32) (outer wire.Index, err error) {
	cut := strings.LastIndexByte(path, '.')
	if cut >= 0 {
		if outer, err = b.outer(path[:cut]); err != nil {
			return 0, err
		}
	}
	return b.Export(class, outer, path[cut+1:], flags)
}

// outer returns the object that is listed with a path, or else makes a group of it.
func (b *builder) outer(path string) (index wire.Index, err error) {
	key := strings.ToLower(path)
	if listed := b.byPath[key]; len(listed) > 0 {
		err := b.place(listed[0])
		return listed[0].index, err
	}
	if b.groups[key] == 0 {
		b.groups[key], err = b.add(assemble.GroupClass, path, assemble.Public|assemble.LoadEverywhere)
	}
	return b.groups[key], err
}

func (b *builder) fill(e *export) (err error) {
	properties := prop.Value{Kind: prop.Struct}
	if list := e.Get("properties"); list.Exists() {
		if properties, err = b.readProperties(list); err != nil {
			return err
		}
	}
	var native func(*wire.Archive)
	if e.source != nil {
		if native, err = b.readSource(e.source, e.Get(e.source.key)); err != nil {
			return err
		}
	}
	if err := b.Fill(e.index, properties.Fields, native); err != nil {
		return e.Errorf("%w", err)
	}
	return nil
}

// readProperties saves them once on trial, which checks each value and adds the imports.
func (b *builder) readProperties(list jsonedit.Value) (prop.Value, error) {
	first := len(b.Env.Sources)
	properties, err := pack.Properties(list, &b.Env)
	if err != nil {
		return properties, err
	}
	for i := first; i < len(b.Env.Sources); i++ {
		b.Env.Sources[i] = noIndices{b.Env.Sources[i].(jsonedit.Value)}
	}
	trial := prop.NewCoder(assemble.Scratch(), &b.Env)
	trial.Properties("", &properties)
	failure, failed := errors.AsType[*cursor.Error](trial.Err())
	switch {
	case !failed:
		return properties, nil
	case isLocated(failure.Err):
		return properties, failure.Err
	}
	return properties, list.Errorf("%w", failure.Err)
}

// noIndices hands a number to [builder.resolve] as a path, to be refused there.
// An edit may give a reference as a row of the tables, but here they are yet to be made.
type noIndices struct{ jsonedit.Value }

func (v noIndices) Kind() jsonedit.Kind {
	if v.Value.Kind() == jsonedit.Number {
		return jsonedit.String
	}
	return v.Value.Kind()
}

// resolve takes the path of an export, or an object with its class as Unreal
// writes it: Engine.Texture'Botpack.Icons.Flag'.
func (b *builder) resolve(reference string) (wire.Index, error) {
	class, path, quoted := strings.Cut(strings.TrimSuffix(reference, "'"), "'")
	if !quoted {
		class, path = "", reference
	}
	found := slices.DeleteFunc(slices.Clone(b.byPath[strings.ToLower(path)]), func(e *export) bool {
		return quoted && !strings.HasSuffix(strings.ToLower("."+e.class), strings.ToLower("."+class))
	})
	switch {
	case len(found) == 1:
		return found[0].index, nil
	case len(found) > 1:
		return 0, fmt.Errorf("%d objects have that path; say which, as in %s'%s'", len(found), found[0].class, path)
	case reference == "0" || strings.EqualFold(reference, wire.None):
		return 0, nil
	case strings.EqualFold(class, "Class"):
		return b.ImportPath("Core.Class", path)
	case quoted && strings.Contains(path, "."):
		return b.ImportPath(class, path)
	}
	var paths []string
	for _, listed := range b.byPath {
		paths = append(paths, listed[0].path)
	}
	slices.Sort(paths)
	return 0, fmt.Errorf("no export has the path %s%s; another package's object is written like Engine.Texture'Botpack.Icons.Flag'",
		reference, suggest.Hint(path, paths))
}
