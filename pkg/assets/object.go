package assets

import (
	"fmt"
	"io"
	"io/fs"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/pkg/serialized"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Object is one Unity object: a texture, a GameObject, a script's data. While
// one is held, every way of reaching that object gives the same pointer.
type Object struct {
	*serialized.Object // ID, Class and Size
	File               *File

	// A dump asks each object for its layout several times, and a GameObject
	// for its name once for each of its components.
	knownLayout atomic.Pointer[foundLayout]
	knownName   atomic.Pointer[string]
}

// An object up to this size is read in one piece, and a larger one as needed.
const smallObject = 16 << 10

// String returns such as "Texture2D 12 in a.bundle/CAB-1f".
func (o *Object) String() string { return fmt.Sprintf("%s %d in %s", o.TypeName(), o.ID, o.File) }

// TypeName returns the name of the class, which for every script is MonoBehaviour.
func (o *Object) TypeName() string {
	if tree, _ := o.Type.Tree(); tree != nil {
		return tree.Type
	}
	return classid.Name(o.Class)
}

// Name returns the object's m_Name. It is empty if there is none, or if it cannot be read.
// An object that starts with its name needs no type tree for it.
func (o *Object) Name() string {
	if o.Class != classid.GameObject {
		return o.readName()
	}
	if known := o.knownName.Load(); known != nil {
		return *known
	}
	name := o.readName()
	o.knownName.Store(&name)
	return name
}

func (o *Object) readName() string {
	if head, ok := o.scriptHead(); ok {
		name, _ := head.Field("m_Name").Text()
		return name
	}
	plan, err := o.Plan()
	if err != nil {
		return o.leadingName()
	}
	root := plan.Root.Node
	if root.Child("m_Name") == nil {
		return ""
	}
	value := o.Value()
	name, _ := value.Field("m_Name").Text()
	if name == "" && o.Class == classid.Shader {
		name, _ = value.Field("m_ParsedForm.m_Name").Text()
	}
	return name
}

// Field returns the value at a path such as m_Materials[2].m_PathID.
func (o *Object) Field(path string) typetree.Value { return o.Value().Field(path) }

// Value returns a lazy view of the whole object. If the object has no type
// tree, the view holds an error with the cause [ErrNoTypeTree].
func (o *Object) Value() typetree.Value {
	data, err := o.Open()
	if err != nil {
		return typetree.Failed(err)
	}
	plan, err := o.Plan()
	if err != nil {
		return typetree.Failed(err)
	}
	return o.view(plan, data)
}

// readWith is [Object.Value] with a plan of the caller's choice.
func (o *Object) readWith(plan *typetree.Plan) typetree.Value {
	data, err := o.Open()
	if err != nil {
		return typetree.Failed(err)
	}
	return o.view(plan, data)
}

func (o *Object) view(plan *typetree.Plan, data *io.SectionReader) typetree.Value {
	source := typetree.Source{BigEndian: o.File.BigEndian, File: o.File.String(), Offset: o.Offset}
	var err error
	if o.Size > smallObject {
		source.Reader = data
	} else if source.Data, err = o.File.member.readAll(data); err != nil {
		return typetree.Failed(err)
	}
	return plan.Open(source)
}

// Open returns a reader of the object's stored bytes.
func (o *Object) Open() (*io.SectionReader, error) {
	// The objects of a blob are in memory, where reading would not notice.
	if o.File.member.source.in.IsClosed() {
		return nil, o.File.named(fs.ErrClosed)
	}
	data, err := o.File.Tables.Data(o.Object)
	return data, o.File.named(err)
}

// Bytes returns the object's stored bytes.
func (o *Object) Bytes() ([]byte, error) {
	data, err := o.Open()
	if err != nil {
		return nil, err
	}
	return o.File.member.readAll(data)
}

// readAll reads a section of the member.
func (m *member) readAll(section *io.SectionReader) ([]byte, error) {
	data, err := cursor.ReadN(section, 0, section.Size())
	if err != nil {
		_, offset, _ := section.Outer()
		return nil, &FormatError{File: m.String(), Offset: offset, Err: err}
	}
	return data, nil
}
