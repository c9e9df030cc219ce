package input

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/files/filekind"
)

// Extensions is a list of the file extensions of one engine.
type Extensions []string

// The extensions that no other common kind of file has.
var (
	UnityNames  = Extensions{".bundle", ".unity3d", ".tj3d", ".assets", ".assetbundle", ".ab"}
	UnrealNames = Extensions{".uasset", ".umap", ".upk", ".udk", ".u", ".unr", ".utx", ".uax", ".umx", ".usx", ".ukx"}
)

func (e Extensions) claimedBy(v Volume, path string) bool {
	return slices.Contains(e, strings.ToLower(filepath.Ext(BaseName(path)))) || slices.Equal(e, UnityNames) && v.isPlayerFileAt(path)
}

// Triage returns what to report of err, which came from opening p. A file of
// another kind that was only found in a folder gives nil, unless it stands where
// an asset should be: an LFS pointer, or an empty or unknown file that is named
// like an asset. That counts as damage, so the error
// does not match [filekind.ErrWrongKind].
func (p Path) Triage(err error, names Extensions) error {
	kind, wrongKind := filekind.Refused(err)
	if !wrongKind || p.Named {
		return err
	}
	if kind == filekind.LFSPointer || names.claimedBy(p.volume, p.Path) && (kind == filekind.Empty || kind == filekind.Unknown) {
		return errors.New(err.Error())
	}
	return nil
}

// IsMisnamed reports whether an error from [Path.Triage] means that the user named
// a file that is missing or of another kind.
func IsMisnamed(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, filekind.ErrWrongKind)
}
