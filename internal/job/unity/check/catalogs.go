package check

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/addressables"
)

func isCatalog(in input.Path) bool { return addressables.IsCatalog(in.Path) }

// checkCatalogs tests the bundles that the content's catalogs and manifests list. For
// one bundle, the catalogs are those beside and above it. It reports whether there are any.
func (c *checker) checkCatalogs(root string) (found bool, err error) {
	build, listings, err := c.listings(root)
	if err != nil {
		return false, err
	}
	defer build.Close()
	for _, err := range build.Problems {
		c.problems.add(indirectDamage(err))
	}
	for _, path := range build.Absent {
		p := missingFile(filepath.Base(path))
		p.Effect, p.Files = "Addressables cannot start without the catalog that settings.json names.", []string{filepath.Dir(path) + "/settings.json"}
		c.problems.add(p)
	}
	measures, err := c.measure(listings)
	if err != nil {
		return false, err
	}
	c.checkListings(listings, measures)
	return len(build.Catalogs)+len(build.Problems)+len(build.Absent) > 0, nil
}

func (c *checker) checkListings(listings []addressables.Listing, measures map[*addressables.File]addressables.Measure) {
	fitting := map[*addressables.File]*addressables.Found{}
	for _, l := range listings {
		if m, measured := measures[l.File]; measured && l.CRC == m.CRC {
			fitting[l.File] = l.Catalog
		}
	}
	users := map[*addressables.Found]map[*addressables.Bundle]addressables.Users{}
	for _, l := range listings {
		p, faulty := bundleProblem(l, measures)
		if !faulty {
			continue
		}
		if other := fitting[l.File]; other != nil && other != l.Catalog && !l.Catalog.IsPlayers() {
			p.Remedy = fmt.Sprintf("It fits %s. If no player uses %s any more, delete that catalog.",
				filepath.Base(other.File.Path), filepath.Base(l.Catalog.File.Path))
		}
		if users[l.Catalog] == nil {
			users[l.Catalog] = l.Catalog.Users()
		}
		c.problems.add(inCatalog(p, l, users[l.Catalog][l.Bundle]))
	}
}

func (c *checker) listings(root string) (*addressables.Build, []addressables.Listing, error) {
	if !isFolder(root) {
		build, listings, err := addressables.Listings(c.ctx, root)
		if err == nil && input.KindAt(root) != filekind.Zip {
			build.Problems = nil // those catalogs were not asked about
		}
		return build, listings, err
	}
	build, err := addressables.Scan(c.ctx, root)
	if err != nil {
		return nil, nil, err
	}
	return build, build.Listings(), nil
}

// measure decompresses each bundle that has a CRC to test. One that cannot be read
// gets no measure, and is reported with the rest of the content.
func (c *checker) measure(listings []addressables.Listing) (map[*addressables.File]addressables.Measure, error) {
	var files []*addressables.File
	measures := map[*addressables.File]addressables.Measure{}
	for _, l := range listings {
		if _, known := measures[l.File]; l.File != nil && l.CRC != 0 && !known {
			files, measures[l.File] = append(files, l.File), addressables.Measure{}
		}
	}
	waiting := files
	c.decompressed = map[string]bool{}
	for m, err := range parallel.Map(c.Jobs, slices.Values(files), (*addressables.File).Measure) {
		file := waiting[0]
		waiting, measures[file] = waiting[1:], m
		if err != nil {
			delete(measures, file)
		}
		if errors.Is(err, errors.ErrUnsupported) {
			c.problems.add(Problem{
				Kind: Unchecked, Severity: Harmless, Files: []string{filepath.ToSlash(file.Path)},
				Cause: "The CRC was not tested, as it cannot be worked out for bundles of this kind",
			})
		}
		c.decompressed[file.Path] = err == nil && m.Whole
		if err := c.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return measures, nil
}

func bundleProblem(l addressables.Listing, measures map[*addressables.File]addressables.Measure) (p Problem, faulty bool) {
	if l.File == nil {
		return missingBundle(l), l.Expected || l.Catalog.Format == addressables.Manifest
	}
	m, measured := measures[l.File]
	if l.CRC == 0 && l.Size != 0 {
		m, measured = addressables.Measure{Size: l.File.Size()}, true
	}
	return staleBundle(l, m), measured && !l.Fits(m)
}

func missingBundle(l addressables.Listing) Problem {
	p := Problem{
		Kind: MissingBundle, Severity: Fails, Cause: "The bundle " + l.Name + " is listed and is missing",
		Effect: `Whatever needs it fails to load, with "Unable to open archive file" or an HTTP 404.`,
		Remedy: "Copy it from the same build, or build the content again and ship it with its new catalog.",
		fold:   fold{noun: "bundle", after: " are listed and are missing"},
	}
	if !l.Expected {
		p.Severity, p.Cause = Harmless, "The bundle "+l.Name+" is listed and is not here"
		p.Effect, p.Remedy = "That is right if the game downloads it.", ""
	}
	return p
}

func staleBundle(l addressables.Listing, m addressables.Measure) Problem {
	p := Problem{
		Kind: StaleBundle, Severity: Fails, Cause: fmt.Sprintf("The bundle %s has the CRC %d, and is listed with %d", l.Name, m.CRC, l.CRC),
		Effect: `The player refuses it with "CRC Mismatch". It is from another build than its catalog, or was edited.`,
		Remedy: "Ship the bundles and the catalog of one build.",
		fold:   fold{noun: "bundle", after: " do not have the CRC that they are listed with"},
	}
	if l.Catalog.Format == addressables.Manifest {
		p.Effect = `A game that passes the CRC of its .manifest file refuses it with "CRC Mismatch".`
	}
	if l.CRC == 0 {
		p.Severity, p.Cause = LosesData, fmt.Sprintf("The bundle %s has %d bytes, and is listed with %d", l.Name, m.Size, l.Size)
		p.Effect = "Its CRC is not checked, so it loads. Unless it was only recompressed, it is from another build and may lack assets."
		p.fold.after = " do not have the size that they are listed with"
	}
	return p
}

// inCatalog adds which catalog lists the bundle, and for what.
func inCatalog(p Problem, l addressables.Listing, users addressables.Users) Problem {
	p.Missing, p.Files = l.Name, []string{filepath.ToSlash(l.Catalog.File.Path)}
	switch {
	case users.Count == 1:
		p.Cause += fmt.Sprintf("; the address %q needs it", users.First)
	case users.Count > 1:
		p.Cause += fmt.Sprintf("; %q and %s need it", users.First, textfmt.Count(users.Count-1, "more asset"))
	}
	if l.Catalog.IsLeftover() {
		p.Severity, p.Effect, p.Remedy = Harmless, "An earlier build left this catalog. The player's settings.json names another.", ""
	}
	return p
}
