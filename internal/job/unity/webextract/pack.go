package webextract

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// firstUnityFS is the oldest container format with UnityFS's layout.
const firstUnityFS = 6

// contents is what goes into a new bundle.
type contents struct {
	files    []bundle.File
	revision string
	version  int
	closers  []io.Closer
}

func (p *contents) close() {
	for _, c := range p.closers {
		_ = c.Close() // it was only read
	}
	p.closers = nil
}

// Pack writes the files of a folder, or the entries of a bundle, as the bundle at to.
func Pack(ctx context.Context, from, to string, options bundle.WriteOptions, r status.Reporter) error {
	var p contents
	defer p.close()
	var err error
	if info, statErr := os.Stat(from); statErr == nil && info.IsDir() {
		err = p.readFolder(r, from, to)
	} else {
		err = p.readBundle(r, from)
	}
	if err != nil {
		return err
	}
	if options.UnityRevision == "" {
		options.UnityRevision, options.Version = p.revision, p.version
	}
	progress := r.Progress("bytes", 0)
	var total int64
	for i, f := range p.files {
		p.files[i].Content = watchedContent{f.Content, from + "/" + f.Name, progress, ctx.Err}
		total += f.Content.Size()
	}
	progress.Grow(total)
	err = output.Write(to, func(w io.Writer) error {
		// Windows cannot replace a file that is open, and the input may be the output.
		defer p.close()
		return bundle.Write(w, p.files, options)
	})
	if err == nil {
		r.Notef("packed %s (%s) into %s for Unity %s",
			textfmt.Count(len(p.files), "file"), textfmt.Size(total), to, cmp.Or(options.UnityRevision, "0.0.0"))
	}
	return err
}

func (p *contents) readBundle(r status.Reporter, path string) error {
	s, err := openSource(path)
	if err != nil {
		return err
	}
	p.closers = append(p.closers, s)
	if s.Version == 0 {
		return fmt.Errorf("%s: is a %s container, not a bundle; extract it and pack the bundles in it", path, s.Signature)
	}
	if s.Version < firstUnityFS {
		r.Warnf("%s: %s %d becomes UnityFS, which Unity loads from 5.3 on", path, s.Signature, s.Version)
	}
	if s.Offset > 0 {
		r.Warnf("%s: the %s before the bundle are left out", path, textfmt.Count(s.Offset, "byte"))
	}
	p.revision, p.version = s.UnityRevision, max(s.Version, firstUnityFS)
	for _, e := range s.Entries() {
		p.files = append(p.files, bundle.File{Name: e.Name(), Content: e, Flags: e.Flags()})
	}
	return nil
}

// watchedContent counts what is read, and names the file if reading fails.
type watchedContent struct {
	bundle.Content
	name     string
	progress *status.Progress
	stopped  func() error
}

func (w watchedContent) ReadAt(p []byte, off int64) (int, error) {
	if err := w.stopped(); err != nil {
		return 0, err
	}
	n, err := w.Content.ReadAt(p, off)
	w.progress.Add(int64(n))
	if err == io.EOF { //nolint:errorlint // io.EOF is never wrapped
		return n, err
	}
	return n, cursor.InFile(w.name, err)
}
