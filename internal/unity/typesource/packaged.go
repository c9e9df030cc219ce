package typesource

import (
	"cmp"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// androidData is where every part of an Android player keeps its data.
const androidData = "assets/bin/Data/"

// IsCode reports whether a file, by its path in a folder or container, may hold a
// player's code or lead [Set.CodeInside] to it.
func IsCode(name string) bool {
	return scriptlayout.IsDLL(name) || IsMetadata(name) || roleOf(name) != notBinary || strings.HasPrefix(name, androidData)
}

// IsMetadata reports whether an entry of a container is an IL2CPP player's metadata.
func IsMetadata(name string) bool { return path.Base(name) == il2cppMetadata }

// packaged is the code among the entries of a container.
type packaged struct {
	assemblies *scriptlayout.Library
	metadata   []*bundle.Entry // an archive can hold several builds
	binaries   []binary
	isAndroid  bool
	err        error
}

// The keys of Set.code, besides the name of a folder.
type (
	containerKey string
	appKey       string
	metadataKey  string
)

// CodeInside is [Set.CodeOfEntry] for a container that holds one player.
func (s *Set) CodeInside(file string) Code { return s.CodeOfEntry(file, "") }

// CodeOfEntry returns the code for an entry of a container, such as an .apk or
// a WebGL build's data. Parts of that code may be in the files beside the
// container. If it has code, it stays open as long as the set lives.
func (s *Set) CodeOfEntry(file, entry string) Code {
	p := once(&s.code, containerKey(file), func() *packaged { return s.listCode(file) })
	switch {
	case p.err != nil:
		return Code{Err: p.err}
	case len(p.metadata) > 0 && !p.assemblies.HasEngine():
		nearest := slices.MaxFunc(p.metadata, func(a, b *bundle.Entry) int {
			return input.SharedPrefix(a.Path(), entry) - input.SharedPrefix(b.Path(), entry)
		})
		return s.codeOfMetadata(file+"/"+nearest.Path(), nearest, s.binariesFor(p, file, nearest.Path()))
	case !p.assemblies.IsEmpty():
		return Code{Library: p.assemblies}
	case p.isAndroid:
		if app := once(&s.code, appKey(file), func() string { return locate.AppPlayer(s.volume, file) }); app != "" {
			return s.CodeInside(app) // this is its .obb or asset pack
		}
	}
	return Code{Err: ErrNoCode}
}

// CodeOfWebData is [Set.CodeInside] for a caller that has a WebGL player's data
// open, and so spares decompressing it again. The metadata is read at once.
func (s *Set) CodeOfWebData(file, entry string, metadata input.Sized) Code {
	return s.codeOfMetadata(file+"/"+entry, metadata, s.binariesFor(new(packaged), file, entry))
}

func (s *Set) codeOfMetadata(place string, metadata input.Sized, binaries iter.Seq[binary]) Code {
	return once(&s.code, metadataKey(place), func() Code { return readIL2CPP(place, metadata, binaries) })
}

func (s *Set) listCode(file string) *packaged {
	container, done, err := locate.OpenContainer(s.volume, file)
	if err != nil {
		return &packaged{err: err}
	}
	p := &packaged{assemblies: scriptlayout.NewLibrary(file)}
	for entry, err := range container.Leaves() {
		p.isAndroid = p.isAndroid || strings.HasPrefix(entry.Path(), androidData)
		switch folder, name := path.Split(entry.Path()); {
		case err != nil:
		case IsMetadata(name):
			p.metadata = append(p.metadata, entry)
		case roleOf(entry.Path()) != notBinary:
			p.binaries = append(p.binaries, binary{path: entry.Path(), data: entry})
		case scriptlayout.IsDLL(name) && (folder == "" || path.Base(folder) == "Managed"):
			p.assemblies.Add(name, entry)
		}
	}
	if p.assemblies.IsEmpty() && p.metadata == nil {
		done()
	}
	return p
}

// binariesFor yields the container's own binaries, and then those beside it: a
// WebGL module, or the library in another part of a split Android app.
func (s *Set) binariesFor(p *packaged, file, metadata string) iter.Seq[binary] {
	return func(yield func(binary) bool) {
		for _, b := range append(likeliestFirst(p.binaries, metadata), s.binariesIn(file, filepath.Dir(file))...) {
			if !yield(b) {
				return
			}
		}
		if !p.isAndroid {
			return
		}
		for _, other := range s.volume.FilesIn(filepath.Dir(file)) {
			if locate.IsAppPackage(other) && s.volume.Absolute(other) != s.volume.Absolute(file) && !s.yieldLibraries(other, yield) {
				return
			}
		}
	}
}

// yieldLibraries reports whether the caller wants more. If not, the package stays open.
func (s *Set) yieldLibraries(apk string, yield func(binary) bool) bool {
	container, done, err := locate.OpenContainer(s.volume, apk)
	if err != nil {
		return true // then it is no part of this app
	}
	for _, entry := range container.Entries() {
		if roleOf(entry.Name()) == program && !yield(binary{path: entry.Name(), data: entry}) {
			return false
		}
	}
	done()
	return true
}

// onlyFile returns the one file of a folder that matches. Among several, nothing
// says which is meant, so it returns "" as it does for none.
func (s *Set) onlyFile(folder string, matches func(file string) bool) string {
	files := slices.DeleteFunc(s.volume.FilesIn(folder), func(file string) bool { return !matches(file) })
	if len(files) != 1 {
		return ""
	}
	return files[0]
}

// webCodeIn returns the code of the one WebGL player in a folder or in its Build folder.
func (s *Set) webCodeIn(root string) Code {
	isData := func(file string) bool { return s.volume.KindAt(file) == filekind.WebData }
	data := cmp.Or(s.onlyFile(filepath.Join(root, "Build"), isData), s.onlyFile(root, isData))
	if data == "" {
		return Code{Err: ErrNoCode}
	}
	return s.CodeInside(data)
}
