package diff

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/assetlens/assetlens/internal/base/diff"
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
	sameFormat    bool // the inputs are of one kind, so each should have its streams
	stableTargets bool // a pointer with equal bytes has an equal target
	equalLayouts  sync.Map
}

// finding is how one object changed. It is zero if it did not.
type finding struct {
	op         diff.Op
	renumbered bool // only its ID changed
	repointed  bool // its pointers have other numbers for the same targets
	typeName   string
	growth     int64
	output     output

	withoutTree, withoutStream bool
	err                        error
}

func (c *objectComparer) compare(o both[*assets.Object]) (f finding) {
	if o.old == nil || o.new == nil {
		f.op = presence(o)
		f.output = c.printer.whole(f.op, c.describe(o, &f))
		return f
	}
	if values := c.values(o, &f); values.old.Exists() {
		var differ bool
		f.output, differ = c.printer.fields(c.describe(o, &f), values.old, values.new)
		if differ {
			f.op = diff.Changed
			return f
		}
		f.repointed = !c.stableTargets && !slices.Equal(scan.References(o.old), scan.References(o.new))
	}
	f.withoutTree = false
	if o.old.ID != o.new.ID {
		f.op, f.renumbered = diff.Changed, true
		f.output = c.printer.whole(f.op, c.describe(o, &f))
	}
	return f
}

// values returns the two objects to compare, or nothing if they need not be decoded.
func (c *objectComparer) values(o both[*assets.Object], f *finding) (values both[diff.Value]) {
	before, oldErr := scan.HashBytes(o.old)
	after, newErr := scan.HashBytes(o.new)
	f.err = cmp.Or(oldErr, newErr)
	if f.err != nil {
		return values
	}
	if before == after && hasOtherUnknownLayout(o) {
		f.withoutTree = true
		layout := func(o *assets.Object) diff.Value {
			return diff.Struct(member(layoutField, diff.Text(o.Type.Hash.String())), member(scriptField, diff.Text(o.Type.ScriptID.String())))
		}
		return both[diff.Value]{layout(o.old), layout(o.new)}
	}
	streams, sameStreams := c.streams(o, f)
	if before == after && sameStreams && c.sameLayout(o) && (c.stableTargets || c.sameTargets(o.new)) {
		return values
	}
	return c.decode(o, streams, f)
}

// decode returns the fields of two objects, or failing that their bytes.
func (c *objectComparer) decode(o both[*assets.Object], streams both[map[string]diff.Value], f *finding) (values both[diff.Value]) {
	oldData, oldErr := o.old.Bytes()
	newData, newErr := o.new.Bytes()
	if err := cmp.Or(oldErr, newErr); err != nil {
		f.err = err
		return values
	}
	values.old, oldErr = c.old.object(o.old, oldData, streams.old)
	values.new, newErr = c.new.object(o.new, newData, streams.new)
	f.withoutTree = o.old.TreeOrigin().Partial || o.new.TreeOrigin().Partial
	if oldErr == nil && newErr == nil && o.old.TreeOrigin().Partial == o.new.TreeOrigin().Partial {
		return values
	}
	for _, err := range []error{scan.InObject(o.old, oldErr), scan.InObject(o.new, newErr)} {
		if errors.Is(err, assets.ErrNoTypeTree) {
			f.withoutTree = true
		} else {
			f.err = cmp.Or(f.err, err)
		}
	}
	return both[diff.Value]{diff.Struct(member(bytesField, diff.Bytes(oldData))), diff.Struct(member(bytesField, diff.Bytes(newData)))}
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

// sameLayout reports whether equal bytes mean equal values.
func (c *objectComparer) sameLayout(o both[*assets.Object]) bool {
	before, oldErr := o.old.Plan()
	after, newErr := o.new.Plan()
	if isBroken(oldErr) || isBroken(newErr) {
		return false
	}
	key := both[*typetree.Plan]{before, after}
	if equal, known := c.equalLayouts.Load(key); known {
		return equal == true
	}
	equal := oldErr != nil || newErr != nil || sameTree(before.Root.Node, after.Root.Node) &&
		(!hasManagedReferences(after.Root) || slices.EqualFunc(c.old.Tables.RefTypes, c.new.Tables.RefTypes, sameType))
	equal = equal && c.old.BigEndian == c.new.BigEndian
	c.equalLayouts.Store(key, equal)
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
	if !hasTree(o.old) || !hasTree(o.new) {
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

// describe names an object for output, and notes its type and growth in f.
func (c *objectComparer) describe(o both[*assets.Object], f *finding) diff.Subject {
	shown, size := cmp.Or(o.new, o.old), both[int64]{totalSize(o.old), totalSize(o.new)}
	f.typeName, f.growth = shown.TypeName(), size.new-size.old
	s := diff.Subject{Kind: "object", Title: label.Long(shown), Attrs: []diff.Member{
		member("input", diff.Text(c.input)), member("file", diff.Text(shown.File.Name)), member("id", diff.Int(shown.ID)),
	}}
	if o.old != nil && o.old.ID != shown.ID {
		s.Attrs = append(s.Attrs, member("oldId", diff.Int(o.old.ID)))
		s.Title += ", was #" + strconv.FormatInt(o.old.ID, 10)
	}
	s.Attrs = append(s.Attrs, member("type", diff.Text(f.typeName)), member("name", diff.Text(shown.Name())))
	if script := label.Script(shown); script.Class != "" {
		s.Attrs = append(s.Attrs, member("script", diff.Text(script.String())))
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
