package catalog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/unity/addressables"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Edit is a new version of a bundle or app package that a command writes.
type Edit struct {
	Base, Output string
	// Update has the catalogs that list the output rewritten. Otherwise they get a warning.
	Update bool
}

// misfit is a catalog, and the bundles that are no longer as it says.
type misfit struct {
	*addressables.Found
	bundles map[*addressables.Bundle]addressables.Measure
	names   []string
	hasCRC  bool
}

// Run calls write, which makes the output, and then sees to the catalogs that list it.
func (e Edit) Run(ctx context.Context, r status.Reporter, write func() error) error {
	kind := input.KindAt(e.Base)
	if err := e.checkRequest(ctx, kind); err != nil {
		return err
	}
	if err := write(); err != nil || !kind.IsContainer() || input.KindAt(e.Output) != kind {
		return err
	}
	build, listings, err := addressables.Listings(ctx, e.Output)
	if err != nil {
		return err
	}
	defer build.Close()
	if len(listings) == 0 && kind == filekind.Bundle {
		return e.warnOfCopy(ctx, r)
	}
	misfits, err := e.misfits(listings, r)
	if err != nil {
		return err
	}
	if e.Update {
		return e.update(build, misfits, r)
	}
	for _, m := range misfits {
		r.Warnf("%s; pass --update-catalog to rewrite that too", m)
	}
	return nil
}

// checkRequest refuses an update that cannot be made, before anything is written.
func (e Edit) checkRequest(ctx context.Context, kind filekind.Kind) error {
	if !e.Update || kind == filekind.Unknown { // the command has a better message for such a base
		return nil
	}
	subject := e.Output
	if kind == filekind.Zip {
		subject = e.Base
	}
	build, listings, err := addressables.Listings(ctx, subject)
	if err != nil {
		return err
	}
	defer build.Close()
	switch {
	case len(build.Problems) > 0:
		return fmt.Errorf("--update-catalog: %w", build.Problems[0])
	case slices.ContainsFunc(listings, func(l addressables.Listing) bool { return l.File != nil }):
		return nil
	case kind == filekind.Zip:
		return fmt.Errorf("--update-catalog: %s holds no catalog that lists a bundle in it", subject)
	}
	return fmt.Errorf("--update-catalog: no catalog beside or above %s lists it; write the bundle under its own name, in the build or a copy of that", subject)
}

// warnOfCopy is for an output that is listed nowhere, though its base may be.
func (e Edit) warnOfCopy(ctx context.Context, r status.Reporter) error {
	build, listings, err := addressables.Listings(ctx, e.Base)
	if err != nil {
		return err
	}
	defer build.Close()
	for i := range listings {
		listings[i].File = &addressables.File{Path: e.Output}
	}
	misfits, err := e.misfits(listings, r)
	for _, m := range misfits {
		r.Warnf("once %s replaces its base, %s; write over the base, or over it in a copy of the build, with --update-catalog", e.Output, m)
	}
	return err
}

func (e Edit) misfits(listings []addressables.Listing, r status.Reporter) (misfits []*misfit, _ error) {
	for _, l := range listings {
		if l.File == nil {
			continue
		}
		measure, err := l.File.Measure()
		switch {
		case errors.Is(err, errors.ErrUnsupported) && l.CRC != 0 && !e.Update:
			r.Warnf("%v; if the edit changed the bundle, the CRC that is listed for it no longer fits", err)
			continue
		case err != nil && (l.File.Entry != nil || l.CRC == 0): // not one that was edited, or none that is checked
			continue
		case err != nil:
			return nil, err
		}
		// Without a CRC an edit may keep the size, and players still need a new hash.
		needsHash := e.Update && l.CRC == 0 && l.IsCached() && l.File.Entry == nil && l.Catalog.Format != addressables.Manifest
		if needsHash || !l.Fits(measure) {
			misfits = addMisfit(misfits, l, measure)
		}
	}
	return misfits, nil
}

func addMisfit(misfits []*misfit, l addressables.Listing, measure addressables.Measure) []*misfit {
	if len(misfits) == 0 || misfits[len(misfits)-1].Found != l.Catalog {
		misfits = append(misfits, &misfit{Found: l.Catalog, bundles: map[*addressables.Bundle]addressables.Measure{}})
	}
	m := misfits[len(misfits)-1]
	m.bundles[l.Bundle], m.names, m.hasCRC = measure, append(m.names, l.Name), m.hasCRC || l.CRC != 0
	return misfits
}

func (m *misfit) subject() string {
	if len(m.names) == 1 {
		return m.names[0]
	}
	return fmt.Sprintf("%s and %d more", m.names[0], len(m.names)-1)
}

func (m *misfit) String() string {
	switch {
	case m.Format == addressables.Manifest:
		return fmt.Sprintf("the CRC in the .manifest file of %s no longer fits, so a game that checks it will refuse the bundle", m.subject())
	case m.hasCRC:
		return fmt.Sprintf("the CRC of %s in %s no longer fits, so the player will refuse the bundle", m.subject(), m.File.Path)
	}
	return fmt.Sprintf("the size of %s in %s no longer fits, and players that have cached the bundle will keep the old one", m.subject(), m.File.Path)
}

func (e Edit) update(build *addressables.Build, misfits []*misfit, r status.Reporter) error {
	var rewrites []addressables.Rewrite
	for _, m := range misfits {
		more, err := build.Rewrites(m.Found, m.bundles)
		if err != nil {
			return fmt.Errorf("%s was written, and its catalog is as before: %w", e.Output, err)
		}
		rewrites = append(rewrites, more...)
	}
	write := writeFiles
	if slices.ContainsFunc(rewrites, func(one addressables.Rewrite) bool { return one.File.Entry != nil }) {
		write = func(rewrites []addressables.Rewrite) error { return e.writeEntries(build, rewrites) }
	}
	if err := write(rewrites); err != nil {
		return fmt.Errorf("%s was written, and its catalog is as before: %w", e.Output, err)
	}
	for _, one := range rewrites {
		r.Notef("updated %s", one.File.Path)
	}
	return nil
}

// writeFiles replaces all of the files, or none.
func writeFiles(rewrites []addressables.Rewrite) error {
	var files []*output.File
	for _, one := range rewrites {
		file, err := output.Create(one.File.Path)
		if err != nil {
			return err
		}
		defer file.Discard()
		_, _ = file.Write(one.Data) // Commit returns a failure
		files = append(files, file)
	}
	return output.Commit(files...)
}

func (e Edit) writeEntries(build *addressables.Build, rewrites []addressables.Rewrite) error {
	replacements := map[string]bundle.Content{}
	for _, one := range rewrites {
		replacements[one.File.Entry.Path()] = bytes.NewReader(one.Data)
	}
	return output.Write(e.Output, func(w io.Writer) error {
		defer build.Close() // Windows cannot replace a file that is mapped
		return rewrites[0].File.Entry.Bundle().Rewrite(w, replacements)
	})
}
