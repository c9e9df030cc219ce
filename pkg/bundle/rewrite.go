package bundle

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/files/spool"
)

// Rewrite writes the container to w with new content for some entries. The keys
// are as [Entry.Path] gives them, so they can reach into nested containers.
//
// The format, compression and order of entries stay, and compressed blocks
// whose data did not change keep their bytes, as does whatever lies before or
// after the container. If nothing changes, the output equals the input.
// A .zst file that [Open] unwrapped is written unwrapped.
func (b *Bundle) Rewrite(w io.Writer, replacements map[string]Content) error {
	if b.closed.Load() {
		return fs.ErrClosed
	}
	r := rewriter{replacements: replacements, used: map[string]bool{}}
	defer r.release()
	replaced, err := r.changes(b, "")
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(replacements)) {
		if !r.used[name] {
			return &fs.PathError{Op: "replace", Path: name, Err: fs.ErrNotExist}
		}
	}
	return b.write(w, replaced)
}

func (b *Bundle) write(w io.Writer, replaced map[*Entry]Content) error {
	if len(replaced) == 0 {
		return copyContent(w, b.source)
	}
	if b.wrapper == codec.None {
		return b.layout.rewrite(w, replaced)
	}
	wrapped, err := rewrap(w, b.wrapper, b.source)
	if err != nil {
		return err
	}
	if err := b.layout.rewrite(wrapped, replaced); err != nil {
		return err
	}
	return wrapped.Close()
}

type rewriter struct {
	replacements map[string]Content
	used         map[string]bool
	buffers      []*spool.Buffer
}

func (r *rewriter) release() {
	for _, b := range r.buffers {
		b.Release()
	}
}

// changes returns the new content of those entries of b that change.
func (r *rewriter) changes(b *Bundle, prefix string) (map[*Entry]Content, error) {
	replaced := map[*Entry]Content{}
	folders := r.foldersBelow(prefix)
	for _, e := range b.entries {
		path := prefix + e.name
		var content Content
		var err error
		if _, named := r.replacements[path]; named {
			content, err = r.replacement(e, path)
		} else if folders[e.name] {
			content, err = r.rewriteNested(e, path)
		}
		if err != nil {
			return nil, err
		}
		if content != nil {
			replaced[e] = content
		}
	}
	return replaced, nil
}

// foldersBelow returns the names that a container must have to lead to a replacement.
func (r *rewriter) foldersBelow(prefix string) map[string]bool {
	folders := map[string]bool{}
	for path := range r.replacements {
		rest, below := strings.CutPrefix(path, prefix)
		for i := range len(rest) {
			if below && rest[i] == '/' {
				folders[rest[:i]] = true
			}
		}
	}
	return folders
}

// replacement returns the content that was given for e, or nil if that is no change.
func (r *rewriter) replacement(e *Entry, path string) (Content, error) {
	content := r.replacements[path]
	if r.used[path] {
		return nil, fmt.Errorf("replace %s: several entries have this name", path)
	}
	r.used[path] = true
	if content == nil {
		return nil, &fs.PathError{Op: "replace", Path: path, Err: fs.ErrInvalid}
	}
	// An entry that cannot be read can still be replaced.
	if same, _ := equal(e, content); same {
		return nil, nil
	}
	return content, nil
}

// rewriteNested returns the container in e with its replacements, or nil if it does not change.
func (r *rewriter) rewriteNested(e *Entry, path string) (Content, error) {
	nested, err := e.container()
	if nested == nil {
		return nil, err
	}
	replaced, err := r.changes(nested, path+"/")
	if len(replaced) == 0 {
		return nil, err
	}
	// The new entry gets a new checksum, which would hide any damage in the old one.
	if err := e.verify(); err != nil {
		return nil, cursor.InFile(path, err)
	}
	out := new(spool.Buffer)
	r.buffers = append(r.buffers, out)
	return out, cursor.InFile(path, nested.write(out, replaced))
}
