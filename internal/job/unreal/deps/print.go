package deps

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/unreal/search"
)

// WriteTree draws each root with its links. A package is expanded once, where
// it is nearest to a root, so the text grows no faster than the graph.
func (g *Graph) WriteTree(w io.Writer) {
	for _, root := range g.Roots {
		fmt.Fprintln(w, root.line())
		root.writeBranches(w, "", map[*Package]bool{})
	}
}

func (p *Package) line(notes ...string) string {
	line := textfmt.Safe(p.Name)
	if p.File != nil {
		line += "  " + textfmt.Safe(p.File.String())
	}
	switch {
	case p.Unchecked:
		notes = append(notes, "not checked")
	case p.Status == NotFound:
		notes = append(notes, "not found")
	case p.Status != Found:
		notes = append(notes, string(p.Status))
	}
	if len(notes) > 0 {
		line += "  (" + strings.Join(notes, ", ") + ")"
	}
	return line
}

func (p *Package) writeBranches(w io.Writer, indent string, ancestors map[*Package]bool) {
	ancestors[p] = true
	defer delete(ancestors, p)
	links, natives := p.splitLinks()
	for i, to := range links {
		branch, below := "├── ", "│   "
		if i == len(links)-1 && natives == "" {
			branch, below = "└── ", "    "
		}
		var notes []string
		if to.Soft {
			notes = append(notes, "soft")
		}
		if to.Owned != "" {
			notes = append(notes, string(to.Owned))
		}
		if ancestors[to.Package] {
			notes = append(notes, "cycle")
		} else if to.parent != p && slices.ContainsFunc(to.Links, func(l Link) bool { return l.Status != Native }) {
			notes = append(notes, "shown elsewhere")
		}
		fmt.Fprintln(w, indent+branch+to.line(notes...))
		if to.parent == p {
			to.writeBranches(w, indent+below, ancestors)
		}
	}
	if natives != "" {
		fmt.Fprintln(w, indent+"└── native: "+textfmt.Safe(natives))
	}
}

// splitLinks sets the native packages apart. Nearly every package has several, and one line does for them.
func (p *Package) splitLinks() (links []Link, natives string) {
	var names []string
	for _, to := range p.Links {
		if to.Status == Native {
			names = append(names, strings.TrimPrefix(to.Name, "/Script/"))
		} else {
			links = append(links, to)
		}
	}
	return links, strings.Join(names, ", ")
}

// ends returns a link's packages in the direction of need.
func (g *Graph) ends(p *Package, l Link) (user, used *Package) {
	if g.Reverse {
		return l.Package, p
	}
	return p, l.Package
}

type packageRecord struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	File   string `json:"file,omitempty"`
	Status Status `json:"status"`
	Root   bool   `json:"root"`

	Unchecked bool `json:"unchecked,omitempty"`
}

type dependencyRecord struct {
	Kind string `json:"kind"`
	From string `json:"from"`
	To   string `json:"to"`
	Soft bool   `json:"soft"`

	Owned search.Ownership `json:"owned,omitempty"`
}

type uncheckedRecord struct {
	Kind     string `json:"kind"`
	Mount    string `json:"mount"`
	Packages int    `json:"packages"`
}

type unresolvedRecord struct {
	Kind    string `json:"kind"`
	Package string `json:"package"`
	Class   string `json:"class"`
	Import  string `json:"import"`
	Reason  string `json:"reason"`
}

// WriteJSON writes a record a line: each package with its links, then the unresolved imports and unchecked mounts.
func (g *Graph) WriteJSON(w io.Writer) error {
	var records []any
	for _, p := range g.Packages {
		record := packageRecord{Kind: "package", Name: p.Name, Status: p.Status, Root: p.parent == nil, Unchecked: p.Unchecked}
		if p.File != nil {
			record.File = p.File.String()
		}
		records = append(records, record)
		for _, l := range p.Links {
			user, used := g.ends(p, l)
			records = append(records, dependencyRecord{"dependency", user.Name, used.Name, l.Soft, l.Owned})
		}
	}
	for _, u := range g.Unresolved {
		records = append(records, unresolvedRecord{"unresolved", u.Importer.Name, u.Class, u.Path, u.Reason})
	}
	for _, m := range g.Unchecked {
		records = append(records, uncheckedRecord{"unchecked", m.Name, m.Packages})
	}
	for _, record := range records {
		if err := textfmt.WriteRecord(w, record); err != nil {
			return err
		}
	}
	return nil
}

// WriteDot writes the graph for Graphviz. Arrows point at what is needed, and soft ones are dashed.
func (g *Graph) WriteDot(w io.Writer) {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	numbers := make(map[*Package]int, len(g.Packages))
	fmt.Fprint(w, "digraph dependencies {\n  rankdir=LR;\n  node [shape=box];\n")
	for i, p := range g.Packages {
		numbers[p] = i
		fmt.Fprintf(w, "  n%d [label=\"%s\"%s];\n", i, quote.Replace(textfmt.Safe(p.Name)), p.dotStyle())
	}
	for _, p := range g.Packages {
		for _, l := range p.Links {
			user, used := g.ends(p, l)
			style := ""
			if l.Soft {
				style = " [style=dashed]"
			}
			fmt.Fprintf(w, "  n%d -> n%d%s;\n", numbers[user], numbers[used], style)
		}
	}
	fmt.Fprintln(w, "}")
}

func (p *Package) dotStyle() string {
	switch {
	case p.parent == nil:
		return ", style=bold"
	case p.Status == Native || p.Unchecked:
		return ", color=gray, fontcolor=gray"
	case p.Status != Found:
		return ", color=red"
	}
	return ""
}
