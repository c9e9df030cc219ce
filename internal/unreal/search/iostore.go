package search

import (
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/mounts"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
	"github.com/assetlens/assetlens/internal/unreal/wire"
	"github.com/assetlens/assetlens/internal/unreal/zen"
)

// ioStore is an IoStore container as a [Container].
type ioStore struct {
	volume    *zen.Volume
	directory *utoc.Directory
}

// zenLibrary returns what opens the path's IoStore containers, and the others of their games.
func (p *Path) zenLibrary() *zen.Library {
	p.zenOnce.Do(func() {
		p.library.Keys, p.classNames = p.Keys, zen.NewClassNames(p.Mappings)
	})
	return &p.library
}

func (p *Path) openIoStore(name string) (Container, error) {
	v, err := p.zenLibrary().Open(name)
	if err != nil {
		return nil, err
	}
	s, err := newIoStore(v)
	if err != nil {
		return nil, cursor.InFile(name, err)
	}
	return s, nil
}

func newIoStore(v *zen.Volume) (*ioStore, error) {
	directory, err := v.Container().Directory()
	return &ioStore{v, directory}, err
}

// Close does nothing, since the container belongs to a library.
func (s *ioStore) Close() error { return nil }

func (s *ioStore) Format() string {
	return fmt.Sprintf("IoStore version %d", s.volume.Container().Version)
}

func (s *ioStore) MountPoint() string { return s.directory.MountPoint }

func (s *ioStore) Len() int { return len(s.directory.Files) }

func (s *ioStore) Entry(i int) Entry {
	f := &s.directory.Files[i]
	return Entry{Name: f.Name, Size: f.Size(), Method: f.Method(), Encrypted: s.volume.Container().Encrypted}
}

func (s *ioStore) Open(i int) (*io.SectionReader, error) {
	r, err := s.directory.Files[i].Open()
	return r, s.inEntry(i, err)
}

func (s *ioStore) Verify(i int) error { return s.inEntry(i, s.directory.Files[i].Verify()) }

func (s *ioStore) inEntry(i int, err error) error {
	return cursor.InFile(s.directory.Files[i].Name, err)
}

// Copy writes an entry's contents to w. The mismatch is that of [Container.Verify],
// which an IoStore container finds without expanding the entry again.
func Copy(w io.Writer, c Container, i int) (mismatch, err error) {
	if s, ok := c.(*ioStore); ok {
		mismatch, err = s.directory.Files[i].Copy(w)
		return s.inEntry(i, mismatch), s.inEntry(i, err)
	}
	r, err := c.Open(i)
	if err != nil {
		return nil, err
	}
	const wholeBlocks = 256 << 10
	if _, err = io.CopyBuffer(w, r, make([]byte, min(max(r.Size(), 1), wholeBlocks))); err != nil {
		return nil, err
	}
	return c.Verify(i), nil
}

// chunk returns the container and the chunk of a file in an IoStore container.
func (f *File) chunk() (v *zen.Volume, chunk utoc.Chunk, ok bool) {
	if f.ref.in != nil {
		return f.ref.chunk()
	}
	if v = zen.VolumeOf(f.FS); v == nil {
		return nil, chunk, false
	}
	directory, err := v.Container().Directory()
	if err != nil {
		return nil, chunk, false
	}
	i, ok := directory.Find(f.Path)
	if ok {
		chunk = directory.Files[i].Chunk
	}
	return v, chunk, ok
}

func (e entryRef) chunk() (*zen.Volume, utoc.Chunk, bool) {
	s, ok := e.in.Container.(*ioStore)
	if !ok {
		return nil, utoc.Chunk{}, false
	}
	return s.volume, s.directory.Files[e.index].Chunk, true
}

// read reads a package of either format, wherever it lies.
func (f *File) read(release wire.Release) (*upk.File, error) {
	library := f.path.zenLibrary()
	request := zen.Request{Path: f.Path, Folder: path.Dir(f.fullPath()), Release: release, Classes: f.path.classNames}
	if v, chunk, ok := f.chunk(); ok {
		opened, err := v.Read(chunk, request)
		return opened, cursor.InFile(f.Path, err)
	}
	opened, refusal := upk.Open(f.Place, release)
	// A .ucas often starts with a Zen package, which is not all that it holds.
	if !input.IsMisnamed(refusal) || hasExtension(f.Path, ".ucas") {
		return opened, refusal
	}
	data, err := f.Place.Open()
	if err != nil {
		return nil, refusal
	}
	if f.FS == nil {
		request.Folder, request.OnDisk = absolute(filepath.Dir(f.Path)), true
	}
	if zen.Recognise(data, data.Size()) {
		if opened, err = library.ReadLoose(data, request); err == nil {
			opened.Complete(data)
			return opened, nil
		}
		refusal = cursor.InFile(f.Path, err)
	}
	_ = data.Close() // it was only read
	return nil, refusal
}

// importedByID returns the package that a Zen package gets for a name, which may lie at any path.
func (f *File) importedByID(name string) (*File, bool) {
	home, _, ok := f.chunk()
	if !ok {
		return nil, false
	}
	v, chunk, ok := home.Find(name)
	if !ok {
		return nil, false
	}
	return f.path.fileOfChunk(v, chunk)
}

func (p *Path) fileOfChunk(v *zen.Volume, chunk utoc.Chunk) (*File, bool) {
	directory, err := v.Container().Directory()
	if err != nil {
		return nil, false
	}
	i, ok := directory.Locate(chunk)
	if !ok {
		return nil, false
	}
	for _, m := range p.ioStores {
		if m.Container.(*ioStore).volume != v {
			continue
		}
		at, ok := slices.BinarySearchFunc(m.packages, i, func(f *File, i int) int { return f.ref.index - i })
		if ok {
			return m.packages[at], true
		}
	}
	return &File{Place: upk.Place{FS: v, Path: directory.Files[i].Name}, path: p}, true
}

// findByID finds a Zen package whose file is not named after it.
func (p *Path) findByID(name string) (*File, bool) {
	id := zen.Hash(name)
	for _, m := range p.ioStores {
		v := m.Container.(*ioStore).volume
		if chunk, ok := v.Package(id); ok {
			return p.fileOfChunk(v, chunk)
		}
	}
	return nil, false
}

// zenName corrects the name that a file's place suggests, if the file is a chunk with another id.
func (f *File) zenName(suggested string) string {
	_, chunk, ok := f.chunk()
	if !ok || chunk.ID().Owner() == zen.Hash(suggested) {
		return suggested
	}
	if stored, err := zen.StoredName(chunk); err == nil {
		return stored
	}
	return suggested // opening the package reports the error
}

// replacedByID reports whether a patch has a chunk with the entry's id. The engine goes by that, whatever the paths.
func (e entryRef) replacedByID() bool {
	_, chunk, ok := e.chunk()
	if !ok {
		return false
	}
	for _, above := range e.in.stack.containers {
		if above.level <= e.in.level {
			break
		}
		if s, ok := above.Container.(*ioStore); ok {
			if _, replaced := s.volume.Container().Find(chunk.ID()); replaced {
				return true
			}
		}
	}
	return false
}

// SameAs reports whether their containers' hashes show two files to be equal, along with their
// bulk data. It reads no data. False means only that the files must be compared.
func (f *File) SameAs(other *File) bool {
	v, chunk, ok := f.chunk()
	otherVolume, otherChunk, otherOK := other.chunk()
	if !ok || !otherOK || !chunk.SameAs(otherChunk) || !chunk.Present() || !otherChunk.Present() {
		return false
	}
	if !f.IsPackage() {
		return true
	}
	for _, extension := range upk.BulkExtensions() {
		a, hasA := f.entryBeside(extension)
		b, hasB := other.entryBeside(extension)
		if hasA != hasB || hasA && !f.path.fileOf(a).SameAs(other.path.fileOf(b)) {
			return false
		}
	}
	return v.ImportsAlike(chunk, otherVolume, otherChunk)
}

// addGameOf adds the other IoStore containers of the game that a container belongs to.
func (p *Path) addGameOf(container string) (skipped []error) {
	var others []*stored
	folder := filepath.Dir(container)
	for _, full := range mounts.ContainersNear(folder) {
		name := full
		if rel, err := filepath.Rel(absolute(folder), full); err == nil {
			name = filepath.Join(folder, rel)
		}
		others = append(others, &stored{Path: input.Path{Path: name, Rel: full}})
	}
	p.addContainers(others, "")
	return errorsOf(others)
}
