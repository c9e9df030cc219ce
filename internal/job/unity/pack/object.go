package pack

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/jsonedit"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/job/unity/dump"
	"github.com/assetlens/assetlens/internal/unity/typesource"
	"github.com/assetlens/assetlens/pkg/assets"
	"github.com/assetlens/assetlens/pkg/typetree"
)

func (e *editor) applyObject(record jsonedit.Value) error {
	err := record.Only("kind", "input", "file", "id", "class", "type", "name", "script", "gameObject", "size", "streamed",
		"guessedFrom", "data", "raw", "error", "unread")
	if err != nil {
		return err
	}
	object, err := e.object(record)
	if err != nil {
		return err
	}
	relabelled := e.noteRelabelling(record, object)
	c, err := e.changeOf(record, object)
	if c == nil && err == nil && !relabelled {
		record.Discard()
	}
	if c == nil || err != nil {
		return err
	}
	before, after := linksOf(c.stored, jsonedit.Value{}), linksOf(c.open(c.encoded), record.Get("data"))
	if err := cmp.Or(e.stored.Err(), e.noteLinks(object.File, before, after)); err != nil {
		return err
	}
	w, err := e.writer(object.File)
	if err != nil {
		return err
	}
	e.ChangedObjects++
	e.editedValues[object] = c.open(c.encoded)
	return w.Replace(object.ID, c.encoded)
}

// change is the old values and the new bytes of an object.
type change struct {
	plan      *typetree.Plan
	bigEndian bool
	stored    typetree.Value // valid until the next record
	encoded   []byte
}

func (c *change) open(data []byte) typetree.Value {
	if c.plan == nil {
		return typetree.Value{}
	}
	return c.plan.Open(typetree.Source{Data: data, BigEndian: c.bigEndian})
}

// changeOf returns nil if the record leaves the object as it is.
func (e *editor) changeOf(record jsonedit.Value, o *assets.Object) (*change, error) {
	if err := cmp.Or(checkLabels(record, o), checkUnread(record.Get("unread"), o)); err != nil {
		return nil, err
	}
	if record.Get("raw").Exists() {
		return e.rawChange(record, o)
	}
	data := record.Get("data")
	if data.Kind() == jsonedit.Null {
		return nil, nil
	}
	if !data.Exists() {
		return nil, data.Expect(jsonedit.Object)
	}
	if e.isAsDumped(o, data) {
		return nil, nil
	}
	// Newer engines add fields at the end, so what a short tree does describe can be edited.
	if why := o.Value().Walk(nil); why != nil && !errors.Is(why, typesource.ErrShortTree) {
		return nil, checkUntouched(data, o, why)
	}
	return e.encodeObject(o, data)
}

func (e *editor) isAsDumped(o *assets.Object, data jsonedit.Value) bool {
	plan, err := o.Plan()
	return err == nil && e.stored.Load(o) == nil && !e.stored.IsHuge() && e.verbatim.spells(plan, data, e.stored.Data, o.File.BigEndian)
}

func (e *editor) encodeObject(o *assets.Object, data jsonedit.Value) (c *change, err error) {
	c = &change{bigEndian: o.File.BigEndian}
	if c.plan, err = o.Plan(); err != nil {
		return nil, err
	}
	if err := e.stored.Load(o); err != nil {
		return nil, err
	}
	c.stored = e.stored.Value(c.plan)
	size, err := c.stored.Size()
	if err != nil {
		return nil, err
	}
	base := stored{io.NewSectionReader(&e.stored, 0, size), c.stored}
	c.encoded, err = encode(c.plan, data, base, c.bigEndian, func() *largeInts { return e.largeIntsOf(o.File) })
	if err = cmp.Or(e.stored.Err(), err); err != nil || c.encoded == nil {
		return nil, err
	}
	rest, err := cursor.ReadN(&e.stored, size, o.Size-size)
	c.encoded = append(c.encoded, rest...)
	return c, cmp.Or(e.stored.Err(), err)
}

func (e *editor) largeIntsOf(file *assets.File) *largeInts {
	if e.largeInts[file] == nil {
		e.largeInts[file] = largeIntsOfFile(file)
	}
	return e.largeInts[file]
}

// checkUnread catches an edit to the bytes that a dump shows after a failure. They
// are found from the object's end, since an earlier edit may have moved the object.
func checkUnread(unread jsonedit.Value, o *assets.Object) error {
	if unread.Kind() == jsonedit.Missing || unread.Kind() == jsonedit.Null {
		return nil
	}
	stored, err := o.Bytes()
	if err != nil {
		return err
	}
	size, sizeErr := unread.Get("size").Int(64)
	shown, shownErr := hex.DecodeString(unread.Get("start").Literal())
	if sizeErr == nil && shownErr == nil && size >= 0 && size <= int64(len(stored)) {
		rest := stored[int64(len(stored))-size:]
		if bytes.Equal(shown, rest[:min(len(rest), dump.UnreadShown)]) {
			return nil
		}
	}
	return unread.Errorf("these are not the bytes that %s has; bytes that were not decoded cannot be edited", o)
}

// checkLabels catches an edit to what only describes the object, which would otherwise be lost.
func checkLabels(record jsonedit.Value, o *assets.Object) error {
	if class := record.Get("class"); class.Exists() {
		if number, err := class.Int(32); err != nil || number != int64(o.Class) {
			return class.Errorf("object %d is of class %d, which cannot be changed", o.ID, o.Class)
		}
	}
	if name := record.Get("type"); name.Exists() && !name.Is(o.TypeName()) {
		return name.Errorf("object %d is a %s, which cannot be changed", o.ID, o.TypeName())
	}
	label, was := record.Get("name"), o.Name()
	if label.Kind() != jsonedit.String || isLabel(label, was) {
		return nil
	}
	name := record.Get("data").Get("m_Name")
	// Earlier releases gave no name to an object without a type tree.
	unnamed := label.Literal() == "" && record.Get("data").Kind() == jsonedit.Null
	if !unnamed && (!name.Exists() || name.Literal() == was) {
		return label.Errorf("this is only a label: to rename the object, change data.m_Name")
	}
	return nil
}

// isLabel reports whether value is text as a dump shows it, with U+FFFD for bytes that are not UTF-8.
func isLabel(value jsonedit.Value, text string) bool {
	return value.Is(text) || value.Is(string([]rune(text)))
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

// sameJSON reports whether a is b, as it is or after passing through jq or JavaScript.
func sameJSON(a, b jsonedit.Value) bool {
	if a.Kind() < jsonedit.Array && b.Kind() < jsonedit.Array {
		return a.Kind() == b.Kind() && a.Literal() == b.Literal() || a.SameNumber(b)
	}
	if a.Kind() != b.Kind() || a.Len() != b.Len() {
		return false
	}
	for key, member := range a.Members() {
		if !sameJSON(member, b.Get(key)) {
			return false
		}
	}
	items := elementsOf(b)
	for i, item := range a.Elements() {
		if !sameJSON(item, items[i]) {
			return false
		}
	}
	return true
}
