package typesource

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/scriptlayout"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/bundle"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The causes for scripts without code.
var (
	ErrNoCode = errors.New("no Managed folder lies beside the input")
	ErrIL2CPP = errors.New("an IL2CPP player ships no assemblies")
)

const (
	il2cppMetadata = "global-metadata.dat"
	// il2cppBackup ends the name of the folder in which Unity leaves the
	// assemblies that IL2CPP converted, beside the player.
	il2cppBackup = "_BackUpThisFolder_ButDontShipItWithYourGame"
)

// Code is the assemblies of a player, or why there are none.
type Code struct {
	Library *scriptlayout.Library
	// Spare, which may be nil, supplies the assemblies that Library lacks.
	Spare *scriptlayout.Library
	Err   error
}

// For returns the code with the library that has an assembly first.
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

// openManaged takes a folder of assemblies, one of them, or the data folder,
// build or project that they belong to.
func openManaged(folder string) (*scriptlayout.Library, error) {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() && scriptlayout.IsDLL(folder) {
		folder = filepath.Dir(folder)
	}
	// These come first, as a Windows build has native libraries at its top.
	for _, data := range dataFolders(folder) {
		if code := codeIn(data); code.Library != nil {
			return code.Library, nil
		}
	}
	library, err := scriptlayout.OpenFolder(ProjectCode(folder))
	if err == nil && library.IsEmpty() {
		err = fmt.Errorf("%s: holds no .dll files", folder)
	}
	return library, err
}

// dataFolders returns where a player's data may be, given it or its build.
func dataFolders(build string) []string {
	folders := []string{build, filepath.Join(build, "Contents", "Resources", "Data")}
	entries, _ := os.ReadDir(build) // the caller reports a folder that cannot be read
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
	if compiled := filepath.Join(path, "Library", "ScriptAssemblies"); exists(compiled) {
		return compiled
	}
	return path
}

// CodeNear returns the code of the player that a folder belongs to: it is the
// data folder, or lies under that folder's Resources or StreamingAssets.
func (s *Set) CodeNear(folder string) Code {
	return once(&s.code, folder, func() Code {
		code := codeIn(folder)
		rest, err := filepath.Abs(folder)
		for up := ".."; err == nil && errors.Is(code.Err, ErrNoCode) && rest != filepath.Dir(rest); up = filepath.Join(up, "..") {
			if name := filepath.Base(rest); name == "Resources" || name == "StreamingAssets" {
				code = codeIn(filepath.Join(folder, up))
			}
			rest = filepath.Dir(rest)
		}
		return code
	})
}

func codeIn(data string) Code {
	managed := filepath.Join(data, "Managed")
	if library, err := scriptlayout.OpenFolder(managed); err == nil && !library.IsEmpty() {
		return Code{Library: library}
	}
	if !exists(filepath.Join(data, "il2cpp_data")) && !exists(filepath.Join(managed, "Metadata", il2cppMetadata)) {
		return Code{Err: ErrNoCode}
	}
	if absolute, err := filepath.Abs(data); err == nil {
		backup := filepath.Join(data, "..", strings.TrimSuffix(filepath.Base(absolute), "_Data")+il2cppBackup, "Managed")
		if library, err := scriptlayout.OpenFolder(backup); err == nil && !library.IsEmpty() {
			return Code{Library: library}
		}
	}
	return Code{Err: ErrIL2CPP}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsCode reports whether an entry of a container shows it to hold a player's code.
func IsCode(name string) bool { return scriptlayout.IsDLL(name) || path.Base(name) == il2cppMetadata }

// CodeInside returns the code in a container, such as an .apk. If it has some,
// the container stays open as long as the set lives.
func (s *Set) CodeInside(file string) Code {
	return once(&s.code, file, func() Code {
		container, err := bundle.Open(file)
		if err != nil {
			return Code{Err: err}
		}
		library, why := scriptlayout.NewLibrary(file), ErrNoCode
		for entry, err := range container.Leaves() {
			switch folder, name := path.Split(entry.Path()); {
			case err != nil:
			case name == il2cppMetadata:
				why = ErrIL2CPP
			case scriptlayout.IsDLL(name) && (folder == "" || path.Base(folder) == "Managed"):
				library.Add(name, entry)
			}
		}
		if library.IsEmpty() {
			_ = container.Close() // it was only read
			return Code{Err: why}
		}
		return Code{Library: library}
	})
}

type scriptKey struct {
	code    Code
	name    typetree.ManagedType
	hash    typetree.Hash
	version unityver.Version
}

// Script returns the layout that the code gives a script, and whether the stored
// hash confirms it. Where the hash does not decide, fits does.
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
