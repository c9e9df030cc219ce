// Package zen reads the packages of IoStore containers, Unreal 4.26 to 5.8, into
// the same [upk.File] as any other. It follows the engine's FZenPackageHeader and AsyncLoading2.
//
// A Zen package stores its imports as hashes. A [Library] resolves them through
// global.utoc and the other containers of the game. Start with [Library.Open]
// and [Volume.Read], or with [Library.ReadLoose].
package zen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/mounts"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// ErrNotZen is the cause when no known layout suits the start of a package.
var ErrNotZen = errors.New("its summary has the layout of no engine from 4.26 to 5.8: it is damaged, or the game has changed the format")

// The usual reasons in [upk.File.Unnamed].
var (
	ErrNoGlobal    = errors.New("the game's global.utoc and global.ucas are not in the same folder or one above")
	ErrOtherGlobal = errors.New("global.utoc lacks them, so it is of another game or version")
	ErrAbsent      = errors.New("their packages are in no container nearby")
)

// Request is what the caller knows about a package. Each field may be zero.
type Request struct {
	Path    string       // of its file; the package is named after it
	Folder  string       // that holds it, from the top of the game or the disk, with slashes
	OnDisk  bool         // a global.utoc in or above Folder names the native classes
	Release wire.Release // for a package that stores no version; zero infers it
	Classes *ClassNames
}

// surroundings are where a package's imports are looked for.
type surroundings struct {
	volumes      []*Volume
	storeVersion int
	storeErr     error
}

// Read reads the package in one of the volume's chunks. Errors name neither.
func (v *Volume) Read(chunk utoc.Chunk, r Request) (*upk.File, error) {
	defer profile.Begin(profile.Open).End()
	data, err := chunk.Open()
	if err != nil {
		return nil, err
	}
	h, storeErr, err := v.readHeader(chunk, data)
	if err != nil {
		return nil, err
	}
	return h.file(data, r, surroundings{v.searchOrder(), v.storeVersion(), storeErr})
}

// ReadLoose reads a package that is in no container. Its imports are looked for
// in the containers that the library has been asked to open. Errors do not name it.
func (l *Library) ReadLoose(data input.Sized, r Request) (*upk.File, error) {
	defer profile.Begin(profile.Open).End()
	h, err := readHeader(data, data.Size())
	if err != nil {
		return nil, err
	}
	s := surroundings{volumes: l.namedVolumes(), storeVersion: storeUnknown}
	if !r.OnDisk {
		return h.file(data, r, s)
	}
	if global := remember(l, &l.globals, r.Folder, func() string { return mounts.GlobalAbove(r.Folder) }); global != "" {
		s.volumes = slices.Insert(s.volumes, 0, l.volume(global))
	}
	return h.file(data, r, s)
}

// ImportsAlike reports whether two packages with the same bytes import the same
// packages. Before 5.3 that is in the containers' headers, and not in those bytes.
func (v *Volume) ImportsAlike(chunk utoc.Chunk, other *Volume, otherChunk utoc.Chunk) bool {
	if v.storeVersion() >= storeShortEntries && other.storeVersion() >= storeShortEntries {
		return true
	}
	a, errA := v.store()
	b, errB := other.store()
	return errA == nil && errB == nil && bytes.Equal(a[storeKeyOf(chunk)], b[storeKeyOf(otherChunk)])
}

// Find returns the package with a name, such as /Game/Items/Sword, from where the volume's packages would import it.
func (v *Volume) Find(name string) (*Volume, utoc.Chunk, bool) {
	for _, other := range v.searchOrder() {
		if chunk, ok := other.Package(Hash(name)); ok {
			return other, chunk, true
		}
	}
	return nil, utoc.Chunk{}, false
}

// Package returns the volume's own package with an id.
func (v *Volume) Package(id uint64) (utoc.Chunk, bool) {
	c, err := v.container()
	if err != nil {
		return utoc.Chunk{}, false
	}
	if c.NumbersAsUE4() {
		return c.Find(utoc.NewChunkID(id, utoc.TypePackageUE4))
	}
	return c.Find(utoc.NewChunkID(id, utoc.TypePackage))
}

// StoredName returns the name that the package in a chunk gives itself.
func StoredName(chunk utoc.Chunk) (string, error) {
	data, err := chunk.Open()
	if err != nil {
		return "", err
	}
	h, err := readHeader(data, data.Size())
	if err != nil {
		return "", err
	}
	return h.name, nil
}

func (h *header) file(data input.Sized, r Request, s surroundings) (*upk.File, error) {
	f := &upk.File{Name: upk.Place{Path: r.Path}.PackageName(), Data: data, Zen: true, BulkMap: h.bulk}
	if r.Path == "" {
		f.Name = baseName(h.name)
	}
	if err := h.setVersion(f, r.Release, s.storeVersion); err != nil {
		return nil, err
	}
	f.Flags, f.Summary.Flags, f.Summary.HeaderSize, f.Summary.Folder.Text = h.flags, h.flags, int32(h.size), h.name
	f.Names = &wire.Names{Entries: make([]wire.NameEntry, len(h.batch))}
	for i, name := range h.batch {
		f.Names.Entries[i].Text = name
	}
	l, unnamed := h.link(r, s)
	f.Exports, f.PublicHashes = make([]table.Export, len(h.rows)), make([]uint64, len(h.rows))
	for i := range h.rows {
		f.Exports[i], f.PublicHashes[i] = l.exportRow(&h.rows[i]), h.rows[i].hash
	}
	f.Imports, f.Unnamed = l.imports, unnamed
	f.Complete()
	setTagRanges(f)
	return f, nil
}

func (h *header) setVersion(f *upk.File, given wire.Release, storeVersion int) error {
	legacy := int32(wire.LegacyUE5Version)
	switch h.layout {
	case layout426:
		legacy = wire.LegacyNoAllocations
	case layout56:
		legacy = wire.LegacyNewest
	}
	if h.version != nil {
		f.Version = *h.version
	}
	f.Legacy = legacy
	f.Summary.Version = f.Version
	switch suiting := h.layout.releases(); {
	case h.version != nil:
	case given == 0:
		f.Fits = h.layout.narrow(storeVersion)
		f.Assume(f.Fits[0])
	case slices.Contains(suiting, given):
		f.Assume(given)
	default:
		return fmt.Errorf("the package does not have the layout of engine %v, but that of %s", given, upk.Span(suiting))
	}
	return nil
}

// link builds the import table, and says why if some of it stays hashes.
func (h *header) link(r Request, s surroundings) (l *linker, unnamed error) {
	var all scripts
	noScript := ErrNoGlobal
	if i := slices.IndexFunc(s.volumes, func(v *Volume) bool { return mounts.IsGlobal(v.path) }); i >= 0 {
		all, noScript = s.volumes[i].scripts()
	}
	l = newLinker(h, all, s.volumes)
	missing := l.resolve()
	if len(missing) > 0 {
		l.guess(missing, strings.Split(r.Folder, "/"), r.Classes)
	}
	for _, unknown := range missing {
		if l.resolved[unknown] != nil {
			continue
		}
		l.resolved[unknown] = l.standIn(unknown)
		if unknown.kind() == scriptRef {
			unnamed = cmp.Or(noScript, ErrOtherGlobal)
		}
		unnamed = cmp.Or(unnamed, s.storeErr, l.failure, ErrAbsent)
	}
	l.buildImports()
	return l, unnamed
}

func (l *linker) exportRow(e *export) table.Export {
	const notForClient, notForServer = 1, 2
	return table.Export{
		Class: l.index(e.class), Super: l.index(e.super), Template: l.index(e.template), Outer: l.index(e.outer),
		Name: e.name, Flags: e.flags, Size: e.size, Offset: e.offset, FirstPreload: -1,
		NotForClient: e.filter&notForClient != 0, NotForServer: e.filter&notForServer != 0, PublicHash: e.isPublic(),
	}
}

// setTagRanges fills in what a classic export table says from 5.4 on: which exports have tags at all.
func setTagRanges(f *upk.File) {
	if !f.Has(wire.TagRanges) || f.Unversioned() {
		return
	}
	for i := range f.Exports {
		if e := &f.Exports[i]; e.IsDefaultObject(&f.Version) || !upk.StoresNoProperties(f.ClassName(wire.Index(i+1))) {
			e.TagsEnd = e.Size
		}
	}
}
