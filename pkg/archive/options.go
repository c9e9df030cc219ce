package archive

import (
	"io"

	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Option tells what a package's file does not say itself.
type Option func(*settings)

type settings struct {
	name     string
	release  wire.Release
	mappings *usmap.Mappings
	sidecar  input.Sized
	err      error
}

func settingsOf(options []Option) (settings, error) {
	var s settings
	for _, option := range options {
		option(&s)
	}
	return s, s.err
}

// WithName names the package, which is otherwise named after its file.
func WithName(name string) Option { return func(s *settings) { s.name = name } }

// WithEngine gives the release, such as "4.27" or "UE5_3", of a package that
// stores no version. It does not affect one that does.
func WithEngine(release string) Option {
	return func(s *settings) { s.release, s.err = wire.ParseRelease(release) }
}

// WithMappings gives the layouts that unversioned properties need.
func WithMappings(m *Mappings) Option {
	return func(s *settings) {
		if m != nil {
			s.mappings = m.layouts
		}
	}
}

// WithExportData gives [NewPackage] the .uexp of a split package. [Open] and [OpenFS] find it themselves.
func WithExportData(r io.ReaderAt, size int64) Option {
	return func(s *settings) { s.sidecar = io.NewSectionReader(r, 0, size) }
}

// Mappings are the class and struct layouts of one build of a game, from a
// .usmap file. They are safe for concurrent use.
type Mappings struct{ layouts *usmap.Mappings }

// ReadMappings reads a .usmap file of the given size, and keeps no reference to r.
func ReadMappings(r io.ReaderAt, size int64) (*Mappings, error) {
	layouts, err := usmap.Read(r, size)
	if err != nil {
		return nil, err
	}
	return &Mappings{layouts}, nil
}
