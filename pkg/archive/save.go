package archive

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/gotype"
	"github.com/assetlens/assetlens/internal/unreal/assemble"
	"github.com/assetlens/assetlens/internal/unreal/govalue"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Save writes a UE1 package, of version 69, that holds the roots and all that
// they reach inside their package. What they reach in other packages becomes an
// import. The same graph gives the same bytes, and nothing is written unless
// all of it can be.
//
// A package does not store its own name, so name the file after it.
func Save(w io.Writer, roots ...Object) error {
	s := &saver{types: newTypes(), indices: map[*Identity]placed{}, defaults: map[reflect.Type][]prop.Property{}}
	s.tables.Flags, s.tables.Env.Schema = assemble.AllowDownload, s.types
	if err := s.addRoots(roots); err != nil {
		return err
	}
	// A queue, and not recursion, so that a chain of objects may be of any length.
	for i := 0; i < len(s.queue); i++ {
		if err := s.fill(s.queue[i]); err != nil {
			return fmt.Errorf("%s: %w", s.queue[i].identity().Path(), err)
		}
	}
	data, failed, err := s.tables.Bytes()
	if at := slices.IndexFunc(s.queue, func(p placed) bool { return p.index == failed }); at >= 0 {
		return fmt.Errorf("%s: %w", s.queue[at].identity().Path(), err)
	}
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

type saver struct {
	name     string
	tables   assemble.Tables
	types    *govalue.Types
	indices  map[*Identity]placed
	defaults map[reflect.Type][]prop.Property
	queue    []placed // the exports
}

// placed is an object that has a row in a table.
type placed struct {
	Object
	index wire.Index
}

func (s *saver) addRoots(roots []Object) error {
	if len(roots) == 0 || slices.ContainsFunc(roots, isNil) {
		return errors.New("saving needs at least one root, and none may be nil")
	}
	for i, root := range roots {
		name, err := packageName(root)
		if i == 0 {
			s.name = name
		}
		switch {
		case err != nil:
		case isNil(root.identity().Outer):
			err = errors.New("a package does not list its objects, so give those as the roots")
		case !s.holds(name):
			err = fmt.Errorf("it is not in package %s, as the first root is", s.name)
		}
		if err != nil {
			return fmt.Errorf("root %s: %w", root.identity().Path(), err)
		}
		if _, err := s.place(root); err != nil {
			return err
		}
	}
	return nil
}

func (s *saver) holds(pkg string) bool { return strings.EqualFold(pkg, s.name) }

// place returns the row of an object, adding it and its outers if they are new.
func (s *saver) place(o Object) (wire.Index, error) {
	if isNil(o) {
		return 0, nil
	}
	if known, ok := s.indices[o.identity()]; ok {
		if reflect.TypeOf(known.Object) != reflect.TypeOf(o) {
			return 0, fmt.Errorf("%s is reached as a %T and as a %T; a field for both needs an archive.Ref", o.identity().Path(), known.Object, o)
		}
		return known.index, nil
	}
	pkg, err := packageName(o)
	if err != nil {
		return 0, err
	}
	var outer, index wire.Index
	if up := o.identity().Outer; !isNil(up) && (!isNil(up.identity().Outer) || !s.holds(pkg)) {
		if outer, err = s.place(up); err != nil {
			return 0, err
		}
	}
	if s.holds(pkg) {
		index, err = s.addExport(o, outer)
	} else {
		index, err = s.addImport(o, outer, pkg)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", o.identity().Path(), err)
	}
	s.indices[o.identity()] = placed{o, index}
	return index, nil
}

func (s *saver) addImport(o Object, outer wire.Index, pkg string) (wire.Index, error) {
	if opaque, ok := o.(*Opaque); ok {
		return s.tables.Import(opaque.Class, outer, opaque.Name)
	}
	t, err := describeObject(reflect.TypeOf(o))
	if err != nil {
		return 0, err
	}
	class := t.Name
	if isDeclared(t) {
		class = pkg + "." + class
	}
	return s.tables.Import(class, outer, o.identity().Name)
}

// isDeclared reports whether each package declares the class for itself.
func isDeclared(t *gotype.Type) bool { return !strings.Contains(t.Name, ".") }

func (s *saver) addExport(o Object, outer wire.Index) (wire.Index, error) {
	id := o.identity()
	if _, ok := o.(*Opaque); ok {
		return 0, errors.New("an object without a Go type can only be referred to from another package")
	}
	if isNil(id.Outer) {
		return 0, errors.New("a package cannot refer to itself")
	}
	t, err := describeObject(reflect.TypeOf(o))
	if err == nil {
		err = s.addClass(t)
	}
	if err != nil {
		return 0, err
	}
	_, isGroup := o.(*Group)
	flags := uint32(assemble.Public | assemble.LoadEverywhere)
	if !isGroup {
		flags |= assemble.Standalone
	}
	index, err := s.tables.Export(t.Name, outer, id.Name, flags)
	if isGroup && errors.Is(err, assemble.ErrTaken) {
		return index, nil
	}
	s.queue = append(s.queue, placed{o, index})
	return index, err
}

func (s *saver) addClass(t *gotype.Type) error {
	if _, known := s.defaults[t.Go]; known {
		return nil
	}
	layout, err := s.types.Class(t)
	if err != nil {
		return err
	}
	encoder := govalue.Encoder{Types: s.types, Refer: s.referByDefault}
	defaults, err := encoder.Properties(t, reflect.ValueOf(withDefaults(t)).Elem())
	if err != nil {
		return fmt.Errorf("its defaults: %w", err)
	}
	s.defaults[t.Go] = defaults
	if !isDeclared(t) {
		return nil
	}
	zero, err := encoder.Properties(t, reflect.New(t.Go).Elem())
	if err != nil {
		return err
	}
	return s.tables.DeclareClass(layout, slices.DeleteFunc(govalue.Without(defaults, zero), isUnstorable))
}

// referByDefault refers to another package's object. Any other object that SetDefaults
// makes is not saved, and gets a value that differs from every reference.
func (s *saver) referByDefault(reference reflect.Value) (prop.Value, error) {
	if o := referent(reference); o != nil {
		if pkg, err := packageName(o); err != nil || s.holds(pkg) {
			return prop.Value{Kind: prop.Literal}, nil //nolint:nilerr // see above
		}
	}
	return s.refer(reference)
}

func isUnstorable(p prop.Property) bool { return !prop.Equal(&p.Value, &p.Value) }

func (s *saver) refer(reference reflect.Value) (prop.Value, error) {
	index, err := s.place(referent(reference))
	return prop.ObjectValue(index), err
}

// fill gives an export its contents, which places all that it refers to.
func (s *saver) fill(export placed) error {
	v := reflect.ValueOf(export.Object).Elem()
	t, err := gotype.Of(v.Type())
	if err != nil {
		return err
	}
	encoder := govalue.Encoder{Types: s.types, Refer: s.refer}
	properties, err := encoder.Properties(t, v)
	if err != nil {
		return err
	}
	var native func(*wire.Archive)
	if serializer, ok := export.Object.(Serializer); ok {
		native = func(a *wire.Archive) { serializer.Serialize(&Archive{a, s.saveReference}) }
		trial := assemble.Scratch()
		native(trial)
		if failure, ok := errors.AsType[*cursor.Error](trial.Err()); ok {
			return failure.Err
		}
	}
	return s.tables.Fill(export.index, govalue.Without(properties, s.defaults[t.Go]), native)
}

func (s *saver) saveReference(a *wire.Archive, field reflect.Value) error {
	index, err := s.place(referent(field))
	a.Index(&index)
	return err
}
