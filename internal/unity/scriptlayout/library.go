// Package scriptlayout works out the type tree of a script from the assemblies
// that define it, by the serialization rules of a given Unity version.
//
// The rules are those of "Script serialization" in Unity's manual. What it leaves
// open, such as type names and padding, is confirmed by the hash that each real
// player stores for a script (MonoScript.m_PropertiesHash).
package scriptlayout

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The causes for a script that the code does not have.
var (
	ErrNoAssembly = errors.New("assembly not found")
	ErrNoClass    = errors.New("class not found")
)

// MissingError reports a class that a [Library] lacks.
type MissingError struct {
	Class dotnet.Name
	Place string // of the library
	Err   error  // ErrNoAssembly or ErrNoClass
	// IL2CPP is set if the library is such a player's, whose unused code is always stripped.
	IL2CPP bool
}

func (e *MissingError) Error() string {
	if e.IL2CPP {
		return fmt.Sprintf("%s has no class %s in %s.dll; code stripping may have removed it", e.Place, e.Class.FullName(), e.Class.Assembly)
	}
	if errors.Is(e.Err, ErrNoAssembly) {
		return fmt.Sprintf("%s.dll is not in %s", e.Class.Assembly, e.Place)
	}
	return fmt.Sprintf("%s.dll has no class %s", e.Class.Assembly, e.Class.FullName())
}

func (e *MissingError) Unwrap() error { return e.Err }

// Library is a folder of assemblies, or those compiled into an IL2CPP player.
// Each is read once, when first needed. It is safe for concurrent use.
type Library struct {
	// Place says where the assemblies are, for messages.
	Place string

	il2cpp  bool
	files   map[string]*assemblyFile // by assemblyKey
	index   sync.Once
	byID    map[typetree.Hash]typetree.ManagedType
	classes sync.Map // dotnet.Name to *dotnet.Class
	decoded atomic.Int64
}

// cachedClasses bounds the decoded classes that a library keeps, at about 1 KiB each.
const cachedClasses = 1 << 14

// assembly is a .dll, or an image of IL2CPP metadata.
type assembly interface {
	// Class returns nil and no error for a class that the assembly does not define.
	Class(namespace, name string) (*dotnet.Class, error)
	ForwardedTo(namespace, name string) string
	Names() iter.Seq[dotnet.Name]
}

type assemblyFile struct {
	name string // without .dll
	load func() (assembly, error)
}

// NewLibrary returns a library without assemblies.
func NewLibrary(place string) *Library {
	return &Library{Place: place, files: map[string]*assemblyFile{}}
}

// OpenFolder lists the assemblies in a folder.
func OpenFolder(folder string) (*Library, error) { return OpenFolderOn(input.Volume{}, folder) }

// OpenFolderOn is [OpenFolder] on a volume.
func OpenFolderOn(v input.Volume, folder string) (*Library, error) {
	entries, err := v.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	l := NewLibrary(folder)
	for _, entry := range entries {
		if !entry.IsDir() && IsDLL(entry.Name()) {
			l.addFile(v, filepath.Join(folder, entry.Name()))
		}
	}
	return l, nil
}

// AddFile adds an assembly on disk. It must come before any other use of the library.
func (l *Library) AddFile(path string) { l.addFile(input.Volume{}, path) }

func (l *Library) addFile(v input.Volume, path string) {
	l.add(filepath.Base(path), func() (assembly, error) {
		in, err := v.Open(path)
		if err != nil {
			return nil, err
		}
		defer in.Close()
		return read(path, in)
	})
}

// Add is [Library.AddFile] for an assembly inside a container.
func (l *Library) Add(name string, data input.Sized) {
	l.add(name, func() (assembly, error) { return read(l.Place+"/"+name, data) })
}

func (l *Library) add(name string, load func() (assembly, error)) {
	l.files[assemblyKey(name)] = &assemblyFile{TrimDLL(name), sync.OnceValues(load)}
}

func read(path string, data input.Sized) (assembly, error) {
	a, err := dotnet.Read(data, data.Size())
	if err == nil {
		return a, nil
	}
	if kind := filekind.Identify(data, data.Size()); kind == filekind.LFSPointer || kind == filekind.Empty {
		err = kind.Refusal("a .NET assembly")
	}
	return nil, cursor.InFile(path, err)
}

// IsDLL reports whether a file name ends in .dll.
func IsDLL(name string) bool { return TrimDLL(name) != name }

// TrimDLL returns the name of an assembly, which some versions store with its extension.
func TrimDLL(name string) string {
	if extension := path.Ext(name); strings.EqualFold(extension, ".dll") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

func assemblyKey(name string) string { return strings.ToLower(TrimDLL(name)) }

// Assemblies returns the names of the assemblies, in order.
func (l *Library) Assemblies() []string {
	var names []string
	for _, key := range slices.Sorted(maps.Keys(l.files)) {
		names = append(names, l.files[key].name)
	}
	return names
}

// IsEmpty reports whether the library has no assemblies.
func (l *Library) IsEmpty() bool { return len(l.files) == 0 }

// Has reports whether the library has a file for the assembly.
func (l *Library) Has(assembly string) bool { return l.files[assemblyKey(assembly)] != nil }

// HasEngine reports whether the library has the engine's assemblies, and so is all
// of a player's code. The editor's ScriptAssemblies lacks the engine and the plug-ins.
func (l *Library) HasEngine() bool { return l.Has("UnityEngine") || l.Has("UnityEngine.CoreModule") }

// FileOf returns the path of the file that describes an assembly, for messages.
func (l *Library) FileOf(assembly string) string {
	if l.il2cpp {
		return l.Place
	}
	return filepath.Join(l.Place, assembly+".dll")
}

// Classes returns the names of the classes that an assembly defines.
func (l *Library) Classes(assembly string) ([]typetree.ManagedType, error) {
	a, err := l.assembly(dotnet.Name{Assembly: assembly})
	if err != nil {
		return nil, err
	}
	var names []typetree.ManagedType
	for name := range a.Names() {
		names = append(names, typetree.ManagedType{Class: name.Name, Namespace: name.Namespace, Assembly: assembly})
	}
	return names, nil
}

func (l *Library) assembly(of dotnet.Name) (assembly, error) {
	file := l.files[assemblyKey(of.Assembly)]
	if file == nil {
		return nil, &MissingError{of, l.Place, ErrNoAssembly, l.il2cpp}
	}
	return file.load()
}

// class finds a class, following it if it has moved to another assembly.
func (l *Library) class(name dotnet.Name) (*dotnet.Class, error) {
	if cached, ok := l.classes.Load(name); ok {
		return cached.(*dotnet.Class), nil
	}
	moved := name
	for range limits.ClassNesting {
		a, err := l.assembly(moved)
		if err != nil {
			return nil, err
		}
		class, err := a.Class(name.Namespace, name.Name)
		if err != nil {
			return nil, cursor.InFile(l.FileOf(moved.Assembly), err)
		}
		if class != nil {
			if l.decoded.Add(1)%cachedClasses == 0 {
				l.classes.Clear()
			}
			l.classes.Store(name, class)
			return class, nil
		}
		moved.Assembly = a.ForwardedTo(name.Namespace, name.Name)
		if moved.Assembly == "" {
			break
		}
	}
	return nil, &MissingError{name, l.Place, ErrNoClass, l.il2cpp}
}
