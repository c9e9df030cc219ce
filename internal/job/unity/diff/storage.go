package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/bundle"
)

// packing is how an input is stored, and what it holds besides objects.
type packing struct {
	compression string
	order       []string // the names of a container's entries
	extras      []*extra
}

// extra is a file or an entry that is not a serialized file.
type extra struct {
	name string
	digest
}

// compareStorage compares the bytes that no object accounts for, and says why
// inputs of equal content differ.
func (c *comparison) compareStorage() {
	if len(c.opened.old.Problems)+len(c.opened.new.Problems) > 0 {
		c.damaged()
		return
	}
	if c.opened.old.Kind == scan.Other || c.opened.new.Kind == scan.Other {
		c.compareAsBytes()
		return
	}
	// Streams count as part of the objects that own them, where those are known.
	unclaimed := hasUnknownOwners(c.opened.old) || hasUnknownOwners(c.opened.new)
	before, after := c.packing(c.old, c.opened.old, unclaimed), c.packing(c.new, c.opened.new, unclaimed)
	if c.opened.old.Kind != c.opened.new.Kind {
		c.note("container", "the kind of file differs", string(c.opened.old.Kind), string(c.opened.new.Kind))
		if !c.Differs {
			c.verify()
		}
		return
	}
	c.compareExtras(before.extras, after.extras)
	explained := c.note("compression", "compression differs", before.compression, after.compression)
	for _, l := range c.fileLinks {
		if files := l.files(c.opened); files.old != nil && files.new != nil && c.note("format", "the format differs", format(files.old), format(files.new)) {
			explained = true
			break
		}
	}
	switch {
	case c.Differs || !c.verify():
	case c.repointed:
		c.remark("pointers", "pointers are numbered differently, and point at the same objects")
	case c.reordered || !slices.Equal(before.order, after.order):
		c.remark("order", "the order of objects or entries differs")
	case !explained:
		c.remark("padding", "padding, headers or the layout of data differ")
	}
}

// verify is for inputs whose bytes differ though their content seems the same. It reads
// what no object led to, such as checksums, and reports whether both are sound.
func (c *comparison) verify() bool {
	if len(c.problems) == 0 {
		c.problems = slices.Concat(scan.Verify(c.ctx, c.old.Path.Path), scan.Verify(c.ctx, c.new.Path.Path))
	}
	if len(c.problems) > 0 {
		c.damaged()
	}
	return len(c.problems) == 0
}

func (c *comparison) damaged() {
	c.whole(diff.Changed, c.subject("input", "the bytes differ, and some are damaged or missing"))
}

// compareAsBytes is for the files of a build that are not Unity's.
func (c *comparison) compareAsBytes() {
	before, oldErr := hashFile(c.old.Path.Path)
	after, newErr := hashFile(c.new.Path.Path)
	if err := cmp.Or(oldErr, newErr); err != nil {
		c.addProblem(err)
		return
	}
	c.headings, c.printer.Indent = nil, 0
	c.fields(withSizes(c.subject("input", c.rel()), both[int64]{c.old.Size, c.new.Size}, true), before.value(), after.value())
}

func format(f *assets.File) string {
	text := fmt.Sprint("version ", f.Format)
	if f.BigEndian {
		text += ", big-endian"
	}
	if !f.TypeTrees {
		text += ", without type trees"
	}
	return text
}

func hasUnknownOwners(opened *scan.Opened) bool {
	for _, file := range opened.Files {
		for o := range file.Objects() {
			if o.Class != classid.MonoBehaviour && !hasTree(o) {
				return true
			}
		}
	}
	return len(opened.Files) == 0
}

func (c *comparison) packing(in *scan.Input, opened *scan.Opened, withStreams bool) (p packing) {
	if opened.Kind == scan.Bundle {
		c.listBundle(&p, in.Path.Path, opened.Files, withStreams)
	}
	for _, file := range opened.Files {
		name := trailingName
		if opened.Kind == scan.Bundle {
			name = file.Name + "/" + name
		}
		c.addTrailing(&p, name, file.String(), file.Tables.Trailing())
	}
	for i := 0; i < len(in.Streams) && withStreams; i++ {
		name := input.BaseName(in.Streams[i])
		if opened.Kind == scan.Serialized {
			name = input.BaseName(c.rel()) + filepath.Ext(name) // the two sides may be named differently
		}
		content, err := hashFile(in.Streams[i])
		c.addExtra(&p, name, content, err)
	}
	return p
}

func (c *comparison) addExtra(p *packing, name string, content digest, err error) {
	c.addProblem(err)
	p.extras = append(p.extras, &extra{name, content})
}

// trailingName is the entry that stands for the bytes after the end of a file or bundle.
const trailingName = "@trailing"

// addTrailing adds the bytes that follow a file, unless they are only padding.
func (c *comparison) addTrailing(p *packing, name, file string, data *io.SectionReader) {
	const longestPadding = 4096
	head, _ := io.ReadAll(io.LimitReader(data, longestPadding)) // hashing meets the same error
	if int64(len(head)) == data.Size() && len(bytes.Trim(head, "\x00")) == 0 {
		return
	}
	content, err := hashContent(file, data)
	c.addExtra(p, name, content, err)
}

func (c *comparison) listBundle(p *packing, path string, files []*assets.File, withStreams bool) {
	b, err := bundle.Open(path)
	if err != nil {
		c.addProblem(err)
		return
	}
	defer b.Close()
	isFile := map[string]bool{}
	for _, file := range files {
		isFile[file.Name] = true
	}
	p.compression = b.Compression()
	c.addTrailing(p, trailingName, path, b.Trailing())
	seen := map[*bundle.Bundle]bool{b: true}
	for entry, err := range b.Leaves() {
		if err != nil {
			c.addProblem(err)
			continue
		}
		if inner := entry.Bundle(); !seen[inner] {
			seen[inner] = true
			folder := strings.TrimSuffix(entry.Path(), entry.Name())
			c.addTrailing(p, folder+trailingName, path+"/"+folder, inner.Trailing())
		}
		p.order = append(p.order, entry.Path())
		if !isFile[entry.Path()] && (withStreams || !filekind.IsResource(entry.Path())) {
			content, err := hashContent(path+"/"+entry.Path(), entry)
			c.addExtra(p, entry.Path(), content, err)
		}
	}
}

func (c *comparison) compareExtras(olds, news []*extra) {
	p := diff.NewPairing(len(olds), len(news))
	pairByName(p, olds, news, func(e *extra) string { return e.name })
	for _, pair := range couples(p, olds, news) {
		e, kind := cmp.Or(pair.new, pair.old), "entry"
		if filekind.IsResource(e.name) {
			kind = "stream"
		}
		subject := c.subject(kind, e.name, member("file", diff.Text(e.name)))
		if pair.old == nil || pair.new == nil {
			c.whole(presence(pair), withSizes(subject, both[int64]{new: e.size}, false))
			continue
		}
		c.fields(withSizes(subject, both[int64]{pair.old.size, pair.new.size}, true), pair.old.value(), pair.new.value())
	}
}

func (d digest) value() diff.Value {
	return diff.Struct(member(bytesField, diff.Digest(d.size, d.hash)))
}

// note reports a difference that is not content, if there is one.
func (c *comparison) note(aspect, words, before, after string) bool {
	if before != after {
		c.remark(aspect, words+": "+before+" -> "+after, member("old", diff.Text(before)), member("new", diff.Text(after)))
	}
	return before != after
}

func (c *comparison) remark(aspect, words string, values ...diff.Member) {
	c.storedDifferently = true
	if !c.options.JSON {
		c.writeRemark(words)
		return
	}
	c.write(c.printer.whole(diff.Changed, c.subject("storage", "", append([]diff.Member{member("field", diff.Text(aspect))}, values...)...)))
}
