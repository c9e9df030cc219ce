package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// Companions returns the containers in the same folder that the engine mounts
// together with the one at path: the archives of a content directory, or an Android
// app's .apk, .obb files and asset packs. For an app, the one with the player comes first.
func Companions(v input.Volume, path string) []string {
	switch {
	case isContentArchive(path):
		return filesBeside(v, path, isContentArchive)
	case !IsAppPackage(path):
		return nil
	}
	var players, expansions []string
	for _, other := range filesBeside(v, path, IsAppPackage) {
		if holdsPlayer(v, other) {
			players = append(players, other)
		} else {
			expansions = append(expansions, other)
		}
	}
	player := filepath.Clean(path)
	if !slices.Contains(players, player) {
		player = playerOf(path, players)
	}
	if player == "" {
		return nil
	}
	expansions = slices.DeleteFunc(expansions, func(other string) bool { return playerOf(other, players) != player })
	return append([]string{player}, expansions...)
}

// AppPlayer returns the .apk with the player if path is its .obb or asset pack, and otherwise "".
func AppPlayer(v input.Volume, path string) string {
	if !IsAppPackage(path) {
		return ""
	}
	if app := Companions(v, path); len(app) > 0 && app[0] != filepath.Clean(path) {
		return app[0]
	}
	return ""
}

func isContentArchive(path string) bool {
	return strings.HasPrefix(Key(path), "content") && strings.HasSuffix(Key(path), ".archive")
}

// IsAppPackage reports whether a file is named as a part of an Android app.
func IsAppPackage(path string) bool {
	extension := filepath.Ext(Key(path))
	return extension == ".apk" || extension == ".obb"
}

func filesBeside(v input.Volume, path string, wanted func(name string) bool) []string {
	folder := filepath.Dir(path)
	entries, _ := v.ReadDir(folder) // without a listing, the file stands alone
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && wanted(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// OpenContainer is [bundle.Open] on a volume. If done is never called, the collector closes it.
func OpenContainer(v input.Volume, path string) (container *bundle.Bundle, done func(), err error) {
	file, err := v.Open(path)
	if err != nil {
		return nil, nil, err
	}
	// Closing what was only read loses nothing.
	if container, err = bundle.NewBundle(file, file.Size()); err != nil {
		_ = file.Close()
		return nil, nil, cursor.InFile(path, err)
	}
	return container, func() { _, _ = container.Close(), file.Close() }, nil
}

func holdsPlayer(v input.Volume, path string) bool {
	archive, done, err := OpenContainer(v, path)
	if err != nil {
		return false
	}
	defer done()
	return slices.ContainsFunc(archive.Entries(), func(e *bundle.Entry) bool {
		return IsMainFile(e.Name()) || IsPlayerBundle(e.Name()) || strings.HasPrefix(e.Name(), "assets/bin/Data/Managed/")
	})
}

// playerOf returns the package that an expansion belongs to. Among several, it is the
// one with the longest name that is part of the expansion's, as Game.apk is of
// Game.main.obb. It is empty if the names do not tell.
func playerOf(expansion string, players []string) string {
	if len(players) == 1 {
		return players[0]
	}
	best, longest := "", 0
	for _, player := range players {
		stem := strings.TrimSuffix(Key(player), filepath.Ext(Key(player)))
		if len(stem) > longest && strings.Contains(Key(expansion), stem) {
			best, longest = player, len(stem)
		}
	}
	return best
}
