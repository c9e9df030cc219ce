package addressables

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Build is the catalogs of a folder, an app package or one file.
type Build struct {
	Catalogs []*Found
	// Problems are about catalogs that could not be read.
	Problems []error
	// Absent are the paths of the catalogs that a player's settings.json names, and that are not there.
	Absent []string

	files    []*File
	byRel    map[string]*File   // in lower case, as Windows and macOS find them
	byName   map[string][]*File // likewise
	settings map[string]*settings
	homes    map[string]bool
	folders  map[string]bool // see holdsFiles
	archives []*bundle.Bundle
}

// Found is a catalog, and where it lies.
type Found struct {
	*Catalog
	File *File

	settings *settings // of the player that it is in; may be nil
	home     string    // the folder of those settings, or else its own; in lower case
}

// Scan finds and reads the catalogs at root. It fails only if ctx ends.
func Scan(ctx context.Context, root string) (*Build, error) {
	b := newBuild()
	for _, in := range input.Expand([]string{root}) {
		if in.Err == nil { // whoever reads the build reports the others
			b.addInput(in)
		}
	}
	if err := b.read(ctx, func(f *File) bool { return f.Path == root }); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func newBuild() *Build {
	return &Build{byRel: map[string]*File{}, byName: map[string][]*File{}, settings: map[string]*settings{}, homes: map[string]bool{}}
}

// Close releases the app packages, whose files can then no longer be read.
func (b *Build) Close() {
	for _, archive := range b.archives {
		_ = archive.Close() // it was only read
	}
}

func (b *Build) addInput(in input.Path) {
	isApp := slices.Contains([]string{".apk", ".aab", ".obb", ".ipa", ".zip"}, strings.ToLower(path.Ext(in.Rel)))
	if (isApp || in.Named) && input.KindAt(in.Path) == filekind.Zip {
		if archive, err := bundle.Open(in.Path); err == nil {
			b.archives = append(b.archives, archive)
			for _, e := range archive.Entries() {
				b.add(&File{Path: in.Path + "/" + e.Name(), Rel: in.Rel + "/" + e.Name(), Entry: e})
			}
		}
		return
	}
	b.add(&File{Path: in.Path, Rel: in.Rel})
}

func (b *Build) add(f *File) {
	rel := strings.ToLower(f.Rel)
	b.files, b.byRel[rel], b.byName[path.Base(rel)] = append(b.files, f), f, append(b.byName[path.Base(rel)], f)
}

func folderOf(f *File) string { return path.Dir(strings.ToLower(f.Rel)) }

// read parses the files that may be catalogs by their names, and one that the user named.
func (b *Build) read(ctx context.Context, named func(*File) bool) error {
	required := map[*File]bool{}
	for _, f := range b.byName[settingsName] {
		s := readSettings(f)
		if s == nil {
			continue
		}
		b.settings[folderOf(f)] = s
		own := b.byRel[path.Join(folderOf(f), strings.ToLower(s.local))]
		required[own] = true
		if own == nil && s.local != "" {
			b.Absent = append(b.Absent, filepath.ToSlash(f.Path[:len(f.Path)-len(settingsName)])+s.local)
		}
	}
	for _, f := range b.files {
		if named(f) && f.IsPlainCatalog() || required[f] || b.mayBeCatalog(f) {
			b.readCatalog(f, required[f])
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// mayBeCatalog goes by names, so that most bundles are not opened.
func (b *Build) mayBeCatalog(f *File) bool {
	name := strings.ToLower(path.Base(f.Rel))
	if extension := path.Ext(name); extension == ".json" || extension == ".bin" || strings.Contains(name, "catalog") {
		return true
	}
	if isNamedAsManifest(f) {
		return true
	}
	text := b.textManifest(f.Rel)
	return text != nil && bytes.Contains(text.head(512), []byte("\nAssetBundleManifest:"))
}

// isNamedAsManifest reports whether a file has its folder's name, as a manifest does,
// or a name that the folder often has before it is renamed.
func isNamedAsManifest(f *File) bool {
	name := strings.ToLower(filepath.Base(f.Path))
	switch name {
	case "assetbundles", "streamingassets", "android", "ios", "webgl", "windows", "osx", "linux",
		"standalonewindows", "standalonewindows64", "standaloneosx", "standalonelinux64":
		return true
	}
	folder := filepath.Dir(f.Path)
	if base := filepath.Base(folder); base == "." || base == ".." {
		folder, _ = filepath.Abs(folder) // it fails only without a working folder
	}
	return strings.EqualFold(name, filepath.Base(folder))
}

// textManifest returns the YAML that BuildPipeline wrote beside a bundle, or nil.
func (b *Build) textManifest(rel string) *File { return b.byRel[strings.ToLower(rel)+".manifest"] }

// FileError is the type of each of [Build.Problems].
type FileError struct {
	error
	File *File
}

func (e FileError) Unwrap() error { return e.error }

// readCatalog reports a failure only of a file that is sure to be a catalog.
func (b *Build) readCatalog(f *File, required bool) {
	c, err := f.Parse()
	switch kind, _ := filekind.Refused(err); {
	case err == nil:
		b.addCatalog(c, f)
		return
	case !required && (errors.Is(err, ErrNotCatalog) || !f.IsPlainCatalog() && !strings.HasPrefix(path.Base(f.Rel), "catalog")):
		return
	case kind == filekind.Empty || kind == filekind.LFSPointer:
		err = errors.New(err.Error()) // damage, not a wrong argument
	case errors.Is(err, ErrNotCatalog):
		err = fmt.Errorf("%s: a catalog that is encrypted or in a format of the game's own: %w", f.Path, errors.ErrUnsupported)
	}
	b.Problems = append(b.Problems, FileError{err, f})
}

func (b *Build) addCatalog(c *Catalog, f *File) {
	found := &Found{Catalog: c, File: f, home: folderOf(f)}
	for folder := range upwards(found.home) {
		if s := b.settings[folder]; s != nil && c.Format != Manifest {
			found.settings, found.home = s, folder
			break
		}
	}
	b.Catalogs, b.homes[found.home] = append(b.Catalogs, found), true
}

// upwards yields a folder and those above it, up to ".".
func upwards(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
	}
}

// IsPlayers reports whether this is the catalog that a player starts with.
func (c *Found) IsPlayers() bool {
	return c.settings != nil && strings.EqualFold(c.File.Rel, path.Join(c.home, c.settings.local))
}

// IsLeftover reports whether an earlier build left the catalog in a player that does not load it.
func (c *Found) IsLeftover() bool {
	name := stem(c.File.Rel)
	return c.settings != nil && !c.IsPlayers() && !strings.EqualFold(name, c.settings.remote) &&
		(name == "catalog" && folderOf(c.File) == c.home || c.settings.remote != "" && strings.HasPrefix(name, "catalog_"))
}

// IsDownloaded reports whether a player gets the bundle over the network. On WebGL it gets even its own so.
func (c *Found) IsDownloaded(b *Bundle) bool {
	if !b.IsLocal() {
		return true
	}
	if c.settings != nil {
		return c.settings.platform == "WebGL"
	}
	return strings.Contains(b.LoadPath()+"/", "/WebGL/")
}
