package serialized

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// Header says what wrote a file, and how.
type Header struct {
	Format       int
	UnityVersion string // as stored: empty before format 7, and 0.0.0 when stripped
	Platform     int32  // Unity's BuildTarget; zero before format 8
	BigEndian    bool
	TypeTrees    bool // whether the file describes its own types
}

// File is an open serialized file. It is safe for concurrent use, and its
// tables must not be changed: use [File.Edit].
type File struct {
	Header
	Types     []*Type
	Objects   []Object // in stored order
	Scripts   []typetree.Pointer
	Externals []External // the files that pointers lead to; FileID 1 is the first
	RefTypes  []*Type    // the types of managed references

	longIDs  int32  // not zero where an early format stores 64-bit IDs
	userInfo string // free text, nearly always empty

	bareScriptTypes bool // see transfer
	fillsMetadata   bool // the tables end where the header says that they do

	frame  frame
	r      io.ReaderAt
	size   int64
	closer io.Closer
	byID   []int32 // indexes of Objects; nil when those are in order already
}

// Object is an entry of the object table.
type Object struct {
	ID       int64 // Unity's path ID
	Class    int32 // 114, MonoBehaviour, for every script
	Offset   int64 // from the start of the file
	Size     int64
	Type     *Type // never nil, though it may have no tree
	Stripped bool  // a stand-in for a part of a prefab instance

	typeID      int32 // an index of Types, or before format 16 a Type's own id
	scriptIndex int16
	destroyed   uint16
	overlaps    bool
}

// External is a file that pointers lead to. Its path may differ in letter case from the file's.
type External struct {
	Path string
	GUID GUID
	Type int32

	prefix string
}

// GUID identifies an asset of a Unity project.
type GUID [4]uint32

// String returns the 32 digits of a .meta file, where each word starts with its lowest.
func (g GUID) String() string {
	var digits strings.Builder
	for _, word := range g {
		for shift := 0; shift < 32; shift += 4 {
			digits.WriteByte("0123456789abcdef"[word>>shift&15])
		}
	}
	return digits.String()
}

// Open maps the named file, joining .split parts and unpacking zstd.
func Open(path string) (*File, error) {
	in, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	f, err := NewFile(in, in.Size())
	if err != nil {
		_ = in.Close() // the parse error matters more
		return nil, cursor.InFile(path, err)
	}
	f.closer = in
	return f, nil
}

// NewFile reads the tables of the serialized file in r. Damage that leaves them
// readable is no error here: see [File.Check] and [File.Data].
func NewFile(r io.ReaderAt, size int64) (*File, error) {
	h, err := readFrame(r, size)
	if err != nil {
		return nil, err
	}
	metadata := cursor.Load(r, size, h.metadataOffset(), h.metadataSize, "metadata")
	f, err := readMetadata(*metadata, h)
	if err != nil {
		return nil, err
	}
	f.frame, f.r, f.size = h, r, size
	f.indexObjects()
	return f, nil
}

// Close releases a file that came from [Open].
func (f *File) Close() error {
	if f.closer == nil {
		return nil
	}
	return f.closer.Close()
}

func (f *File) indexObjects() {
	room := limits.ObjectOverlap * f.size
	for i := range f.Objects {
		if o := &f.Objects[i]; f.holds(o) {
			room -= o.Size
			o.overlaps = room < 0
		}
	}
	if slices.IsSortedFunc(f.Objects, func(a, b Object) int { return cmp.Compare(a.ID, b.ID) }) {
		return
	}
	f.byID = make([]int32, len(f.Objects))
	for i := range f.byID {
		f.byID[i] = int32(i)
	}
	slices.SortStableFunc(f.byID, func(a, b int32) int { return cmp.Compare(f.Objects[a].ID, f.Objects[b].ID) })
}

func (f *File) holds(o *Object) bool { return o.Offset >= 0 && o.Size <= f.size-o.Offset }

// Find returns the index in Objects of the object with the given ID.
func (f *File) Find(id int64) (index int, found bool) {
	if f.byID == nil {
		// A player's files number their objects from 1.
		if i := id - 1; i >= 0 && i < int64(len(f.Objects)) && f.Objects[i].ID == id && (i == 0 || f.Objects[i-1].ID < id) {
			return int(i), true
		}
		return slices.BinarySearchFunc(f.Objects, id, func(o Object, id int64) int { return cmp.Compare(o.ID, id) })
	}
	i, found := slices.BinarySearchFunc(f.byID, id, func(i int32, id int64) int { return cmp.Compare(f.Objects[i].ID, id) })
	if !found {
		return 0, false
	}
	return int(f.byID[i]), true
}

// Check reports damage to the file as a whole that did not stop it from
// opening: that it was cut short, or that two objects share an ID.
func (f *File) Check() error {
	if f.frame.fileSize > f.size {
		return &FormatError{Offset: f.size, Err: fmt.Errorf("cut short: the header says %d bytes: %w", f.frame.fileSize, io.ErrUnexpectedEOF)}
	}
	for i := 1; i < len(f.Objects); i++ {
		before, o := &f.Objects[i-1], &f.Objects[i]
		if f.byID != nil {
			before, o = &f.Objects[f.byID[i-1]], &f.Objects[f.byID[i]]
		}
		if o.ID == before.ID {
			return &FormatError{Offset: o.Offset, Err: fmt.Errorf("a second object has ID %d", o.ID)}
		}
	}
	return nil
}

// extent returns nil if the bytes of the object lie within the file.
func (f *File) extent(o *Object) error {
	switch {
	case !f.holds(o):
		return &FormatError{Offset: o.Offset, Err: fmt.Errorf("object of %d bytes lies outside the file of %d: %w", o.Size, f.size, io.ErrUnexpectedEOF)}
	case o.overlaps:
		return &FormatError{Offset: o.Offset, Err: fmt.Errorf("objects cover the file more than %d times over", limits.ObjectOverlap)}
	}
	return nil
}

// Data returns a reader of the object's bytes, or why the file does not hold them.
func (f *File) Data(o *Object) (*io.SectionReader, error) {
	if err := f.extent(o); err != nil {
		return nil, err
	}
	return io.NewSectionReader(f.r, o.Offset, o.Size), nil
}

// ManagedTree returns the stored tree of a managed reference's type, or nil.
// It is a [typetree.Resolver].
func (f *File) ManagedTree(name typetree.ManagedType) *typetree.Node {
	for _, t := range f.RefTypes {
		if t.Managed == name {
			tree, _ := t.Tree() // a damaged tree is as good as none
			return tree
		}
	}
	return nil
}
