package serialized

import (
	"fmt"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/classid"
	"github.com/assetlens/assetlens/internal/unity/treecodec"
	"github.com/assetlens/assetlens/pkg/typetree"
)

// The fewest bytes that an entry of each table takes in any format.
const (
	minTypeSize     = 20
	minObjectSize   = 20
	minScriptSize   = 8
	minExternalSize = 21
)

// readMetadata takes the cursor by value, as it may start over.
func readMetadata(start cursor.Cursor, h frame) (*File, error) {
	start.BigEndian = h.bigEndian
	f, err := parseMetadata(start, h, false)
	if err == nil && f.fillsMetadata || h.format != formatScriptInType {
		return f, err
	}
	// Format 17 changed without a new number, and the engine version that would
	// tell may be stripped. The reading that accounts for every byte is right.
	if bare, _ := parseMetadata(start, h, true); bare != nil && (bare.fillsMetadata || f == nil) {
		return bare, nil
	}
	return f, err
}

func parseMetadata(c cursor.Cursor, h frame, bareScriptTypes bool) (*File, error) {
	f := &File{Header: Header{Format: h.format, BigEndian: h.bigEndian, TypeTrees: true}, bareScriptTypes: bareScriptTypes}
	f.transfer(&transfer{in: &c, format: h.format, dataOffset: h.dataOffset, bareScriptTypes: bareScriptTypes})
	if !c.OK() {
		return nil, c.Err()
	}
	if h.format < formatHashes {
		f.TypeTrees = len(f.Types) > 0
	}
	if h.format >= formatSubtrees {
		f.readSubtrees(c, h.metadataSize)
	}
	f.fillsMetadata = c.Len() == 0
	f.linkTypes()
	return f, nil
}

// transfer follows the engine's SerializedFile::ReadMetadata.
func (f *File) transfer(t *transfer) {
	f.transferHeader(t)
	list(t, &f.Types, minTypeSize, func(v **Type) { f.transferType(t, v, false) })
	if t.format >= formatUnityVersion && t.format < formatLongIDs {
		number(t, &f.longIDs, 4)
	}
	list(t, &f.Objects, minObjectSize, func(o *Object) { o.transfer(t, f.longIDs != 0) })
	if t.format >= formatScripts {
		list(t, &f.Scripts, minScriptSize, func(p *typetree.Pointer) {
			number(t, &p.FileID, 4)
			t.pathID(&p.PathID, false)
		})
	}
	list(t, &f.Externals, minExternalSize, func(e *External) { e.transfer(t) })
	if t.format >= formatRefTypes {
		list(t, &f.RefTypes, minTypeSize, func(v **Type) { f.transferType(t, v, true) })
	}
	// Later formats are only read, and 26 has its subtrees here.
	if t.format <= formatNewestWritten {
		t.text(&f.userInfo)
	}
}

func (f *File) transferHeader(t *transfer) {
	if t.format < formatMetadataFirst {
		t.flag(&f.BigEndian)
		if t.reading() {
			t.in.BigEndian = f.BigEndian
		}
	}
	if t.format >= formatUnityVersion {
		t.text(&f.UnityVersion)
	}
	if t.format >= formatPlatform {
		number(t, &f.Platform, 4)
	}
	if t.format >= formatHashes {
		t.flag(&f.TypeTrees)
	}
}

func (f *File) transferType(t *transfer, slot **Type, managed bool) {
	if t.reading() {
		*slot = &Type{ScriptIndex: -1, stored: storedTree{format: t.format, bigEndian: f.BigEndian}}
	}
	v := *slot
	number(t, &v.id, 4)
	if t.reading() {
		v.Class = classOf(v.id)
	}
	if t.format >= formatTypeIndex {
		t.flag(&v.Stripped)
	}
	if t.format >= formatScriptInType {
		number(t, &v.ScriptIndex, 2)
	}
	if t.format >= formatHashes {
		if v.hasScriptID(t) {
			t.hash(&v.ScriptID)
		}
		t.hash(&v.Hash)
	}
	if f.TypeTrees {
		v.transferTree(t)
		v.transferLinks(t, managed)
	}
}

func (v *Type) hasScriptID(t *transfer) bool {
	return v.id < 0 ||
		t.format >= formatTypeIndex && v.id == classid.MonoBehaviour ||
		t.format >= formatScriptInType && v.ScriptIndex >= 0 && !t.bareScriptTypes
}

func (v *Type) transferTree(t *transfer) {
	size := uint32(len(v.stored.data))
	if t.format >= formatTreeHash {
		t.hash(&v.TreeHash)
		number(t, &size, 4) // zero when the tree lies in a .typetreedata archive
	}
	if !t.reading() {
		t.out.Bytes(v.stored.data)
		return
	}
	v.stored.offset = t.in.Offset()
	if t.format < formatTreeHash {
		treecodec.Skip(t.in, t.format)
		size = uint32(t.in.Offset() - v.stored.offset)
		t.in.MoveTo(v.stored.offset)
	}
	v.stored.data = t.in.Bytes(int(size))
}

func (v *Type) transferLinks(t *transfer, managed bool) {
	switch {
	case t.format < formatDependencies:
	case managed:
		t.text(&v.Managed.Class)
		t.text(&v.Managed.Namespace)
		t.text(&v.Managed.Assembly)
	default:
		list(t, &v.dependencies, 4, func(index *int32) { number(t, index, 4) })
	}
}

func (o *Object) transfer(t *transfer, longIDs bool) {
	t.pathID(&o.ID, longIDs)
	offset, width := o.Offset-t.dataOffset, 4
	if t.format >= formatLargeFiles {
		width = 8
	}
	number(t, &offset, width)
	o.Offset = offset + t.dataOffset
	number(t, &o.Size, 4)
	number(t, &o.typeID, 4)
	if t.format < formatTypeIndex {
		number(t, &o.Class, 2)
	}
	switch {
	case t.format < formatScripts:
		number(t, &o.destroyed, 2)
	case t.format < formatScriptInType:
		number(t, &o.scriptIndex, 2)
	}
	if t.format >= formatObjectStripped && t.format < formatScriptInType {
		t.flag(&o.Stripped)
	}
}

func (e *External) transfer(t *transfer) {
	if t.format >= formatExternalPrefix {
		t.text(&e.prefix)
	}
	for i := range e.GUID {
		number(t, &e.GUID[i], 4)
	}
	number(t, &e.Type, 4)
	t.text(&e.Path)
}

// linkTypes gives each object its type, making one up where the table lacks it.
func (f *File) linkTypes() {
	byID := make(map[int32]*Type, len(f.Types))
	for i, t := range f.Types {
		if f.Format >= formatTypeIndex {
			byID[int32(i)] = t
		} else {
			byID[t.id] = t
		}
	}
	for i := range f.Objects {
		o := &f.Objects[i]
		o.Type = byID[o.typeID]
		if o.Type == nil {
			o.Type = f.absentType(o)
			byID[o.typeID] = o.Type
		}
		if f.Format >= formatTypeIndex {
			o.Class, o.Stripped = o.Type.Class, o.Stripped || o.Type.Stripped
		}
	}
	if f.Format >= formatScripts && f.Format < formatScriptInType {
		f.linkScripts()
	}
}

// linkScripts gives each type the script of its objects, where they state it. Unity 5
// can store scripts of one layout under one type, which then names no script.
func (f *File) linkScripts() {
	seen := map[*Type]bool{}
	for i := range f.Objects {
		switch o := &f.Objects[i]; {
		case !seen[o.Type]:
			seen[o.Type], o.Type.ScriptIndex = true, o.scriptIndex
		case o.Type.ScriptIndex != o.scriptIndex:
			o.Type.ScriptIndex = -1
		}
	}
}

// absentType is normal in an early stripped file, which has no table at all.
func (f *File) absentType(o *Object) *Type {
	t := &Type{Class: o.Class, ScriptIndex: -1, id: o.typeID}
	if f.Format >= formatTypeIndex {
		t.treeErr = &FormatError{Offset: o.Offset, Err: fmt.Errorf("object has type %d of a table of %d", o.typeID, len(f.Types))}
	}
	return t
}
