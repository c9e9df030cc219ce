package search

import (
	"cmp"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/unreal/mounts"
)

// mounted is a container on a search path.
type mounted struct {
	Container
	name     string // its file, as the user would type it
	root     string // its mount point as a clean path from the top of the game
	level    int    // as a patch
	stack    *stack
	packages []*File

	// beneath opens what a patch that was named alone is mounted over. It is nil for other containers.
	beneath func() *stack
}

// findBeside returns the entry for a part of one of the container's packages. A patch holds only the parts that changed.
func (m *mounted) findBeside(gamePath string) (entryRef, bool) {
	e, ok := m.stack.winner(gamePath)
	if !ok && m.beneath != nil {
		return m.beneath().find(gamePath)
	}
	return e, ok && !e.entry().Deleted
}

// openBeneath stacks the containers that a patch is mounted over, and puts none of their files on the
// path. One that cannot be opened is passed over: nobody asked for it, and its files count as absent.
func (p *Path) openBeneath(patch string) *stack {
	s := &stack{}
	for _, name := range mounts.Beneath(patch) {
		if c, err := p.OpenContainer(name); err == nil {
			s.add(c, name)
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.unlisted = append(p.unlisted, s.containers...)
	return s
}

// A stack is the containers that one game mounts, with the one that wins first.
// As in the engine's FPakPlatformFile, each file is looked up by itself, so a patch
// can replace a .uexp and leave its .uasset to the base.
type stack struct {
	containers []*mounted

	once    sync.Once
	seed    maphash.Seed
	winners map[uint64]entryRef // by a hash of the lower-case path, to spare a million strings
}

// add puts a container at the bottom.
func (s *stack) add(c Container, name string) *mounted {
	root := path.Join("/", strings.ReplaceAll(c.MountPoint(), `\`, "/"))
	m := &mounted{Container: c, name: name, root: root, level: mounts.PatchLevel(name), stack: s}
	s.containers = append(s.containers, m)
	return m
}

// entryRef is an entry of a container.
type entryRef struct {
	in    *mounted
	index int
}

func (e entryRef) entry() Entry { return e.in.Entry(e.index) }

func (e entryRef) gamePath() string { return path.Join(e.in.root, e.entry().Name) }

func (s *stack) key(gamePath string) uint64 { return maphash.String(s.seed, strings.ToLower(gamePath)) }

func (s *stack) index() {
	s.seed, s.winners = maphash.MakeSeed(), map[uint64]entryRef{}
	for _, c := range s.containers {
		for i := range c.Len() {
			e := entryRef{c, i}
			if key := s.key(e.gamePath()); s.winners[key].in == nil {
				s.winners[key] = e
			}
		}
	}
}

// winner returns the entry that decides a path. It may be a record of deletion.
func (s *stack) winner(gamePath string) (e entryRef, ok bool) {
	s.once.Do(s.index)
	e, ok = s.winners[s.key(gamePath)]
	return e, ok && strings.EqualFold(e.gamePath(), gamePath)
}

// find returns the entry that the engine would read for a path.
func (s *stack) find(gamePath string) (entryRef, bool) {
	e, ok := s.winner(gamePath)
	return e, ok && !e.entry().Deleted
}

// overridden reports whether another container replaces or deletes the entry.
func (e entryRef) overridden() bool {
	if e.in == e.in.stack.containers[0] {
		return false
	}
	winner, ok := e.in.stack.winner(e.gamePath())
	return ok && winner.in != e.in || e.replacedByID()
}

// stacksOf returns the stack for each container. Those of one folder share theirs if the folder
// looks like a game's. Other paks, such as Game-1.0.pak beside Game-1.1.pak, stand alone.
func stacksOf(containers []*stored) []*stack {
	folders, games := map[string]bool{}, map[string]*stack{}
	for _, s := range containers {
		folders[filepath.Dir(s.Rel)] = true
	}
	for _, s := range containers {
		name := strings.ToLower(absolute(s.Path.Path))
		if mounts.PatchLevel(name) > 0 || strings.Contains(name, "/paks/") || hasExtension(name, ".utoc") {
			games[gameFolder(filepath.Dir(s.Rel), folders)] = &stack{}
		}
	}
	stacks := make([]*stack, len(containers))
	for i, s := range containers {
		stacks[i] = cmp.Or(games[gameFolder(filepath.Dir(s.Rel), folders)], &stack{})
	}
	return stacks
}

// gameFolder returns the highest of the folders that is dir or lies above it.
// The engine mounts subfolders such as Paks/~mods with the containers above them.
func gameFolder(dir string, folders map[string]bool) string {
	top := dir
	for last := ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if folders[dir] {
			top = dir
		}
	}
	return top
}

// entryFS is the game's files as an entry sees them: names count from its container's mount point.
type entryFS File

func (v *entryFS) Open(name string) (fs.File, error) {
	e, ok := (*File)(v).entryNamed(name)
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	r, err := e.in.Open(e.index)
	if err != nil {
		return nil, err
	}
	return entryFile{r}, nil
}

// entryFile is read through its ReadAt and Size.
type entryFile struct{ *io.SectionReader }

func (entryFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (entryFile) Close() error               { return nil }
