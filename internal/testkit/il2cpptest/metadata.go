package il2cpptest

import (
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unity/dotnet"
)

// records is one section.
type records struct {
	cursor.Writer
	count int
}

// put writes values of one width, where -1 is all ones.
func (r *records) put(width int, values ...int) {
	for _, value := range values {
		r.Uint(uint64(value), width)
	}
}

// putIf writes 32-bit values that only some versions have.
func (r *records) putIf(present bool, values ...int) {
	if present {
		r.put(4, values...)
	}
}

type metadataWriter struct {
	*Code
	strings, methods, fields, parameters, definitions, images, ranges, attributes records

	texts      map[string]int
	fieldCount int
}

func (c *Code) metadata() []byte {
	w := &metadataWriter{Code: c, texts: map[string]int{}}
	for _, class := range c.classes { // the counts decide the widths, so they come first
		c.typeIndex(&dotnet.Type{Name: class.Name}, 0)
		c.typeIndex(w.parentOf(class), 0)
		for _, f := range class.Fields {
			c.typeIndex(f.Type, flagsOf(f))
		}
		w.fieldCount += len(class.Fields)
	}
	for position := range parameterCount + 1 {
		w.parameters.put(w.width(38, 0), 0)
		w.parameters.put(4, w.text("T"), 0)
		w.parameters.put(2, position-1, 0)
		w.parameters.count++
	}
	for first, next := 0, 0; first < len(c.classes); first = next {
		firstRange, firstField := w.ranges.count, w.fields.count
		for ; next < len(c.classes) && c.classes[next].Assembly == c.classes[first].Assembly; next++ {
			w.addClass(c.classes[next], firstField)
		}
		w.addImage(first, next-first, firstRange)
	}
	if c.version >= 29 {
		w.ranges.put(4, 0, w.attributes.Len())
		w.ranges.count++
	}
	return w.file()
}

// width returns the bytes of an index that a version narrowed, into a table of that many entries.
func (w *metadataWriter) width(narrowFrom float64, count int) int {
	switch {
	case w.version >= narrowFrom && count < 1<<8:
		return 1
	case w.version >= narrowFrom && count < 1<<16:
		return 2
	}
	return 4
}

func (w *metadataWriter) text(s string) int {
	if _, known := w.texts[s]; !known {
		w.texts[s] = w.strings.Len()
		w.strings.CString(s)
		w.strings.count++
	}
	return w.texts[s]
}

func (w *metadataWriter) parentOf(class *dotnet.Class) *dotnet.Type {
	if w.version >= 35 && derivesFrom(class, "System.Enum") {
		return class.Fields[0].Type
	}
	return class.Base
}

func bit(set bool, value int) int {
	if set {
		return value
	}
	return 0
}

func flagsOf(f dotnet.Field) int {
	return max(bit(f.Public, 6), 1) | bit(f.ReadOnly, 0x20) | bit(f.NonSerialized, 0x80)
}

// addClass writes a definition, its fields and its one method, a constructor.
func (w *metadataWriter) addClass(class *dotnet.Class, firstFieldOfImage int) {
	v, r, typeWidth := w.version, &w.definitions, w.width(38, len(w.types))
	namespace, outer := class.Namespace, outerOf(class.Name)
	if outer != nil {
		namespace = ""
	}
	r.put(4, w.text(class.Name.Name[strings.LastIndexByte(class.Name.Name, '/')+1:]), w.text(namespace))
	r.putIf(v <= 24, -1)
	r.put(typeWidth, w.typeIndex(&dotnet.Type{Name: class.Name}, 0))
	r.putIf(v < 27, -1)
	r.put(typeWidth, w.typeIndex(outer, 0), w.typeIndex(w.parentOf(class), 0))
	r.putIf(v < 35, -1)
	r.putIf(v < 24.2, -1, 0)
	r.put(w.width(38, 0), -1)
	r.putIf(v < 23, -1, -1, -1, -1)
	r.put(4, bit(class.Abstract, 0x80)|bit(class.Serializable, 0x2000))
	r.put(w.width(106, w.fieldCount), bit(len(class.Fields) > 0, w.fields.count+1)-1)
	r.put(w.width(105, len(w.classes)), w.methods.count)
	r.put(w.width(104, 0), -1, -1, -1, -1)
	r.put(4, -1)
	r.put(w.width(104, 0), -1)
	r.put(2, 1, 0, len(class.Fields), 0, 0, 0, 0, 0)
	r.put(4, bit(isValueType(class), 1)|bit(derivesFrom(class, "System.Enum"), 2), 0x02000001+r.count)

	w.methods.put(4, w.text(".ctor"))
	w.methods.put(w.width(38, len(w.classes)), r.count)
	w.methods.Zeros(24 + bit(v >= 31, 4))
	w.methods.count++
	r.count++

	for _, f := range class.Fields {
		token := 0x04000001 + w.fields.count - firstFieldOfImage
		w.fields.put(4, w.text(f.Name))
		w.fields.put(typeWidth, w.typeIndex(f.Type, flagsOf(f)))
		w.fields.putIf(v <= 24, bit(len(f.Attributes) > 0, w.ranges.count+1)-1)
		w.fields.put(4, token)
		w.fields.count++
		w.addAttributes(token, f.Attributes)
	}
}

func (w *metadataWriter) addAttributes(token int, attributes []dotnet.Attribute) {
	if len(attributes) == 0 {
		return
	}
	w.ranges.putIf(w.version >= 24.1, token)
	w.ranges.count++
	r := &w.attributes
	if w.version < 29 {
		w.ranges.put(4, r.Len()/4, len(attributes))
		for _, a := range attributes {
			r.put(4, w.typeIndex(&dotnet.Type{Name: a.Name}, 0))
		}
		return
	}
	w.ranges.put(4, r.Len())
	r.put(1, len(attributes))
	for _, a := range attributes {
		constructor := w.Code.definitions[a.Name]
		if w.version >= 104 {
			constructor = 3<<29 | constructor<<1 | 1
		}
		r.put(4, constructor)
	}
	for _, a := range attributes {
		r.put(1, bit(a.Text != "", 1), 0, 0)
		if a.Text != "" {
			r.put(1, codeString, 0xf0)
			r.put(4, 2*len(a.Text))
			r.Bytes([]byte(a.Text))
		}
	}
}

func (w *metadataWriter) addImage(first, count, firstRange int) {
	r, definitionWidth := &w.images, w.width(38, len(w.classes))
	r.put(4, w.text(w.classes[first].Assembly+".dll"), r.count)
	r.put(definitionWidth, first)
	r.put(4, count)
	if w.version >= 24 {
		r.put(definitionWidth, -1)
		r.put(4, 0)
	}
	r.put(w.width(105, len(w.classes)), -1)
	r.put(4, 1)
	r.putIf(w.version >= 24.1, firstRange, w.ranges.count-firstRange)
	r.Zeros(bit(w.version >= 108, 16+definitionWidth))
	r.count++
}

// sections returns all the sections of the version, of which most are empty.
func (w *metadataWriter) sections() []records {
	count, images, attributes := 31, 20, 24
	switch v := w.version; {
	case v < 23:
		count, images, attributes = 29, 21, 27
	case v < 24.2:
		count, images, attributes = 32+bit(v >= 24, 1), 21, 27
	case v < 27:
		count, images, attributes = 32, 20, 26
	case v >= 104:
		count, images, attributes = 32, 21, 25
	}
	all := make([]records, count)
	all[2], all[5], all[11], all[12], all[19], all[images] = w.strings, w.methods, w.fields, w.parameters, w.definitions, w.images
	all[attributes], all[attributes+1] = w.ranges, w.attributes
	if w.version >= 29 {
		all[attributes], all[attributes+1] = w.attributes, w.ranges
	}
	return all
}

func (w *metadataWriter) file() []byte {
	var header, body records
	header.U32(0xfab11baf)
	header.put(4, int(w.version))
	sections := w.sections()
	headerSize := 8 + len(sections)*(8+bit(w.version >= 38, 4))
	for _, s := range sections {
		header.put(4, headerSize+body.Len(), s.Len())
		header.putIf(w.version >= 38, s.count)
		body.Bytes(s.Data)
		body.Align(4)
	}
	return append(header.Data, body.Data...)
}
