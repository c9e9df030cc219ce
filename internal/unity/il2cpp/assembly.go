package il2cpp

import (
	"iter"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/executable"
)

// player is metadata with the type table that belongs to it.
type player struct {
	*Metadata
	types      typeTable
	assemblies []*Assembly // by image
}

// Assembly is the classes of one assembly that code stripping left in a player.
// It decodes a class when asked for it, and is safe for concurrent use.
type Assembly struct {
	Name string // without .dll

	player       *player
	first, count int // of its definitions
	byName       func() map[dotnet.Name]int
}

// Link finds the metadata's type table in the player's binary, which must stay
// readable, and returns the assemblies.
func (m *Metadata) Link(binary *executable.Image) ([]*Assembly, error) {
	types, err := m.findTypes(binary)
	if err != nil {
		return nil, err
	}
	p, t := &player{Metadata: m, types: types}, &m.images
	for i := range t.len() {
		a := &Assembly{
			Name:   strings.TrimSuffix(m.text(t.index(i, t.name)), ".dll"),
			player: p, first: t.index(i, t.firstDefinition), count: t.index(i, t.definitionCount),
		}
		a.byName = sync.OnceValue(a.indexClasses)
		p.assemblies = append(p.assemblies, a)
	}
	return p.assemblies, nil
}

func (a *Assembly) indexClasses() map[dotnet.Name]int {
	byName := make(map[dotnet.Name]int, a.count)
	for definition, name := range a.named() {
		byName[name] = definition
	}
	return byName
}

// named yields the definitions with their names, skipping any whose name is damaged,
// as is one that is nested in a class of another assembly.
func (a *Assembly) named() iter.Seq2[int, dotnet.Name] {
	return func(yield func(int, dotnet.Name) bool) {
		d := a.player.newDecoder(0)
		for definition := a.first; definition < a.first+a.count; definition++ {
			if name := d.name(definition); d.err() != nil {
				d = a.player.newDecoder(0)
			} else if name.Assembly == a.Name && !yield(definition, name) {
				return
			}
		}
	}
}

// Names yields the names of the classes in the order defined.
func (a *Assembly) Names() iter.Seq[dotnet.Name] {
	return func(yield func(dotnet.Name) bool) {
		for _, name := range a.named() {
			if !yield(name) {
				return
			}
		}
	}
}

// Class returns the class that the assembly defines under a name, or nil.
func (a *Assembly) Class(namespace, name string) (*dotnet.Class, error) {
	definition, ok := a.byName()[dotnet.Name{Assembly: a.Name, Namespace: namespace, Name: name}]
	if !ok {
		return nil, nil
	}
	t := &a.player.definitions
	d := a.player.newDecoder(t.offset + int64(definition*t.stride))
	class := d.class(definition)
	if err := d.err(); err != nil {
		return nil, err
	}
	return class, nil
}

func (p *player) newDecoder(offset int64) *decoder {
	return &decoder{Metadata: p.Metadata, assemblies: p.assemblies, types: p.types.newReader(), failure: cursor.New(nil, offset)}
}
