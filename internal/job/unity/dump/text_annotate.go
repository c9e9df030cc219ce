package dump

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// appendNote puts a note at the end of the line that dst ends with.
func appendNote(dst []byte, note string) []byte {
	return append(append(append(dst[:len(dst)-1], "  // "...), note...), '\n')
}

// annotator is a [textVisitor] that says what each pointer points at.
type annotator struct {
	*textVisitor
	file    *assets.File
	pointer *typetree.Field // the one that is being printed, or nil
	fileID  int32
}

func (a *annotator) Begin(f *typetree.Field, count int) bool {
	a.pointer = nil
	if f.Node.IsPointer() && len(f.Fields) == 2 {
		a.pointer = f
	}
	return a.textVisitor.Begin(f, count)
}

func (a *annotator) Scalar(f *typetree.Field, bits uint64) {
	switch {
	case a.pointer == nil:
	case f == a.pointer.Fields[0]:
		a.fileID = int32(bits)
	case f == a.pointer.Fields[1] && bits != 0:
		line := fmt.Appendf(a.number(a.open(f), f.Kind, bits), " (%s)\n", f.Type)
		a.out.B = appendNote(line, target(a.file, typetree.Pointer{FileID: a.fileID, PathID: int64(bits)}))
		spill(a.out)
		return
	}
	a.textVisitor.Scalar(f, bits)
}

// target describes what a pointer of a file points at.
func target(f *assets.File, p typetree.Pointer) string {
	o, err := f.Resolve(p)
	switch {
	case p.FileID == 0 && err == nil:
		return label.Long(o)
	case p.FileID == 0:
		return "not in this file"
	case p.FileID < 0 || int(p.FileID) > len(f.Tables.Externals):
		return "in a file that is not listed"
	}
	external := f.Tables.Externals[p.FileID-1]
	name := textfmt.Safe(path.Base(cmp.Or(external.Path, external.GUID.String())))
	dangling, isDangling := errors.AsType[*assets.DanglingError](err)
	switch {
	case err == nil:
		return label.Long(o) + ", in " + name
	case locate.IsBuiltIn(external.Path):
		return "in the engine's " + name
	case !isDangling:
		return "in " + name + ", which cannot be read"
	case dangling.PathID != 0:
		return "not in " + name
	}
	return "in " + name + ", which is not at hand"
}
