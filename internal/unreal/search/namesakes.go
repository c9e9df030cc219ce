package search

import (
	"cmp"
	"strings"
)

// namesakes are the files whose paths end alike, in the order of the search path.
type namesakes struct {
	files    []*File
	byFolder map[string]*namesakes // by the next folder up, in lower case; made when first needed
}

func addTo(groups map[string]*namesakes, name string, f *File) {
	key := strings.ToLower(name)
	if groups[key] == nil {
		groups[key] = &namesakes{}
	}
	groups[key].files, groups[key].byFolder = append(groups[key].files, f), nil
}

// in returns those that have a folder so many levels above them.
func (n *namesakes) in(folder string, levels int) *namesakes {
	if n.byFolder == nil {
		n.byFolder = map[string]*namesakes{}
		for _, f := range n.files {
			if parts := strings.Split(cmp.Or(f.mounted, f.fullPath()), "/"); levels < len(parts) {
				addTo(n.byFolder, parts[len(parts)-1-levels], f)
			}
		}
	}
	return n.byFolder[strings.ToLower(folder)]
}

// candidates returns the files that may be the package with a name. A project can have thousands of
// one file name, which their folders tell apart. The files are indexed on first use, since a dump seldom looks one up.
func (p *Path) candidates(name string) []*File {
	const few = 8
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.byBase == nil {
		p.byBase = map[string]*namesakes{}
	}
	for _, f := range p.files[p.indexed:] {
		addTo(p.byBase, f.PackageName(), f)
	}
	p.indexed = len(p.files)
	parts := strings.Split(name, "/")
	last := len(parts) - 1
	found := p.byBase[strings.ToLower(parts[last])]
	// The first two parts are the empty one before the slash, and the mount, which is no folder.
	for at := last - 1; at >= 2 && found != nil && len(found.files) > few && parts[0] == ""; at-- {
		found = found.in(parts[at], last-at)
	}
	if found == nil {
		return nil
	}
	return found.files
}
