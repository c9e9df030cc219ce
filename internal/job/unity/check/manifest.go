package check

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/assets"
)

// missingContentFiles checks a loose content directory against its manifest, since
// no pointer leads to its root assets and scenes. pointer is its [locate.ManifestPointer].
func missingContentFiles(pointer string) []Problem {
	folder := filepath.Dir(pointer)
	if len(locate.Companions(input.Volume{}, filepath.Join(folder, "content0.archive"))) > 0 {
		return nil // the manifest and the files are in the archives
	}
	name, err := parseFile(pointer, locate.ManifestName)
	if err != nil {
		return []Problem{indirectDamage(err)}
	}
	name = filepath.Base(name)
	manifest, err := parseFile(filepath.Join(folder, name), locate.ReadManifest)
	if err != nil {
		return []Problem{absentOrDamaged(name, err)}
	}
	var problems []Problem
	for _, file := range slices.Sorted(maps.Values(manifest)) {
		path := filepath.Join(folder, filepath.Base(file))
		if input.KindAt(path) == filekind.Serialized {
			continue
		}
		if build, err := assets.Open(path); err != nil {
			problems = append(problems, absentOrDamaged(filepath.Base(file), err))
		} else {
			_ = build.Close() // it was only read
		}
	}
	return problems
}

func absentOrDamaged(name string, err error) Problem {
	if errors.Is(err, fs.ErrNotExist) {
		return missingFile(name)
	}
	return indirectDamage(err)
}

func parseFile[T any](path string, parse func(io.Reader) (T, error)) (T, error) {
	file, err := os.Open(path)
	if err != nil {
		var none T
		return none, cursor.InFile(path, errors.Unwrap(err))
	}
	defer file.Close()
	parsed, err := parse(file)
	return parsed, cursor.InFile(path, err)
}
