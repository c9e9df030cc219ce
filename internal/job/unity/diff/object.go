package diff

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/diff"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/label"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The fields of changes to what no type tree describes.
const (
	bytesField  = "@bytes"
	layoutField = "@layoutHash"
	scriptField = "@scriptID"
)

// objectComparer compares the objects of one pair of files. It is safe for concurrent use.
type objectComparer struct {
	both[*side]
	input         string
	printer       printer
	scripts       both[*scriptFinder]
	sameFormat    bool     // the inputs are of one kind, so each should have its streams
	stableTargets bool     // a pointer with equal bytes has an equal target
	equalLayouts  sync.Map // by new plan, a []layoutMatch

	folds, followsRename bool // see fold.go

	// Most changes to a large file are only counted, so they are not put in words.
	listsRenumbered bool
	listsChanged    atomic.Bool
}

// smallObject is the size up to which objects are loaded even if they may be equal.
const smallObject = 64 << 10

// worker compares one pair of objects after another.
type worker struct {
	*objectComparer
	stored both[scan.Stored]
	flat   both[flat]
}

// finding is how one object changed. It is zero if it did not.
type finding struct {
	op         diff.Op
	renumbered bool // only its ID changed
	repointed  bool // its pointers have other numbers for the same targets
	typeName   string
	growth     int64
	object     *assets.Object // the new one, unless it was removed
	size       int64          // of the new one
	output     output

	withoutTree, withoutStream bool
	err                        error
}

// compareAll returns the findings of the pairs that have any.
func (c *objectComparer) compareAll(pairs []both[*assets.Object]) (findings []finding) {
	defer profile.Begin(profile.Decode).End()
	w := &worker{objectComparer: c}
	for i, pair := range pairs {
		f := w.compare(pair)
		if f.op != "" || f.repointed || f.withoutStream || f.err != nil {
			findings = append(slices.Grow(findings, len(pairs)-i), f)
		}
	}
	return findings
}

func (c *worker) compare(o both[*assets.Object]) (f finding) {
	listed := c.listsChanged.Load()
	if o.old == nil || o.new == nil {
		c.whole(o, &f, listed)
		return f
	}
	if c.differ(o, &f, listed) {
		f.measure(o)
		return f
	}
	f.withoutTree = false
	if o.old.ID != o.new.ID {
		f.renumbered = true
		c.whole(o, &f, c.listsRenumbered)
	}
	return f
}

// whole notes a change that has no fields.
func (c *worker) whole(o both[*assets.Object], f *finding, listed bool) {
	f.measure(o)
	if listed {
		f.output = c.printer.whole(f.op, c.describe(o))
	}
}

// measure notes what the summary needs of an object that is not as it was.
func (f *finding) measure(o both[*assets.Object]) {
	f.op, f.object, f.size = presence(o), cmp.Or(o.new, o.old), totalSize(o.new)
	f.typeName, f.growth = f.object.TypeName(), f.size-totalSize(o.old)
}

// differ reports whether the values of two objects differ. It tries the cheap ways to tell first.
func (c *worker) differ(o both[*assets.Object], f *finding, listed bool) bool {
	small := max(o.old.Size, o.new.Size) <= smallObject && c.load(o) == nil
	sameBytes := small && bytes.Equal(c.stored.old.Data, c.stored.new.Data)
	if !small {
		if sameBytes, f.err = sameHash(o); f.err != nil {
			return false
		}
	}
	if sameBytes && hasOtherUnknownLayout(o) {
		f.withoutTree = true
		return c.valuesDiffer(o, both[diff.Value]{statedLayout(o.old), statedLayout(o.new)}, f, listed)
	}
	streams, sameStreams := c.streams(o, f)
	alike := sameStreams && c.sameLayout(o)
	if alike && sameBytes && c.stableTargets {
		return false
	}
	if alike && small && c.flat.old.read(c.old, o.old, &c.stored.old) && c.flat.new.read(c.new, o.new, &c.stored.new) {
		if slices.Equal(c.flat.old.values, c.flat.new.values) {
			f.repointed = !c.stableTargets && !slices.Equal(c.flat.old.pointers, c.flat.new.pointers)
			return false
		}
		if !listed && !c.flat.new.hasMap && len(streams.new) == 0 {
			return true
		}
	}
	if alike && sameBytes && c.sameTargets(o.new) {
		return false
	}
	return c.decodedDiffer(o, streams, f, listed)
}

func (c *worker) load(o both[*assets.Object]) error {
	return cmp.Or(c.stored.old.Load(o.old), c.stored.new.Load(o.new))
}

func sameHash(o both[*assets.Object]) (bool, error) {
	before, oldErr := scan.HashBytes(o.old)
	after, newErr := scan.HashBytes(o.new)
	return before == after, cmp.Or(oldErr, newErr)
}

func statedLayout(o *assets.Object) diff.Value {
	return diff.Struct(member(layoutField, diff.Text(o.Type.Hash.String())), member(scriptField, diff.Text(o.Type.ScriptID.String())))
}

func (c *worker) decodedDiffer(o both[*assets.Object], streams both[map[string]diff.Value], f *finding, listed bool) bool {
	differ := c.load(o) == nil && c.valuesDiffer(o, c.decode(o, streams, f), f, listed)
	if err := cmp.Or(c.stored.old.Err(), c.stored.new.Err()); err != nil {
		f.output, f.err = output{}, err
		return false
	}
	return differ
}

func (c *worker) valuesDiffer(o both[*assets.Object], values both[diff.Value], f *finding, listed bool) bool {
	differ := false
	if listed {
		f.output, differ = c.fields(o, c.describe(o), values)
	} else {
		diff.Compare(values.old, values.new)(func(diff.Change) bool { differ = true; return false })
	}
	f.repointed = !differ && !c.stableTargets && !slices.Equal(scan.References(o.old), scan.References(o.new))
	return differ
}

// decode returns the fields of two loaded objects, or failing that their bytes.
func (c *worker) decode(o both[*assets.Object], streams both[map[string]diff.Value], f *finding) both[diff.Value] {
	olds, news := decoder{c.old, &c.stored.old}, decoder{c.new, &c.stored.new}
	before, oldErr := olds.object(o.old, streams.old)
	after, newErr := news.object(o.new, streams.new)
	f.withoutTree = o.old.TreeOrigin().Partial || o.new.TreeOrigin().Partial
	if oldErr == nil && newErr == nil && o.old.TreeOrigin().Partial == o.new.TreeOrigin().Partial {
		return both[diff.Value]{before, after}
	}
	for _, err := range []error{scan.InObject(o.old, oldErr), scan.InObject(o.new, newErr)} {
		if errors.Is(err, assets.ErrNoTypeTree) {
			f.withoutTree = true
		} else {
			f.err = cmp.Or(f.err, err)
		}
	}
	return both[diff.Value]{diff.Struct(member(bytesField, olds.bytes(0, o.old.Size))), diff.Struct(member(bytesField, news.bytes(0, o.new.Size)))}
}

// hasOtherUnknownLayout reports whether the files state different layouts for an
// object, and the fields of at least one are not known for sure.
func hasOtherUnknownLayout(o both[*assets.Object]) bool {
	before, after := o.old.Type, o.new.Type
	if before.Hash == after.Hash && before.ScriptID == after.ScriptID || before.Hash.IsZero() || after.Hash.IsZero() {
		return false
	}
	return slices.ContainsFunc([]*assets.Object{o.old, o.new}, func(o *assets.Object) bool {
		_, err := o.Plan()
		return errors.Is(err, assets.ErrNoTypeTree) || o.TreeOrigin().Partial || o.TreeOrigin().Guessed
	})
}

// isBroken reports whether err is damage, and not just the lack of a tree.
func isBroken(err error) bool { return err != nil && !errors.Is(err, assets.ErrNoTypeTree) }

// layoutMatch says whether an old plan has the layout of a new one.
type layoutMatch struct {
	old   *typetree.Plan
	equal bool
}

// sameLayout reports whether equal bytes mean equal values.
func (c *objectComparer) sameLayout(o both[*assets.Object]) bool {
	before, oldErr := o.old.Plan()
	after, newErr := o.new.Plan()
	if isBroken(oldErr) || isBroken(newErr) {
		return false
	}
	if oldErr != nil || newErr != nil {
		return c.old.BigEndian == c.new.BigEndian
	}
	known, _ := c.equalLayouts.Load(after)
	matches, _ := known.([]layoutMatch)
	if i := slices.IndexFunc(matches, func(m layoutMatch) bool { return m.old == before }); i >= 0 {
		return matches[i].equal
	}
	equal := sameTree(before.Root.Node, after.Root.Node) &&
		(!hasManagedReferences(after.Root) || slices.EqualFunc(c.old.Tables.RefTypes, c.new.Tables.RefTypes, sameType))
	equal = equal && c.old.BigEndian == c.new.BigEndian
	c.equalLayouts.Store(after, append(slices.Clip(matches), layoutMatch{before, equal}))
	return equal
}

func sameTree(a, b *typetree.Node) bool {
	return a == b || a != nil && b != nil && a.Hash() == b.Hash()
}

func sameType(a, b *serialized.Type) bool {
	before, _ := a.Tree()
	after, _ := b.Tree()
	return a.Hash == b.Hash && sameTree(before, after)
}

func hasManagedReferences(root *typetree.Field) bool {
	return slices.ContainsFunc(root.Fields, func(f *typetree.Field) bool {
		return f.Node.TypeFlags&typetree.IsManagedReferenceRegistry != 0 || f.Type == "ManagedReferencesRegistry"
	})
}

// sameTargets reports whether the object's pointers mean the same in both files.
func (c *objectComparer) sameTargets(o *assets.Object) bool {
	if plan, err := o.Plan(); err != nil || !hasPointers(plan.Root) {
		return true
	}
	return !slices.ContainsFunc(scan.References(o), func(r scan.Reference) bool {
		return c.old.destination(r.Pointer) != c.new.destination(r.Pointer)
	})
}

// streams returns the streamed bytes of both objects by field. If some cannot be
// read it returns none, and the fields that point at them are compared instead.
func (c *objectComparer) streams(o both[*assets.Object], f *finding) (streams both[map[string]diff.Value], same bool) {
	if !hasTree(o.old) || !hasTree(o.new) || !hasStreams(o.old) && !hasStreams(o.new) {
		return streams, true
	}
	olds, oldErr := streamedBytes(o.old)
	news, newErr := streamedBytes(o.new)
	if err := cmp.Or(oldErr, newErr); err != nil {
		// A missing stream file is an error only if the other side has its own.
		expected := c.sameFormat && len(olds)+len(news) > 0
		if scan.IsMissing(err) && scan.IsMissing(cmp.Or(newErr, oldErr)) && !expected {
			f.withoutStream = true
		} else {
			f.err = err
		}
		return streams, true
	}
	same = true
	for _, sides := range [][2]map[string]diff.Value{{olds, news}, {news, olds}} {
		for field, value := range sides[0] {
			if !sides[1][field].Exists() {
				sides[1][field] = diff.Bytes(nil)
			}
			same = same && value.Hash() == sides[1][field].Hash()
		}
	}
	return both[map[string]diff.Value]{olds, news}, same
}

func hasStreams(o *assets.Object) bool {
	streams, _ := o.Streams()
	return len(streams) > 0
}

func streamedBytes(o *assets.Object) (map[string]diff.Value, error) {
	streams, _ := o.Streams() // decoding the object reports its damage
	values := map[string]diff.Value{}
	for _, stream := range streams {
		hash, err := scan.HashStream(o, stream)
		if err != nil {
			return nil, err
		}
		values[stream.Field] = diff.Digest(stream.Size, hash)
	}
	return values, nil
}

// totalSize counts an object's streamed bytes too. That of no object is zero.
func totalSize(o *assets.Object) int64 {
	if o == nil {
		return 0
	}
	return o.Size + label.Streamed(o)
}

// describe names an object for output.
func (c *objectComparer) describe(o both[*assets.Object]) diff.Subject {
	shown, size := cmp.Or(o.new, o.old), both[int64]{totalSize(o.old), totalSize(o.new)}
	finder := c.scripts.new
	if o.new == nil {
		finder = c.scripts.old
	}
	script := finder.of(shown)
	s := diff.Subject{Kind: "object", Title: label.WithScript(shown, script), Attrs: []diff.Member{
		member("input", diff.Text(c.input)), member("file", diff.Text(shown.File.Name)), member("id", diff.Int(shown.ID)),
	}}
	if o.old != nil && o.old.ID != shown.ID {
		s.Attrs = append(s.Attrs, member("oldId", diff.Int(o.old.ID)))
		s.Title += ", was #" + strconv.FormatInt(o.old.ID, 10)
	}
	s.Attrs = append(s.Attrs, member("type", diff.Text(shown.TypeName())), member("name", diff.Text(shown.Name())))
	if script.Class != "" {
		s.Attrs = append(s.Attrs, member("script", diff.Text(label.Qualified(script))))
	}
	if owner := label.GameObject(shown); owner != "" {
		s.Attrs = append(s.Attrs, member("gameObject", diff.Text(owner)))
	}
	return withSizes(s, size, o.old != nil && o.new != nil)
}

// withSizes adds the size of something on one side, or how it changed between two.
func withSizes(s diff.Subject, size both[int64], paired bool) diff.Subject {
	if !paired {
		s.Note = textfmt.Size(size.old + size.new)
		s.Attrs = append(s.Attrs, member("size", diff.Int(size.old+size.new)))
		return s
	}
	s.Note = diff.SizeNote(size.old, size.new)
	s.Attrs = append(s.Attrs, member("size", diff.Int(size.new)), member("oldSize", diff.Int(size.old)))
	return s
}
