// Package upktest writes small Unreal packages of every generation, for tests and fixtures.
//
// Start from an [Engine] and add objects, or from one of [Samples]:
//
//	p := upktest.New("Lamp", upktest.UE4Cooked)
//	p.Export("Light", 0, "Lamp", upktest.Int("Watts", 40))
//	path := p.Write(t, t.TempDir())
package upktest

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Engine is a way to store a package.
type Engine struct {
	Extension string
	Version   wire.Version
	Release   wire.Release // for a Version without numbers
	Flags     wire.PackageFlags
	BigEndian bool
	Codec     Codec
	Split     bool // the exports go in a .uexp
}

// The usual ways.
var (
	UE1        = Engine{Extension: ".u", Version: wire.Version{UE3: 69}}
	UE2        = Engine{Extension: ".u", Version: wire.Version{UE3: 128}}
	UE3        = Engine{Extension: ".upk", Version: wire.Version{UE3: 868}}
	UE3Zlib    = Engine{Extension: ".upk", Version: wire.Version{UE3: 512}, Flags: wire.Cooked3, Codec: Zlib}
	UE3Console = Engine{Extension: ".xxx", Version: wire.Version{UE3: 868}, Flags: wire.Cooked3, Codec: LZO, BigEndian: true}
	UE4        = Engine{Extension: ".uasset", Version: wire.Version{Legacy: -7, UE3: 864, UE4: 522}}
	UE4Cooked  = Engine{Extension: ".uasset", Version: wire.Version{Legacy: -7}, Release: 427, Flags: wire.NoEditorData, Split: true}
	UE5        = Engine{Extension: ".uasset", Version: wire.Version{Legacy: -8, UE3: 864, UE4: 522, UE5: 1012}}
	UE5Cooked  = Engine{
		Extension: ".uasset", Version: wire.Version{Legacy: -8}, Release: 503,
		Flags: wire.NoEditorData | wire.UnversionedProperties, Split: true,
	}
)

// Package is a package being made. Its fields may be changed until it is written.
type Package struct {
	Engine
	Name    string
	Imports []table.Import
	Exports []Export

	// Mappings give the layouts of unversioned properties. They must come from [usmap.Read].
	Mappings *usmap.Mappings

	// Sections is that of [upk.Draft].
	Sections func(*table.Summary, *wire.Archive)
}

// Export is an object of a [Package].
type Export struct {
	table.Export
	Prefix     []byte // if set, it precedes the properties in place of the usual bytes
	Properties []prop.Property

	// Native, if set, saves what follows the properties. It runs several times.
	Native func(*prop.Coder)
}

// New returns an empty package.
func New(name string, engine Engine) *Package { return &Package{Name: name, Engine: engine} }

// Has reports whether the package is at least as new as the gate.
func (p *Package) Has(gate wire.Gate) bool {
	v := p.Version
	if p.Release != 0 {
		v.Assume(p.Release)
	}
	return v.Has(gate)
}

// module returns the name of one of the engine's own packages.
func (p *Package) module(name string) string {
	switch {
	case !p.Has(wire.Engine4):
		return name
	case name == "Core":
		return "/Script/CoreUObject"
	}
	return "/Script/" + name
}

// Import returns the import at a dotted path, adding it and its outers if they are new.
func (p *Package) Import(class, path string) wire.Index {
	m := table.Import{ClassPackage: wire.Name{Text: p.module("Engine")}, ClassName: wire.Name{Text: class}, Name: wire.Name{Text: path}}
	if class == "Package" || class == "Class" || class == "ScriptStruct" {
		m.ClassPackage.Text = p.module("Core")
	}
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
		m.Outer, m.Name.Text = p.Import("Package", path[:dot]), path[dot+1:]
	}
	if !slices.Contains(p.Imports, m) {
		p.Imports = append(p.Imports, m)
	}
	return wire.Index(-slices.Index(p.Imports, m) - 1)
}

// Export adds an object of one of the engine's classes.
func (p *Package) Export(class string, outer wire.Index, name string, properties ...prop.Property) wire.Index {
	module := "Engine"
	if class == "Package" || class == "TextBuffer" {
		module = "Core"
	}
	row := table.Export{Class: p.Import("Class", p.module(module)+"."+class), Outer: outer, Name: wire.Name{Text: name}, FirstPreload: -1}
	p.Exports = append(p.Exports, Export{Export: row, Properties: properties})
	return wire.Index(len(p.Exports))
}

// At returns an export, to change it.
func (p *Package) At(i wire.Index) *Export { return &p.Exports[i-1] }

// Bytes returns the package's file, and its .uexp if it is split.
func (p *Package) Bytes(t testing.TB) (file, sidecar []byte) {
	t.Helper()
	draft := p.draft()
	data, err := draft.Bytes()
	if err == nil && p.Has(wire.TagRanges) {
		data, err = draft.Bytes() // now with the ranges that the first run found
	}
	if err != nil {
		t.Fatalf("writing %s: %v", p.Name, err)
	}
	if p.Codec == 0 && !p.Split {
		return data, nil
	}
	f := p.read(t, data, nil)
	if p.Split {
		return data[:f.Summary.HeaderSize:f.Summary.HeaderSize], data[f.Summary.HeaderSize:]
	}
	return p.Codec.compress(f, data), nil
}

func (p *Package) draft() *upk.Draft {
	d := &upk.Draft{
		Summary:   table.Summary{Version: p.Version, Flags: p.Flags, Folder: wire.String{Text: wire.None}, GUID: wire.GUID{1, 2, 3, 4}},
		BigEndian: p.BigEndian, Release: p.Release, Imports: p.Imports, Sections: p.Sections,
	}
	for i := range p.Exports {
		d.Exports = append(d.Exports, p.Exports[i].Export)
	}
	env := object.NewDecoder(&upk.File{}, p.Mappings).Env
	d.Body = func(i int, a *wire.Archive) {
		d.Exports[i].TagsEnd = p.saveBody(&p.Exports[i], prop.NewCoder(a, &env))
	}
	return d
}

// saveBody returns where in the export its properties end.
func (p *Package) saveBody(e *Export, c *prop.Coder) (tagsEnd int64) {
	start := c.Offset()
	switch {
	case e.Prefix != nil:
		c.Bytes(e.Prefix)
	case c.Within(wire.NetObjects, wire.Engine4):
		c.I32(new(int32)) // the net index
	case c.Has(wire.TagExtensions) && !c.Unversioned():
		c.U8(new(uint8)) // the control byte
	}
	c.Properties(p.objectName(e.Class), &prop.Value{Kind: prop.Struct, Fields: e.Properties})
	tagsEnd = c.Offset() - start
	if c.Has(wire.Engine4) {
		c.Bool(new(bool), 4) // no GUID
	}
	if e.Native != nil {
		e.Native(c)
	}
	return tagsEnd
}

func (p *Package) objectName(i wire.Index) string {
	switch {
	case i < 0 && int(-i) <= len(p.Imports):
		return p.Imports[-i-1].Name.Text
	case i > 0 && int(i) <= len(p.Exports):
		return p.At(i).Name.Text
	}
	return ""
}

// Files returns the package's one or two files by name.
func (p *Package) Files(t testing.TB) map[string][]byte {
	t.Helper()
	file, sidecar := p.Bytes(t)
	files := map[string][]byte{p.Name + p.Extension: file}
	if sidecar != nil {
		files[p.Name+".uexp"] = sidecar
	}
	return files
}

// Write puts the package in a folder and returns its path.
func (p *Package) Write(t testing.TB, folder string) string {
	t.Helper()
	for name, data := range p.Files(t) {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, p.Name+p.Extension)
}

// Read returns the package as a reader that is told its release sees it.
func (p *Package) Read(t testing.TB) *upk.File {
	t.Helper()
	file, sidecar := p.Bytes(t)
	return p.read(t, file, sidecar)
}

func (p *Package) read(t testing.TB, file, sidecar []byte) *upk.File {
	t.Helper()
	src := upk.Source{Name: p.Name, File: bytes.NewReader(file), Release: p.Release}
	if sidecar != nil {
		src.Sidecar = bytes.NewReader(sidecar)
	}
	f, err := upk.Read(src)
	if err != nil {
		t.Fatalf("reading %s back: %v", p.Name, err)
	}
	return f
}
