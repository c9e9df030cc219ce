package archive

import (
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
)

// Contents is a decoded export. A part that the export lacks is empty.
type Contents struct {
	Properties Value // a Struct
	Defaults   Value // a Struct: of a UE1 or UE2 class, a UE3 struct or a user-defined struct

	Rows []Row // of a data table or a curve table

	Namespace string        // of a string table
	Strings   []StringEntry // of a string table

	// Undecoded is what the class stores for itself after those.
	Undecoded []byte
}

// Row is a row of a table.
type Row struct {
	Name       string
	Properties Value // a Struct
}

// StringEntry is a string of a string table.
type StringEntry struct{ Key, Value string }

// Contents decodes the export. With an error it still returns what came before the failure.
func (e *Export) Contents() (*Contents, error) {
	o := e.pkg.decode(int(e.Index - 1))
	c := &Contents{Properties: Value{&o.Properties}, Defaults: Value{&o.Defaults}, Namespace: o.Namespace.Text, Undecoded: slices.Clip(o.Tail)}
	for _, row := range (Value{&o.Rows}).All() {
		c.Rows = append(c.Rows, Row{row.Field(prop.RowName).Text(), row.Field(prop.RowProperties)})
	}
	for _, entry := range (Value{&o.Strings}).All() {
		c.Strings = append(c.Strings, StringEntry{entry.Field(prop.EntryKey).Text(), entry.Field(prop.EntryValue).Text()})
	}
	return c, cursor.InFile(e.pkg.file.Place.Path, o.Err)
}

func (p *Package) decode(export int) *object.Object {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.decoder == nil {
		p.decoder = object.NewDecoder(p.file, p.mappings)
	}
	return p.decoder.Decode(export)
}
