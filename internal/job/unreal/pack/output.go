package pack

import (
	"cmp"
	"fmt"
	"os"

	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
)

// RefuseOutput fails if a package at path would replace the JSON or a file of another
// format, or have the name of one. The base is empty for a new package.
func RefuseOutput(path, jsonPath, base string) error {
	if err := cmp.Or(output.RefuseInputs(path, jsonPath), output.RefuseName(path, filekind.UnrealPackage, base)); err != nil {
		return err
	}
	kind := filekind.Unknown
	if info, err := os.Stat(path); err == nil && fsmode.IsFile(info.Mode()) {
		kind = input.KindAt(path)
	}
	switch kind {
	case filekind.Unknown, filekind.Empty, filekind.UnrealPackage, filekind.LFSPointer:
		return nil
	}
	return fmt.Errorf("%s is %s, so a package will not replace it", path, kind)
}
