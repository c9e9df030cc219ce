package index

import (
	"os"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/job/index"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
)

// An impliedReference is one that the engine follows by names alone.
type impliedReference struct{ to, kind string }

func (p *project) implied(name string) (all []impliedReference) {
	for _, owned := range p.layout.OwnedBy(name) {
		all = append(all, impliedReference{owned.Name, string(owned.How)})
	}
	for _, variant := range p.localized[strings.ToLower(name)] {
		all = append(all, impliedReference{variant, "localized"})
	}
	return all
}

// find returns the file of a package, or nil. The search path would also offer the cooked copies in a project.
func (p *project) find(name string) *search.File {
	if file := p.byName[strings.ToLower(name)]; file != nil {
		return file
	}
	file, _ := p.path.Find(name)
	return file
}

func (p *project) linker(files []index.FileRow) func(key string, from index.FileRow) int64 {
	byInput := make(map[string]int64, len(files))
	for _, f := range files {
		byInput[f.Input] = f.Row
	}
	rows, byName := make(map[*search.File]int64, len(files)), make(map[string]int64, len(files))
	for i := range p.items {
		if it := &p.items[i]; it.isPackage() {
			rows[it.file.File] = byInput[strings.ToValidUTF8(it.Path, "\uFFFD")]
		}
	}
	isOutside := p.outside()
	return func(name string, _ index.FileRow) int64 {
		row, known := byName[name]
		if !known {
			if row = rows[p.find(name)]; row == 0 && isOutside(name) {
				row = index.Unchecked
			}
			byName[name] = row
		}
		return row
	}
}

// outside returns a test of whether a package that the input lacks may well be elsewhere:
// in another mount, or in the rest of the project or game that the input is a part of.
func (p *project) outside() func(name string) bool {
	widen := sync.OnceFunc(func() {
		if info, err := os.Stat(p.source); err == nil {
			p.path.AddSurroundings(p.source, info.IsDir())
		}
	})
	return func(name string) bool {
		// Before UE4, Core and Engine are what /Engine is since.
		if p.layout.LacksMount(name) || upk.IsHashName(name) || name == "core" || name == "engine" {
			return true
		}
		if len(p.projects) > 0 { // it is whole
			return false
		}
		widen()
		return p.find(name) != nil
	}
}
