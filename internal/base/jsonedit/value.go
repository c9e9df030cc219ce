package jsonedit

import (
	"fmt"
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
}

type node struct {
	start   uint32 // in the text; for a container, the node after its last one
	size    uint32 // bytes; for a container, elements
	line    uint32
	kind    Kind
	escaped bool
}

func (r *record) after(i int) int {
	if n := r.nodes[i]; n.kind >= Array {
		return int(n.start)
	}
	return i + 1
}

// Value is a place in a record, cheap to copy. The zero Value is Missing.
type Value struct {
	record *record
	index  int
	absent string // the key that the node at index lacks, with its dot
}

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
	for name, value := range v.members {
		if string(name) == key {
			return value
		}
	}
	v.absent += "." + key
	return v
}

// Only fails unless v is an object whose keys are all known, and none repeated.
// Keys that start with @ are annotations, and pass.
func (v Value) Only(known ...string) error {
	if err := v.Expect(Object); err != nil {
		return err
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
	n := v.record.nodes[v.index]
	text := v.record.text[n.start : n.start+n.size : n.start+n.size]
	if n.escaped {
		text, _ = unescape(text) // The parser has tried it.
	}
	return text
}
