package pak

import (
	"cmp"
	"errors"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/bulk"
	"github.com/assetlens/assetlens/internal/unreal/mounts"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/zen"
)

// advise tells of what would make a game ignore a valid pak, which it does without a word.
func advise(r status.Reporter, target, mount string, files []file) {
	if name := strings.ToLower(target); strings.HasSuffix(name, ".pak") && !strings.HasSuffix(name, "_p.pak") {
		r.Notef("to replace a game's own files, the name must end in _P.pak")
	}
	packages := slices.DeleteFunc(slices.Clone(files), func(f file) bool {
		extension := strings.ToLower(path.Ext(f.name))
		return extension != ".uasset" && extension != ".umap"
	})
	for _, f := range packages {
		if full := path.Join(strings.ReplaceAll(mount, `\`, "/"), f.name); !isInContent(full) {
			r.Warnf("a game will not look for a package at %s, but below ../../../GAME/Content; change --mount or the folders", full)
			break
		}
	}
	warnOfDamage(r, packages)
	if zens := slices.DeleteFunc(slices.Clone(packages), file.isClassic); len(zens) > 0 {
		r.Warnf("a game loads Zen packages only from IoStore containers, so it will not load %s of this pak, such as %s",
			textfmt.Count(len(zens), "package"), zens[0].name)
	} else if len(packages) > 0 {
		WarnOfIoStore(r, target)
	}
}

// warnOfDamage names the packages that are cut or lack their .uexp, since the pak gives them a valid hash.
// It refuses none, for a game may have changed the format, and a patch may leave a part to its base.
func warnOfDamage(r status.Reporter, packages []file) {
	for _, f := range packages {
		if err := f.checkPackage(); errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, upk.ErrNoExportData) {
			r.Warnf("packed as it is: %v", cursor.InFile(f.path, err))
		}
	}
}

func (f file) checkPackage() error {
	p, err := upk.Open(upk.Place{Path: f.path}, 0)
	if err != nil {
		return err
	}
	defer p.Close()
	if p.LacksExportData() {
		return upk.ErrNoExportData
	}
	for i := range p.Exports {
		if err := p.CheckExport(i); err != nil {
			return err
		}
	}
	payloads := bulk.NewReader(p)
	defer payloads.Close()
	return cmp.Or(bulk.CheckPackage(p), payloads.CheckSiblings())
}

// isInContent reports whether a path lies in the Content folder of a project or plugin.
func isInContent(full string) bool {
	return strings.Contains(strings.TrimLeft(strings.ToLower(full), "./"), "/content/")
}

func (f file) isClassic() bool {
	opened, err := input.OpenRaw(f.path)
	if err != nil {
		return true
	}
	defer opened.Close()
	return !zen.Recognise(opened, opened.Size())
}

// WarnOfIoStore warns if the pak at name lies among a game's IoStore containers.
func WarnOfIoStore(r status.Reporter, name string) {
	if containers := mounts.ContainersNear(filepath.Dir(name)); len(containers) > 0 {
		r.Warnf("this game has IoStore containers, such as %s, so it may not load packages from a pak; other files still load",
			filepath.Base(containers[0]))
	}
}
