package pack

import (
	"errors"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/spool"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// write writes the base, which is open as in, with the edited files.
func (e *editor) write(w io.Writer, in *input.File) error {
	if len(e.edited) == 0 {
		_, err := io.Copy(w, io.NewSectionReader(in, 0, in.Size()))
		return err
	}
	if !e.contained {
		return e.writeFile(w, e.edited[0])
	}
	replacements := map[string]bundle.Content{}
	for _, file := range e.edited {
		var content spool.Buffer
		defer content.Release()
		if err := e.writeFile(&content, file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		replacements[file.Name] = &content
	}
	err := e.writeContainer(w, in, replacements)
	if _, unreadable := errors.AsType[*cursor.Error](err); unreadable {
		return cursor.InFile(in.Name(), err)
	}
	return err
}

func (e *editor) writeFile(w io.Writer, file *assets.File) error {
	size, err := e.writers[file].WriteTo(w)
	trailing := file.Tables.Trailing()
	if _, offset, _ := trailing.Outer(); err == nil && !cursor.AllZero(trailing, trailing.Size()) && size != offset+trailing.Size() {
		e.reporter.Warnf("%s: the %s after the serialized file are kept, but now start at %d, not %d; update whatever finds them by offset",
			file, textfmt.Count(trailing.Size(), "byte"), size-trailing.Size(), offset)
	}
	return err
}

func (e *editor) writeContainer(w io.Writer, in *input.File, replacements map[string]bundle.Content) error {
	container, err := bundle.NewBundle(in, in.Size())
	if err != nil {
		return err
	}
	defer container.Close()
	if err := verifyReplaced(container, replacements, in.Name()); err != nil {
		return err
	}
	counted := countingWriter{w: w}
	if err := container.Rewrite(&counted, replacements); err != nil {
		return err
	}
	trailing := container.Trailing()
	if counted.size != in.Size() && (container.Joined() > 1 || !cursor.AllZero(trailing, trailing.Size())) {
		e.reporter.Warnf("%s: holds more than one bundle's bytes, and all are kept, but those after an edited bundle have moved; "+
			"update whatever finds them by offset", in.Name())
	}
	return nil
}

// verifyReplaced tests the checksums of the zip entries that get new ones, which
// would otherwise vouch for bytes that were damaged.
func verifyReplaced(container *bundle.Bundle, replacements map[string]bundle.Content, name string) error {
	for entry := range container.Leaves() {
		if replacements[entry.Path()] == nil || entry.Bundle().Signature != "zip" {
			continue
		}
		if _, err := entry.WriteTo(io.Discard); err != nil {
			return cursor.InFile(name+"/"+entry.Path(), err)
		}
	}
	return nil
}

type countingWriter struct {
	w    io.Writer
	size int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.size += int64(n)
	return n, err
}
