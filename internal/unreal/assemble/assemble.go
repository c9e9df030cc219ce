// Package assemble builds the import and export tables of a new UE1 package,
// for graphs of Go values and for text descriptions alike.
package assemble

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Version is what is written: that of Unreal Tournament.
const Version = 69

// GroupClass is the class of packages and of the groups inside them.
const GroupClass = "Core.Package"

const classClass = "Core.Class"

// Flags of objects.
const (
	Public         = 0x00000004
	LoadEverywhere = 0x00070000 // client, server and editor
	Standalone     = 0x00080000 // kept in the editor though nothing refers to it
)

// AllowDownload is the package flag that lets a server send the package to its players.
const AllowDownload = 1

// Tables are the tables of a package being made. The zero value is empty.
type Tables struct {
	Flags wire.PackageFlags
	GUID  wire.GUID // zero derives it from the contents

	// Env's Schema gives the layouts of the structs that properties use.
	Env prop.Env

	imports []table.Import
	exports []table.Export
	bodies  []func(*prop.Coder)
	known   map[identity]wire.Index
}

// identity is what the engine tells objects apart by, in lower case.
type identity struct {
	imported    bool
	outer       wire.Index
	class, name string
}

// CheckName refuses what cannot name an object or a property.
func CheckName(name string) error {
	const longest = 63
	unusable := func(r rune) bool { return r == '.' || r > unicode.MaxLatin1 || unicode.IsControl(r) }
	switch {
	case name == "":
		return errors.New("a name is empty")
	case strings.EqualFold(name, wire.None):
		return fmt.Errorf("%q cannot be a name: it stands for nothing", name)
	case utf8.RuneCountInString(name) > longest || strings.ContainsFunc(name, unusable):
		return fmt.Errorf("%q cannot be a name: it takes up to %d Latin-1 characters, and no dot", name, longest)
	}
	return nil
}

// SplitClass takes apart the path of a class, such as Engine.Sound.
func SplitClass(class string) (pkg, name string, err error) {
	pkg, name, ok := strings.Cut(class, ".")
	if !ok {
		return "", "", fmt.Errorf("class %q needs its package, as in Engine.Sound", class)
	}
	if err := errors.Join(CheckName(pkg), CheckName(name)); err != nil {
		return "", "", fmt.Errorf("class %q: %w", class, err)
	}
	return pkg, name, nil
}

// claim gives an object the next index, unless it has one.
func (t *Tables) claim(id identity, next int) (index wire.Index, isNew bool) {
	id.class, id.name = strings.ToLower(id.class), strings.ToLower(id.name)
	if index, ok := t.known[id]; ok {
		return index, false
	}
	if t.known == nil {
		t.known = map[identity]wire.Index{}
	}
	t.known[id] = wire.Index(next)
	return wire.Index(next), true
}

// Import returns the import of an object of another package, adding it if it is new.
func (t *Tables) Import(class string, outer wire.Index, name string) (wire.Index, error) {
	classPackage, className, err := SplitClass(class)
	if err = errors.Join(err, CheckName(name)); err != nil {
		return 0, err
	}
	index, isNew := t.claim(identity{true, outer, class, name}, -len(t.imports)-1)
	if isNew {
		t.imports = append(t.imports, table.Import{
			ClassPackage: wire.Name{Text: classPackage}, ClassName: wire.Name{Text: className},
			Outer: outer, Name: wire.Name{Text: name},
		})
	}
	return index, nil
}

// ImportPath is Import for a dotted path whose outers are a package and its groups.
func (t *Tables) ImportPath(class, path string) (index wire.Index, err error) {
	names := strings.Split(path, ".")
	if len(names) > limits.UnrealOuters {
		return 0, fmt.Errorf("a path has more than %d names", limits.UnrealOuters)
	}
	for _, name := range names[:len(names)-1] {
		if index, err = t.Import(GroupClass, index, name); err != nil {
			return 0, err
		}
	}
	return t.Import(class, index, names[len(names)-1])
}

// ErrTaken is the cause when two exports have one class, outer and name.
var ErrTaken = errors.New("another object of its class has that name in the same place; case does not count")

// Export adds an object that has no properties until [Tables.Fill] is called. A
// class without a package must have been declared. With [ErrTaken] it returns
// the object that was there first.
func (t *Tables) Export(class string, outer wire.Index, name string, flags uint32) (wire.Index, error) {
	if err := CheckName(name); err != nil {
		return 0, err
	}
	classIndex, declared := t.known[identity{class: "class", name: strings.ToLower(class)}]
	_, className, err := SplitClass(class)
	if declared {
		className, err = class, nil
	} else if err == nil {
		classIndex, err = t.ImportPath(classClass, class)
	}
	if err != nil {
		return 0, err
	}
	return t.add(className, table.Export{Class: classIndex, Outer: outer, Name: wire.Name{Text: name}, Flags: flags})
}

func (t *Tables) add(className string, e table.Export) (wire.Index, error) {
	index, isNew := t.claim(identity{false, e.Outer, className, e.Name.Text}, len(t.exports)+1)
	if !isNew {
		return index, ErrTaken
	}
	t.exports = append(t.exports, e)
	t.bodies = append(t.bodies, func(c *prop.Coder) { saveProperties(c, nil) })
	return index, nil
}

func saveProperties(c *prop.Coder, list []prop.Property) {
	c.Properties("", &prop.Value{Kind: prop.Struct, Fields: list})
}

// Fill gives an export its properties, and declares the structs in them. Native,
// if not nil, saves what follows; it runs several times and must do the same each time.
func (t *Tables) Fill(export wire.Index, properties []prop.Property, native func(*wire.Archive)) error {
	t.bodies[export-1] = func(c *prop.Coder) {
		saveProperties(c, properties)
		if native != nil {
			native(c.Archive)
		}
	}
	for i := range properties {
		if err := t.declareStructsOf(&properties[i].Type); err != nil {
			return err
		}
	}
	return nil
}

// Scratch returns an archive on which to try out a save, whose references are not checked.
func Scratch() *wire.Archive {
	return wire.Save(&wire.Context{
		Version: wire.Version{UE3: Version}, Names: &wire.Names{}, ImportCount: math.MaxInt32, ExportCount: math.MaxInt32,
	}, 0)
}

// Bytes returns the package. When an export cannot be saved, it returns that export too.
func (t *Tables) Bytes() (data []byte, failed wire.Index, err error) {
	draft := upk.Draft{
		Summary: table.Summary{Version: wire.Version{UE3: Version}, Flags: t.Flags, GUID: t.GUID},
		Imports: t.imports, Exports: t.exports,
		Body: func(i int, a *wire.Archive) {
			t.bodies[i](prop.NewCoder(a, &t.Env))
			if !a.OK() && failed == 0 {
				failed = wire.Index(i + 1)
			}
		},
	}
	if data, err = draft.Bytes(); err == nil && t.GUID == (wire.GUID{}) {
		// Servers tell versions of a package apart by GUID, so it must follow the contents.
		sum := sha256.Sum256(data)
		for i := range draft.Summary.GUID {
			draft.Summary.GUID[i] = binary.LittleEndian.Uint32(sum[4*i:])
		}
		data, err = draft.Bytes()
	}
	if format, ok := errors.AsType[*cursor.Error](err); ok {
		err = format.Err // leave out the offset, since the file was never written
	}
	return data, failed, err
}
