package search

import (
	"path"
	"slices"
	"strings"
)

// Ownership says why the engine loads a package with a map that does not list it.
type Ownership string

// The values are shown to users.
const (
	ExternalActor  Ownership = "external actor"
	ExternalObject Ownership = "external object"
	GeneratedCell  Ownership = "generated cell"
)

// Owner returns the map to which a package belongs by its name alone, or "". It follows
// ULevel::GetExternalActorsPath: the actors of /Game/Dir/Map are two folders below
// /Game/__ExternalActors__/Dir/Map. The cooker puts its cells in /Game/Dir/Map/_Generated_.
func Owner(name string) (string, Ownership) {
	if !strings.HasPrefix(name, "/") || !strings.Contains(name, "/_") {
		return "", ""
	}
	parts := strings.Split(name[1:], "/")
	if at := slices.IndexFunc(parts, func(part string) bool { return strings.EqualFold(part, "_Generated_") }); at > 1 {
		return "/" + path.Join(parts[:at]...), GeneratedCell
	}
	const below = 3 // two folders and the package
	if len(parts) <= 2+below {
		return "", ""
	}
	mount, level := parts[0], parts[2:len(parts)-below]
	// A plugin adds actors to a map of the game through a content bundle or an external data layer.
	if len(level) > 2 && (level[0] == "ContentBundle" || level[0] == "EDL") {
		mount, level = "Game", level[2:]
	}
	switch strings.ToLower(parts[1]) {
	case "__externalactors__":
		return path.Join("/", mount, path.Join(level...)), ExternalActor
	case "__externalobjects__":
		return path.Join("/", mount, path.Join(level...)), ExternalObject
	}
	return "", ""
}

// Owned is a package that a map owns.
type Owned struct {
	Name string
	How  Ownership
}

// Layout is what the names of a set of packages tell. Its zero value is empty.
type Layout struct {
	owned  map[string][]Owned // by the map's name, in lower case
	mounts map[string]bool    // in lower case
}

// Add takes note of a package by its name.
func (l *Layout) Add(name string) {
	if l.mounts == nil {
		l.owned, l.mounts = map[string][]Owned{}, map[string]bool{}
	}
	mount := Mount(name)
	if mount == "" {
		mount = "/Game" // a file outside any Content folder may stand for one of its packages
	}
	l.mounts[strings.ToLower(mount)] = true
	if owner, how := Owner(name); owner != "" {
		key := strings.ToLower(owner)
		l.owned[key] = append(l.owned[key], Owned{name, how})
	}
}

// OwnedBy returns the packages that a map owns, in the order in which they were added.
func (l *Layout) OwnedBy(name string) []Owned { return l.owned[strings.ToLower(name)] }

// LacksMount reports whether a name lies in a mount that has none of the packages.
func (l *Layout) LacksMount(name string) bool {
	mount := Mount(name)
	return mount != "" && !l.mounts[strings.ToLower(mount)]
}

// Mount returns the first folder of a package's name, such as /Engine. A name from before UE4 has none.
func Mount(name string) string {
	if !strings.HasPrefix(name, "/") {
		return ""
	}
	first, _, _ := strings.Cut(name[1:], "/")
	return name[:1+len(first)]
}

// Layout returns the layout of the path's UE4 and UE5 packages. It reads no file.
func (p *Path) Layout() *Layout {
	l := &Layout{}
	for _, f := range p.files {
		if hasModernExtension(f.Path) && !f.deleted() {
			l.Add(p.NameByPlace(f))
		}
	}
	return l
}
