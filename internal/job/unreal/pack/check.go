package pack

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// checkSound refuses a base of which not even a copy would be whole.
func checkSound(f *upk.File) error {
	switch {
	case f.Zen:
		return errors.New("a Zen package cannot be edited: its IoStore container lists its size and imports, and would have to be rebuilt too")
	case f.LacksExportData():
		return upk.ErrNoExportData
	}
	payloads := bulk.NewReader(f)
	defer payloads.Close()
	err := cmp.Or(bulk.CheckPackage(f), payloads.CheckSiblings())
	for i := 0; i < len(f.Exports) && err == nil; i++ {
		err = f.CheckExport(i)
	}
	if err != nil {
		return fmt.Errorf("cannot be edited safely: it is damaged: %w", err)
	}
	return nil
}

// checkLayout refuses to change a package whose layout is not fully known.
func (e *editor) checkLayout() error {
	f := e.base
	switch {
	case f.Foreign:
		return errors.New("the game has changed the layout of the summary")
	case f.Summary.CellExports.Count > 0:
		return errors.New("it holds Verse cells, whose offsets are not decoded")
	case f.Has(wire.Unreleased):
		return fmt.Errorf("version %d is newer than any known", f.UE5)
	}
	return nil
}

// checkRelease refuses an edit whose bytes depend on which of the inferred releases is right.
func (e *editor) checkRelease() error {
	if len(e.base.Fits) < 2 {
		return nil
	}
	for _, release := range e.base.Fits[1:] {
		f := e.base.As(release)
		f.Fits = nil
		other := newEditor(object.NewDecoder(f, e.mappings), e.mappings)
		other.imports, other.ctx.ImportCount = e.imports, len(e.imports)
		other.ctx.Names, other.env.SoftPaths = e.ctx.Names.Clone(), e.env.SoftPaths
		if e.disagrees(other) {
			return status.Advise(fmt.Errorf("it stores no version, and engines %v and %v would store this edit differently",
				e.base.Assumed, release), "name one with --engine")
		}
	}
	return nil
}

func (e *editor) disagrees(other *editor) bool {
	differs := false
	for i, b := range e.bodies {
		if o := other.decoder.Decode(i); o.Err != nil || o.RawBytes() != b.old.RawBytes() || len(o.Tail) > len(b.old.Tail) {
			return false // so that release is not the right one
		}
		differs = differs || other.readExport(i, b.json) != nil || other.bodies[i] == nil || !bytes.Equal(other.bodies[i].data, b.data)
	}
	return differs
}

// read opens the result as if it had replaced the base.
func (r *Result) read(base *upk.File) (*upk.File, error) {
	src := upk.Source{Name: base.Name, File: bytes.NewReader(r.File), Release: base.Assumed}
	if r.Sidecar != nil {
		src.Sidecar = bytes.NewReader(r.Sidecar)
	}
	f, err := upk.Read(src)
	if err == nil {
		f.Place, f.OpenPackage = base.Place, base.OpenPackage
	}
	return f, err
}

// verify reads the result back, and notes what each edited export has come to refer to.
func (e *editor) verify() error {
	f, err := e.result.read(e.base)
	if err != nil {
		return fmt.Errorf("the result does not read back: %w", err)
	}
	d := object.NewDecoder(f, e.mappings)
	for i := range f.Exports {
		if err = f.CheckExport(i); err == nil && e.bodies[i] != nil {
			err = e.bodies[i].verify(d.Decode(i))
		}
		if err != nil {
			return fmt.Errorf("%s would not read back: %w", f.Path(wire.Index(i+1)), cursor.Cause(err))
		}
	}
	return nil
}

func (b *body) verify(saved *object.Object) error {
	if saved.Err != nil {
		return saved.Err
	}
	if len(saved.Tail) != len(b.old.Tail) {
		return errors.New("a property that says how to read the rest, such as RowStruct, no longer suits it")
	}
	b.references = without(references(saved), references(b.old))
	return nil
}

// without removes from list the objects that are in sorted.
func without(list, sorted []wire.Index) []wire.Index {
	return slices.DeleteFunc(list, func(r wire.Index) bool {
		_, found := slices.BinarySearch(sorted, r)
		return found
	})
}

// references returns the objects that the values refer to, in order.
func references(o *object.Object) (all []wire.Index) {
	o.Walk(func(v *prop.Value) bool {
		if v.Kind == prop.Object && v.Index() != 0 {
			all = append(all, v.Index())
		}
		return true
	})
	slices.Sort(all)
	return slices.Compact(all)
}
