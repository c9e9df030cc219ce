package output

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
)

// IsSameFile reports whether both paths lead to one existing file.
func IsSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// RefuseInputs fails if writing to path would replace one of the inputs, under any name.
func RefuseInputs(path string, inputs ...string) error {
	if slices.ContainsFunc(inputs, func(in string) bool { return IsSameFile(path, in) }) {
		return &Error{path, errInput}
	}
	return nil
}

// RefuseName fails if the extension of path promises another format than the given
// kind. Games do give their files such names, so it accepts the extension of
// original, which the output is a new version of, and a file that is of the kind already.
func RefuseName(path string, kind filekind.Kind, original string) error {
	ext := extension(path)
	promised, promisedKind := promisedBy(ext)
	if promised == "" || promisedKind == kind || ext == extension(original) || input.KindAt(path) == kind {
		return nil
	}
	return &Error{path, fmt.Errorf("%s is the extension of %s, and this would be %s; choose another name", ext, promised, kind)}
}

func extension(path string) string { return strings.ToLower(filepath.Ext(input.BaseName(path))) }

// promisedBy returns what a file with the extension is taken for, and its kind if it has one.
func promisedBy(ext string) (noun string, kind filekind.Kind) {
	switch ext {
	case ".json", ".jsonl", ".txt", ".csv", ".html":
		return "a text file", filekind.Unknown
	case ".png", ".jpg", ".jpeg", ".wav", ".ogg", ".ttf", ".otf", ".glb":
		return "a picture, sound, font or mesh", filekind.Unknown
	case ".db":
		return "a database", filekind.Unknown
	case ".gz", ".br":
		return "a compressed file", filekind.Unknown
	case ".ress", ".resource":
		return "Unity's streamed data", filekind.Unknown
	case ".ucas", ".uexp", ".ubulk":
		return "a part of an Unreal container or package", filekind.Unknown
	case ".bundle", ".unity3d", ".assetbundle", ".ab":
		kind = filekind.Bundle
	case ".assets":
		kind = filekind.Serialized
	case ".zip", ".apk", ".aab", ".ipa", ".obb":
		kind = filekind.Zip
	case ".blob":
		kind = filekind.Blob
	case ".pak":
		kind = filekind.Pak
	case ".utoc":
		kind = filekind.Utoc
	case ".usmap":
		kind = filekind.Usmap
	case ".tpk":
		kind = filekind.TPK
	case ".dll":
		kind = filekind.Assembly
	default:
		if !slices.Contains(input.UnrealNames, ext) {
			return "", filekind.Unknown
		}
		kind = filekind.UnrealPackage
	}
	return kind.String(), kind
}
