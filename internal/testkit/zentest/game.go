package zentest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/testkit/usmaptest"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
)

// Releases are one release for each layout of a package or a container header.
func Releases() []int { return []int{426, 427, 500, 501, 502, 503, 504, 505, 506} }

// versions returns those of the .utoc and of the container header that a release writes.
func versions(release int) (toc, header int) {
	v := map[int][2]int{426: {2}, 427: {3}, 500: {5, 1}, 501: {5, 2}, 502: {5, 2}, 503: {5, 3}, 504: {6, 3}, 505: {8, 4}}[release]
	if release > 505 {
		v = [2]int{8, 5}
	}
	return v[0], v[1]
}

// Of returns the container that a release would make of packages below /Game, with its header.
func Of(release int, packages ...Package) Container {
	c := Container{MountPoint: "../../../Harbour/Content/", SHA1: release < 500}
	c.Version, _ = versions(release)
	packageType, headerType := uint8(1), uint8(6)
	if release < 500 {
		packageType, headerType = 2, 10
	}
	for _, p := range packages {
		p.Release = release
		c.Chunks = append(c.Chunks, Chunk{strings.TrimPrefix(p.Name, "/Game/") + ".uasset", Hash(p.Name), packageType, p.Bytes()})
	}
	c.Chunks = append(c.Chunks, Chunk{ID: 1, Type: headerType, Data: ContainerHeader(release, packages)})
	return c
}

// ContainerHeader returns the chunk that lists what each package imports.
func ContainerHeader(release int, packages []Package) []byte {
	_, version := versions(release)
	var out, entries, lists cursor.Writer
	if version > 0 {
		writeWords(&out, 0x496F436E, version)
	}
	out.U64(1)
	if version < 2 {
		writeWords(&out, len(packages))
	}
	before, after := 8, 8 // the rest of an entry
	switch {
	case version == 0:
		writeWords(&out, 0, 0)                     // no names
		before, after = 8+16*bit(release > 426), 0 // the earliest games have shorter entries
	case version >= 3:
		before = 0
	}
	writeWords(&out, len(packages))
	for _, p := range packages {
		out.U64(Hash(p.Name))
		entries.Zeros(before)
		imported := p.ImportedPackages()
		writeWords(&entries, len(imported), len(packages)*(before+8+after)+lists.Len()-entries.Len())
		entries.Zeros(after)
		for _, name := range imported {
			lists.U64(Hash(name))
		}
	}
	writeWords(&out, entries.Len()+lists.Len())
	return slices.Concat(out.Data, entries.Data, lists.Data, make([]byte, 20))
}

// Global returns a global.utoc with native objects, given as dotted paths with their outers.
func Global(release int, paths ...string) Container {
	var all names
	var out cursor.Writer
	writeWords(&out, len(paths))
	for _, path := range paths {
		outer, class, name := uint64(null), uint64(null), path
		if cut := strings.LastIndexByte(path, '.'); cut >= 0 {
			outer, name = pathRef(path[:cut], scriptKind), path[cut+1:]
		}
		if strings.HasPrefix(name, "Default__") {
			class = pathRef(strings.Replace(path, "Default__", "", 1), scriptKind)
		}
		all.write(&out, name)
		for _, word := range []uint64{pathRef(path, scriptKind), outer, class} {
			out.U64(word)
		}
	}
	c := Container{Chunks: []Chunk{{Type: 5, Data: append(all.batch(), out.Data...)}}}
	if release < 500 {
		c.Chunks = []Chunk{{Type: 7, Data: out.Data}, {Type: 8, Data: all.batchUE4()}, {Type: 9, Data: all.hashes()}}
	}
	c.Version, _ = versions(release)
	return c
}

// LampClass is the one native class of the sample game.
const LampClass = "/Script/Harbour.Lamp"

// SampleGlobal returns the global.utoc of the sample game.
func SampleGlobal(release int) Container {
	return Global(release, "/Script/Harbour", LampClass, "/Script/Harbour.Default__Lamp", LampClass+".Light")
}

// SampleMappings returns the .usmap file of the sample game.
func SampleMappings() []byte {
	lamp := usmaptest.Struct("Lamp", "",
		usmap.Property{Name: "Watts", Type: usmaptest.Type("IntProperty", "")},
		usmap.Property{Name: "Next", Type: usmaptest.Type("ObjectProperty", "")})
	return usmaptest.Encode(&usmap.Mappings{Structs: []usmap.Struct{lamp}}, 0)
}

// Lamp returns a package of the sample game with a lamp, and inside it a spare of one
// watt. Its property Next refers to the object at a dotted path, which may be empty.
func Lamp(name string, watts int, next string) Package {
	values := func(watts, next int) []byte {
		const twoValuesAndLast = 2<<9 | 1<<8
		var out cursor.Writer
		out.U16(twoValuesAndLast)
		writeWords(&out, watts, next, 0) // and no GUID
		return out.Data
	}
	return Package{
		Name: name, Imports: []string{LampClass, "", next, "/Script/Harbour"},
		Exports: []Export{
			{Name: name[strings.LastIndexByte(name, '/')+1:], Class: LampClass, Data: values(watts, -3*bit(next != ""))},
			{Name: "Spare", Class: LampClass, Outer: 1, Data: values(1, 0)},
		},
	}
}

// Many returns a container of n chunks, of which all but the header are lamps that import the first.
// There are 100 in a folder, and in no useful order, as in the engine's containers.
func Many(n int) Container {
	const release, prime = 505, 7919
	name := func(i int) string {
		return fmt.Sprintf("/Game/District%03d/Street%02d/Lamp%07d", i/10_000, i/100%100, i)
	}
	packages := make([]Package, n-1)
	for i := range packages {
		packages[i] = Lamp(name(int(int64(i)*prime%int64(len(packages)))), i, name(0)+".Lamp0000000")
	}
	return Of(release, packages...)
}
