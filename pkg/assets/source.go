package assets

import (
	"io"
	"path/filepath"
	"slices"
	"sync"
	"weak"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unity/locate"
	"github.com/assetlens/assetlens/pkg/serialized"
)

// source is one file on disk.
type source struct {
	build *Build
	path  string
	in    *input.File
	kind  filekind.Kind

	list    sync.Once
	all     []*member
	byName  locate.Directory[*member]
	closers []io.Closer
	cache   sync.Map // see once
}

// member is a source's own content, or a file at any depth of its containers.
type member struct {
	source        *source
	name          string
	contained     bool
	engineVersion string // of the bundle around it
	data          io.ReaderAt
	size          int64
	// isFile reports whether this is a serialized file. Finding out may decompress.
	isFile func() (bool, error)
	verify func() error // tests the checksum that a zip archive has for it; may be nil
	err    error        // why the container at name could not be listed

	tables *serialized.File // of a file from a blob, which has no stored form to parse

	mu         sync.Mutex
	opened     weak.Pointer[File] // weak, as an app package can hold thousands
	neighbours sync.Map           // stored path to *member; see once
}

func sourceKey(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func openSource(b *Build, path string) (*source, error) {
	defer profile.Begin(profile.Open).End()
	if b.volume.FS != nil {
		path = filepath.ToSlash(path)
	}
	in, err := b.volume.Open(path)
	if err != nil {
		return nil, err
	}
	return &source{build: b, path: path, in: in, kind: filekind.Identify(in, in.Size())}, nil
}

func (s *source) close() error {
	for _, closer := range s.closers {
		_ = closer.Close() // only temporary files, which are gone either way
	}
	return s.in.Close()
}

// refusal says why the source holds nothing for us.
func (s *source) refusal() error {
	if s.kind != filekind.Serialized && s.kind != filekind.Blob && !s.kind.IsContainer() {
		return cursor.InFile(s.path, s.kind.Refusal("a Unity serialized file or bundle"))
	}
	if all := s.members(); len(all) == 1 && all[0].err != nil {
		return all[0].err
	}
	return nil
}

func (s *source) members() []*member {
	s.list.Do(func() {
		defer profile.Begin(profile.Open).End()
		switch {
		case s.kind.IsContainer():
			s.all = s.containerMembers()
		case s.kind == filekind.Blob:
			s.all = s.blobMembers()
		default:
			isFile := func() (bool, error) { return s.kind == filekind.Serialized, nil }
			s.all = []*member{{source: s, name: input.BaseName(s.path), data: s.in, size: s.in.Size(), isFile: isFile}}
		}
		listed := slices.DeleteFunc(slices.Clone(s.all), func(m *member) bool { return m.err != nil })
		s.byName = locate.NewDirectory(listed, func(m *member) string { return m.name })
	})
	return s.all
}

// eachFile reports whether the caller wants more.
func (s *source) eachFile(yield func(*File, error) bool) bool {
	for _, m := range s.members() {
		isFile, err := false, m.err
		if err == nil {
			isFile, err = m.isFile()
		}
		if err != nil && !yield(nil, err) || isFile && !yield(m.file()) {
			return false
		}
	}
	return true
}

func (m *member) String() string {
	if m.contained {
		return m.source.path + "/" + m.name
	}
	return m.source.path
}

// file parses the member, unless the result of doing so is still in use.
func (m *member) file() (*File, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.opened.Value(); f != nil {
		return f, nil
	}
	defer profile.Begin(profile.Open).End()
	tables := m.tables
	if tables == nil {
		var err error
		if tables, err = serialized.NewFile(m.data, m.size); err != nil {
			return nil, cursor.InFile(m.String(), err)
		}
	}
	f := newFile(m, tables)
	m.opened = weak.Make(f)
	return f, nil
}
