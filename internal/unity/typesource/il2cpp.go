package typesource

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/executable"
	"github.com/assetlens/assetlens/internal/unity/il2cpp"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
)

const (
	il2cppMetadata = "global-metadata.dat"
	// il2cppBackup ends the name of the folder in which Unity leaves the
	// assemblies that IL2CPP converted, beside the player.
	il2cppBackup = "_BackUpThisFolder_ButDontShipItWithYourGame"
)

var errNoBinary = errors.New("the binary that goes with it (GameAssembly, libil2cpp.so, UnityFramework or a .wasm) is not where the build put it")

// il2cppFailure names the file at fault. It keeps only the text of the cause,
// so that the objects are never counted as damaged for it.
func il2cppFailure(file string, cause error) Code {
	return Code{Err: fmt.Errorf("%w: %s: %s", ErrIL2CPP, filepath.Base(file), cursor.Cause(cause).Error())}
}

// binaryRole is what a file's name says of it. Candidates are tried in this order.
type binaryRole int

const (
	program    binaryRole = iota
	asmMemory             // the data of an asm.js build, which has no WebAssembly
	unlabelled            // a WebGL file that is named by its hash, or an early iOS app
	notBinary
)

func roleOf(file string) binaryRole {
	folder, name := path.Split(strings.ToLower(filepath.ToSlash(file)))
	parts, extension := strings.Split(name, "."), path.Ext(name)
	has := func(anyOf ...string) bool {
		return slices.ContainsFunc(parts[1:], func(part string) bool { return slices.Contains(anyOf, part) })
	}
	switch {
	case slices.Contains([]string{"gameassembly.dll", "gameassembly.so", "gameassembly.dylib", "libil2cpp.so", "unityframework"}, name):
		return program
	case has("framework", "data", "js", "json", "map", "meta") || has("asm") && has("code"):
		return notBinary
	case has("wasm"):
		return program
	case has("memory", "mem", "memgz"):
		return asmMemory
	case extension == ".unityweb" || extension == "" && strings.HasSuffix(folder, ".app/"):
		return unlabelled
	}
	return notBinary
}

// binary is a file that may hold a player's type table.
type binary struct {
	path   string
	data   input.Sized // nil for a file on the volume
	volume input.Volume
}

// likeliestFirst orders candidates by role, and then by how much of their path
// they share with the metadata's: one folder often holds several WebGL builds.
func likeliestFirst(binaries []binary, metadata string) []binary {
	binaries = slices.DeleteFunc(slices.Clone(binaries), func(b binary) bool { return roleOf(b.path) == notBinary })
	slices.SortStableFunc(binaries, func(a, b binary) int {
		return cmp.Or(cmp.Compare(roleOf(a.path), roleOf(b.path)), input.SharedPrefix(b.path, metadata)-input.SharedPrefix(a.path, metadata))
	})
	return binaries
}

// binariesIn returns the candidates among the files of some folders.
func (s *Set) binariesIn(metadata string, folders ...string) []binary {
	var binaries []binary
	for _, folder := range folders {
		for _, file := range s.volume.FilesIn(folder) {
			binaries = append(binaries, binary{path: s.volume.Absolute(file), volume: s.volume})
		}
	}
	return likeliestFirst(binaries, s.volume.Absolute(metadata))
}

// link returns the assemblies, if the binary has the type table of the metadata.
func (b binary) link(m *il2cpp.Metadata) (assemblies []*il2cpp.Assembly, err error) {
	if b.data == nil {
		file, openErr := b.volume.Open(b.path)
		if openErr != nil {
			return nil, openErr
		}
		defer func() {
			if err != nil { // otherwise it is read on demand, and the collector closes it
				_ = file.Close()
			}
		}()
		b.data = file
	}
	role := roleOf(b.path)
	image, err := executable.Open(b.data)
	switch {
	case err == nil:
		return m.Link(image)
	case role == program || filekind.Identify(b.data, b.data.Size()).IsContainer():
		return nil, err
	}
	for _, image := range executable.OpenMemory(b.data) {
		if assemblies, err = m.Link(image); err == nil {
			break
		}
	}
	return assemblies, err
}

// readIL2CPP reads the metadata at place, and links it to the first binary that belongs to it.
func readIL2CPP(place string, metadata input.Sized, binaries iter.Seq[binary]) Code {
	m, err := il2cpp.ReadMetadata(metadata)
	if err != nil {
		return il2cppFailure(place, err)
	}
	var first Code
	for b := range binaries {
		assemblies, err := b.link(m)
		if err == nil {
			return Code{Library: scriptlayout.FromIL2CPP(place, assemblies)}
		}
		if first.Err == nil && roleOf(b.path) != unlabelled {
			first = il2cppFailure(b.path, err)
		}
	}
	return cmp.Or(first, il2cppFailure(place, errNoBinary))
}

// il2cppIn reads the code of an unpacked IL2CPP player, given its data folder.
// The two files may also have been copied into that folder side by side.
func (s *Set) il2cppIn(data string) Code {
	for _, folder := range []string{"il2cpp_data/Metadata", "Managed/Metadata", "Il2CppData/Metadata", "."} {
		place := filepath.Join(data, folder, il2cppMetadata)
		if !s.volume.Exists(place) {
			continue
		}
		metadata, err := s.volume.Open(place)
		if err != nil {
			return il2cppFailure(place, err)
		}
		defer metadata.Close()
		return readIL2CPP(place, metadata, slices.Values(s.binariesIn(place, s.binaryFolders(data)...)))
	}
	if s.volume.Exists(filepath.Join(data, "il2cpp_data")) {
		return il2cppFailure(il2cppMetadata, errors.New("is not in il2cpp_data/Metadata"))
	}
	return Code{Err: ErrNoCode}
}

// binaryFolders returns where each platform keeps its binary, given the data folder.
func (s *Set) binaryFolders(data string) []string {
	folders := []string{
		data,
		filepath.Join(data, ".."), // Windows, Linux, early iOS, and WebGL data that was extracted
		filepath.Join(data, "../Frameworks/UnityFramework.framework"), // iOS
		filepath.Join(data, "../../Frameworks"),                       // macOS
	}
	for _, libraries := range []string{"../../../lib", "../../../jniLibs"} { // Android: a package, and a Gradle project
		abis, _ := s.volume.ReadDir(filepath.Join(data, libraries)) // most players have neither
		for _, abi := range abis {
			folders = append(folders, filepath.Join(data, libraries, abi.Name()))
		}
	}
	return folders
}

// backupOf returns the assemblies that a build left beside an IL2CPP player, or nil.
func (s *Set) backupOf(data string) *scriptlayout.Library {
	name := strings.TrimSuffix(filepath.Base(s.volume.Absolute(data)), "_Data")
	return s.assembliesIn(filepath.Join(data, "..", name+il2cppBackup, "Managed"))
}
