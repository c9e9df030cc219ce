package check

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/content"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// overrun is how far past an object's end a wrong layout is followed.
const overrun = 1 << 20

// read opens an object with any plan. A player does not stop at an object's
// end, so extra bytes may follow it: those of the file, and then zeros.
func read(o *assets.Object, plan *typetree.Plan, extra int64) typetree.Value {
	data, err := o.Open()
	if err != nil {
		return typetree.Failed(err)
	}
	file, offset, size := data.Outer()
	if extra > 0 {
		data = io.NewSectionReader(zeroPadded{file}, offset, size+extra)
	}
	return plan.Open(typetree.Source{Reader: data, BigEndian: o.File.BigEndian, File: o.File.String(), Offset: o.Offset})
}

type zeroPadded struct{ io.ReaderAt }

func (z zeroPadded) ReadAt(p []byte, offset int64) (int, error) {
	n, err := z.ReaderAt.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, err
	}
	clear(p[n:])
	return len(p), nil
}

// fits reports whether every object has the size that a plan gives it.
func (g group) fits(plan *typetree.Plan) bool {
	return !slices.ContainsFunc(g, func(o *assets.Object) bool { return misfits(read(o, plan, 0)) })
}

// misfits reports whether a value has another size than its layout. A managed
// reference of an unknown type does not count, as it has a problem of its own.
func misfits(v typetree.Value) bool {
	err := v.Walk(nil)
	return err != nil && !errors.Is(err, typetree.ErrUnknownManagedType)
}

func objectOf(o *assets.Object) Object {
	v := Object{Input: filepath.ToSlash(o.File.Input), File: o.File.Name, Place: placeOf(o.File), ID: o.ID, Expected: o.Size, Owner: o.Name()}
	if owner, _ := o.GameObject(); owner != nil {
		v.Owner = owner.Name()
	}
	return v
}

// affects returns the problem with the group's count and its first few objects, or all for a missing script.
func (g group) affects(p Problem) Problem {
	p.Files, p.Count = []string{placeOf(g.first().File)}, len(g)
	for i, o := range g {
		if i == objectsKept && p.Kind != MissingScript {
			break
		}
		p.Objects = append(p.Objects, objectOf(o))
	}
	return p
}

// misread returns the objects that the player's plan reads wrongly. The plan
// that they were written with may be nil.
func (g group) misread(written, player *typetree.Plan) []Object {
	var misread []Object
	for _, o := range g {
		field, wrong := "", false
		if written != nil {
			field, wrong = firstWrong(read(o, written, 0), player.Root)
		}
		err := read(o, player, 0).Walk(nil)
		if !wrong && (err == nil || errors.Is(err, typetree.ErrUnknownManagedType)) {
			continue
		}
		v := objectOf(o)
		v.Misread, v.Field = true, field
		if format, ok := errors.AsType[*cursor.Error](err); ok && !wrong {
			v.StopsAt = format.Path
		}
		if v.Read, err = read(o, player, overrun).Size(); err != nil {
			v.Read = -1
		}
		misread = append(misread, v)
	}
	return misread
}

// firstWrong returns the first field of a stored value that the player's layout
// reads from the wrong bytes, or leaves unread. It looks at the value and not
// only at its layout, since an empty array reads the same whatever it holds.
func firstWrong(stored typetree.Value, player *typetree.Field) (path string, wrong bool) {
	written := stored.Layout()
	switch {
	case written == nil:
		return "", false
	case !sameBytes(written, player):
		return "", true
	case written.Kind == typetree.Struct:
		return firstWrongField(stored, player)
	case written.Kind != typetree.Array:
		return "", false
	}
	index := 0
	for element := range stored.All() {
		if path, wrong := firstWrong(element, player.Elem); wrong {
			return join("["+strconv.Itoa(index)+"]", path), true
		}
		index++
		if written.Elem.Kind.IsScalar() {
			break
		}
	}
	return "", false
}

func firstWrongField(stored typetree.Value, player *typetree.Field) (string, bool) {
	written, i := stored.Layout(), 0
	for value := range stored.All() {
		if i == len(written.Fields) || value.Err() != nil {
			return "", false // the data of a managed reference is compared as a class of its own
		}
		name := written.Fields[i].Name
		if i == len(player.Fields) {
			return name, true
		}
		if theirs := player.Fields[i].Name; theirs != name {
			kept, known := hasField(player, name), hasField(written, theirs)
			if kept && !known {
				return theirs, true
			}
			if kept || known { // with neither, the field has only been renamed
				return name, true
			}
		}
		if path, wrong := firstWrong(value, player.Fields[i]); wrong {
			return join(name, path), true
		}
		i++
	}
	if i < len(player.Fields) {
		return player.Fields[i].Name, true
	}
	return "", false
}

func hasField(f *typetree.Field, name string) bool {
	return slices.ContainsFunc(f.Fields, func(child *typetree.Field) bool { return child.Name == name })
}

// sameBytes reports whether two fields start alike: integers of one size do, whatever their sign.
func sameBytes(a, b *typetree.Field) bool {
	if a.Kind.IsScalar() && b.Kind.IsScalar() {
		return a.Kind.Size() == b.Kind.Size() && a.Kind.IsFloat() == b.Kind.IsFloat()
	}
	return a.Kind == b.Kind
}

func join(path, rest string) string {
	if path == "" || rest == "" || rest[0] == '[' {
		return path + rest
	}
	return path + "." + rest
}

// checkIntact reports the objects that a dump would call damaged.
func (g group) checkIntact(found *findings) {
	for _, o := range g {
		if err := o.Value().Walk(nil); err != nil && !errors.Is(err, assets.ErrNoTypeTree) {
			found.add(damagedObject(o, err))
		}
	}
}

// checkPixels reports the textures that fail a checksum of their own.
func (g group) checkPixels(found *findings) {
	if class := g.first().Class; class != classid.Texture2D && class != classid.Cubemap {
		return
	}
	for _, o := range g {
		texture, err := content.ReadTexture(o)
		if err != nil {
			continue // the other checks report what is damage
		}
		if err := texture.Verify(); err != nil {
			p := damagedObject(o, cursor.InFile(o.File.String(), err))
			p.Effect = "The first: " + cursor.Cause(err).Error() + ". They will look garbled, or not load."
			found.add(p)
		}
	}
}

// readable reports and leaves out the objects whose bytes cannot be had, which
// would otherwise seem not to fit their code.
func (g group) readable(found *findings) group {
	return slices.DeleteFunc(g, func(o *assets.Object) bool {
		_, err := o.Bytes()
		if err != nil {
			found.add(damagedObject(o, err))
		}
		return err != nil
	})
}

func damagedObject(o *assets.Object, err error) Problem {
	p := damage(err)
	p.Class, p.Cause = o.Class, o.File.String()+": objects of class "+o.TypeName()+" are damaged"
	p.damagedFile = o.File.String()
	p.Effect = "The first: " + cursor.Cause(err).Error() + ". " + p.Effect
	return group{o}.affects(p)
}
