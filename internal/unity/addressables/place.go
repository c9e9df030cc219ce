package addressables

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Placement is where a bundle of a catalog was found.
type Placement struct {
	*Bundle
	File *File // nil if it is not there
	// Expected is set if it should be there. Every copy of a catalog lists the bundles of
	// the player and of the server alike, and a healthy folder has only one or the other.
	Expected bool
}

// Place finds the file of each of a catalog's bundles. For a manifest, it also fills
// in their CRC from the .manifest files, where those are at hand.
func (b *Build) Place(c *Found) []Placement {
	if c.Format == Manifest {
		return b.placeManifest(c)
	}
	folders := b.loadPaths(c)
	// The catalog on the server replaces the player's, and may list newer remote bundles.
	replaced := c.IsPlayers() && slices.ContainsFunc(b.Catalogs, func(other *Found) bool { return stem(other.File.Rel) == c.settings.remote })
	placed := make([]Placement, len(c.Bundles))
	for i, listed := range c.Bundles {
		loadPath, name := loadPathOf(listed)
		folder, someFound := folders[loadPath]
		p := Placement{Bundle: listed, Expected: someFound || c.settings == nil && !listed.IsLocal()}
		if below, isRuntime := strings.CutPrefix(loadPath, strings.ToLower(runtimePath)); isRuntime && c.settings != nil {
			p = b.placeInPlayer(c, listed, path.Join(c.home, below))
		} else if someFound && (listed.IsLocal() || !replaced || slices.Contains(slices.Collect(upwards(folder)), c.home)) {
			p.File = b.fileIn(folder, name)
		} else if someFound {
			p.Expected = false
		}
		placed[i] = p
	}
	return placed
}

func (b *Build) placeInPlayer(c *Found, listed *Bundle, folder string) Placement {
	name := strings.ToLower(listed.Name)
	p := Placement{Bundle: listed, File: b.fileIn(folder, name), Expected: true}
	if p.File != nil || c.File.Entry == nil {
		return p
	}
	// An Android app may keep its bundles in an .obb or asset packs, which need not be at hand.
	if elsewhere := b.byName[name]; len(elsewhere) == 1 && elsewhere[0].Entry != nil {
		p.File = elsewhere[0]
	}
	p.Expected = p.File != nil || b.holdsFiles(folder)
	return p
}

func (b *Build) holdsFiles(folder string) bool {
	if b.folders == nil {
		b.folders = map[string]bool{}
		for _, f := range b.files {
			b.folders[folderOf(f)] = true
		}
	}
	return b.folders[folder]
}

func (b *Build) placeManifest(c *Found) []Placement {
	placed := make([]Placement, len(c.Bundles))
	for i, listed := range c.Bundles {
		rel := path.Join(c.home, strings.ToLower(listed.Location))
		text := b.textManifest(rel)
		// A player often ships the manifest with only some of its bundles, but not their text manifests.
		placed[i] = Placement{Bundle: listed, File: b.byRel[rel], Expected: text != nil}
		if text != nil {
			listed.CRC = text.manifestCRC()
		}
	}
	return placed
}

// loadPathOf returns the folder and file name of a bundle's location, in lower case.
func loadPathOf(b *Bundle) (folder, name string) { return splitLocation(strings.ToLower(b.Location)) }

// spellings returns a name from a location, and what it is on disk if it was escaped for a URL.
func spellings(name string) []string {
	if plain, err := url.PathUnescape(name); err == nil && plain != name {
		return []string{name, strings.ToLower(plain)}
	}
	return []string{name}
}

func (b *Build) fileIn(folder, name string) *File {
	for _, spelling := range spellings(name) {
		if f := b.byRel[path.Join(folder, spelling)]; f != nil {
			return f
		}
	}
	return nil
}

// candidate is a file that has the name of a bundle.
type candidate struct {
	file     *File
	loadPath string
	tail     int // how many of the folders above it are named as in the load path
}

func (b *Build) candidates(c *Found) (all []candidate) {
	for _, listed := range c.Bundles {
		loadPath, name := loadPathOf(listed)
		for _, spelling := range spellings(name) {
			for _, f := range b.byName[spelling] {
				if b.mayUse(c, folderOf(f)) {
					all = append(all, candidate{f, loadPath, commonTail(loadPath, folderOf(f))})
				}
			}
		}
	}
	return all
}

// mayUse reports whether a folder is the catalog's or no other catalog's. The builds
// for several platforms often lie side by side, with equal file names.
func (b *Build) mayUse(c *Found, folder string) bool {
	claimed := false
	for above := range upwards(folder) {
		if above == c.home {
			return true
		}
		claimed = claimed || b.homes[above]
	}
	return !claimed
}

func commonTail(a, b string) (n int) {
	for a != "." && b != "." && a != "/" && a != "" && path.Base(a) == path.Base(b) {
		a, b, n = path.Dir(a), path.Dir(b), n+1
	}
	return n
}

// loadPaths returns the folder on disk of each load path of which some bundle is there.
// Deciding by folder keeps a bundle of the same name elsewhere from hiding a missing one.
func (b *Build) loadPaths(c *Found) map[string]string {
	candidates, longest := b.candidates(c), map[*File]int{}
	for _, one := range candidates {
		longest[one.file] = max(longest[one.file], one.tail)
	}
	type choice struct {
		loadPath, folder string
		tail             int
	}
	votes := map[choice]int{}
	for _, one := range candidates {
		if one.tail == longest[one.file] {
			votes[choice{one.loadPath, folderOf(one.file), one.tail}]++
		}
	}
	distance := func(folder string) int {
		if folder == c.home {
			return 0
		}
		return 1 + strings.Count(folder, "/")
	}
	folders := map[string]string{}
	for _, best := range slices.SortedFunc(maps.Keys(votes), func(x, y choice) int {
		return cmp.Or(y.tail-x.tail, distance(x.folder)-distance(y.folder), votes[y]-votes[x], strings.Compare(x.folder, y.folder))
	}) {
		if _, decided := folders[best.loadPath]; !decided {
			folders[best.loadPath] = best.folder
		}
	}
	return folders
}
