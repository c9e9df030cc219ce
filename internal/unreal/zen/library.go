package zen

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/mounts"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
)

// A Library opens containers, and the others of their game when an import leads
// there. Each is read once. Set its fields before use; it is then safe for concurrent use.
type Library struct {
	utoc.Options

	mutex   sync.Mutex
	volumes map[string]*Volume   // by absolute path
	named   []*Volume            // in the order in which they were asked for
	games   map[string][]*Volume // by the absolute path of a folder
	globals map[string]string    // the global.utoc above a folder of loose packages

	headers     map[headerKey]*target
	headerBytes int64
}

// A Volume is a container among the others of its game.
type Volume struct {
	library *Library
	path    string
	level   int
	named   atomic.Bool // it was asked for, and not only found nearby

	opened       atomic.Pointer[utoc.Container]
	container    func() (*utoc.Container, error)
	scripts      func() (scripts, error)
	store        func() (store, error)
	storeVersion func() int
}

// Open opens the container at path. It stays open until the library is closed. Errors name the file.
func (l *Library) Open(path string) (*Volume, error) {
	v := l.volume(path)
	if _, err := v.container(); err != nil {
		return nil, err
	}
	if !v.named.Swap(true) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.named = append(l.named, v)
	}
	return v, nil
}

func (l *Library) namedVolumes() []*Volume {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.named)
}

// Close releases every container. No read may be under way.
func (l *Library) Close() (err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, v := range l.volumes {
		if c := v.opened.Load(); c != nil {
			err = errors.Join(err, c.Close())
		}
	}
	l.volumes, l.named, l.games, l.globals, l.headers = nil, nil, nil, nil, nil
	return err
}

// remember returns what one of the library's maps has for a key, and finds it on first use.
// It does so without the lock, so find may be called more than once.
func remember[V any](l *Library, cache *map[string]V, key string, find func() V) V {
	l.mutex.Lock()
	value, known := (*cache)[key]
	l.mutex.Unlock()
	if known {
		return value
	}
	found := find()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if value, known = (*cache)[key]; known {
		return value
	}
	if *cache == nil {
		*cache = map[string]V{}
	}
	(*cache)[key] = found
	return found
}

func (l *Library) volume(path string) *Volume {
	key, err := filepath.Abs(path)
	if err != nil {
		key = path
	}
	return remember(l, &l.volumes, key, func() *Volume {
		v := &Volume{library: l, path: path, level: mounts.PatchLevel(path)}
		v.container, v.scripts = sync.OnceValues(v.open), sync.OnceValues(v.readScripts)
		v.store, v.storeVersion = sync.OnceValues(v.readStore), sync.OnceValue(v.readStoreVersion)
		return v
	})
}

func (v *Volume) open() (*utoc.Container, error) {
	c, err := utoc.Open(v.path, v.library.Options)
	if err == nil {
		v.opened.Store(c)
	}
	return c, err
}

// Container returns the tables of a volume that [Library.Open] returned.
func (v *Volume) Container() *utoc.Container { return v.opened.Load() }

// readScripts opens the container for itself, so that a library that has only read loose packages needs no closing.
func (v *Volume) readScripts() (scripts, error) {
	c, err := utoc.Open(v.path, v.library.Options)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	all, err := readScripts(c)
	if err != nil {
		return nil, cursor.InFile(v.path, err)
	}
	return all, nil
}

func (v *Volume) storeChunk() (utoc.Chunk, bool) {
	if chunk, ok := v.Container().First(utoc.TypeHeader); ok {
		return chunk, true
	}
	return v.Container().First(utoc.TypeHeaderUE4)
}

// readStoreVersion reads only the first block of a header that can have tens of megabytes.
func (v *Volume) readStoreVersion() int {
	chunk, ok := v.storeChunk()
	if !ok {
		return storeUnknown
	}
	r, err := chunk.Open()
	if err != nil {
		return storeUnknown
	}
	c := cursor.Load(r, r.Size(), 0, 8, "")
	if version := readStoreVersion(c); c.OK() {
		return version
	}
	return storeUnknown
}

func (v *Volume) readStore() (store, error) {
	chunk, ok := v.storeChunk()
	if !ok {
		return nil, nil
	}
	s, err := parseStore(loadChunk(chunk, "the container header"))
	if err != nil {
		return nil, cursor.InFile(v.path, fmt.Errorf("the list of imported packages: %w", err))
	}
	return s, nil
}

// searchOrder returns the containers in which v's packages find their imports: those of its game,
// then any that were named. A patch comes before v only if it was named too, so that a container that is named alone reads as itself.
func (v *Volume) searchOrder() []*Volume {
	l, folder := v.library, filepath.Dir(v.path)
	game := remember(l, &l.games, folder, func() (game []*Volume) {
		for _, path := range mounts.ContainersNear(folder) {
			game = append(game, l.volume(path))
		}
		return game
	})
	var before, after []*Volume
	for _, other := range game {
		if other.level > v.level && other.named.Load() {
			before = append(before, other)
		} else if other != v {
			after = append(after, other)
		}
	}
	// One that is also of the game is searched twice, which costs only a look-up.
	return slices.Concat(before, []*Volume{v}, after, l.namedVolumes())
}

// readHeader reads a package's header, and completes it from the container's.
// An error in that second part comes with a header that can still be used.
func (v *Volume) readHeader(chunk utoc.Chunk, data input.Sized) (h *header, storeErr, err error) {
	if h, err = readHeader(data, data.Size()); err != nil || h.layout >= layout53 {
		return h, nil, err
	}
	s, storeErr := v.store()
	if imported := s.imports(storeKeyOf(chunk)); imported != nil {
		h.imported = imported
	}
	return h, storeErr, nil
}

// A target is a package that another imports from.
type target struct {
	*header
	volume *Volume
	public map[uint64]int // its exports by their hashes
}

type headerKey struct {
	volume *Volume
	id     utoc.ChunkID
}

// target returns nil and no error if the container lacks the package.
func (v *Volume) target(id utoc.ChunkID) (*target, error) {
	c, err := v.container()
	if err != nil {
		return nil, err
	}
	chunk, ok := c.Find(id)
	if !ok {
		return nil, nil
	}
	l, key := v.library, headerKey{v, id}
	l.mutex.Lock()
	t := l.headers[key]
	l.mutex.Unlock()
	if t != nil {
		return t, nil
	}
	if t, err = v.readTarget(chunk); err != nil {
		return nil, cursor.InFile(v.path, err)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.headerBytes += t.size
	if l.headers == nil || l.headerBytes > limits.ZenHeaderCache {
		l.headers, l.headerBytes = map[headerKey]*target{}, t.size
	}
	l.headers[key] = t
	return t, nil
}

func (v *Volume) readTarget(chunk utoc.Chunk) (*target, error) {
	data, err := chunk.Open()
	if err != nil {
		return nil, err
	}
	h, _, err := v.readHeader(chunk, data)
	if err != nil {
		return nil, err
	}
	t := &target{header: h, volume: v, public: map[uint64]int{}}
	for i := range h.rows {
		if h.rows[i].isPublic() {
			t.public[h.rows[i].hash] = i
		}
	}
	return t, nil
}
