// Package fieldpath keeps track of where a [typetree.Visitor] is in an object.
package fieldpath

import (
	"strconv"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// Stack holds the fields that a walk is inside. Its zero value is empty.
type Stack struct{ open []level }

type level struct {
	field    *typetree.Field
	children int // entered so far
}

// Reset empties the stack, and keeps its memory.
func (s *Stack) Reset() { s.open = s.open[:0] }

// Depth is 1 inside the object's root.
func (s *Stack) Depth() int { return len(s.open) }

// Enter goes into a field, or into the next element of an array.
func (s *Stack) Enter(f *typetree.Field) {
	if n := len(s.open); n > 0 {
		s.open[n-1].children++
	}
	s.open = append(s.open, level{field: f})
}

// Leave undoes the last Enter.
func (s *Stack) Leave() { s.open = s.open[:len(s.open)-1] }

// String returns the path of the field entered last, such as m_Materials[2].m_PathID.
func (s *Stack) String() string {
	if len(s.open) == 2 && s.open[0].field.Kind != typetree.Array {
		return s.open[1].field.Name
	}
	path := make([]byte, 0, 128)
	for i := 1; i < len(s.open); i++ {
		switch outer := s.open[i-1]; {
		case outer.field.Kind == typetree.Array:
			path = append(strconv.AppendInt(append(path, '['), int64(outer.children-1), 10), ']')
		case i > 1:
			path = append(append(path, '.'), s.open[i].field.Name...)
		default:
			path = append(path, s.open[i].field.Name...)
		}
	}
	return string(path)
}
