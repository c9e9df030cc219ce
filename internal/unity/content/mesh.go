package content

import (
	"errors"

	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/media/mesh"
	"github.com/assetlens/assetlens/internal/unity/meshdata"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Mesh returns the geometry of a Mesh.
func Mesh(o *assets.Object) (*mesh.Mesh, error) {
	vertices, err := readAll(streamed(o))
	if err != nil && !errors.Is(err, mediaerr.ErrEmpty) {
		return nil, err
	}
	m, err := meshdata.Read(meshdata.Source{
		Value: o.Value(), Version: unityver.Parse(o.File.EngineVersion()), BigEndian: o.File.BigEndian, Streamed: vertices,
	})
	if err == nil && len(m.Positions) == 0 {
		return nil, mediaerr.ErrEmpty
	}
	return m, err
}
