// Package tree prints the GameObjects of scenes and prefabs as Unity's Hierarchy
// window has them, each with its components and scripts.
package tree

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Options say what to print. A selection keeps the GameObjects that match or have
// a component that does, with their ancestors and descendants.
type Options struct {
	inputs.Options
	Depth          int // levels to show; zero is all
	JSON           bool
	QuoteLargeInts bool
	Colour         textfmt.Colour
}

// printer writes the hierarchies of one run.
type printer struct {
	Options
	out   *bufio.Writer // it keeps the first error for Flush
	run   *inputs.Run
	files int // printed so far
}

// Run writes the hierarchy of each file at paths that has one.
func Run(ctx context.Context, w io.Writer, paths []string, o Options, r status.Reporter) error {
	o.Linked = true
	p := &printer{Options: o, out: bufio.NewWriter(w), run: inputs.Open(ctx, paths, o.Options, r)}
	selected := 0
	err := p.run.Each(func(file *assets.File) error {
		objects := p.run.Selected(file)
		selected += len(objects)
		p.file(file, objects)
		return p.out.Flush()
	})
	if err == nil {
		err = p.run.Finish()
	}
	switch {
	case err != nil || p.files > 0:
	case o.IsEmpty():
		r.Notef("found no GameObjects; a player has its scenes in level0, level1 and so on")
	case selected > 0:
		r.Warnf("the selection holds no GameObject and no component")
	}
	return err
}

func (p *printer) file(file *assets.File, selected []*assets.Object) {
	if len(selected) == 0 {
		return
	}
	roots := rootsOf(file, p.run.Failed)
	if !p.IsEmpty() {
		wanted := map[*assets.Object]bool{}
		for _, o := range selected {
			owner, _ := o.GameObject() // what cannot be read is reported where it is printed
			wanted[owner] = true
		}
		roots = prune(roots, wanted)
	}
	if len(roots) == 0 {
		return
	}
	if p.JSON {
		p.records(roots, nil, "", 0)
	} else {
		p.heading(file)
		p.lines(roots, "", 0)
	}
	p.files++
}

// goesBelow reports whether the children of a node at this depth are shown.
func (p *printer) goesBelow(depth int) bool { return depth+1 != p.Depth }

// components returns those of a GameObject, with nil for each that is missing.
func (p *printer) components(n *node) (all []*assets.Object) {
	for component, err := range n.Components() {
		_, dangling := errors.AsType[*assets.DanglingError](err)
		null := errors.Is(err, assets.ErrNullPointer)
		if err != nil && !null && !errors.Is(err, typetree.ErrNoField) && !inputs.IsUndecodable(err) {
			p.run.Failed(n.Object, err)
		}
		if err == nil || null || dangling {
			all = append(all, component)
		}
	}
	return all
}
