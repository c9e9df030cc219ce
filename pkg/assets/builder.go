package assets

import (
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Builder adds Go values as objects to a serialized file, new or edited. It is
// for one goroutine at a time.
type Builder struct {
	file    *serialized.Writer
	classes *Registry
	placed  map[any]typetree.Pointer // by the Go pointer to the value
	types   map[builtType]*serialized.Type
	lastID  int64
}

// builtType tells apart the entries of the type table.
type builtType struct {
	goType   reflect.Type
	branches typetree.Hash // of the tree, if the value's is not that of its Go type
	script   typetree.Pointer
}

// NewBuilder returns a builder of objects of the registered classes. A struct
// that embeds the one registered as MonoBehaviour (114) needs no class of its own.
func NewBuilder(file *serialized.Writer, classes *Registry) *Builder {
	return &Builder{file: file, classes: classes, placed: map[any]typetree.Pointer{}, types: map[builtType]*serialized.Type{}}
}

// Add writes v as an object, and returns its path ID: the lowest that is free.
// It also adds the values that v reaches by [typetree.PointTo]. A value that has
// been added, by the same Go pointer, is not written again. If Add fails, it has
// added no object.
func (b *Builder) Add(v any) (id int64, err error) {
	known, ok := b.lookup(v)
	if ok && known.FileID != 0 {
		return 0, fmt.Errorf("this %T is in another file", v)
	}
	if ok {
		return known.PathID, nil
	}
	a := b.newAddition()
	id = a.freeID()
	if err := a.run(id, v); err != nil {
		return 0, err
	}
	return id, nil
}

// AddAs is [Builder.Add] with a path ID of the caller's choice.
func (b *Builder) AddAs(id int64, v any) error {
	if known, ok := b.lookup(v); ok {
		return fmt.Errorf("this %T is object %d already", v, known.PathID)
	}
	return b.newAddition().run(id, v)
}

// Refer says that the value that target points to is an object already, so
// pointers to it are stored as at. For an object in another file, take the
// FileID from [serialized.Writer.AddExternal].
func (b *Builder) Refer(target any, at typetree.Pointer) error {
	if !hasIdentity(target) {
		return fmt.Errorf("only a Go pointer can stand for an object, not a %T", target)
	}
	b.placed[target] = at
	return nil
}

func (b *Builder) lookup(v any) (at typetree.Pointer, ok bool) {
	if hasIdentity(v) {
		at, ok = b.placed[v]
	}
	return at, ok
}

func hasIdentity(v any) bool { return reflect.ValueOf(v).Kind() == reflect.Pointer }

// addition is one value and all that it reaches, which join the file together.
type addition struct {
	builder *Builder
	queue   []queued
	placed  map[any]typetree.Pointer
	lastID  int64
}

type queued struct {
	id    int64
	value any
}

func (b *Builder) newAddition() *addition {
	return &addition{builder: b, placed: map[any]typetree.Pointer{}, lastID: b.lastID}
}

func (a *addition) freeID() int64 {
	a.lastID++
	for !a.builder.file.IsFree(a.lastID) || len(a.queue) > 0 && a.lastID == a.queue[0].id {
		a.lastID++
	}
	return a.lastID
}

func (a *addition) enqueue(id int64, v any) {
	a.queue = append(a.queue, queued{id, v})
	if hasIdentity(v) {
		a.placed[v] = typetree.Pointer{PathID: id}
	}
}

func (a *addition) locate(target any) (typetree.Pointer, error) {
	if at, ok := a.builder.placed[target]; ok {
		return at, nil
	}
	if _, ok := a.placed[target]; !ok {
		a.enqueue(a.freeID(), target)
	}
	return a.placed[target], nil
}

func (a *addition) run(id int64, v any) error {
	b := a.builder
	encoder := typetree.Encoder{BigEndian: b.file.Header().BigEndian, Locate: a.locate}
	a.enqueue(id, v)
	for i := 0; i < len(a.queue); i++ {
		err := b.write(a.queue[i], encoder)
		if err == nil {
			continue
		}
		for _, added := range a.queue[:i] {
			err = errors.Join(err, b.file.Remove(added.id))
		}
		return err
	}
	maps.Copy(b.placed, a.placed)
	b.lastID = a.lastID
	return nil
}

func (b *Builder) write(q queued, encoder typetree.Encoder) error {
	tree, data, err := encoder.Encode(q.value)
	if err != nil {
		return err
	}
	class, err := b.classOf(gotype.Pointee(q.value))
	if err != nil {
		return err
	}
	key := builtType{goType: gotype.Pointee(q.value)}
	if static, _ := typetree.TreeOf(q.value); tree != static {
		if !b.file.Header().TypeTrees {
			return fmt.Errorf("%s: without type trees, Transfer must list the fields of every branch while it is Describing", key.goType)
		}
		key.branches = tree.Hash()
	}
	if class == classid.MonoBehaviour {
		key.script = scriptOf(tree, typetree.Source{Data: data, BigEndian: encoder.BigEndian})
	}
	if b.types[key] == nil {
		b.types[key] = b.newType(class, tree, key.script)
	}
	return b.file.Add(q.id, b.types[key], data)
}

func (b *Builder) classOf(t reflect.Type) (int32, error) {
	if c := b.classes.ofType(t); c != nil {
		return c.id, nil
	}
	if c := b.classes.embeddedIn(t); c != nil && c.id == classid.MonoBehaviour {
		return c.id, nil
	}
	return 0, fmt.Errorf("%s: %w", t, ErrUnknownClass)
}

func (b *Builder) newType(class int32, tree *typetree.Node, script typetree.Pointer) *serialized.Type {
	if class == classid.MonoBehaviour || !b.file.Header().TypeTrees {
		tree = namedForClass(tree, class)
	}
	t := serialized.NewType(class, tree)
	if !script.IsNull() {
		t.ScriptIndex = b.file.AddScript(script)
	}
	return t
}

// scriptOf returns the m_Script of a MonoBehaviour, which is null if it has no such field.
func scriptOf(tree *typetree.Node, data typetree.Source) typetree.Pointer {
	plan, err := typetree.Compile(tree, nil)
	if err != nil {
		return typetree.Pointer{}
	}
	script, _ := plan.Open(data).Field("m_Script").Pointer()
	return script
}
