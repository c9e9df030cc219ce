package pak

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/mounts"
	"github.com/assetlens/assetlens/internal/unreal/zen"
)

// A mod is a pak that was written.
type mod struct {
	folder, target, mount string
	names                 []string
}

// advise tells of what would make a game ignore a valid pak, which it does without a word.
func advise(r status.Reporter, m mod) {
	packages := slices.DeleteFunc(slices.Clone(m.names), func(name string) bool {
		extension := strings.ToLower(path.Ext(name))
		return extension != ".uasset" && extension != ".umap"
	})
	if strings.HasSuffix(strings.ToLower(m.target), ".pak") && !strings.HasSuffix(strings.ToLower(m.target), "_p.pak") {
		r.Notef("to replace a game's own files, the name must end in _P.pak")
	}
	if i := slices.IndexFunc(packages, m.isMisplaced); i >= 0 {
		r.Warnf("a game will not look for a package at %s, but below ../../../GAME/Content; change --mount or the folders",
			path.Join(m.mount, packages[i]))
	}
	if zens := slices.DeleteFunc(slices.Clone(packages), m.isClassic); len(zens) > 0 {
		r.Warnf("a game loads Zen packages only from IoStore containers, so it will not load %s of this pak, such as %s",
			textfmt.Count(len(zens), "package"), zens[0])
	} else if len(packages) > 0 {
		WarnOfIoStore(r, m.target)
	}
}

// isMisplaced reports whether a package lies in the Content folder of no project or plugin.
func (m mod) isMisplaced(name string) bool {
	full := strings.ToLower(path.Join(strings.ReplaceAll(m.mount, `\`, "/"), name))
	return !strings.Contains(strings.TrimLeft(full, "./"), "/content/")
}

func (m mod) isClassic(name string) bool {
	file, err := input.OpenRaw(filepath.Join(m.folder, filepath.FromSlash(name)))
	if err != nil {
		return true
	}
	defer file.Close()
	return !zen.Recognise(file, file.Size())
}

// WarnOfIoStore warns if the pak at name lies among a game's IoStore containers.
func WarnOfIoStore(r status.Reporter, name string) {
	if containers := mounts.ContainersNear(filepath.Dir(name)); len(containers) > 0 {
		r.Warnf("this game has IoStore containers, such as %s, so it may not load packages from a pak; other files still load",
			filepath.Base(containers[0]))
	}
}
