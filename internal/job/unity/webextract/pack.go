package webextract

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/unity/unityver"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// firstUnityFS is the oldest container format with UnityFS's layout.
const firstUnityFS = 6

// contents is what goes into a new bundle.
type contents struct {
	files    []bundle.File
	revision string
	version  int
	trailing *io.SectionReader // what followed the old bundle; nil for a folder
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
	err := p.read(r, from, to)
	if err != nil {
		return err
	}
	if options.UnityRevision == "" {
		options.UnityRevision, options.Version = p.revision, p.version
	} else if options.UnityRevision, err = cleanVersion(options.UnityRevision); err != nil {
		return err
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
		if err := bundle.Write(w, p.files, options); err != nil || p.trailing == nil {
			return err
		}
		_, err := io.Copy(w, p.trailing)
		return err
	})
	if err == nil {
		r.Notef("packed %s (%s) into %s for Unity %s",
			textfmt.Count(len(p.files), "file"), textfmt.Size(total), to, cmp.Or(options.UnityRevision, "0.0.0"))
	}
	return err
}

// cleanVersion takes the version out of whatever was pasted with it. One that
// is written as in a header stays as it is, with any suffix that a vendor gave it.
func cleanVersion(text string) (string, error) {
	const characters = "0123456789abcdefghijklmnopqrstuvwxyz.-"
	bare := !strings.ContainsFunc(text, func(r rune) bool { return !strings.ContainsRune(characters, r) })
	if text == "0.0.0" || bare && unityver.Parse(text) != 0 && unityver.Parse(text) == unityver.Find(text) {
		return text, nil
	}
	version := unityver.Find(text)
	if version == 0 {
		return "", status.Usagef("%q is not a Unity version such as 2022.3.10f1", text)
	}
	return version.String(), nil
}

func (p *contents) read(r status.Reporter, from, to string) error {
	if err := output.RefuseName(to, filekind.Bundle, strings.TrimSuffix(filepath.Clean(from), folderSuffix)); err != nil {
		return err
	}
	if _, _, isPart := input.SplitPart(to); isPart {
		return fmt.Errorf("%s: is the name of one part of a split file, and the bundle would be whole", to)
	}
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		return p.readFolder(r, from, to)
	}
	return p.readBundle(r, from)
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
	if s.Joined() > 1 {
		return fmt.Errorf("%s: holds %d bundles end to end, which a game finds by their offsets, so they cannot be packed as one", path, s.Joined())
	}
	if rest := s.Trailing(); rest.Size() > 0 {
		p.trailing = rest
		r.Warnf("%s: the %s after the bundle are kept, but their offset changes with its size", path, textfmt.Count(rest.Size(), "byte"))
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
