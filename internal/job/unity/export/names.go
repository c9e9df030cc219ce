package export

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/assets"
)

// An assetPath is the path that a game loads an object by.
type assetPath struct {
	path   string
	shared bool // other objects have it too, as the meshes of one model do
}

// assetPaths collects the m_Container of each AssetBundle and ResourceManager.
type assetPaths struct {
	build     *assets.Build
	byFile    map[string]map[int64]assetPath
	hasPlayer bool // a ResourceManager has been read, or looked for
}

func newAssetPaths(build *assets.Build) *assetPaths {
	return &assetPaths{build: build, byFile: map[string]map[int64]assetPath{}}
}

// of returns the paths of a file's objects, by ID. Call it for each file in turn,
// since one may name the objects of a later one.
func (a *assetPaths) of(file *assets.File, needed bool) (paths map[int64]assetPath, err error) {
	inBundle := false
	for o := range file.Objects() {
		switch {
		case o.Class == classid.AssetBundle && needed:
			inBundle, err = true, cmp.Or(err, a.add(o, "", "second.asset"))
		case o.Class == classid.ResourceManager:
			a.hasPlayer, err = true, cmp.Or(err, a.addResources(o))
		}
	}
	name := path.Base(file.Name)
	isScene := strings.HasPrefix(name, "CAB-") || strings.HasPrefix(name, "BuildPlayer-")
	if needed && !inBundle && !isScene && !a.hasPlayer {
		a.findPlayer()
	}
	paths = a.byFile[file.String()]
	delete(a.byFile, file.String())
	return paths, err
}

// findPlayer looks ahead for the ResourceManager, which may come after the files that it names.
func (a *assetPaths) findPlayer() {
	a.hasPlayer = true
	for file, err := range a.build.Files() {
		if err != nil {
			continue
		}
		for o := range file.Objects() {
			if o.Class == classid.ResourceManager {
				_ = a.addResources(o) // reported in that file's turn
				return
			}
		}
	}
}

func (a *assetPaths) addResources(manager *assets.Object) error {
	return a.add(manager, "Resources/", "second")
}

func (a *assetPaths) add(container *assets.Object, prefix, pointerField string) error {
	type entry struct {
		file, path string
		id         int64
	}
	var entries []entry
	users := map[string]int{}
	for pair := range container.Field("m_Container").All() {
		name, nameErr := pair.Field("first").Text()
		target, targetErr := pair.Field(pointerField).Pointer()
		if err := cmp.Or(nameErr, targetErr); err != nil {
			return err
		}
		// An asset whose file is not at hand is not being exported either.
		if file, err := container.File.External(target.FileID); err == nil && name != "" && !target.IsNull() {
			entries = append(entries, entry{file.String(), prefix + name, target.PathID})
			users[prefix+name]++
		}
	}
	for _, e := range entries {
		if a.byFile[e.file] == nil {
			a.byFile[e.file] = map[int64]assetPath{}
		}
		a.byFile[e.file][e.id] = cmp.Or(a.byFile[e.file][e.id], assetPath{e.path, users[e.path] > 1})
	}
	return nil
}

// fileName returns the path wanted for an object's file. The folder makes it safe and unique.
func fileName(s subject, asset assetPath, out output) string {
	name := baseName(s)
	if asset.path == "" {
		return classFolder(s.object) + name + out.ext
	}
	folder, stem := path.Split(asset.path)
	ext := path.Ext(stem)
	if strings.EqualFold(stem, name) { // resources, and many addresses, have no extension
		ext = ""
	}
	stem = strings.TrimSuffix(stem, ext)
	switch {
	case strings.EqualFold(stem, name):
		stem = name // bundles store their paths in lower case
		if asset.shared && s.object.Class == classid.Sprite {
			stem += ".sprite"
		}
	case asset.shared:
		return folder + stem + "/" + name + out.ext
	}
	if out.keepsExt && ext != "" {
		return folder + stem + ext
	}
	return folder + stem + out.ext
}

// classFolder keeps the dozens of pictures that come with the engine apart from the game's own.
func classFolder(o *assets.Object) string {
	folder := onePart(o.TypeName()) + "/"
	if locate.IsBuiltIn(o.File.Name) {
		return "UnityBuiltIn/" + folder
	}
	return folder
}

// baseName returns the object's name or, if it has none, its class and ID.
func baseName(s subject) string {
	if s.name != "" {
		return onePart(s.name)
	}
	class := s.object.TypeName()
	if s.object.Class == classid.MonoBehaviour {
		script, _ := s.object.Script()
		class = cmp.Or(script.Class, class)
	}
	return onePart(class) + "_" + strconv.FormatInt(s.object.ID, 10)
}

func onePart(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "/", "_"), "\\", "_")
}
