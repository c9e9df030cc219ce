package prop

import "github.com/assetlens/assetlens/internal/unreal/wire"

// The labels of the Records in a list of rows or of strings.
const (
	RowName       = "name"
	RowProperties = "properties"
	EntryKey      = "key"
	EntryValue    = "value"
)

// Rows moves the rows of a table, as a List of Records. What lies between their
// count and the first of them is moved by between, which returns their struct.
func (c *Coder) Rows(v *Value, between func() string) {
	n := c.Count(len(v.Items), 8)
	c.elements(v, n, fixed(of(name, RowName), of(propertiesOf(between()), RowProperties)))
}

// Strings moves the entries of a string table, as a List of Records.
func (c *Coder) Strings(v *Value) {
	c.list(v, fixed(of(str, EntryKey, EntryValue), when(c.Editor() && c.Uses(wire.TextNotes), of(str, "notes"))))
}

// SoftPathList moves the package's list of n soft paths.
func (c *Coder) SoftPathList(list *[]Value, n int32) {
	wire.Elements(c.Archive, list, c.Fit(n, 8), func(_ *wire.Archive, v *Value) { c.SoftPath(v) })
}
