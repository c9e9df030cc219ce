package jsonedit

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/assetlens/assetlens/internal/base/suggest"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds. Missing is what [Value.Get] finds under a key that is not there.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// record holds its values in the order of the text, each key before its value.
type record struct {
	name  string
	text  []byte
	nodes []node
	long  []*io.SectionReader

	discarded bool
}

type node struct {
	start uint32 // in the text; for a container, the node after its last one; see also stored
	size  uint32 // bytes; for a container, elements
	line  uint32
	kind  Kind
	form  form
}

// form is how a string is held.
type form uint8

const (
	asWritten form = iota
	withEscapes
	stored // the node's start is an index of long
)

func (r *record) after(i int) int {
	if n := &r.nodes[i]; n.kind >= Array {
		return int(n.start)
	}
	return i + 1
}

// Value is a place in a record, cheap to copy. The zero Value is Missing.
type Value struct {
	record *record
	index  int
	absent string // the key that the node at index lacks, and any more with their dots
}

func (v Value) node() *node { return &v.record.nodes[v.index] }

// Discard lets the next record reuse the memory of v's. Call it before asking for
// that one, and only if no value of v's record is still held.
func (v Value) Discard() { v.record.discarded = true }

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.record == nil || v.absent != "" {
		return Missing
	}
	return v.record.nodes[v.index].kind
}

// Exists reports whether the value is in the text, be it null.
func (v Value) Exists() bool { return v.Kind() != Missing }

// Line returns the line where the value starts, from 1.
func (v Value) Line() int {
	if v.record == nil {
		return 0
	}
	return int(v.record.nodes[v.index].line)
}

// Len returns the number of elements of a list or members of an object, else 0.
func (v Value) Len() int {
	if v.Kind() < Array {
		return 0
	}
	return int(v.record.nodes[v.index].size)
}

// Elements yields the elements of a list, and nothing for another kind.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != Array {
			return
		}
		for i, at, n := 0, v.index+1, v.Len(); i < n && yield(i, Value{record: v.record, index: at}); i++ {
			at = v.record.after(at)
		}
	}
}

// Members yields the keys and values of an object in order, repeats included, and
// nothing for another kind.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, value := range v.members {
			if !yield(string(key), value) {
				return
			}
		}
	}
}

func (v Value) members(yield func([]byte, Value) bool) {
	if v.Kind() != Object {
		return
	}
	for at, stop := v.index+1, v.record.after(v.index); at < stop; at = v.record.after(at + 1) {
		if !yield(Value{record: v.record, index: at}.text(), Value{record: v.record, index: at + 1}) {
			return
		}
	}
}

// Get returns the first value under key. If there is none the result is Missing,
// and its accessors fail with the key's name.
func (v Value) Get(key string) Value {
	for f := v.InOrder(); f.at < f.stop; f.at = f.record.after(f.at + 1) {
		if f.mayBe(key) && f.record.spells(f.at, key) {
			return Value{record: v.record, index: f.at + 1}
		}
	}
	if v.absent != "" || key == "" { // an empty key must leave a trace too
		key = v.absent + "." + key
	}
	v.absent = key
	return v
}

func (r *record) spells(index int, s string) bool {
	if n := &r.nodes[index]; n.form == asWritten {
		return int(n.size) == len(s) && string(r.text[n.start:][:len(s)]) == s
	}
	return string(Value{record: r, index: index}.text()) == s
}

// Is reports whether [Value.Literal] is s, without allocating.
func (v Value) Is(s string) bool { return string(v.text()) == s }

// Fields reads the members of an object whose keys are known, with their order.
type Fields struct {
	record   *record
	at, stop int
}

// InOrder starts at the first member. A value that is no object has none.
func (v Value) InOrder() Fields {
	if v.Kind() != Object {
		return Fields{}
	}
	return Fields{v.record, v.index + 1, int(v.node().start)}
}

// mayBe rules out most keys without a call.
func (f *Fields) mayBe(key string) bool {
	n := &f.record.nodes[f.at]
	return int(n.size) == len(key) || n.form != asWritten
}

// Next returns the next member if it has that key, and otherwise the zero Value.
func (f *Fields) Next(key string) Value {
	if f.at == f.stop || !f.mayBe(key) || !f.record.spells(f.at, key) {
		return Value{}
	}
	v := Value{record: f.record, index: f.at + 1}
	f.at = f.record.after(v.index)
	return v
}

// Only fails unless v is an object whose keys are all known, and none repeated.
// Keys that start with @ are annotations, and pass.
func (v Value) Only(known ...string) error {
	if err := v.Expect(Object); err != nil {
		return err
	}
	if v.hasOnlyInOrder(known) {
		return nil
	}
	seen := make([]bool, len(known))
	for key, value := range v.Members() {
		switch i := slices.Index(known, key); {
		case strings.HasPrefix(key, "@"):
		case i < 0:
			return value.Unknown(key, known)
		case seen[i]:
			return value.Errorf("the field is given twice")
		default:
			seen[i] = true
		}
	}
	return nil
}

func (v Value) hasOnlyInOrder(known []string) bool {
	fields := v.InOrder()
	for _, key := range known {
		fields.Next(key)
	}
	return fields.at == fields.stop
}

// Unknown returns the error for a value under a key that is not among the known
// ones, with the one that was probably meant.
func (v Value) Unknown(key string, known []string) error {
	return v.Errorf("no such field%s", suggest.Hint(key, known))
}

// Expect fails unless v is of the given kind.
func (v Value) Expect(kind Kind) error {
	if v.Kind() == kind {
		return nil
	}
	return v.mismatch(kind.String())
}

func (v Value) mismatch(want string) error {
	if !v.Exists() {
		return v.Errorf("missing; want %s", want)
	}
	return v.Errorf("want %s, not %s", want, v)
}

// Errorf returns an [*Error] with the value's file, line and path.
func (v Value) Errorf(format string, args ...any) error {
	e := &Error{Line: v.Line(), Path: v.Path(), Err: fmt.Errorf(format, args...)}
	if v.record != nil {
		e.File = v.record.name
	}
	return e
}

// Path returns the way from the record to v, such as data.m_Materials[2]. It
// searches for it, so it is for messages only.
func (v Value) Path() string {
	var path strings.Builder
	for at := (Value{record: v.record}); at.index != v.index; {
		var step string
		step, at = at.stepToward(v.index)
		path.WriteString(step)
	}
	if v.absent != "" && v.absent != "." {
		path.WriteByte('.')
	}
	return strings.TrimPrefix(path.String()+v.absent, ".")
}

func (v Value) stepToward(index int) (string, Value) {
	for i, element := range v.Elements() {
		if index < v.record.after(element.index) {
			return "[" + strconv.Itoa(i) + "]", element
		}
	}
	for key, value := range v.members {
		if index < v.record.after(value.index) {
			return "." + string(key), value
		}
	}
	panic("jsonedit: a value lies outside its record")
}

// String describes the value for a message: a short scalar as written, else its kind.
func (v Value) String() string {
	switch v.Kind() {
	case Null, Bool, Number:
		return fmt.Sprintf("%.40s", v.text())
	case String:
		return fmt.Sprintf("%.40q", v.text())
	}
	return v.Kind().String()
}

// Literal returns a number's exact text, a string's contents, or true, false or
// null. It is empty for the other kinds.
func (v Value) Literal() string { return string(v.text()) }

func (v Value) text() []byte {
	if kind := v.Kind(); kind == Missing || kind >= Array {
		return nil
	}
	n := v.node()
	if n.form == stored {
		text, _ := v.appendLong(nil, v.section()) // the accessors of strings report a failure
		return text
	}
	text := v.record.text[n.start : n.start+n.size : n.start+n.size]
	if n.form == withEscapes {
		text, _ = unescape(text) // The parser has tried it.
	}
	return text
}
