package upk

import (
	"path"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/filekind"
)

// Refusal is [filekind.Kind.Refusal] that also knows Unreal's files without a magic number, and names the file.
func Refusal(name string, kind filekind.Kind, wanted string) error {
	err := kind.Refusal(wanted)
	switch extension := strings.ToLower(path.Ext(name)); {
	case kind != filekind.Unknown:
	case extension == ".uexp":
		err = wrongKind("this is the second half of a package; name the .uasset or .umap beside it")
	case extension == ".ubulk" || extension == ".uptnl":
		err = wrongKind("this is a package's bulk data; name the .uasset or .umap beside it")
	case extension == ".ucas":
		err = wrongKind("this is the data of an IoStore container; name the .utoc beside it")
	}
	return cursor.InFile(name, err)
}

type wrongKind string

func (w wrongKind) Error() string        { return string(w) }
func (w wrongKind) Is(target error) bool { return target == filekind.ErrWrongKind }
