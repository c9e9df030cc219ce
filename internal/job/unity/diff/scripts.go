package diff

import (
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// scriptFinder names the scripts of one side. Inputs are opened one at a time, but
// Addressables keeps every MonoScript in one bundle, so it also looks in the whole build.
type scriptFinder struct {
	root string
	open scan.Opener

	opening sync.Once
	build   *assets.Build // nil until it is needed, or if it does not open
	anyFile *assets.File  // of build; may be nil
	files   sync.Map      // an external's path to *assets.File, which may be nil
}

func (s *scriptFinder) openBuild() {
	build, err := s.open.OrPlain()(s.root)
	if err != nil {
		return
	}
	s.build = build
	for file := range build.Files() {
		if file != nil {
			s.anyFile = file
			return
		}
	}
}

func (s *scriptFinder) close() {
	if s.build != nil {
		_ = s.build.Close() // nothing was written, so nothing is lost
	}
}

// of returns the class of a script's object, or the zero value.
func (s *scriptFinder) of(o *assets.Object) typetree.ManagedType {
	script := label.Script(o)
	if script.Class != "" || o.Class != classid.MonoBehaviour {
		return script
	}
	p, err := o.Field("m_Script").Pointer()
	if err != nil || p.FileID < 1 || int(p.FileID) > len(o.File.Tables.Externals) {
		return script
	}
	if file := s.file(o.File.Tables.Externals[p.FileID-1].Path); file != nil {
		if target := file.Object(p.PathID); target != nil && target.Class == classid.MonoScript {
			script, _ = typesource.ScriptName(target.Value()) // damage is reported where that file is compared
		}
	}
	return script
}

func (s *scriptFinder) file(path string) (file *assets.File) {
	// A player's files have common names, so only a bundle's is looked for from afar.
	if !strings.HasPrefix(path, "archive:") {
		return nil
	}
	if known, ok := s.files.Load(path); ok {
		return known.(*assets.File)
	}
	s.opening.Do(s.openBuild)
	if s.anyFile != nil {
		file, _ = s.anyFile.Sibling(path)
	}
	s.files.Store(path, file)
	return file
}
