package exported

import (
	"io"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/media/texture"
)

// Pictures shares a job's threads among the pictures in progress, which bounds the bands in memory.
type Pictures struct{ inProgress atomic.Int64 }

// Write reads a picture and writes it as PNG. It may be called from any goroutine.
func (p *Pictures) Write(w io.Writer, jobs int, read func() (texture.Surface, error)) error {
	// Each gets two threads at least, in case it turns out to be the last.
	jobs = parallel.Jobs(jobs)
	share := min(jobs, max(2, jobs/int(p.inProgress.Add(1))))
	defer p.inProgress.Add(-1)
	surface, err := read()
	if err != nil {
		return err
	}
	return surface.WritePNG(w, share)
}
