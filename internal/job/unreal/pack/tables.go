package pack

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// fact is something that a dump shows and an edit cannot change.
type fact struct{ key, value string }

func number[N ~int32 | ~uint32](key string, n N) fact {
	return fact{key, strconv.FormatInt(int64(n), 10)}
}

// firstEdited returns the first fact that j contradicts.
func firstEdited(j jsonedit.Value, facts ...fact) (edited fact, found bool) {
	for _, f := range facts {
		given := j.Get(f.key)
		text := given.Literal()
		if n, err := strconv.ParseFloat(text, 64); err == nil && given.Kind() == jsonedit.Number { // some tools write 522 as 522.0
			text = strconv.FormatFloat(n, 'f', -1, 64)
		}
		if given.Exists() && text != f.value {
			return f, true
		}
	}
	return fact{}, false
}

func agrees(j jsonedit.Value, facts ...fact) bool {
	_, edited := firstEdited(j, facts...)
	return !edited
}

// unchanged refuses an edit that would have no effect.
func unchanged(j jsonedit.Value, facts ...fact) error {
	if f, edited := firstEdited(j, facts...); edited {
		return j.Get(f.key).Errorf("is %s in the base and cannot be edited; was this dumped from another file?", strconv.Quote(f.value))
	}
	return nil
}

// checkPackageName refuses a new name for the package. The dump's own name passes, in case the base is a renamed copy.
func (e *editor) checkPackageName(record jsonedit.Value) error {
	name, input := record.Get("package"), record.Get("input")
	dumped := upk.Place{Path: strings.ReplaceAll(input.Literal(), `\`, "/")}.PackageName()
	if name.Exists() && input.Exists() && name.Literal() != e.base.Name && name.Literal() != dumped {
		return name.Errorf("cannot be edited, since a package is named after its file")
	}
	return nil
}

func (e *editor) readHeader(record jsonedit.Value) error {
	s := &e.base.Summary
	err := record.Only("input", "package", "generation", "version", "versionUE5", "legacyVersion", "licensee", "engine", "inferred", "flagNames",
		"flags", "guid", "bigEndian", "compression", "names", "imports", "exports")
	if err != nil {
		return err
	}
	facts := []fact{
		number("version", s.Version.Number()), number("versionUE5", s.Version.UE5), number("licensee", s.Version.Licensee),
		number("legacyVersion", s.Version.Legacy), number("generation", int32(e.base.Generation())), {"bigEndian", strconv.FormatBool(e.base.BigEndian)},
	}
	if !record.Get("compression").Exists() { // an earlier edit may have expanded the base
		if err := e.checkFlagNames(record.Get("flagNames")); err != nil {
			return err
		}
		facts = append(facts, number("flags", s.Flags))
	}
	if err := cmp.Or(unchanged(record, append(facts, fact{"guid", s.GUID.String()})...), e.checkPackageName(record)); err != nil {
		return err
	}
	for i, name := range record.Get("names").Elements() {
		if entries := e.base.Names.Entries; i >= len(entries) || name.Literal() != entries[i].Text {
			return name.Errorf("is not in the base's name table; edit the values instead, and the names that they need are added")
		}
	}
	e.imports = slices.Grow(e.imports, max(record.Get("imports").Len()-len(e.imports), 0))
	for i, j := range record.Get("imports").Elements() {
		if err := e.readImport(i, j); err != nil {
			return err
		}
	}
	e.ctx.ImportCount = len(e.imports)
	return e.checkImports(record.Get("imports"))
}

func (e *editor) checkFlagNames(list jsonedit.Value) error {
	var names []string
	for _, name := range list.Elements() {
		names = append(names, name.Literal())
	}
	if list.Exists() && !slices.Equal(names, e.base.FlagNames()) {
		return list.Errorf("differs from the base's, and flags cannot be edited")
	}
	return nil
}

// readImport changes a row of the import table, or adds one at its end.
func (e *editor) readImport(i int, j jsonedit.Value) error {
	if err := j.Only("classPackage", "className", "outer", "name", "path"); err != nil {
		return err
	}
	if i == len(e.imports) {
		e.imports = append(e.imports, table.Import{})
	}
	m := &e.imports[i]
	old := *m
	outer, err := j.Get("outer").Int(32)
	m.Outer = wire.Index(outer)
	readName := func(key string, name *wire.Name) error {
		text, err := j.Get(key).Text()
		if err == nil && text == "" && (name.Text != "" || i >= len(e.base.Imports)) {
			return j.Get(key).Errorf("cannot be empty")
		}
		name.Text = text
		return err
	}
	err = cmp.Or(readName("classPackage", &m.ClassPackage), readName("className", &m.ClassName), err, readName("name", &m.Name))
	if err != nil || *m == old {
		return err
	}
	if m.Package.Text == old.Name.Text && e.ctx.WideImports { // a cooked import repeats its own name there
		m.Package = m.Name
	}
	e.result.Imports++
	e.useNames(m.Serialize)
	a := wire.Save(&e.ctx, 0)
	m.Serialize(a)
	if !a.OK() {
		return j.Errorf("%w", errors.Unwrap(a.Err()))
	}
	return nil
}

func (e *editor) checkImports(list jsonedit.Value) error {
	changed := e.result.Imports > 0
	if list.Exists() && list.Len() < len(e.base.Imports) {
		return list.Errorf("imports cannot be removed, since undecoded data may refer to them by number")
	}
	edited := e.base.WithImports(e.imports)
	for i, j := range list.Elements() {
		if err := edited.CheckImport(i); err != nil && changed {
			return j.Errorf("%w", errors.Unwrap(err))
		}
		// A new import is often a copy of another, path and all.
		index, path := wire.Index(-i-1), j.Get("path")
		if i < len(e.base.Imports) && path.Exists() && path.Literal() != e.base.Path(index) && path.Literal() != edited.Path(index) {
			return path.Errorf(`only explains "outer" and "name"; edit those`)
		}
	}
	return nil
}

// findExport returns the export that an entry stands for: the one at its position, or else by its path.
func (e *editor) findExport(position int, j jsonedit.Value) (int, error) {
	keys := []string{"name", "class", "outer", "path", "super", "size", "offset", "flags", "undecoded", "error"}
	for _, part := range new(object.Object).Parts() {
		keys = append(keys, part.Name)
	}
	if err := j.Only(append(keys, object.DataPartNames()...)...); err != nil {
		return 0, err
	}
	i := wire.Index(position + 1)
	if !j.Get("name").Exists() && !j.Get("path").Exists() || position >= len(e.base.Exports) || !agrees(j, e.identity(i)...) {
		found, err := e.exportsNamed(j)
		if err != nil {
			return 0, err
		}
		i = found
	}
	row := &e.base.Exports[i-1]
	facts := append(e.identity(i), number("flags", row.Flags), fact{"super", e.base.Path(row.Super)})
	return int(i - 1), unchanged(j, facts...)
}

func (e *editor) identity(i wire.Index) []fact {
	f := e.base
	return []fact{{"name", f.ObjectName(i)}, {"class", f.ClassName(i)}, {"path", f.Path(i)}, number("outer", f.Outer(i))}
}

func (e *editor) exportsNamed(j jsonedit.Value) (wire.Index, error) {
	label := j.Get("path")
	if !label.Exists() {
		label = j.Get("name")
	}
	path, err := label.Text()
	if err != nil {
		return 0, err
	}
	found := slices.DeleteFunc(e.base.Find(path), func(i wire.Index) bool {
		return i < 0 || !agrees(j, fact{"class", e.base.ClassName(i)})
	})
	switch len(found) {
	case 0:
		return 0, label.Errorf("the base has no such export of that class; exports cannot be added or renamed")
	case 1:
		return found[0], nil
	}
	return 0, label.Errorf(`the base has %d exports with that path; say which with "class"`, len(found))
}
