package tree

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/pkg/assets"
)

func (p *printer) heading(file *assets.File) {
	if p.files > 0 {
		fmt.Fprintln(p.out)
	}
	fmt.Fprintln(p.out, p.Colour.Dim(textfmt.Safe(file.String())))
}

func (p *printer) lines(nodes []*node, indent string, depth int) {
	for i, n := range nodes {
		branch, below := "├── ", "│   "
		if i == len(nodes)-1 {
			branch, below = "└── ", "    "
		}
		fmt.Fprintf(p.out, "%s%s%s\n", indent, branch, p.line(n, depth))
		if p.goesBelow(depth) {
			p.lines(n.children, indent+below, depth+1)
		}
	}
}

func (p *printer) line(n *node, depth int) string {
	var names []string
	for _, component := range p.components(n) {
		names = append(names, p.componentName(component))
	}
	line := fmt.Sprintf("%s %s  [%s]", p.Colour.Bold(textfmt.Safe(cmp.Or(n.Name(), "(no name)"))),
		p.Colour.Dim(fmt.Sprintf("#%d", n.ID)), strings.Join(names, ", "))
	if !n.isActive() {
		line += "  " + p.Colour.Yellow("inactive")
	}
	if !p.goesBelow(depth) && len(n.children) > 0 {
		line += "  " + p.Colour.Dim(fmt.Sprintf("and %d below", n.descendants()))
	}
	return line
}

func (p *printer) componentName(o *assets.Object) string {
	if o == nil {
		return p.Colour.Red("missing component")
	}
	script, err := o.Script()
	switch {
	case err == nil:
		return "script " + p.Colour.Green(textfmt.Safe(script.Class))
	case errors.Is(err, assets.ErrNullPointer):
		return p.Colour.Red("missing script")
	}
	return textfmt.Safe(o.TypeName())
}
