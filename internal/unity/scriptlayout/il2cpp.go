package scriptlayout

import (
	"iter"

	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/il2cpp"
)

// FromIL2CPP returns the library of an IL2CPP player, whose metadata is at place.
func FromIL2CPP(place string, assemblies []*il2cpp.Assembly) *Library {
	l := NewLibrary(place)
	l.il2cpp = true
	var modules engineModules
	for _, a := range assemblies {
		if IsEngine(a.Name) {
			modules = append(modules, a)
		}
	}
	// Files go on naming this assembly for the engine's classes, even when stripping has removed it.
	l.add("UnityEngine", func() (assembly, error) { return modules, nil })
	for _, a := range assemblies {
		var forwards engineModules
		if IsEngine(a.Name) {
			forwards = modules
		}
		l.add(a.Name+".dll", func() (assembly, error) { return compiledAssembly{a, forwards}, nil })
	}
	return l
}

// engineModules stands in for the type forwarders of UnityEngine.dll, which
// IL2CPP resolves as it compiles. It defines no class of its own.
type engineModules []*il2cpp.Assembly

func (engineModules) Class(string, string) (*dotnet.Class, error) { return nil, nil }

func (engineModules) Names() iter.Seq[dotnet.Name] { return func(func(dotnet.Name) bool) {} }

func (modules engineModules) ForwardedTo(namespace, name string) string {
	for _, module := range modules {
		if class, err := module.Class(namespace, name); class != nil || err != nil {
			return module.Name
		}
	}
	return ""
}

// compiledAssembly forwards only the engine's classes. A script that has moved
// to another assembly is missing to the player too.
type compiledAssembly struct {
	*il2cpp.Assembly
	forwards engineModules
}

func (a compiledAssembly) ForwardedTo(namespace, name string) string {
	return a.forwards.ForwardedTo(namespace, name)
}
