package blobfmt

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
)

const (
	tableHeaderSize = 12
	typeRecordSize  = 24
	fieldRecordSize = 16
)

// Encode returns the type table as a blob stores it.
func (s *Schema) Encode(bigEndian bool) []byte {
	types, fields := cursor.Writer{BigEndian: bigEndian}, cursor.Writer{BigEndian: bigEndian}
	names := nameTable{at: map[string]int{}}
	types.U32(uint32(s.Root.index))
	types.U32(uint32(len(s.types)))
	types.U32(0)
	for _, t := range s.types {
		first, count := 0, t.Len
		if t.Elem != nil {
			first = t.Elem.index
		} else if t.Kind == Struct || t.Kind == Map {
			first, count = fields.Len()/fieldRecordSize, len(t.Fields)
		}
		names.write(&types, t.Name)
		types.U16(uint16(t.Kind))
		types.U16(uint16(t.Align))
		types.U32(uint32(t.Size))
		types.U32(uint32(first))
		types.U32(uint32(count))
		for _, field := range t.Fields {
			names.write(&fields, field.Name)
			fields.U32(uint32(field.Type.index))
			fields.U32(uint32(field.Offset))
		}
	}
	types.PatchUint(tableHeaderSize-4, uint64(fields.Len()/fieldRecordSize), 4)
	types.Bytes(fields.Data)
	types.Bytes(names.text)
	return types.Data
}

type nameTable struct {
	text []byte
	at   map[string]int
}

func (n *nameTable) write(w *cursor.Writer, name string) {
	at, known := n.at[name]
	if !known {
		at, n.at[name] = len(n.text), len(n.text)
		n.text = append(n.text, name...)
	}
	w.U32(uint32(at))
	w.U32(uint32(len(name)))
}

// Schema parses and checks the blob's type table.
func (b *Blob) Schema() (*Schema, error) {
	c := cursor.New(b.Table(), int64(b.tableAt))
	c.BigEndian = b.BigEndian
	root, typeCount, fieldCount := c.U32(), c.U32(), c.U32()
	r := tableReader{records: c.Sub(c.Fit(int64(typeCount), typeRecordSize) * typeRecordSize)}
	r.fields = c.Sub(c.Fit(int64(fieldCount), fieldRecordSize) * fieldRecordSize)
	if root >= typeCount {
		c.FailAt(int64(b.tableAt), "root type %d is not among the %d types", root, typeCount)
	}
	if !c.OK() {
		return nil, c.Err()
	}
	r.names = string(c.Bytes(c.Len()))
	r.types = make([]Type, typeCount)
	r.schema.Root = &r.types[root]
	for _, step := range []func(*Type) error{r.readType, checkElement} {
		for i := range r.types {
			if err := step(&r.types[i]); err != nil {
				return nil, errorAt(b.tableAt+tableHeaderSize+i*typeRecordSize, "type %d: %w", i, err)
			}
		}
	}
	return &r.schema, nil
}

type tableReader struct {
	records, fields *cursor.Cursor
	names           string
	fieldsRead      uint32
	types           []Type
	schema          Schema
}

func (r *tableReader) readType(t *Type) (err error) {
	c := r.records
	if t.Name, err = r.readName(c); err != nil {
		return err
	}
	t.Kind = Kind(c.U16())
	align, size, first, count := c.U16(), c.U32(), c.U32(), c.U32()
	if size > MaxSize || count > MaxSize || align > MaxAlign || bits.OnesCount16(align) != 1 {
		return fmt.Errorf("size %d, alignment %d or count %d is impossible", size, align, count)
	}
	t.Size, t.Align = int(size), int(align)
	if err := r.readParts(t, first, count); err != nil {
		return err
	}
	r.schema.Add(t)
	if t.Size != int(size) || t.Align != int(align) {
		return fmt.Errorf("%s cannot have size %d and alignment %d", t, size, align)
	}
	if t.depth > limits.Depth {
		return fmt.Errorf("it is nested more than %d deep", limits.Depth)
	}
	return nil
}

func (r *tableReader) readParts(t *Type, first, count uint32) (err error) {
	switch {
	case t.Kind == Slice || t.Kind == String || t.Kind == Pointer:
		t.Elem, err = r.typeAt(first, len(r.types))
		return err
	case t.Kind == Array:
		if t.Elem, err = r.typeAt(first, len(r.schema.types)); err != nil {
			return err
		}
		t.Len = int(count)
		if int64(t.Size) != int64(t.Len)*int64(t.Elem.Size) || t.Align != t.Elem.Align {
			return errors.New("the array's size or alignment is not that of its elements")
		}
		return nil
	case t.Kind == Struct || t.Kind == Map:
		return r.readFields(t, first, count)
	case t.Kind.size() == 0:
		return fmt.Errorf("unknown kind %d", t.Kind)
	}
	return nil
}

func (r *tableReader) readFields(t *Type, first, count uint32) error {
	c := r.fields
	if first != r.fieldsRead || int(count) > c.Len()/fieldRecordSize {
		return fmt.Errorf("its %d fields from %d are not the next ones in the table", count, first)
	}
	r.fieldsRead += count
	t.Fields = make([]Field, count)
	end := int64(0)
	for i := range t.Fields {
		name, nameErr := r.readName(c)
		fieldType, typeErr := r.typeAt(c.U32(), len(r.schema.types))
		if err := errors.Join(nameErr, typeErr); err != nil {
			return err
		}
		offset := int64(c.U32())
		if offset < end || offset%int64(fieldType.Align) != 0 || fieldType.Align > t.Align {
			return fmt.Errorf("field %q overlaps another or is misaligned", name)
		}
		end = offset + int64(fieldType.Size)
		if end > int64(t.Size) {
			return fmt.Errorf("field %q lies outside its struct", name)
		}
		t.Fields[i] = Field{name, fieldType, int(offset)}
	}
	if t.Kind == Map && (count != 2 || t.Fields[0].Type.Kind != Slice || t.Fields[1].Type.Kind != Slice) {
		return errors.New("a map must consist of two slices")
	}
	return nil
}

// typeAt finds a type among the first known. Inline parts come before their
// holder, which rules out a type that contains itself.
func (r *tableReader) typeAt(index uint32, known int) (*Type, error) {
	if int64(index) >= int64(known) {
		return nil, fmt.Errorf("it refers to type %d, where only %d can be used", index, known)
	}
	return &r.types[index], nil
}

func (r *tableReader) readName(c *cursor.Cursor) (string, error) {
	start, length := int64(c.U32()), int64(c.U32())
	if start+length > int64(len(r.names)) {
		return "", errors.New("a name lies outside the table")
	}
	return r.names[start : start+length], nil
}

func checkElement(t *Type) error {
	if t.Kind == String && t.Elem.Kind != Uint8 {
		return errors.New("a string must consist of bytes")
	}
	if (t.Kind == Slice || t.Kind == Array) && t.Elem.Size%t.Elem.Align != 0 {
		return errors.New("its elements would be misaligned")
	}
	return nil
}
