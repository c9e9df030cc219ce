package pack

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/files/input"
)

// CheckOutputName refuses to write a package under the name of another format, or over a file of one.
// Any other extension may be a package's, since games before UE4 chose their own.
func CheckOutputName(path string) error {
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case extension == ".pak" || extension == ".utoc" || extension == ".ucas":
		return status.Usagef("%s is the name of a container, and this writes a package; write that into a folder, and make a pak of the folder", path)
	case slices.Contains(input.UnityNames, extension) || slices.Contains([]string{
		".uexp", ".ubulk", ".uptnl", ".upayload", ".usmap", ".locres", ".uproject", ".uplugin", ".ini",
		".json", ".jsonl", ".txt", ".csv", ".zip", ".apk", ".obb", ".gz", ".zst", ".png", ".wav",
	}, extension):
		return status.Usagef("%s is the name of another format, and this writes a package; name a .uasset, .umap, .u or the like", path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // there is nothing to destroy
	}
	if kind := input.KindAt(path); kind != input.Unknown && kind != input.Empty && kind != input.UnrealPackage && kind != input.LFSPointer {
		return fmt.Errorf("%s is %s, so a package will not replace it", path, kind)
	}
	return nil
}

// CheckNotInput refuses an output that is one of the inputs, under any name.
func CheckNotInput(output string, inputs ...string) error {
	if i := slices.IndexFunc(inputs, func(in string) bool { return sameFile(in, output) }); i >= 0 {
		return fmt.Errorf("%s is an input, so the package will not replace it", inputs[i])
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
