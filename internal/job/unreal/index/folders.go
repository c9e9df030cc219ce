package index

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/search"
)

const projectExtension = ".uproject"

// folderOfProject returns the folder of a .uproject or .uplugin file, and any other path as it is.
func folderOfProject(source string) string {
	extension := strings.ToLower(filepath.Ext(source))
	if info, err := os.Stat(source); err == nil && !info.IsDir() && (extension == projectExtension || extension == ".uplugin") {
		return filepath.Dir(source)
	}
	return source
}

// projectsIn returns the folders that have a .uproject, the outermost first.
func projectsIn(listing *search.Listing) (folders []string) {
	for file := range listing.OnDisk() {
		if folder, name := path.Split(file.Rel); strings.EqualFold(path.Ext(name), projectExtension) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return folders
}

// isGenerated reports whether the editor or the cooker made a file of a project. Its autosaves
// and cooked copies would pass for the project's own packages.
func (p *project) isGenerated(rel string, isGameData bool) bool {
	at := slices.IndexFunc(p.projects, func(folder string) bool { return strings.HasPrefix(rel, folder) })
	if at < 0 {
		return false
	}
	folders := strings.Split(strings.ToLower(path.Dir(rel[len(p.projects[at]):])), "/")
	if isGameData && !slices.Contains([]string{"content", "plugins", "mods", "platforms"}, folders[0]) {
		return true
	}
	for _, folder := range folders {
		switch folder {
		case "saved", "intermediate", "deriveddatacache", "binaries":
			return true
		case "content":
			return false
		}
	}
	return false
}
