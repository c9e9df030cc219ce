package dump

import (
	"fmt"

	"github.com/assetlens/assetlens/pkg/typetree"
)

// managedText is where the text is within a registry of managed references,
// whose entries do not print as their tree would have them.
type managedText struct {
	list  *typetree.Field
	index int // of the next entry

	// A version 2 entry gathers its rid and type names into one heading line.
	heading bool
	rid     int64
	names   []string
}

func (m *managedText) terminated() bool { return m.list.Role == typetree.TerminatedList }

// isManagedData is true for the root of a referenced type's own tree.
func (m *managedText) isManagedData(f *typetree.Field) bool {
	return m.list != nil && !m.terminated() && f.Index == 0
}

// beginManaged reports whether it has dealt with the start of f.
func (v *textVisitor) beginManaged(f *typetree.Field) bool {
	m := &v.managed
	switch {
	case f.Kind == typetree.Array && f.Elem.Role == typetree.ManagedEntry:
		m.list, m.index = f, 0
	case f.Role == typetree.ManagedEntry && m.terminated():
		v.heading(f, fmt.Sprintf("%08X", m.index))
		m.index++
	case f.Role == typetree.ManagedEntry:
		m.heading, m.names = true, m.names[:0]
	case m.heading: // the struct of type names
	case m.isManagedData(f):
		v.out.B = append(append(appendTabs(v.out.B, v.depth+1), f.Type...), '\n')
		v.depth += 2
	default:
		return false
	}
	return true
}

// endManaged reports whether it has dealt with the end of f.
func (v *textVisitor) endManaged(f *typetree.Field) bool {
	m := &v.managed
	switch {
	case m.list == nil:
		return false
	case f == m.list:
		m.list = nil
	case m.heading:
		var names [3]string // damage can cut them short
		copy(names[:], m.names)
		v.out.B = fmt.Appendf(v.indent(m.list.Elem.Index), "rid %d (class: %s, ns: %s, asm: %s)\n", m.rid, names[0], names[1], names[2])
		m.heading = false
	case m.isManagedData(f):
		v.depth -= 2
	default:
		return f.Role == typetree.ManagedEntry && !m.terminated()
	}
	return true
}
