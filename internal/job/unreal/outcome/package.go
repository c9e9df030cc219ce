package outcome

import (
	"errors"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unreal/sources"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Package is an open package that collects what is wrong with it. A worker fills
// it, and [Run.Report] reports it later, in order.
type Package struct {
	*upk.File
	Input search.Input

	hints     sources.Hints
	damage    []error
	decoded   bool // an export was asked for
	unmapped  int  // exports whose unversioned properties were lost
	firstLoss error
}

// Open opens a package, and checks its tables, its end and its container's hash. The siblings
// are the extensions of the other files that will be read, whose hashes are checked too.
// Give an error to [Run.NotOpened], and close the result.
func Open(in search.Input, hints sources.Hints, siblings ...string) (*Package, error) {
	f, err := in.Open(hints.Release)
	if err != nil {
		return nil, err
	}
	p := &Package{File: f, Input: in, hints: hints}
	if err := in.Verify(siblings...); err != nil {
		p.damage = append(p.damage, err)
	}
	for i := range f.Imports {
		p.Damaged(f.CheckImport(i))
	}
	for i := range f.Exports {
		p.Damaged(f.CheckExport(i))
	}
	_, err = f.SoftPackages()
	p.Damaged(err)
	p.Damaged(bulk.CheckPackage(f))
	if len(siblings) > 0 {
		payloads := bulk.NewReader(f)
		defer payloads.Close()
		p.Damaged(payloads.CheckSiblings())
	}
	return p, nil
}

// Damaged notes a fault of the package, unless err is nil.
func (p *Package) Damaged(err error) {
	if err != nil {
		p.damage = append(p.damage, cursor.InFile(p.Input.Label(), err))
	}
}

// Decode decodes an export and notes its failure.
func (p *Package) Decode(d *object.Decoder, export int) *object.Object {
	p.decoded = true
	o := d.Decode(export)
	switch {
	case o.Err == nil || p.LacksExportData() || p.CheckExport(export) != nil:
	case upk.IsHashName(p.ClassName(wire.Index(export+1))) && (p.hints.Mappings != nil || !p.Unversioned()):
		// An unknown class has no layout, and may have no tags. The hint on hashes covers it.
	case p.Unversioned() && len(o.Tail) > 0:
		// With no tags, damage looks just like mappings that do not suit.
		p.unmapped++
		if p.firstLoss == nil {
			p.firstLoss = o.Err
		}
	default:
		p.Damaged(o.Err)
	}
	return o
}

// ReportDamage is [Run.Report] without the hints, for a package of which nothing is shown.
func (r *Run) ReportDamage(p *Package) {
	r.Done()
	if isDamage(p.Unnamed) {
		r.Unnamed(p.Unnamed)
	}
	for _, err := range p.damage {
		r.Damaged(p.Input.Label(), err)
	}
}

// Report counts a package as done, and reports what went wrong in it.
func (r *Run) Report(p *Package) {
	r.ReportDamage(p)
	r.Unnamed(p.Unnamed)
	label := p.Input.Label()
	switch {
	case p.LacksExportData() && p.decoded:
		r.Damaged(label, cursor.InFile(label, upk.ErrNoExportData))
	case p.LacksExportData(): // the tables, which are all that was asked for, are whole
		r.reporter.Warnf("%s: %v", label, upk.ErrNoExportData)
	case p.unmapped > 0 && p.hints.Mappings == nil && !errors.Is(p.firstLoss, prop.ErrNativeStruct):
		r.needsMappings = true
	case p.unmapped > 0:
		var advice status.Hint
		if p.Fits != nil && !errors.Is(p.firstLoss, prop.ErrNoLayout) && !errors.Is(p.firstLoss, prop.ErrNativeStruct) {
			advice = "; the engine was inferred, so --engine may help"
		}
		r.reporter.Warnf("%s: %s not fully decoded, starting with %v%s", label, textfmt.Count(p.unmapped, "export"), p.firstLoss, advice)
	}
}
