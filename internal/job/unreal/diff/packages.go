package diff

import (
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/job/unreal/outcome"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// side is one of the two packages.
type side struct {
	*upk.File
	decoder *object.Decoder
	opened  *outcome.Package

	spellings map[string]string // shared with the other side, by lower case
}

// spell returns one spelling for all cases of a name. Which of them a table gets
// depends on what the editor loaded first.
func (s *side) spell(name string) string {
	key := strings.ToLower(name)
	if _, known := s.spellings[key]; !known {
		s.spellings[key] = name
	}
	return s.spellings[key]
}

func (s *side) close() {
	if s != nil {
		_ = s.Close() // it was only read
	}
}

// identity is what stays the same of an object from one save to the next.
func (s *side) identity(i wire.Index) string {
	if i < 0 {
		return "import " + strings.ToLower(s.Reference(i))
	}
	return strings.ToLower(s.Reference(i))
}

func (s *side) identities(count int, sign wire.Index) []string {
	all := make([]string, count)
	for n := range all {
		all[n] = s.identity(sign * wire.Index(n+1))
	}
	return all
}

// comparison is the work on one pair of files.
type comparison struct {
	Detail
	before, after *side
	file          string // set when there are several
	emit          func(Difference) error
	recycle       bool // emit keeps nothing, so each export may reuse the memory of the last
	differs       bool
	err           error // of emit, or of the context; it ends the comparison
}

func fileSubject(kind, name string) diff.Subject {
	return diff.Subject{Kind: kind, Title: kind + " " + name, Attrs: []diff.Member{{Name: "file", Value: diff.Text(name)}}}
}

func (c *comparison) subject(s *side, i wire.Index) diff.Subject {
	class, path := s.ClassName(i), s.Path(i)
	subject := diff.Subject{Kind: "export", Title: class + " " + path}
	if i < 0 {
		subject.Kind, subject.Title = "import", "import "+subject.Title
	}
	if c.file != "" {
		subject.Attrs = []diff.Member{{Name: "file", Value: diff.Text(c.file)}}
	}
	subject.Attrs = append(subject.Attrs, diff.Member{Name: "class", Value: diff.Text(class)}, diff.Member{Name: "object", Value: diff.Text(path)})
	return subject
}

func (c *comparison) found(d Difference) {
	if c.err == nil {
		d.File, c.differs = c.file, true
		c.err = c.emit(d)
	}
}

func (c *comparison) whole(op diff.Op, subject diff.Subject) {
	c.found(Difference{Op: op, Subject: subject})
}

func (c *comparison) fields(subject diff.Subject, before, after diff.Value) {
	if changes := c.changes(before, after); changes != nil {
		c.found(Difference{Op: diff.Changed, Subject: subject, Fields: changes})
	}
}

func (c *comparison) packages() {
	c.before.spellings = map[string]string{}
	c.after.spellings = c.before.spellings
	subject := fileSubject("package", c.file)
	if c.file == "" {
		subject.Title, subject.Attrs = "package", nil
	}
	olds, news := gamePaths(c.before.opened.Input.File, c.after.opened.Input.File)
	c.fields(subject, c.before.header(olds), c.after.header(news))
	c.table(len(c.before.Imports), len(c.after.Imports), -1)
	c.table(len(c.before.Exports), len(c.after.Exports), 1)
	c.graphs()
}

func (c *comparison) table(olds, news int, sign wire.Index) {
	p := diff.NewPairing(olds, news)
	diff.PairBy(p, c.before.identities(olds, sign), c.after.identities(news, sign), func(id string) (string, bool) { return id, true })
	for i, j := range p.New {
		if j < 0 {
			c.lone(diff.Removed, c.before, sign*wire.Index(i+1))
		}
	}
	for j, i := range p.Old {
		switch {
		case c.err != nil:
			return
		case i < 0:
			c.lone(diff.Added, c.after, sign*wire.Index(j+1))
		case sign > 0:
			c.exports(i, j)
		}
	}
}

func (c *comparison) exports(i, j int) {
	decoding := profile.Begin(profile.Decode)
	if c.recycle {
		c.before.decoder.Env.Recycle()
		c.after.decoder.Env.Recycle()
	}
	before, after := c.before.opened.Decode(c.before.decoder, i), c.after.opened.Decode(c.after.decoder, j)
	decoding.End()
	defer profile.Begin(profile.Format).End()
	oldRow, newRow := &c.before.Exports[i], &c.after.Exports[j]
	c.unifyRaw(before, after)
	oldData, newData := undecoded(before), undecoded(after)
	if c.renumbered(oldData, newData, oldRow.Offset+oldRow.Size, newRow.Offset+newRow.Size) {
		newData = oldData
	}
	subject := c.subject(c.after, wire.Index(j+1))
	subject.Note = diff.SizeNote(oldRow.Size, newRow.Size)
	c.fields(subject, c.before.export(i, before, oldData, flags(oldRow)...), c.after.export(j, after, newData, flags(newRow)...))
}

// undecoded returns the bytes that matter and are not values. Those before the
// properties are left out: script state and net indices change with every save.
func undecoded(o *object.Object) []byte {
	if len(o.Middle) == 0 {
		return o.Rest()
	}
	return slices.Concat(o.Middle, o.Rest())
}

// unifyRaw makes raw values equal where they differ only by renumbering.
func (c *comparison) unifyRaw(before, after *object.Object) {
	olds, news := rawValues(before), rawValues(after)
	for i := range min(len(olds), len(news)) {
		if c.renumbered([]byte(olds[i].Text), []byte(news[i].Text), 0, 0) {
			news[i].Text = olds[i].Text
		}
	}
}

func rawValues(o *object.Object) (raw []*prop.Value) {
	o.Walk(func(v *prop.Value) bool {
		if v.Kind == prop.Raw {
			raw = append(raw, v)
		}
		return true
	})
	return raw
}
