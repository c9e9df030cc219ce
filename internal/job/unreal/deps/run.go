package deps

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unreal/render"
)

// Style says how to print a graph. The default is a tree, which needs WriteTable.
type Style struct {
	JSON, Dot  bool
	Colour     textfmt.Colour
	WriteTable render.TableWriter
}

// Run prints the graph that [Build] gives.
func Run(ctx context.Context, w io.Writer, inputs []string, o Options, style Style, r status.Reporter) error {
	g, err := Build(ctx, inputs, o, r)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	switch {
	case style.JSON:
		err = g.WriteJSON(out)
	case style.Dot:
		g.WriteDot(out)
	default:
		g.WriteTree(out)
		err = g.writeUnresolved(out, style)
	}
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	if style.Dot && len(g.Unresolved) > 0 {
		r.Warnf("%s; run without --dot to see which", textfmt.Count(len(g.Unresolved), "unresolved import"))
	}
	if o.checks() && len(g.Unchecked) > 0 {
		r.Notef("not checked, because their mounts are not on the search path: %s; add one with --path %s=DIR",
			DescribeMounts(g.Unchecked), textfmt.Safe(g.Unchecked[0].Name))
	}
	if g.Partial > 0 {
		r.Warnf("soft references may be missing from %s whose properties could not all be read; --usmap and --engine help with that",
			textfmt.Count(g.Partial, "cooked package"))
	}
	return nil
}

// DescribeMounts lists mounts for a message: "12 packages in /Engine, 1 in /Niagara".
func DescribeMounts(mounts []UncheckedMount) string {
	parts := make([]string, len(mounts))
	for i, m := range mounts {
		parts[i] = fmt.Sprintf("%d in %s", m.Packages, m.Name)
		if i == 0 {
			parts[i] = textfmt.Count(m.Packages, "package") + " in " + m.Name
		}
	}
	return textfmt.Safe(strings.Join(parts, ", "))
}

func (g *Graph) writeUnresolved(w io.Writer, style Style) error {
	if len(g.Unresolved) == 0 {
		return nil
	}
	rows := make([][]string, len(g.Unresolved))
	for i, u := range g.Unresolved {
		rows[i] = []string{u.Importer.Name, u.Class, u.Path, u.Reason}
	}
	fmt.Fprintf(w, "\n%s\n", style.Colour.Red(textfmt.Count(len(rows), "unresolved import")+":"))
	return style.WriteTable(w, []string{"Package", "Class", "Import", "Why"}, rows)
}
