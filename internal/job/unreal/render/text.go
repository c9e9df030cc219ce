package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

type textPrinter struct {
	printer
	colour textfmt.Colour
}

// Text writes a package for people to read. Properties alone come without the
// summary, whose numbers change with every save. The error is the output's.
func Text(out *parallel.Buffer, pkg Package, show Sections, colour textfmt.Colour) error {
	p := textPrinter{newPrinter(out, pkg), colour}
	tables := show.Names || show.Imports || show.Exports
	if pkg.Label != "" {
		p.put(colour.Bold(textfmt.Safe(pkg.Label)) + "\n")
	}
	if tables {
		p.summary()
	}
	if show.Names {
		p.names()
	}
	if show.Imports {
		p.imports()
	}
	if show.Exports {
		p.exports()
	}
	if show.Properties {
		p.tree(tables)
	}
	return p.err
}

func (p *textPrinter) fact(label, value string) {
	if value != "" {
		p.B = fmt.Appendf(p.B, "  %-8s %s\n", label, textfmt.Safe(value))
	}
}

func (p *textPrinter) summary() {
	f := p.File
	p.fact("Package", f.Name)
	p.fact("Engine", describeEngine(f))
	p.fact("Version", describeVersion(f))
	p.fact("Flags", strings.TrimSpace(fmt.Sprintf("0x%08X  %s", uint32(f.Summary.Flags), strings.Join(f.FlagNames(), ", "))))
	p.fact("Storage", describeStorage(f))
	if guid := f.Summary.GUID; guid != (wire.GUID{}) {
		p.fact("GUID", guid.String())
	}
	p.fact("Tables", strings.Join([]string{
		textfmt.Count(len(f.Names.Entries), "name"), textfmt.Count(len(f.Imports), "import"), textfmt.Count(len(f.Exports), "export"),
	}, ", "))
}

func describeEngine(f *upk.File) string {
	switch engine := f.Engine(); {
	case f.Fits != nil:
		return "Unreal Engine " + upk.Span(f.Fits) + ", inferred from the layout"
	case f.Assumed != 0:
		return "Unreal Engine " + engine + ", as given"
	case engine != "" && f.Summary.SavedBy.Changelist != 0:
		const licenseeBit = 1 << 31
		return fmt.Sprintf("Unreal Engine %s, changelist %d", engine, f.Summary.SavedBy.Changelist&^licenseeBit)
	case engine != "":
		return "Unreal Engine " + engine
	}
	if releases := f.ReleasesByVersion(); len(releases) > 0 {
		return "Unreal Engine " + upk.Span(releases) + ", by its version"
	}
	return "Unreal Engine " + strconv.Itoa(f.Generation())
}

func describeVersion(f *upk.File) string {
	text := strconv.Itoa(int(f.Number()))
	switch {
	case f.Summary.Unversioned():
		text = "not stored"
	case f.Has(wire.Engine5):
		text = fmt.Sprintf("%d and %d", f.UE4, f.UE5)
	}
	if f.Licensee != 0 {
		text += fmt.Sprintf(", licensee %d", f.Licensee)
	}
	return text
}

func describeStorage(f *upk.File) string {
	var traits []string
	note := func(applies bool, trait string) {
		if applies {
			traits = append(traits, trait)
		}
	}
	note(f.Cooked(), "cooked")
	note(f.Zen, "Zen format")
	note(f.Unversioned(), "unversioned properties")
	note(f.Split(), "exports in a .uexp")
	note(f.BigEndian, "big-endian")
	note(f.Compression != "", "compressed with "+f.Compression)
	return strings.Join(traits, ", ")
}

// table writes n rows in pieces, since a table holds all its text until it is written.
func (p *textPrinter) table(title string, n int, columns []string, row func(i int) []string) {
	const piece = 32 << 20
	p.put("\n" + p.colour.Bold(title) + "\n")
	for i := 0; i < n && p.err == nil; {
		var rows [][]string
		for size := 0; i < n && size < piece; i++ {
			cells := row(i)
			rows = append(rows, cells)
			for _, cell := range cells {
				size += len(cell)
			}
		}
		p.err = p.WriteTable(p.Buffer, columns, rows)
	}
	if n == 0 {
		p.put("none\n")
	}
}

func (p *textPrinter) names() {
	entries := p.File.Names.Entries
	p.table("Names", len(entries), []string{">Index", "Name"}, func(i int) []string {
		return []string{strconv.Itoa(i), entries[i].Text}
	})
}

func (p *textPrinter) imports() {
	p.table("Imports", len(p.File.Imports), []string{">Index", "Class", "Object"}, func(i int) []string {
		index := wire.Index(-i - 1)
		return []string{strconv.Itoa(int(index)), p.File.ClassName(index), p.path(index)}
	})
}

func (p *textPrinter) exports() {
	p.table("Exports", len(p.File.Exports), []string{">Index", ">Offset", ">Size", "Class", "Object"}, func(i int) []string {
		e, index := &p.File.Exports[i], wire.Index(i+1)
		return []string{
			strconv.Itoa(i + 1), strconv.FormatInt(e.Offset, 10), strconv.FormatInt(e.Size, 10), p.File.ClassName(index), p.title(index),
		}
	})
}

// title returns an export's path, and what it extends.
func (p *textPrinter) title(i wire.Index) string {
	if super := p.File.Exports[i-1].Super; super != 0 {
		return p.path(i) + " extends " + p.path(super)
	}
	return p.path(i)
}
