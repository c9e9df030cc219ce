package diff

import (
	"cmp"
	"slices"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/pkg/assets"
)

// maxObjects is how many objects of one file a summary lists.
const maxObjects = 100

// comparison is the second pass over one pair of inputs.
type comparison struct {
	*run
	*inputPair
	totals

	reordered bool // some file stores its objects in another order
	repointed bool // see finding
	cause     cause

	out      *parallel.Buffer
	printer  printer
	headings [][]byte // written only if something follows them
}

func (c *comparison) compareInputs() error {
	paired := c.old != nil && c.new != nil
	// Equal bytes mean equal content, unless they point into a file that was renumbered.
	same := c.identical && !slices.ContainsFunc(c.externals, func(key string) bool { return c.links.redirected[key] })
	if same && !c.renamed() {
		return nil
	}
	if paired && c.options.folds() && c.catalogs.compared[c.new.Path.Path] {
		c.Differs, c.inputs.changed = true, 1 // its entries follow the files
		return nil
	}
	c.inputHeading()
	c.printer.Indent++
	if paired {
		c.compareNames()
	}
	if !same {
		if err := c.compareContent(); err != nil {
			return err
		}
	}
	c.remarkOnFollowers()
	if c.Differs && paired {
		c.inputs.changed++
	}
	return nil
}

func (c *comparison) compareContent() error {
	c.open(c.options.Open)
	defer c.close()
	for _, l := range c.fileLinks {
		if err := c.compareFiles(l); err != nil {
			return err
		}
	}
	if c.old != nil && c.new != nil && !c.identical {
		c.compareStorage()
	}
	return nil
}

func (c *comparison) addProblem(err error) {
	if err != nil {
		c.problems = append(c.problems, err)
	}
}

func (c *comparison) renamed() bool { return c.old.Rel != c.new.Rel && !c.old.Named && !c.new.Named }

func (c *comparison) subject(kind, title string, attrs ...diff.Member) diff.Subject {
	return diff.Subject{Kind: kind, Title: title, Attrs: append([]diff.Member{member("input", diff.Text(c.rel()))}, attrs...)}
}

// write appends output, after any headings that have not been written yet.
func (c *comparison) write(out output) {
	if len(out.changes) > 0 {
		c.out.After(func() {
			for _, change := range out.changes {
				c.each(change)
			}
		})
	}
	if len(out.text) == 0 {
		return
	}
	for i, heading := range c.headings {
		c.out.B, c.headings[i] = append(c.out.B, heading...), nil
	}
	c.out.B = append(c.out.B, out.text...)
}

// writeRemark adds a line that only the text has.
func (c *comparison) writeRemark(words string) {
	c.write(output{text: c.printer.AppendRemark(nil, words)})
}

// whole reports a difference that has no fields.
func (c *comparison) whole(op diff.Op, subject diff.Subject) {
	c.Differs = true
	c.write(c.printer.whole(op, subject))
}

func (c *comparison) fields(subject diff.Subject, before, after diff.Value) {
	out, differ := c.printer.fields(subject, before, after)
	c.Differs = c.Differs || differ
	c.write(out)
}

func (c *comparison) inputHeading() {
	subject := c.subject("input", c.rel())
	switch {
	case c.old == nil:
		c.inputs.added++
		c.whole(diff.Added, withSizes(subject, both[int64]{new: c.new.Size}, false))
	case c.new == nil:
		c.inputs.removed++
		c.whole(diff.Removed, withSizes(subject, both[int64]{old: c.old.Size}, false))
	default:
		c.headings = append(c.headings, c.printer.AppendHeading(nil, c.rel(), diff.SizeNote(c.old.Size, c.new.Size)))
	}
}

func (c *comparison) compareNames() {
	switch {
	case !c.renamed():
	case withoutHashes(c.old.Rel) == withoutHashes(c.new.Rel) && c.follows:
		// The new hash is one more consequence, unless something else changed too.
		c.headings = append(c.headings, c.printer.AppendRemark(nil, "the hash in the name differs: "+c.old.Rel+" -> "+c.new.Rel))
	case withoutHashes(c.old.Rel) == withoutHashes(c.new.Rel):
		c.note("name", "the hash in the name differs", c.old.Rel, c.new.Rel)
	default:
		c.fields(c.subject("input", "moved"), diff.Struct(member("path", diff.Text(c.old.Rel))), diff.Struct(member("path", diff.Text(c.new.Rel))))
	}
}

func (c *comparison) compareFiles(l *link) error {
	files := l.files(c.opened)
	// A file that did not open was not removed.
	if files.old == nil && (files.new == nil || len(c.opened.old.Problems) > 0) || files.new == nil && len(c.opened.new.Problems) > 0 {
		return nil
	}
	defer func(indent, headings int) { c.printer.Indent, c.headings = indent, c.headings[:headings] }(c.printer.Indent, len(c.headings))
	c.fileHeading(files)
	objects := &objectComparer{input: c.rel(), printer: c.printer, scripts: c.scripts, sameFormat: c.opened.old.Kind == c.opened.new.Kind}
	objects.folds, objects.followsRename = c.options.folds(), c.follows
	if files.old != nil && files.new != nil {
		objects.old, objects.new = newSide(files.old), newSide(files.new)
		objects.old.forward(l, c.links)
		objects.stableTargets = slices.EqualFunc(objects.old.targets, objects.new.targets, func(a, b target) bool {
			return a.newKey == b.newKey && len(a.moves) == 0
		})
		c.compareTables(objects.both)
	}
	return c.compareObjects(objects, pairObjects(files, l.moves), files.old != nil && files.new != nil)
}

func (c *comparison) fileHeading(files both[*assets.File]) {
	file := cmp.Or(files.new, files.old)
	subject := c.subject("file", file.Name, member("file", diff.Text(file.Name)))
	subject.Note = textfmt.Count(len(file.Tables.Objects), "object")
	switch {
	case (c.old == nil || c.new == nil) && len(c.fileLinks) == 1 && !c.options.JSON:
		return // the line of the input already says that it was added or removed
	case files.old == nil:
		c.whole(diff.Added, subject)
	case files.new == nil:
		c.whole(diff.Removed, subject)
	case len(c.fileLinks) > 1:
		c.headings = append(c.headings, c.printer.AppendHeading(nil, file.Name, ""))
	default:
		return
	}
	c.printer.Indent++
}

// compareTables compares what a serialized file says about itself.
func (c *comparison) compareTables(sides both[*side]) {
	contained := c.opened.old.Kind == scan.Bundle && c.opened.new.Kind == scan.Bundle
	header := func(s *side) diff.Value {
		fields := []diff.Member{member("unityVersion", diff.Text(s.UnityVersion)), member("platform", diff.Int(int64(s.Platform)))}
		if contained {
			fields = append(fields, member("name", diff.Text(s.Name)))
		}
		return diff.Struct(fields...)
	}
	name := member("file", diff.Text(sides.new.Name))
	c.fields(c.subject("file", "file "+sides.new.Name, name), header(sides.old), header(sides.new))

	olds, news := pointers(sides.old.targets[1:]), pointers(sides.new.targets[1:])
	p := diff.NewPairing(len(olds), len(news))
	diff.PairBy(p, olds, news, func(t *target) (string, bool) { return t.newKey, true })
	for _, external := range couples(p, olds, news) {
		if t := cmp.Or(external.new, external.old); external.old == nil || external.new == nil {
			c.whole(presence(external), c.subject("external", "dependency on "+t.name, name, member("name", diff.Text(t.name))))
		}
	}
}

func presence[T any](sides both[*T]) diff.Op {
	switch {
	case sides.old == nil:
		return diff.Added
	case sides.new == nil:
		return diff.Removed
	}
	return diff.Changed
}

// pairObjects rebuilds the first pass's pairing, in the order in which the new file stores its data.
func pairObjects(files both[*assets.File], moves moves) []both[*assets.Object] {
	var olds, news []*assets.Object
	if files.old != nil {
		olds = objectsOf(files.old)
	}
	if files.new != nil {
		news = objectsOf(files.new)
	}
	p := diff.NewPairing(len(olds), len(news))
	for i := 0; i < len(olds) && len(news) > 0; i++ {
		id, _ := moves.find(olds[i].ID)
		if j, found := files.new.Tables.Find(id); found && p.Old[j] < 0 {
			p.Join(i, j)
		}
	}
	all := couples(p, olds, news)
	slices.SortStableFunc(all[:len(news)], func(a, b both[*assets.Object]) int { return cmp.Compare(a.new.Offset, b.new.Offset) })
	return all
}

func objectsOf(file *assets.File) []*assets.Object {
	return slices.AppendSeq(make([]*assets.Object, 0, len(file.Tables.Objects)), file.Objects())
}

func (c *comparison) compareObjects(objects *objectComparer, pairs []both[*assets.Object], itemise bool) error {
	listsAll := c.options.JSON || c.options.All
	objects.listsRenumbered = listsAll
	objects.listsChanged.Store(listsAll || itemise)
	work := func(batch []both[*assets.Object]) ([]finding, error) { return objects.compareAll(batch), c.ctx.Err() }
	var seen counts
	for findings, err := range parallel.Map(c.options.JobsFor(len(pairs)), slices.Chunk(pairs, scan.BatchSize), work) {
		for _, f := range findings {
			c.count(f)
			c.cause.count(f)
			c.addProblem(f.err)
			c.repointed = c.repointed || f.repointed
			seen.count(f)
			if listsAll || seen.itemised() <= maxObjects {
				c.write(f.output)
			} else {
				objects.listsChanged.Store(false)
			}
		}
		if err := cmp.Or(err, c.out.Spill()); err != nil {
			return err
		}
	}
	if itemise {
		c.reordered = c.reordered || !slices.IsSortedFunc(pairs, oldOrder)
		c.remarkOnUnlisted(seen)
	}
	return nil
}

func (c *comparison) remarkOnUnlisted(seen counts) {
	if c.options.All {
		return
	}
	if more := seen.itemised() - maxObjects; more > 0 {
		c.writeRemark("... and " + textfmt.Count(more, "more object") + "; --all lists them")
	}
	if seen.renumbered > 0 {
		c.writeRemark(textfmt.Count(seen.renumbered, "object") + " changed in ID only")
	}
}

func oldOrder(a, b both[*assets.Object]) int {
	if a.old == nil || b.old == nil {
		return 0
	}
	return cmp.Compare(a.old.Offset, b.old.Offset)
}
