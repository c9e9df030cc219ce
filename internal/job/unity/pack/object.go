package pack

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func (e *editor) applyObject(record jsonedit.Value) error {
	err := record.Only("kind", "input", "file", "id", "class", "type", "name", "size", "guessedFrom", "data", "error", "unread")
	if err != nil {
		return err
	}
	object, err := e.object(record)
	if err != nil {
		return err
	}
	if err := checkLabels(record, object); err != nil {
		return err
	}
	data := record.Get("data")
	if data.Kind() == jsonedit.Null {
		return nil
	}
	if !data.Exists() {
		return data.Expect(jsonedit.Object)
	}
	if why := object.Value().Walk(nil); why != nil && !errors.Is(why, typesource.ErrShortTree) {
		return checkUntouched(data, object, why)
	}
	return e.replace(object, data)
}

func (e *editor) object(record jsonedit.Value) (*assets.Object, error) {
	file, err := e.file(record)
	if err != nil {
		return nil, err
	}
	value := record.Get("id")
	id, err := value.Int(64)
	if err != nil {
		return nil, err
	}
	object := file.Object(id)
	if object == nil {
		return nil, value.Errorf("%s holds no object %d%s", file, id, roundingHint(file, id))
	}
	if line, seen := e.lines[object]; seen {
		return nil, value.Errorf("object %d has a record on line %d already", id, line)
	}
	e.lines[object] = record.Line()
	return object, nil
}

// roundingHint explains an ID that went through a tool whose numbers are doubles.
func roundingHint(file *assets.File, id int64) string {
	for o := range file.Objects() {
		if float64(o.ID) == float64(id) {
			return fmt.Sprintf(" (did a tool round %d? JavaScript and jq before 1.7 do that to 64-bit numbers)", o.ID)
		}
	}
	return ""
}

// checkLabels catches an edit to what only describes the object, which would otherwise be lost.
func checkLabels(record jsonedit.Value, o *assets.Object) error {
	if class := record.Get("class"); class.Exists() {
		if number, err := class.Int(32); err != nil || number != int64(o.Class) {
			return class.Errorf("object %d is of class %d, which cannot be changed", o.ID, o.Class)
		}
	}
	if name := record.Get("type"); name.Exists() && name.Literal() != o.TypeName() {
		return name.Errorf("object %d is a %s, which cannot be changed", o.ID, o.TypeName())
	}
	label, name, was := record.Get("name"), record.Get("data").Get("m_Name"), o.Name()
	relabelled := label.Kind() == jsonedit.String && label.Literal() != string([]rune(was))
	// Earlier releases gave no name to an object without a type tree.
	unnamed := label.Literal() == "" && record.Get("data").Kind() == jsonedit.Null
	if relabelled && !unnamed && (!name.Exists() || name.Literal() == was) {
		return label.Errorf("this is only a label: to rename the object, change data.m_Name")
	}
	return nil
}

// checkUntouched passes the record of an object that decodes only in part, if it is still as dumped.
func checkUntouched(data jsonedit.Value, o *assets.Object, why error) error {
	if dumped, err := dumpedData(o.Value()); err == nil && sameJSON(data, dumped) {
		return nil
	}
	return data.Errorf("%s cannot be edited, as it does not decode whole: %w", o, cursor.Cause(why))
}

// dumpedData returns the data of the object's record, as far as it decodes.
func dumpedData(value typetree.Value) (data jsonedit.Value, err error) {
	var text bytes.Buffer
	err = parallel.Stream(&text, 1, parallel.Count(1), func(_ int, out *parallel.Buffer) error {
		_ = dump.WriteJSON(out, value) // the caller knows of any damage
		return nil
	})
	if err != nil {
		return data, err
	}
	for data, err = range jsonedit.Records("", &text) {
		break
	}
	return data, err
}

func sameJSON(a, b jsonedit.Value) bool {
	if a.Kind() != b.Kind() || a.Len() != b.Len() {
		return false
	}
	for key, member := range a.Members() {
		if !sameJSON(member, b.Get(key)) {
			return false
		}
	}
	var items []jsonedit.Value
	for _, item := range b.Elements() {
		items = append(items, item)
	}
	for i, item := range a.Elements() {
		if !sameJSON(item, items[i]) {
			return false
		}
	}
	return a.Literal() == b.Literal() || sameNumber(a, b)
}

// sameNumber allows for a tool that respells 1.0 as 1.
func sameNumber(a, b jsonedit.Value) bool {
	x, errX := a.Float(64)
	y, errY := b.Float(64)
	return errX == nil && errY == nil && x == y && strings.ContainsAny(b.Literal(), ".e")
}

func (e *editor) replace(o *assets.Object, data jsonedit.Value) error {
	plan, err := o.Plan()
	if err != nil {
		return err
	}
	stored, err := o.Bytes()
	if err != nil {
		return err
	}
	// What follows the last field of a borrowed tree is kept as it is.
	known, err := o.Value().Size()
	if err != nil {
		return err
	}
	known = min(known, o.Size)
	encoded, err := encode(plan, data, stored[:known], o.File.BigEndian)
	if err != nil || bytes.Equal(encoded, stored[:known]) {
		return err
	}
	encoded = append(encoded, stored[known:]...)
	w, err := e.writer(o.File)
	if err != nil {
		return err
	}
	e.ChangedObjects++
	return w.Replace(o.ID, encoded)
}
