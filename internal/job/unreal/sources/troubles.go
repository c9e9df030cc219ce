package sources

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// Troubles gathers what went wrong in one package, to be told briefly and in order.
type Troubles struct {
	label string
	file  *upk.File
	hints Hints

	damage    []error
	more      int // damage past what is told
	noSidecar bool
	unmapped  int // exports whose unversioned properties were lost
	firstLoss error
}

const toldDamage = 5

// CheckTables starts with the faults in a package's tables.
func CheckTables(label string, f *upk.File, hints Hints) *Troubles {
	t := &Troubles{label: label, file: f, hints: hints}
	for i := range f.Imports {
		t.damaged(f.CheckImport(i))
	}
	for i := range f.Exports {
		t.damaged(f.CheckExport(i))
	}
	return t
}

func (t *Troubles) damaged(err error) {
	switch {
	case err == nil:
	case len(t.damage) < toldDamage:
		t.damage = append(t.damage, err)
	default:
		t.more++
	}
}

// Decode decodes an export and notes its failure.
func (t *Troubles) Decode(d *object.Decoder, export int) *object.Object {
	o := d.Decode(export)
	switch {
	case o.Err == nil || t.file.CheckExport(export) != nil:
	case errors.Is(o.Err, upk.ErrNoExportData):
		t.noSidecar = true
	case t.file.Unversioned() && len(o.Tail) > 0:
		// With no tags, damage looks just like mappings that do not suit.
		t.unmapped++
		if t.firstLoss == nil {
			t.firstLoss = o.Err
		}
	default:
		t.damaged(o.Err)
	}
	return o
}

// report tells the troubles. It returns whether the package needs mappings that were not given.
func (t *Troubles) report(c *cli.Context) (needsMappings bool) {
	for _, err := range t.damage {
		c.Problem(cursor.InFile(t.label, err))
	}
	if t.more > 0 {
		c.Problem(fmt.Errorf("%s: and %d more like that", t.label, t.more))
	}
	if t.noSidecar {
		c.Problem(cursor.InFile(t.label, upk.ErrNoExportData))
	}
	if t.unmapped == 0 || t.hints.Mappings == nil {
		return t.unmapped > 0
	}
	advice := ""
	if t.file.Fits != nil && !errors.Is(t.firstLoss, prop.ErrNoLayout) {
		advice = "; the engine was inferred, so --engine may help"
	}
	c.Warnf("%s: %s not fully decoded, starting with %v%s", t.label, textfmt.Count(t.unmapped, "export"), t.firstLoss, advice)
	return false
}
