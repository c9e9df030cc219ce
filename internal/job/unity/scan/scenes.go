package scan

import (
	"strconv"

	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Scene is a scene that is built into a player.
type Scene struct {
	Path string // in the project
	File string // such as level0
}

// Scenes returns the scenes that a BuildSettings object lists, given the name of its file.
// Up to Unity 5.2 the first scene shares mainData with the settings, and level0 is the second.
func Scenes(settings typetree.Value, holder string) []Scene {
	var files []string
	if locate.Key(holder) == "maindata" {
		files = append(files, "mainData")
	}
	var scenes []Scene
	for _, field := range []string{"scenes", "levels"} {
		for element := range settings.Field(field).All() {
			path, err := element.Text()
			if err != nil {
				break
			}
			files = append(files, "level"+strconv.Itoa(len(scenes)))
			scenes = append(scenes, Scene{path, files[len(scenes)]})
		}
	}
	return scenes
}
