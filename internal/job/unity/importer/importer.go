// Package importer is the import subcommand: it puts an ordinary file into a Unity
// object. It works out the record that says so, and leaves the edit to package pack.
package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/filekind"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/job/unity/inputs"
	"github.com/assetlens/assetlens/internal/job/unity/pack"
	"github.com/assetlens/assetlens/internal/media/mediaerr"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/content"
	"github.com/assetlens/assetlens/pkg/assets"
)

// Options say what goes where. Edits is the file to import.
type Options struct {
	pack.Options
	inputs.Selection        // must leave one object
	File             string // the serialized file of the base that holds it, if that is in doubt
	Raw              bool   // the file is the object's stored bytes, whatever its class
}

// edit is the record of one object, and what to tell the user once it is applied.
type edit struct {
	build    *assets.Build
	object   *assets.Object
	target   string // the object, in words
	record   textfmt.Encoder
	summary  string
	warnings []string
}

func (e *edit) warnf(format string, args ...any) {
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

// Run writes the base, with the file in the selected object, to the output. After a failure nothing is written.
func Run(ctx context.Context, o Options, r status.Reporter) error {
	e, err := o.plan()
	if err != nil {
		return err
	}
	o.Records = jsonedit.Records(o.Edits, bytes.NewReader(e.record.Buf))
	if err := pack.Run(ctx, o.Options, r); err != nil {
		// The user has not seen the record, so a place in it would mean nothing.
		if inRecord, ok := errors.AsType[*jsonedit.Error](err); ok {
			return cursor.InFile(o.Edits, inRecord.Err)
		}
		return err
	}
	r.Notef("%s is now %s", e.target, e.summary)
	for _, warning := range e.warnings {
		r.Warnf("%s", warning)
	}
	return nil
}

// plan closes the base again, since the output may replace it.
func (o Options) plan() (*edit, error) {
	data, err := read(o.Edits)
	if err != nil {
		return nil, err
	}
	build, err := assets.Open(o.Base, o.Assets...)
	if err != nil {
		return nil, err
	}
	defer build.Close()
	e := &edit{build: build}
	if e.object, err = o.choose(build); err != nil {
		return nil, err
	}
	e.target = describe(e.object)
	if info, err := os.Stat(o.Base); err == nil && info.IsDir() {
		return nil, status.Advise(fmt.Errorf("%s: is a folder, and %s is in %s", o.Base, e.target, e.object.File.Input), "Give that file as --base.")
	}
	e.record.Object().Key("file").String(e.object.File.Name).Key("id").String(fmt.Sprint(e.object.ID))
	if convert := converterOf(e.object.Class); convert != nil && !o.Raw {
		e.record.Key("data").Object()
		err = convert(e, data)
		e.record.EndObject()
	} else {
		err = e.raw(data, o.Raw)
	}
	e.record.EndRecord()
	return e, cursor.InFile(o.Edits, err)
}

func read(path string) ([]byte, error) {
	in, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if kind := filekind.Identify(in, in.Size()); kind == filekind.LFSPointer {
		return nil, cursor.InFile(path, kind.Refusal("the file itself"))
	}
	if in.Size() > limits.Imported {
		return nil, fmt.Errorf("%s: %s is over the limit of %s", path, textfmt.Size(in.Size()), textfmt.Size(limits.Imported))
	}
	return cursor.ReadN(in, 0, in.Size())
}

func describe(o *assets.Object) string { return fmt.Sprintf("%s %d %q", o.TypeName(), o.ID, o.Name()) }

// choose returns the one selected object. A texture's sprite or material often has
// the texture's name, so a class that takes an ordinary file wins over the others.
func (o Options) choose(build *assets.Build) (*assets.Object, error) {
	var found []*assets.Object
	var broken error
	for object, err := range build.Objects() {
		broken = errors.Join(broken, err)
		if err == nil && (o.File == "" || o.File == object.File.Name) && o.Has(object) {
			found = append(found, object)
		}
	}
	lacksConverter := func(object *assets.Object) bool { return converterOf(object.Class) == nil }
	if converted := slices.DeleteFunc(slices.Clone(found), lacksConverter); len(converted) > 0 && !o.Raw {
		found = converted
	}
	switch len(found) {
	case 0:
		return nil, errors.Join(fmt.Errorf("%s: no object matches the selection", o.Base), broken)
	case 1:
		return found[0], nil
	}
	const shown = 8
	var lines strings.Builder
	for _, object := range found[:min(len(found), shown)] {
		fmt.Fprintf(&lines, "\n%s in %s", describe(object), object.File.Name)
	}
	return nil, fmt.Errorf("%s: %d objects match; pick one with --id, --type or --file:%s", o.Base, len(found), &lines)
}

// converterOf returns the function that writes a record's data, or nil for a class that takes only raw bytes.
func converterOf(class int32) func(e *edit, data []byte) error {
	switch class {
	case classid.Texture2D, classid.Cubemap:
		return (*edit).texture
	case classid.TextAsset:
		return (*edit).text
	case classid.Font:
		return (*edit).font
	}
	return nil
}

func (e *edit) text(data []byte) error {
	e.record.Key("m_Script").Text(data)
	e.summary = "a text of " + textfmt.Size(int64(len(data)))
	return e.object.Value().Err()
}

func (e *edit) font(data []byte) error {
	if !slices.Contains([]string{"\x00\x01\x00\x00", "true", "OTTO", "ttcf"}, string(data[:min(len(data), 4)])) {
		return errors.New("is not a TrueType or OpenType font")
	}
	if _, err := content.Font(e.object); errors.Is(err, mediaerr.ErrEmpty) {
		e.warnf("the font held no file before: if it draws its characters from a texture, it will go on doing so")
	}
	e.record.Key("m_FontData").Base64(data)
	e.summary = "a font of " + textfmt.Size(int64(len(data)))
	return e.object.Value().Err()
}

func (e *edit) raw(data []byte, asked bool) error {
	if !asked && bytes.HasPrefix(data, []byte(pngSignature)) {
		return fmt.Errorf("is a picture, but %s is no texture; for a sprite, name its Texture2D", e.target)
	}
	e.record.Key("raw").Base64(data)
	e.summary = "these " + textfmt.Count(len(data), "raw byte")
	return nil
}
