package upk

import (
	"path"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Refusal is [input.Kind.Refusal] that also knows Unreal's files without a magic number, and names the file.
func Refusal(name string, file input.Sized, kind input.Kind, wanted string) error {
	err := kind.Refusal(wanted)
	switch extension := strings.ToLower(path.Ext(name)); {
	case kind != input.Unknown:
	case extension == ".uexp":
		err = wrongKind("this is the second half of a package; name the .uasset or .umap beside it")
	case extension == ".ubulk" || extension == ".uptnl":
		err = wrongKind("this is a package's bulk data; name the .uasset or .umap beside it")
	case extension == ".ucas":
		err = wrongKind("this is the data of an IoStore container, which is not supported")
	case (extension == ".uasset" || extension == ".umap") && looksZen(file):
		err = wrongKind("this package came out of an IoStore container, and its Zen format is not supported")
	}
	return cursor.InFile(name, err)
}

type wrongKind string

func (w wrongKind) Error() string        { return string(w) }
func (w wrongKind) Is(target error) bool { return target == input.ErrWrongKind }

// looksZen knows the summary of UE5, which starts with a boolean and its size,
// and that of UE4.26, whose names follow its 64 bytes. Both have the flags fifth.
func looksZen(file input.Sized) bool {
	var words [7]uint32
	c := cursor.Load(file, file.Size(), 0, int64(4*len(words)), "a summary")
	for i := range words {
		words[i] = c.U32()
	}
	cooked := wire.PackageFlags(words[4])&wire.NoEditorData != 0
	return cooked && (words[0] <= 1 && int64(words[1]) <= file.Size() || words[6] == 64)
}
