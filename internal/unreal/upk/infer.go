package upk

import (
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// infer reads a package that stores no version. A release suits it when the
// summary and the tables, read its way, each end where the next part starts.
func (f *File) infer(given wire.Release) (*File, error) {
	var asGiven *File
	var givenErr error
	if given != 0 {
		asGiven, givenErr = f.readAs(given)
		if givenErr == nil && asGiven.partsAdjoin() {
			return asGiven, nil
		}
	}
	best := f.bestFit()
	switch {
	case best != nil && given == 0:
		return best, nil
	case best != nil:
		return nil, fmt.Errorf("the package does not have the layout of engine %v, but that of %s", given, Span(best.Fits))
	case given != 0:
		return asGiven, givenErr
	}
	return nil, &cursor.Error{Err: errors.New("the package stores no version and its tables suit no known engine: " +
		"it is damaged, or the game has changed the format; naming the engine may help")}
}

func (f *File) bestFit() *File {
	var best *File
	var fits []wire.Release
	var tried wire.Version
	suits := false
	for _, r := range wire.Releases() {
		v := wire.Version{Legacy: f.Legacy}
		v.Assume(r)
		if !legacyAllows(f.Legacy, r) {
			continue
		}
		if v.UE4 != tried.UE4 || v.UE5 != tried.UE5 || v.Has(wire.ImportHierarchies) {
			tried, suits = v, best != nil && sameTables(&v, &best.Version)
			if best == nil {
				best = f.readIfAdjoining(r)
				suits = best != nil
			}
		}
		if suits {
			fits = append(fits, r)
		}
	}
	if best != nil {
		best.Fits = fits
	}
	return best
}

// sameTables reports whether two versions lay out a cooked header alike.
func sameTables(a, b *wire.Version) bool {
	alike := [...][2]wire.Gate{
		{wire.EngineVersions, wire.EditorGameExports}, {wire.SoftPackages, wire.CompatibleVersion}, {wire.NameHashes, wire.PreloadDependencies},
		{wire.WideExportSizes, wire.Engine5}, {wire.TypeTrees, wire.MetadataTable},
	}
	for _, span := range alike {
		if a.Within(span[0], span[1]) && b.Within(span[0], span[1]) {
			return true
		}
	}
	return false
}

func legacyAllows(legacy int32, r wire.Release) bool {
	switch {
	case legacy <= wire.LegacyNewest:
		return r >= 506
	case legacy == wire.LegacyUE5Version:
		return r >= 500 && r < 506
	case legacy == wire.LegacyNoAllocations:
		return r >= 414 && r < 500
	}
	return r < 414
}

func (f *File) readAs(r wire.Release) (*File, error) {
	candidate := *f
	candidate.Assumed = r
	if err := candidate.readHeader(); err != nil {
		return nil, err
	}
	return &candidate, nil
}

func (f *File) readIfAdjoining(r wire.Release) *File {
	if candidate, err := f.readAs(r); err == nil && candidate.partsAdjoin() {
		return candidate
	}
	return nil
}

// As returns the package as another of the releases that suit it would decode it.
func (f *File) As(r wire.Release) *File {
	other := *f
	other.Assume(r)
	return &other
}

// partsAdjoin reports whether the summary and each table end where another part starts.
func (f *File) partsAdjoin() bool {
	s := &f.Summary
	startsPart := func(end int64) bool {
		for _, offset := range s.Offsets() {
			if int64(*offset) == end {
				return true
			}
		}
		return false
	}
	if f.Has(wire.ImportHierarchies) && !f.Editor() && f.WideImports != (f.Assumed >= 508) {
		return false
	}
	exportsEnd := f.Ends.Exports
	// A single export that is read four bytes too long would end with the depends table, and so seem to fit.
	if depends := int64(s.DependsOffset); depends > int64(s.Exports.Offset) && depends < exportsEnd {
		return false
	}
	if s.DependsOffset == 0 { // UE4.14 cooks a depends table of empty lists without saying where
		exportsEnd += 4 * int64(len(f.Exports))
	}
	return (len(s.Chunks) > 0 || f.Ends.Summary == int64(s.Names.Offset)) &&
		startsPart(f.Ends.Names) && startsPart(f.Ends.Imports) && (startsPart(f.Ends.Exports) || startsPart(exportsEnd))
}

// Span describes releases, given newest first: 5.1, or 4.16 to 4.27.
func Span(releases []wire.Release) string {
	if len(releases) == 1 {
		return releases[0].String()
	}
	return fmt.Sprintf("%v to %v", releases[len(releases)-1], releases[0])
}
