package assets

import "github.com/assetlens/assetlens/internal/unity/typesource"

// Types finds type trees for files that carry none, which is nearly every
// shipped player. It reads each source once and is safe for concurrent use, so
// one can serve any number of builds.
//
// With or without one, a [Build] knows the engine's common classes, and uses the
// code of the player that a file belongs to. Unless [TypeSources] says otherwise,
// it also uses the sources that the environment variable ASSETLENS_TYPES lists,
// and those in assetlens/types under [os.UserConfigDir].
type Types struct{ handle }

// handle keeps the name of the embedded field unexported.
type handle = typesource.Handle

var _ typesource.Holder = &Types{handle: handle{}}

// TypeSources says where type trees come from. Every field may be empty.
type TypeSources struct {
	// Paths name TPK class databases, .typetreedata archives, and files, bundles
	// and folders whose trees are borrowed by hash.
	Paths []string
	// Managed is the folder of the assemblies that define the scripts, or an
	// IL2CPP player: its folder, its app package or its WebGL data.
	Managed string
	// UnityVersion, such as 2022.3.10f1, replaces the version that files state.
	UnityVersion string
	// IgnoreConfigured leaves out the sources in ASSETLENS_TYPES and in the user's
	// configuration folder, so that results are the same on every machine.
	IgnoreConfigured bool
}

// Load reads the sources. A path that holds no trees is an error.
func (s TypeSources) Load() (*Types, error) {
	set, err := typesource.Load(s.Paths, s.Managed, s.UnityVersion)
	if err != nil {
		return nil, err
	}
	if s.IgnoreConfigured {
		set.IgnoreConfigured()
	}
	types := new(Types)
	typesource.Attach(types, set)
	return types, nil
}

// WithTypes supplies the trees that files lack.
func WithTypes(types *Types) Option { return func(b *Build) { b.types = types } }

func (f *File) typeSources() *typesource.Set { return typesource.Of(f.member.source.build.types) }
