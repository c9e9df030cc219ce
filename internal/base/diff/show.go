package diff

import (
	"iter"
	"strconv"
)

// Show returns the whole value on one line.
func (v Value) Show() string { return string(v.appendText(nil, unlimited)) }

// Show returns the two sides as a line of [Style] has them: shortened, and safe for a terminal.
func (c Change) Show() (before, after string) { return shown(c.Old, c.New), shown(c.New, c.Old) }

// Fields yields the parts of a value by path, each on one line. A part that is longer
// than width is taken apart further, if it can be. Path is that of v itself.
func (v Value) Fields(path string, width int) iter.Seq2[string, string] {
	return func(yield func(path, text string) bool) { v.fields(path, width, yield) }
}

func (v Value) fields(path string, width int, yield func(path, text string) bool) bool {
	if v.kind != structure && v.kind != keyed && v.kind != list {
		return yield(path, v.Show())
	}
	if path != "" {
		// Text that was abbreviated is always longer than its limit.
		if text := v.appendText(nil, width+1); len(text) <= width {
			return yield(path, string(text))
		}
	}
	for _, m := range v.members {
		name := "[" + m.Name + "]"
		if v.kind == structure {
			name = m.Name
			if path != "" {
				name = "." + name
			}
		}
		if !m.Value.fields(path+name, width, yield) {
			return false
		}
	}
	for i := range int(v.size) {
		if !v.at(i).fields(path+"["+strconv.Itoa(i)+"]", width, yield) {
			return false
		}
	}
	return true
}

// AppendContents renders a subject that was added or removed, followed by the fields that it holds.
func (s Style) AppendContents(dst []byte, op Op, subject Subject, fields []Change) []byte {
	dst = s.Append(dst, op, subject)
	for _, field := range fields {
		if s.JSON {
			dst = appendRecord(dst, op, subject, &field)
		} else {
			dst = s.appendChange(dst, field)
		}
	}
	return dst
}
