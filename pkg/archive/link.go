package archive

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/govalue"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// A linkedPackage is a package that a Loader has opened.
type linkedPackage struct {
	*Package
	loader    *Loader
	source    *search.File
	reader    *object.Decoder
	directory *upk.Directory
	group     *Group
	objects   map[int]Object // by export, counted from zero
}

func (l *Loader) open(name string) (*linkedPackage, error) {
	if p := l.packages[strings.ToLower(name)]; p != nil {
		return p, nil
	}
	file, err := l.path.Find(name)
	if err != nil {
		return nil, err
	}
	for _, p := range l.packages {
		if p.source == file {
			return p, nil
		}
	}
	s, err := settingsOf(l.options)
	if err != nil {
		return nil, err
	}
	f, err := file.Open(s.release)
	if err != nil {
		return nil, err
	}
	p := &linkedPackage{
		Package: packageOf(f, s.mappings), loader: l, source: file,
		reader: object.NewDecoder(f, s.mappings), directory: f.Directory(), objects: map[int]Object{},
	}
	if !strings.HasPrefix(name, "/") {
		name = file.PackageName() // as the file spells it
	}
	p.group = &Group{Identity: Identity{Name: name}}
	l.packages[strings.ToLower(name)] = p
	return p, nil
}

// resolve returns the object that a reference stands for. One that is new is
// filled later, which is how cycles end. Hops counts the outers and redirectors
// that have led here.
func (p *linkedPackage) resolve(i wire.Index, hops int) (Object, error) {
	switch {
	case hops > 2*limits.UnrealOuters:
		return nil, p.source.Wrap(errors.New("outers or redirectors go round in a circle"))
	case i > 0:
		return p.export(int(i-1), hops)
	case i < 0:
		return p.imported(int(-i-1), hops)
	}
	return nil, nil
}

func (p *linkedPackage) export(i, hops int) (Object, error) {
	if o := p.objects[i]; o != nil {
		return o, nil
	}
	f := p.reader.File
	if err := f.CheckExport(i); err != nil {
		return nil, p.source.Wrap(err)
	}
	class := f.ClassName(wire.Index(i + 1))
	if class == "ObjectRedirector" {
		return p.redirect(i, hops)
	}
	id := Identity{Name: f.Exports[i].Name.Text, Outer: p.group}
	if outer := f.Exports[i].Outer; outer != 0 {
		var err error
		if id.Outer, err = p.resolve(outer, hops+1); err != nil {
			return nil, err
		}
	}
	var o Object = &Opaque{Class: p.classPath(i), Export: &p.Exports[i]}
	t := p.loader.classes[strings.ToLower(class)]
	if t != nil {
		o = withDefaults(t)
	}
	*o.identity(), p.objects[i] = id, o
	p.loader.made = append(p.loader.made, pending{p, i, t})
	return o, nil
}

func (p *linkedPackage) classPath(export int) string {
	f := p.reader.File
	switch class := f.Exports[export].Class; {
	case class < 0:
		return f.Path(class)
	case class > 0:
		return p.group.Name + "." + f.Path(class)
	}
	return "Core.Class"
}

// redirect follows what the editor leaves behind when an object is moved.
func (p *linkedPackage) redirect(i, hops int) (Object, error) {
	decoded := p.reader.Decode(i)
	a := p.reader.Native(i, decoded)
	var to wire.Index
	a.Index(&to)
	if to == 0 {
		a.Failf("redirector %s leads nowhere", p.reader.File.Path(wire.Index(i+1)))
	}
	if err := cmp.Or(decoded.Err, a.Err()); err != nil {
		return nil, p.source.Wrap(err)
	}
	return p.resolve(to, hops+1)
}

func (p *linkedPackage) imported(i, hops int) (Object, error) {
	f := p.reader.File
	if err := f.CheckImport(i); err != nil {
		return nil, p.source.Wrap(err)
	}
	m, index := &f.Imports[i], wire.Index(-i-1)
	name, inside := f.Origin(i)
	if upk.IsNativePackage(name) {
		return p.native(index), nil
	}
	from, err := p.loader.open(name)
	if err == nil && m.Outer == 0 {
		return from.group, nil
	}
	var directory *upk.Directory
	if err == nil {
		directory = from.directory
		if export, _ := directory.Find(m.ClassName.Text, cmp.Or(inside, f.Path(index))); export >= 0 {
			return from.export(export, hops+1)
		}
		err = fmt.Errorf("it was %w in %s", ErrNotFound, from.source)
	}
	if errors.Is(err, ErrNotFound) && upk.IsNativeClass(name, f.OwningClass(index), directory) {
		return p.native(index), nil
	}
	return nil, p.source.Wrap(fmt.Errorf("importing %s %s: %w", m.ClassName.Text, f.Path(index), err))
}

// native returns an object that lives in the engine's code, and in no file.
func (p *linkedPackage) native(i wire.Index) Object {
	f := p.reader.File
	if i >= 0 || f.Outer(i) == 0 {
		return NewGroup(f.Path(i))
	}
	key, m := strings.ToLower(f.Path(i)), &f.Imports[-i-1]
	if p.loader.natives[key] == nil {
		id := Identity{Name: m.Name.Text, Outer: p.native(m.Outer)}
		p.loader.natives[key] = &Opaque{Identity: id, Class: m.ClassPackage.Text + "." + m.ClassName.Text}
	}
	return p.loader.natives[key]
}

// pending is an object that has its identity and defaults, and waits for its contents.
type pending struct {
	in     *linkedPackage
	export int
	as     *gotype.Type // nil for an Opaque
}

// filling is a pending object while it is filled.
type filling struct {
	pending
	unlinked error // the first reference that did not resolve
}

func (p pending) fill() error {
	o := p.in.objects[p.export]
	if _, isGroup := o.(*Group); isGroup || p.as == nil {
		return nil
	}
	f, d := &filling{pending: p}, p.in.reader
	decoded := d.Decode(p.export)
	if decoded.Err != nil {
		return p.in.source.Wrap(decoded.Err)
	}
	values := govalue.Decoder{Types: p.in.loader.types, Package: &d.File.Context, Env: &d.Env, Refer: f.refer, Mismatch: f.mismatch}
	err := values.Fill(p.as, reflect.ValueOf(o).Elem(), &decoded.Properties)
	if serializer, ok := o.(Serializer); ok && err == nil {
		a := d.Native(p.export, decoded)
		serializer.Serialize(&Archive{a, f.loadReference})
		err = a.Err()
	}
	if f.unlinked != nil || err == nil {
		return f.unlinked
	}
	return f.locate("", err)
}

// locate says where in the file something went wrong.
func (f *filling) locate(field string, err error) error {
	file := f.in.reader.File
	located := cursor.Error{Offset: file.Exports[f.export].Offset, Err: err}
	if format, ok := errors.AsType[*cursor.Error](err); ok {
		located = *format
	}
	located.Path = strings.TrimSuffix(file.Path(wire.Index(f.export+1))+"."+field, ".")
	return f.in.source.Wrap(&located)
}

func (f *filling) mismatch(field string, err error) {
	f.in.loader.mismatches = append(f.in.loader.mismatches, f.locate(field, err))
}

// refer sets a pointer or a Ref.
func (f *filling) refer(field reflect.Value, to wire.Index) error {
	isRef := field.Type() == reflect.TypeFor[Ref]()
	var o Object
	var err error
	if !isRef {
		err = f.in.loader.register(field.Type()) // Transfer and Serialize can name types that no field shows
	}
	if err == nil {
		o, err = f.in.resolve(to, 0)
	}
	switch {
	case err != nil:
		f.unlinked = cmp.Or(f.unlinked, err)
	case o == nil:
		field.SetZero()
	case isRef:
		field.Set(reflect.ValueOf(Ref{o}))
	case reflect.TypeOf(o) == field.Type():
		field.Set(reflect.ValueOf(o))
	default:
		return wrongType(o, field.Type())
	}
	return nil
}

func (f *filling) loadReference(a *wire.Archive, field reflect.Value) error {
	var to wire.Index
	a.Index(&to)
	if !a.OK() {
		return nil
	}
	return f.refer(field, to)
}
