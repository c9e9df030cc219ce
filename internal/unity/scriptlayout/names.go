package scriptlayout

import (
	"strings"

	"golang.org/x/crypto/md4" //nolint:staticcheck // Unity's choice of hash; it secures nothing

	"github.com/assetlens/assetlens/pkg/typetree"
)

// IDs returns the two script IDs that files may store for a class: versions
// differ in whether the name of its assembly ends in .dll.
func IDs(name typetree.ManagedType) (ids [2]typetree.Hash) {
	digest := md4.New()
	digest.Write([]byte(name.Class + name.Namespace + TrimDLL(name.Assembly)))
	digest.Sum(ids[0][:0])
	digest.Write([]byte(".dll"))
	digest.Sum(ids[1][:0])
	return ids
}

// Named returns the class with a script ID. The first call reads every
// assembly that can hold scripts, so it is for when a MonoScript is not at hand.
func (l *Library) Named(id typetree.Hash) (typetree.ManagedType, bool) {
	l.index.Do(func() {
		l.byID = map[typetree.Hash]typetree.ManagedType{}
		for _, assembly := range l.Assemblies() {
			if IsRuntime(assembly) {
				continue
			}
			names, _ := l.Classes(assembly) // one that cannot be read names nothing
			for _, name := range names {
				for _, id := range IDs(name) {
					l.byID[id] = name
				}
			}
		}
	})
	name, ok := l.byID[id]
	return name, ok
}

// IsRuntime reports whether an assembly is part of .NET.
func IsRuntime(assembly string) bool {
	return assembly == "mscorlib" || assembly == "netstandard" || within(assembly, "System") || strings.HasPrefix(assembly, "Mono.")
}
