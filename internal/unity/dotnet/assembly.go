package dotnet

import (
	"io"
	"iter"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

// The columns that are read, by table.
const (
	typeRefScope, typeRefName, typeRefNamespace                     = 0, 1, 2
	typeFlags, typeName, typeNamespace, typeBase, typeFields        = 0, 1, 2, 3, 4
	typeMethods                                                     = 5
	fieldFlags, fieldName, fieldSignature                           = 0, 1, 2
	attributeParent, attributeConstructor, attributeValue           = 0, 1, 2
	exportedName, exportedNamespace, exportedImplementation         = 2, 3, 4
	assemblyName, assemblyRefName, memberClass, nestedRow, nestedIn = 7, 6, 0, 0, 1
)

// Name names a class. A nested one has the namespace of the outermost class
// and the name Outer/Inner. A generic one ends in ` and its number of parameters.
type Name struct {
	Assembly  string // without .dll
	Namespace string
	Name      string
}

// FullName returns Namespace.Name.
func (n Name) FullName() string {
	if n.Namespace == "" {
		return n.Name
	}
	return n.Namespace + "." + n.Name
}

// Assembly is the metadata of one assembly. It is safe for concurrent use, and
// does not need its file after [Read].
type Assembly struct {
	Name string

	metadata
	classes    map[Name]uint32 // rows by name, with no assembly; nested ones by their own name alone
	nested     map[nestedName]uint32
	enclosing  map[uint32]uint32
	forwarded  map[Name]string
	attributes map[uint32][]uint32 // rows of the attributes of each field
}

type nestedName struct {
	outer uint32
	name  string
}

// Read loads the metadata of the assembly in r.
func Read(r io.ReaderAt, size int64) (*Assembly, error) {
	im := &image{r: r, size: size}
	root, err := im.metadata()
	if err != nil {
		return nil, err
	}
	streams, err := im.streams(root)
	if err != nil {
		return nil, err
	}
	a := &Assembly{}
	if err := a.read(im, streams); err != nil {
		return nil, err
	}
	if self := (token{assembly, 1}); a.exists(self) {
		a.Name = a.text(self, assemblyName)
	}
	a.indexClasses()
	a.indexForwarders()
	a.indexAttributes()
	return a, nil
}

func (a *Assembly) rows(id column) iter.Seq[token] {
	return func(yield func(token) bool) {
		for i := range a.tables[id].rows {
			if !yield(token{id, i + 1}) {
				return
			}
		}
	}
}

func (a *Assembly) indexClasses() {
	a.enclosing = make(map[uint32]uint32, a.tables[nestedClass].rows)
	for t := range a.rows(nestedClass) {
		a.enclosing[a.number(t, nestedRow)] = a.number(t, nestedIn)
	}
	a.classes = make(map[Name]uint32, max(int(a.tables[typeDef].rows)-len(a.enclosing), 0))
	a.nested = make(map[nestedName]uint32, len(a.enclosing))
	for t := range a.rows(typeDef) {
		if outer, ok := a.enclosing[t.row]; ok {
			a.nested[nestedName{outer, a.text(t, typeName)}] = t.row
		} else {
			a.classes[Name{Namespace: a.text(t, typeNamespace), Name: a.text(t, typeName)}] = t.row
		}
	}
}

func (a *Assembly) indexForwarders() {
	a.forwarded = make(map[Name]string, a.tables[exportedType].rows)
	for t := range a.rows(exportedType) {
		if to := a.coded(t, exportedImplementation); to.table == assemblyRef && to.row != 0 {
			name := Name{Namespace: a.text(t, exportedNamespace), Name: a.text(t, exportedName)}
			a.forwarded[name] = a.text(to, assemblyRefName)
		}
	}
}

func (a *Assembly) indexAttributes() {
	a.attributes = map[uint32][]uint32{}
	for t := range a.rows(customAttribute) {
		if parent := a.coded(t, attributeParent); parent.table == field {
			a.attributes[parent.row] = append(a.attributes[parent.row], t.row)
		}
	}
}

// name returns the name of a row of the TypeDef or TypeRef table.
func (a *Assembly) name(c *cursor.Cursor, t token) Name {
	inner := ""
	for range limits.ClassNesting {
		if t.table != typeDef && t.table != typeRef || !a.exists(t) {
			c.Failf("a type refers to row %d of table %#x, which holds no class", t.row, int(t.table))
			return Name{}
		}
		outer := token{typeDef, a.enclosing[t.row]}
		if t.table == typeRef {
			outer = a.coded(t, typeRefScope)
		}
		// The two tables keep names in the same columns.
		name := Name{a.Name, a.text(t, typeRefNamespace), a.text(t, typeRefName) + inner}
		if len(name.Name) > limits.LayoutName {
			c.Failf("the name of a nested class is longer than %d bytes", limits.LayoutName)
			return Name{}
		}
		if outer.row == 0 || outer.table != t.table {
			if outer.table == assemblyRef && outer.row != 0 {
				name.Assembly = a.text(outer, assemblyRefName)
			}
			return name
		}
		t, inner = outer, "/"+name.Name
	}
	c.Failf("classes are nested more than %d deep", limits.ClassNesting)
	return Name{}
}
