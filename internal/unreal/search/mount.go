package search

import (
	"os"
	"path"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/mounts"
	"github.com/assetlens/assetlens/internal/unreal/zen"
)

// From UE4 on a package is named by a mount and a path below it. The Content
// folder of the project is /Game, the engine's is /Engine, and a plugin's has
// the plugin's name.

const content = "/content/"

func (f *File) mountAt(mount, rel string) {
	if mount != "" {
		f.mounted = path.Join("/", mount, withoutExtension(rel))
	}
}

// splitAtContent returns the folder that holds the last Content folder in full, and the path below that.
func splitAtContent(full string) (owner, below string, ok bool) {
	at := strings.LastIndex(mounts.Lower(full), content)
	if at < 0 {
		return "", "", false
	}
	return full[:at], full[at+len(content):], true
}

// levelsBelowContent returns how far a folder lies inside a Content folder, or -1.
func levelsBelowContent(folder string) int {
	if _, below, ok := splitAtContent(folder + "/"); ok {
		return strings.Count(below, "/")
	}
	return -1
}

// findPluginOnDisk looks beside a file's Content folder, which may be all that was added.
func (p *Path) findPluginOnDisk(full string) {
	owner, _, ok := splitAtContent(full)
	key := strings.ToLower(owner)
	if _, seen := p.plugins[key]; !ok || seen {
		return
	}
	p.plugins[key] = ""
	entries, _ := os.ReadDir(owner) // without the file, the folder's name serves
	for _, e := range entries {
		if hasExtension(e.Name(), pluginExtension) {
			p.plugins[key] = withoutExtension(e.Name())
		}
	}
}

// mountOf returns the mount of the Content folder in owner.
func (p *Path) mountOf(owner string) string {
	lower := strings.ToLower(owner)
	switch {
	case p.plugins[lower] != "":
		return p.plugins[lower]
	case strings.Contains(lower, "/plugins/"):
		return path.Base(owner)
	case path.Base(lower) == "engine":
		return "Engine"
	}
	return "Game"
}

// Name returns the name by which other packages refer to the file.
func (p *Path) Name(f *File) string {
	if f.mounted != "" {
		return p.NameByPlace(f)
	}
	return f.zenName(p.NameByPlace(f))
}

// NameByPlace is [Path.Name] as far as the file's place tells. It reads nothing.
func (p *Path) NameByPlace(f *File) string {
	if !hasModernExtension(f.Path) {
		return f.PackageName()
	}
	if f.mounted != "" {
		return f.mounted
	}
	if owner, below, ok := splitAtContent(f.fullPath()); ok {
		return path.Join("/", p.mountOf(owner), withoutExtension(below))
	}
	return f.PackageName()
}

// hasName reports whether the file is the package with a UE4 name.
func (p *Path) hasName(f *File, name string) bool {
	if f.mounted != "" {
		return strings.EqualFold(f.mounted, name)
	}
	if _, chunk, ok := f.chunk(); ok {
		return chunk.ID().Owner() == zen.Hash(name) && chunk.ID().Index() == 0 && (f.ref.in == nil || !f.ref.replacedByID())
	}
	mount, tail, _ := strings.Cut(name[1:], "/")
	full := withoutExtension(f.fullPath())
	cut := len(full) - len("/"+tail)
	if cut < 0 || !strings.EqualFold(full[cut:], "/"+tail) {
		return false
	}
	above := full[:cut]
	owner, below, inContent := splitAtContent(above + "/")
	if inContent && below == "" {
		return strings.EqualFold(p.mountOf(owner), mount)
	}
	// Files that were copied out of their project keep their folders at best.
	return !inContent && (strings.EqualFold(mount, "Game") || strings.EqualFold(mount, path.Base(above)))
}
