package pack

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// merger applies JSON to decoded values. An unchanged value keeps its stored form,
// even a NaN's payload. A changed one stays as JSON until saving gives it a type.
type merger struct {
	env *prop.Env

	// These give an object's path before and after the edit. They are nil without a base.
	path, editedPath func(wire.Index) string

	old     *object.Object // nil without a base
	large   *largeInts     // of old, gathered on first need
	shifted bool           // within a list whose length changed, so that a value's base may be another element's

	changed   bool
	unchecked bool // bytes or a guessed type were edited
	err       error
}

// Properties reads a list of properties as a dump writes it. Save the result with the same env.
func Properties(list jsonedit.Value, env *prop.Env) (prop.Value, error) {
	m := merger{env: env}
	v := m.properties(&prop.Value{}, list)
	return v, m.err
}

func (m *merger) check(err error) bool {
	if m.err == nil {
		m.err = err
	}
	return err == nil
}

// written returns a new value that can say where it was written.
func (m *merger) written(kind prop.Kind, j jsonedit.Value) prop.Value {
	m.changed = true
	return prop.Value{Kind: kind, Source: m.source(j)}
}

func (m *merger) source(j jsonedit.Value) int32 {
	m.env.Sources = append(m.env.Sources, j)
	return int32(len(m.env.Sources))
}

func (m *merger) value(base *prop.Value, j jsonedit.Value) prop.Value {
	switch j.Kind() {
	case jsonedit.Array:
		if base.Kind == prop.Struct || listsProperties(j) {
			return m.properties(base, j)
		}
		return m.list(base, j)
	case jsonedit.Object:
		if raw := j.Get("raw"); raw.Exists() && j.Len() == 1 {
			return m.raw(base, raw)
		}
		return m.record(base, j)
	case jsonedit.Null:
		m.changed = m.changed || base.Kind != prop.None
		return prop.Value{Source: m.source(j)}
	}
	if v, restored := m.restore(base, j); restored {
		return v
	}
	if same(base, j) {
		return *base
	}
	if words := base.Member(prop.TextSource); base.Kind == prop.Record && words != nil && j.Kind() == jsonedit.String {
		text := *base
		text.Items = slices.Clone(base.Items)
		*text.Member(prop.TextSource) = m.labelled(prop.TextSource, words, j)
		return text
	}
	return m.written(prop.Literal, j)
}

func (m *merger) labelled(label string, base *prop.Value, j jsonedit.Value) prop.Value {
	v := m.value(base, j)
	v.Label = label
	return v
}

func listsProperties(j jsonedit.Value) bool {
	for _, first := range j.Elements() {
		return first.Get("name").Exists() && first.Get("type").Exists()
	}
	return false
}

func (m *merger) raw(base *prop.Value, j jsonedit.Value) prop.Value {
	if base.Kind == prop.Raw && same(base, j) {
		return *base
	}
	b, err := j.Bytes()
	m.check(err)
	v := m.written(prop.Raw, j)
	v.Text, m.unchecked = string(b), true
	return v
}

// container starts a value from its base if that is of the same kind, and returns the base to use.
func (m *merger) container(kind prop.Kind, base *prop.Value, j jsonedit.Value) (prop.Value, *prop.Value) {
	if base.Kind != kind {
		return m.written(kind, j), &prop.Value{}
	}
	v := *base
	v.Source = m.source(j)
	return v, base
}

func (m *merger) list(base *prop.Value, j jsonedit.Value) prop.Value {
	v, base := m.container(prop.List, base, j)
	v.Items = make([]prop.Value, 0, j.Len())
	m.changed = m.changed || j.Len() != len(base.Items)
	defer func(outer bool) { m.shifted = outer }(m.shifted)
	m.shifted = m.shifted || j.Len() != len(base.Items)
	for i, element := range j.Elements() {
		// A new element starts from the last one, which supplies the parts of its tags that JSON does not show.
		model := &prop.Value{}
		if len(base.Items) > 0 {
			model = &base.Items[min(i, len(base.Items)-1)]
		}
		v.Items = append(v.Items, m.value(model, element))
	}
	return v
}

func (m *merger) record(base *prop.Value, j jsonedit.Value) prop.Value {
	v, base := m.container(prop.Record, base, j)
	v.Items = make([]prop.Value, 0, j.Len())
	for label, member := range j.Members() {
		if strings.HasPrefix(label, "@") {
			continue
		}
		if v.Member(label) != nil {
			m.check(member.Errorf("is given twice"))
		}
		model := base.Member(label)
		if model == nil {
			model, m.changed = &prop.Value{}, true
		}
		v.Items = append(v.Items, m.labelled(label, model, member))
	}
	m.changed = m.changed || len(v.Items) != len(base.Items)
	return v
}

type propertyKey struct {
	name  string
	index int32
}

// leftOut counts the properties of old that edited lacks.
func leftOut(old, edited *prop.Value) int {
	gone := map[propertyKey]bool{}
	for _, p := range old.Fields {
		gone[propertyKey{p.Name.Text, p.Index}] = true
	}
	for _, p := range edited.Fields {
		delete(gone, propertyKey{p.Name.Text, p.Index})
	}
	return len(gone)
}

func (m *merger) properties(base *prop.Value, j jsonedit.Value) prop.Value {
	v, base := m.container(prop.Struct, base, j)
	m.check(j.Expect(jsonedit.Array))
	v.Fields = make([]prop.Property, 0, j.Len())
	m.changed = m.changed || j.Len() != len(base.Fields)
	unused := map[propertyKey][]int{}
	for i := range base.Fields {
		key := propertyKey{base.Fields[i].Name.Text, base.Fields[i].Index}
		unused[key] = append(unused[key], i)
	}
	for i, element := range j.Elements() {
		key := m.key(element)
		p := prop.New(key.name, prop.Type{}, prop.Value{})
		p.Index = key.index
		switch places, seen := unused[key]; {
		case len(places) > 0:
			p, unused[key] = base.Fields[places[0]], places[1:]
			m.changed = m.changed || places[0] != i
		case seen:
			m.check(element.Errorf("%s is given twice", p.Label()))
		default:
			unused[key], m.changed = nil, true
		}
		v.Fields = append(v.Fields, m.property(p, element))
	}
	return v
}

func (m *merger) key(j jsonedit.Value) (key propertyKey) {
	m.check(j.Only("name", "type", "of", "guessed", "index", "value", "raw", "target", "targets"))
	name, err := j.Get("name").Text()
	m.check(err)
	if index := j.Get("index"); index.Exists() {
		n, err := index.Uint(30)
		m.check(err)
		key.index = int32(n)
	}
	key.name = name
	return key
}

func (m *merger) property(p prop.Property, j jsonedit.Value) prop.Property {
	if t, differs := m.declaredType(&p.Type, j); differs {
		index := p.Index
		p, m.changed = prop.New(p.Name.Text, t, prop.Value{}), true
		p.Index = index
	}
	value, raw, target := j.Get("value"), j.Get("raw"), j.Get("target")
	changedBefore := m.changed
	m.changed = false
	switch {
	case value.Exists() && raw.Exists():
		m.check(j.Errorf(`has both "value" and "raw"`))
	case raw.Exists():
		p.Value = m.raw(&p.Value, raw)
	case target.Exists() && (!value.Exists() || m.retargeted(&p.Value, value, target)):
		p.Value = m.written(prop.Literal, target)
	case value.Exists():
		m.checkTarget(&p.Value, value, target)
		p.Value = m.value(&p.Value, value)
		m.checkTargets(j.Get("targets"))
	default:
		m.check(j.Errorf(`has no "value"`))
	}
	m.unchecked = m.unchecked || m.changed && p.Type.Param(0).Guessed && !p.Type.Param(0).Tagged
	m.changed = m.changed || changedBefore
	return p
}

// declaredType returns the type that JSON gives a property, and whether that is not the one it has.
func (m *merger) declaredType(have *prop.Type, j jsonedit.Value) (t prop.Type, differs bool) {
	class, params := have.Text, string(have.AppendParams(nil))
	if given := j.Get("type"); given.Exists() {
		text, err := given.Text()
		if m.check(err) && text != class {
			class, params, differs = text, "", true
		}
	}
	given := j.Get("of")
	if given.Exists() {
		text, err := given.Text()
		if m.check(err) && text != params {
			params, differs = text, true
		}
	}
	if !differs {
		return t, false
	}
	parsed, err := prop.ParseParams(params)
	if err != nil {
		m.check(given.Errorf("%w", err))
	}
	return prop.TypeOf(class, parsed...), true
}

// retargeted reports whether a reference's path was edited and its number left alone.
func (m *merger) retargeted(base *prop.Value, value, target jsonedit.Value) bool {
	return m.path != nil && base.Kind == prop.Object && same(base, value) && target.Literal() != m.path(base.Index())
}

// checkTarget refuses a reference whose number and path were both edited, and now disagree.
func (m *merger) checkTarget(base *prop.Value, value, target jsonedit.Value) {
	if m.path == nil || m.shifted || base.Kind != prop.Object || !target.Exists() || target.Literal() == m.path(base.Index()) {
		return
	}
	meant := value.Literal()
	if n, err := strconv.ParseInt(meant, 10, 32); err == nil {
		meant = m.editedPath(wire.Index(n))
	}
	if !strings.EqualFold(meant, target.Literal()) {
		m.check(target.Errorf(`"value" was edited too, and leads to %s; change only one of them`, meant))
	}
}

func (m *merger) checkTargets(targets jsonedit.Value) {
	for key, target := range targets.Members() {
		if i, err := strconv.ParseInt(key, 10, 32); err == nil && m.path != nil && target.Literal() != m.path(wire.Index(i)) {
			m.check(target.Errorf(`"targets" only explains the numbers in "value"; to change one, write the path there in its place`))
		}
	}
}
