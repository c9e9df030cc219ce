package typesource

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The causes for scripts without code.
var (
	ErrNoCode = errors.New("no Managed folder lies beside the input")
	ErrIL2CPP = errors.New("the IL2CPP code cannot be read")
)

// Code is the assemblies of a player, or why there are none.
type Code struct {
	Library *scriptlayout.Library
	// Spare, which may be nil, supplies the assemblies that Library lacks.
	Spare *scriptlayout.Library
	Err   error
}

// For returns the code with Library and Spare swapped if only Spare has the assembly.
func (c Code) For(assembly string) Code {
	if c.Spare != nil && !c.Library.Has(assembly) && c.Spare.Has(assembly) {
		c.Library, c.Spare = c.Spare, c.Library
	}
	return c
}

// Rules returns the code as a version of Unity serializes it.
func (c Code) Rules(v unityver.Version) scriptlayout.Rules {
	return scriptlayout.Rules{Library: c.Library, Spare: c.Spare, Engine: enginetype.Engine{Version: v}}
}

// Managed returns the assemblies that the user named, or nil.
func (s *Set) Managed() *scriptlayout.Library { return s.managed }

// openManaged takes a folder of assemblies or one of them; an IL2CPP player's
// metadata or binary; or the data folder, build, package or project that they belong to.
func openManaged(named string) (*scriptlayout.Library, error) {
	s, folder := new(Set), named
	if info, err := s.volume.Stat(named); err == nil && !info.IsDir() {
		if s.volume.KindAt(named).IsContainer() {
			return libraryOf(named, s.CodeInside(named))
		}
		if scriptlayout.IsDLL(named) || roleOf(named) != notBinary || filepath.Base(named) == il2cppMetadata {
			folder = filepath.Dir(named)
		}
	}
	// These come first, as a Windows build has native libraries at its top.
	for _, data := range s.dataFolders(folder) {
		if code := s.codeIn(data); !errors.Is(code.Err, ErrNoCode) {
			return libraryOf(named, code)
		}
	}
	library, err := scriptlayout.OpenFolder(ProjectCode(folder))
	if err == nil && library.IsEmpty() {
		return libraryOf(named, s.webCodeIn(folder))
	}
	return library, err
}

func libraryOf(named string, code Code) (*scriptlayout.Library, error) {
	switch {
	case errors.Is(code.Err, ErrNoCode):
		return nil, fmt.Errorf("%s: holds no .dll files, and no single IL2CPP player", named)
	case errors.Is(code.Err, ErrIL2CPP):
		return nil, fmt.Errorf("%s: %w", named, code.Err)
	}
	return code.Library, code.Err
}

// dataFolders returns where a player's data may be, given that folder, its build or its Metadata folder.
func (s *Set) dataFolders(build string) []string {
	if filepath.Base(s.volume.Absolute(build)) == "Metadata" {
		return []string{filepath.Join(build, "../.."), build}
	}
	var folders []string
	for _, data := range []string{".", "Contents/Resources/Data", "Data", androidData} {
		folders = append(folders, filepath.Join(build, data))
	}
	entries, _ := s.volume.ReadDir(build) // the caller reports a folder that cannot be read
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_Data") {
			folders = append(folders, filepath.Join(build, entry.Name()))
		}
	}
	return folders
}

// ProjectCode returns the folder of the editor's assemblies if path is a Unity
// project, and otherwise path.
func ProjectCode(path string) string {
	if compiled := filepath.Join(path, "Library", "ScriptAssemblies"); (input.Volume{}).Exists(compiled) {
		return compiled
	}
	return path
}

// On returns a set whose only use is to find the code of the players on a volume.
func On(v input.Volume) *Set { return &Set{volume: v} }

// CodeNear returns the code of the player that a folder belongs to: it is the
// data folder, or lies under that folder's Resources or StreamingAssets.
func (s *Set) CodeNear(folder string) Code {
	return once(&s.code, folder, func() Code {
		code := s.codeIn(folder)
		rest := s.volume.Absolute(folder)
		for up := ".."; errors.Is(code.Err, ErrNoCode) && rest != filepath.Dir(rest); up = filepath.Join(up, "..") {
			if name := filepath.Base(rest); name == "Resources" || name == "StreamingAssets" {
				code = s.codeAbove(filepath.Join(folder, up))
			}
			rest = filepath.Dir(rest)
		}
		return code
	})
}

// codeAbove returns the code of the player that has a Resources or StreamingAssets folder in parent.
func (s *Set) codeAbove(parent string) Code {
	if code := s.CodeNear(parent); !errors.Is(code.Err, ErrNoCode) {
		return code
	}
	return s.webCodeIn(parent)
}

// codeIn returns the code of an unpacked player, given its data folder.
func (s *Set) codeIn(data string) Code {
	managed := s.assembliesIn(filepath.Join(data, "Managed"))
	if managed != nil && managed.HasEngine() {
		return Code{Library: managed}
	}
	// What shipped comes first, as the backup may be from another build.
	code := s.il2cppIn(data)
	if errors.Is(code.Err, ErrIL2CPP) && managed == nil {
		managed = s.backupOf(data)
	}
	if code.Err != nil && managed != nil {
		return Code{Library: managed}
	}
	return code
}

// assembliesIn returns the assemblies in a folder, or nil if it has none.
func (s *Set) assembliesIn(folder string) *scriptlayout.Library {
	if library, err := scriptlayout.OpenFolderOn(s.volume, folder); err == nil && !library.IsEmpty() {
		return library
	}
	return nil
}

type scriptKey struct {
	code    Code
	name    typetree.ManagedType
	hash    typetree.Hash
	version unityver.Version
}

// Script returns the layout that the code gives a script, and whether the stored
// hash confirms it. If no version's layout has the hash, it takes the first that fits.
func (s *Set) Script(code Code, name typetree.ManagedType, hash typetree.Hash,
	versions []unityver.Version, fits func(*scriptlayout.Layout) bool,
) (likeliest *scriptlayout.Layout, confirmed bool, err error) {
	// Only a confirmed layout is shared: another depends on the file's objects.
	key := scriptKey{code, name, hash, versions[0]}
	if cached, ok := s.scripts.Load(key); ok {
		return cached.(*scriptlayout.Layout), true, nil
	}
	for _, v := range versions {
		layout, confirmed, err := code.Rules(v).Confirm(name, hash, fits)
		if err != nil {
			return nil, false, err
		}
		if confirmed {
			shared, _ := s.scripts.LoadOrStore(key, layout)
			return shared.(*scriptlayout.Layout), true, nil
		}
		if likeliest == nil || fits != nil && !fits(likeliest) && fits(layout) {
			likeliest = layout
		}
	}
	return likeliest, false, nil
}

// ScriptName returns the class that a MonoScript object stands for.
func ScriptName(script typetree.Value) (typetree.ManagedType, error) {
	class, err := script.Field("m_ClassName").Text()
	// The earliest versions have no namespaces, and identify assemblies otherwise.
	namespace, _ := script.Field("m_Namespace").Text()
	assembly, _ := script.Field("m_AssemblyName").Text()
	return typetree.ManagedType{Class: class, Namespace: namespace, Assembly: scriptlayout.TrimDLL(assembly)}, err
}
