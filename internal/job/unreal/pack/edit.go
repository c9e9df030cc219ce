// Package pack applies edited JSON to the package that it was dumped from.
//
// Undecoded bytes can hold offsets into the file. They stay where they are if the
// engine allows it; otherwise the offsets are corrected, or the edit is refused.
package pack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/unreal/object"
	"github.com/assetlens/assetlens/internal/unreal/prop"
	"github.com/assetlens/assetlens/internal/unreal/table"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/usmap"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Result is an edited package.
type Result struct {
	// File and Sidecar are the package and its .uexp. Both are nil if nothing changed.
	File, Sidecar []byte

	Exports, Imports int // how many changed
	Kept             int // exports that the JSON leaves out
	Removed          int // properties that the JSON leaves out of an export's list
	Warnings         []string
}

// editor holds the new state of a package beside the old.
type editor struct {
	base     *upk.File
	decoder  *object.Decoder
	mappings *usmap.Mappings

	ctx     wire.Context // with the names and imports that the edit adds
	env     prop.Env
	imports []table.Import
	edited  func() *upk.File // the base with those imports
	bodies  map[int]*body
	result  Result

	usedNames map[string]bool
}

// body is an export that was saved anew.
type body struct {
	json       jsonedit.Value
	old        *object.Object
	data       []byte
	tagsEnd    int64
	references []wire.Index // that are new, once the result has been read back
}

// Apply returns the package that a record describes. The mappings may be nil.
func Apply(ctx context.Context, base *upk.File, mappings *usmap.Mappings, record jsonedit.Value) (*Result, error) {
	if err := checkSound(base); err != nil {
		return nil, cursor.InFile(base.Place.Path, err)
	}
	e := newEditor(object.NewDecoder(base, mappings), mappings)
	if err := e.read(ctx, record); err != nil {
		return nil, err
	}
	e.result.Exports = len(e.bodies)
	if e.result.Exports+e.result.Imports == 0 {
		return &e.result, nil
	}
	defer profile.Begin(profile.Format).End()
	for _, step := range []func() error{e.checkLayout, e.checkRelease, e.write, e.verify, e.addPreloads} {
		if err := step(); err != nil {
			return nil, cursor.InFile(base.Place.Path, fmt.Errorf("cannot be edited safely: %w", err))
		}
	}
	if base.Compression != "" {
		e.warnf("the base is compressed with %s; the result is not, and the engine reads either", base.Compression)
	}
	return &e.result, nil
}

func newEditor(d *object.Decoder, mappings *usmap.Mappings) *editor {
	e := &editor{base: d.File, decoder: d, mappings: mappings, ctx: d.File.Context, bodies: map[int]*body{}, usedNames: map[string]bool{}}
	e.ctx.Names, e.imports = e.ctx.Names.Clone(), slices.Clone(d.File.Imports)
	// The imports are edited before any value, and so before the first call.
	e.edited = sync.OnceValue(func() *upk.File { return d.File.WithImports(e.imports) })
	e.env = prop.Env{
		Schema: d.Env.Schema, SoftPaths: d.Env.SoftPaths,
		ObjectName: func(i wire.Index) string { return e.edited().ObjectName(i) },
		FindObject: func(path string) (wire.Index, error) { return e.edited().Resolve(path) },
	}
	return e
}

func (e *editor) warnf(format string, args ...any) {
	e.result.Warnings = append(e.result.Warnings, fmt.Sprintf(format, args...))
}

func (e *editor) read(ctx context.Context, record jsonedit.Value) error {
	defer profile.Begin(profile.Decode).End()
	if err := e.readHeader(record); err != nil {
		return err
	}
	exports := record.Get("exports")
	if !exports.Exists() && record.Get("imports").Exists() {
		return nil
	}
	if err := exports.Expect(jsonedit.Array); err != nil {
		return err
	}
	seen := make([]bool, len(e.base.Exports))
	for position, j := range exports.Elements() {
		i, err := e.findExport(position, j)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if seen[i] {
			return j.Errorf("%s is given twice", e.base.Path(wire.Index(i+1)))
		}
		seen[i] = true
		if err := e.readExport(i, j); err != nil {
			return err
		}
	}
	e.result.Kept = len(e.base.Exports) - exports.Len()
	return nil
}

func (e *editor) readExport(i int, j jsonedit.Value) error {
	old := e.decoder.Decode(i)
	if err := checkNativeData(old, j); err != nil {
		return err
	}
	edited := *old
	m := merger{env: &e.env, path: e.base.Path, editedPath: func(i wire.Index) string { return e.edited().Path(i) }, old: old}
	sources := len(e.env.Sources)
	for _, part := range edited.Parts() {
		given := j.Get(part.Name)
		switch {
		case !given.Exists() || part.Value.Kind == prop.None && given.Kind() == jsonedit.Array && given.Len() == 0:
		case part.Value.Kind == prop.None && old.Err == nil:
			return given.Errorf("this export has no %s", part.Name)
		case given.Kind() == jsonedit.Null:
			return given.Errorf("cannot be null")
		default:
			*part.Value = m.value(part.Value, given)
		}
	}
	if m.err != nil || !m.changed {
		e.env.Sources = e.env.Sources[:sources]
		return m.err
	}
	if old.Err != nil {
		return j.Errorf("%s cannot be edited, because not all of it can be decoded: %w",
			e.base.Path(wire.Index(i+1)), status.Advise(cursor.Cause(old.Err), e.mappingsAdvice()))
	}
	if m.unchecked {
		e.warnf("%s: raw bytes or a value of a guessed type were edited, which cannot be checked", e.base.Path(wire.Index(i+1)))
	}
	e.result.Removed += leftOut(&old.Properties, &edited.Properties) + leftOut(&old.Defaults, &edited.Defaults)
	return e.save(i, &body{json: j, old: old}, &edited)
}

func (e *editor) mappingsAdvice() string {
	if e.base.Unversioned() && e.mappings == nil {
		return "give the same --usmap as for the dump"
	}
	return ""
}

func (e *editor) save(i int, b *body, edited *object.Object) error {
	c := prop.NewCoder(wire.Save(&e.ctx, 0), &e.env)
	b.tagsEnd = edited.Save(c)
	if !c.OK() {
		var written *jsonedit.Error
		if errors.As(c.Err(), &written) {
			return written
		}
		return b.json.Errorf("%w", errors.Unwrap(c.Err()))
	}
	if err := errors.Join(uniqueKeys(&edited.Rows, b.json), uniqueKeys(&edited.Strings, b.json)); err != nil {
		return err
	}
	original, err := e.base.ExportData(i)
	b.data = c.Data()
	if err != nil || bytes.Equal(original, b.data) {
		return err
	}
	if check := prop.NewCoder(wire.Save(&e.ctx, 0), &e.env); !b.old.Irregular {
		b.old.Save(check)
		if !bytes.Equal(check.Data(), original) {
			return b.json.Errorf("cannot be edited, because it does not encode back to its bytes")
		}
	}
	e.bodies[i] = b
	e.useNames(func(a *wire.Archive) { edited.Save(prop.NewCoder(a, &e.env)) })
	return nil
}

// uniqueKeys refuses rows or strings of which the engine would keep only one.
func uniqueKeys(list *prop.Value, j jsonedit.Value) error {
	seen := map[string]bool{}
	for i := range list.Items {
		key, folded := list.Items[i].Member(prop.EntryKey), ""
		if name := list.Items[i].Member(prop.RowName); name != nil {
			key, folded = name, strings.ToLower(name.Text)
		} else if key != nil {
			folded = key.Text
		}
		if key != nil && seen[folded] {
			return j.Errorf("has two entries called %q", key.Text)
		}
		seen[folded] = true
	}
	return nil
}
