package index

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// shown is how many objects, and how many chains to each, an answer has by default.
const shown = 10

// Question asks why the objects of a name are in a build.
type Question struct {
	Name, Type string // see find
	All, JSON  bool
	Colour     textfmt.Colour
	Engine     Engine
	Rules      Rules
	Remedy     string // what to do about objects that could not be decoded
}

// Why writes the chains of references to each object that a question names in the index at path.
func Why(ctx context.Context, w io.Writer, path string, q Question, r status.Reporter) error {
	return with(ctx, path, q.Engine, func(db *DB) error {
		err := db.explain(w, q)
		if n := db.withoutTrees(); n > 0 {
			r.Notef("names and chains may be missing: %s; %s", q.Engine.Undecoded(n).Why, q.Remedy)
		}
		return err
	})
}

func (db *DB) explain(w io.Writer, q Question) error {
	keys, keyed := db.findKeys(q.Name)
	targets, err := db.find(q.Name, q.Type, keyed)
	// A scene has no object to find, nor has an asset whose bundle is elsewhere.
	if db.err != nil || err != nil && (len(keys) == 0 || q.Type != "") {
		return err
	}
	g, limit := db.graph(q.Rules), shown
	if q.All || q.JSON {
		limit = math.MaxInt
	}
	if err := db.writeKeys(w, q, keys, limit); err != nil {
		return err
	}
	for i, target := range targets {
		if i == limit {
			_, err := fmt.Fprintf(w, "\n... and %s; --all shows them\n", textfmt.Count(len(targets)-i, "smaller object"))
			return err
		}
		chains, more := g.why(target, limit)
		if q.JSON {
			err = writeChainsJSON(w, target, chains)
		} else {
			_, err = io.WriteString(w, strings.Repeat("\n", min(i+len(keys), 1))+chainsText(q.Colour, target, chains, more))
		}
		if err := cmp.Or(db.err, err); err != nil {
			return err
		}
	}
	return nil
}

func writeChainsJSON(w io.Writer, target Match, chains []Chain) error {
	type record struct {
		Kind string `json:"kind"`
		Match
		Chain
	}
	for _, chain := range chains {
		if err := textfmt.WriteRecord(w, record{"chain", target, chain}); err != nil {
			return err
		}
	}
	return nil
}

func chainsText(colour textfmt.Colour, target Match, chains []Chain, more bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %s, in %s\n", colour.Bold(target.label()), textfmt.Size(target.Size), textfmt.Safe(target.Container))
	for _, chain := range chains {
		fmt.Fprintf(&text, "  %s\n", colour.Green(textfmt.Safe(chain.heading()+chain.keysText())))
		if len(chain.Steps) == 1 {
			continue
		}
		lead, place := "", ""
		for _, step := range chain.Steps {
			fmt.Fprintf(&text, "    %s%s", lead, step.label())
			if step.Container != place && !step.inPackage {
				text.WriteString(colour.Dim(" in " + textfmt.Safe(step.Container)))
			}
			text.WriteByte('\n')
			lead, place = colour.Dim(textfmt.Safe(step.Field)+" -> "), step.Container
		}
	}
	if more {
		text.WriteString("  ... and from more roots; --all shows them\n")
	}
	return text.String()
}

func (o Match) label() string {
	switch {
	case !o.inPackage:
		return textfmt.Safe(textfmt.Label(o.Type, o.Name, o.ID))
	case o.ID == 0:
		return textfmt.Safe(o.Type + " " + o.File)
	}
	return textfmt.Safe(o.Type + " " + o.File + "." + o.Name)
}

func (c Chain) heading() string {
	direct := len(c.Steps) == 1
	switch {
	case c.Kind == "unreferenced" && c.Steps[0].inPackage:
		chain := "; the longest chain is"
		if direct {
			chain = ", and no package refers to it"
		}
		return "no root leads to it (code, configuration and asset manager rules are not seen)" + chain
	case c.Kind == "unreferenced" && direct:
		return "no asset, scene or setting leads to it, and no object refers to it outside preload tables"
	case c.Kind == "unreferenced":
		return "no asset, scene or setting leads to it; the longest chain is"
	case direct && (c.Kind == "scene" || c.Kind == "settings"):
		return "is part of the " + c.Kind + " " + c.Root
	case direct:
		return "is the " + c.Kind + " " + c.Root
	}
	return "from the " + c.Kind + " " + c.Root
}
