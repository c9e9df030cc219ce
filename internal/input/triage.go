package input

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// Extensions are those by which a file claims to be one engine's.
type Extensions []string

// The extensions that no other common kind of file has.
var (
	UnityNames  = Extensions{".bundle", ".unity3d", ".assets", ".assetbundle", ".ab"}
	UnrealNames = Extensions{".uasset", ".umap", ".upk", ".udk", ".u", ".unr", ".utx", ".uax", ".umx", ".usx", ".ukx"}
)

// Triage returns what to report of err, which came from opening p. A file of
// another kind that was only found in a folder gives nil, unless it stands where
// an asset should be: an LFS pointer, or an empty or unknown file that is named
// like an asset. That is damage to the folder, and so no [ErrWrongKind].
func (p Path) Triage(err error, names Extensions) error {
	r, wrongKind := errors.AsType[refusal](err)
	if !wrongKind || p.Named {
		return err
	}
	claims := slices.Contains(names, strings.ToLower(filepath.Ext(BaseName(p.Path))))
	if r.kind == LFSPointer || claims && (r.kind == Empty || r.kind == Unknown) {
		return errors.New(err.Error())
	}
	return nil
}
