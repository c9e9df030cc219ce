package addressables

// The binary catalog follows the package's BinaryStorageBuffer and
// ContentCatalogData.ResourceLocator. Records refer to each other by their offset
// in the file, and equal ones are stored once.

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/assetlens/assetlens/internal/base/limits"
)

const (
	binaryMagic       = "\x42\x89\xe3\x0d"
	lastBinaryVersion = 3

	none = 0xffffffff // in place of an offset

	// The flags of a string's offset.
	wideString    = 1 << 31
	chainedString = 1 << 30

	hashSize = 16
)

// The offsets of the fields of AssetBundleRequestOptions.
const (
	optionsHash = 0
	optionsCRC  = 8
	optionsSize = 12
)

type binaryReader struct {
	builder
	lastPartFirst bool // the order of a chained string

	strings  map[stringField]string
	byOffset map[uint32]*location
	lists    map[uint32]*dependencies
	offsets  []uint32 // of builder.locations
}

type stringField struct {
	offset    uint32
	separator rune
}

func parseBinary(data []byte) (*Catalog, error) {
	r := &binaryReader{
		builder: newBuilder(data),
		strings: map[stringField]string{}, byOffset: map[uint32]*location{}, lists: map[uint32]*dependencies{},
	}
	r.c.Bytes(len(binaryMagic))
	version, keys, _, instanceProvider, sceneProvider := r.c.U32(), r.c.U32(), r.c.U32(), r.c.U32(), r.c.U32()
	if version == 0 || version > lastBinaryVersion {
		r.c.FailAt(4, "version %d of the binary catalog: %w", version, errors.ErrUnsupported)
	}
	r.lastPartFirst = version > 1 || r.endsWithNamespace(instanceProvider) || r.endsWithNamespace(sceneProvider)
	r.readKeys(keys)
	// Reading dependencies may add locations that no key leads to.
	for i := 0; i < len(r.locations) && r.c.OK(); i++ {
		const dependenciesField = 12
		r.locations[i].needs = r.dependencies(r.word(int64(r.offsets[i]) + dependenciesField))
	}
	return r.finish(&Catalog{Format: Binary, Version: int(version)})
}

// endsWithNamespace reports whether a provider's class is stored last part first.
// Version 1 was written both ways, and has no other sign of it.
func (r *binaryReader) endsWithNamespace(provider uint32) bool {
	if provider == none {
		return false
	}
	parts := r.parts(r.word(int64(r.word(int64(provider)+4)) + 4))
	return len(parts) > 1 && parts[len(parts)-1] == "UnityEngine"
}

func (r *binaryReader) word(offset int64) uint32 {
	r.c.MoveTo(offset)
	return r.c.U32()
}

// array returns the bytes of an array or string, whose length comes before its offset.
func (r *binaryReader) array(offset uint32) []byte {
	if offset == none {
		return nil
	}
	r.c.MoveTo(int64(offset) - 4)
	return r.c.Bytes(r.c.Count(1))
}

func (r *binaryReader) readKeys(offset uint32) {
	for pair := range slices.Chunk(r.array(offset), 8) {
		if len(pair) < 8 {
			r.c.FailAt(int64(offset), "the array of keys ends inside a record")
		}
		if !r.c.OK() {
			return
		}
		k := r.key(binary.LittleEndian.Uint32(pair))
		for _, l := range r.locationsAt(binary.LittleEndian.Uint32(pair[4:])) {
			r.addKey(l, k)
		}
	}
}

// value returns the class and the offset of the data of a value of any type.
func (r *binaryReader) value(offset uint32) (class string, data int64) {
	if offset == none {
		return "", 0
	}
	typeOffset, dataOffset := r.word(int64(offset)), r.c.U32()
	return r.class(typeOffset), int64(dataOffset)
}

func (r *binaryReader) class(typeOffset uint32) string {
	if typeOffset == none {
		return ""
	}
	return r.text(r.word(int64(typeOffset)+4), '.')
}

func (r *binaryReader) key(offset uint32) key {
	switch class, data := r.value(offset); class {
	case "System.String":
		field, separator := r.word(data), r.c.U16()
		return textKey(r.text(field, rune(separator)))
	case "System.Int32":
		return numberKey(int64(int32(r.word(data))))
	case "System.Int64":
		r.c.MoveTo(data)
		return numberKey(r.c.I64())
	case "UnityEngine.Hash128":
		return textKey(r.hash(data))
	}
	return key{}
}

func (r *binaryReader) hash(offset int64) string {
	if offset == none {
		return ""
	}
	r.c.MoveTo(offset)
	return hex.EncodeToString(r.c.Bytes(hashSize))
}

func (r *binaryReader) locationsAt(offset uint32) []*location {
	offsets := r.array(offset)
	if len(offsets)%4 != 0 {
		r.c.FailAt(int64(offset), "an array of locations ends inside a record")
	}
	if !r.spend(2 * len(offsets)) {
		return nil
	}
	locations := make([]*location, 0, len(offsets)/4)
	for ; len(offsets) > 0 && r.c.OK(); offsets = offsets[4:] {
		locations = append(locations, r.location(binary.LittleEndian.Uint32(offsets)))
	}
	return locations
}

func (r *binaryReader) dependencies(offset uint32) *dependencies {
	if offset != none && r.lists[offset] == nil {
		r.lists[offset] = &dependencies{locations: r.locationsAt(offset)}
	}
	return r.lists[offset]
}

func (r *binaryReader) location(offset uint32) *location {
	if known := r.byOffset[offset]; known != nil {
		return known
	}
	primaryKey, internalID := r.word(int64(offset)), r.c.U32()
	r.c.Bytes(12) // the provider, the dependencies and their hash
	data, typeOffset := r.c.U32(), r.c.U32()
	l := &location{Address: Address{Address: r.text(primaryKey, '/'), Path: r.text(internalID, '/'), Type: r.class(typeOffset)}}
	r.describe(l, r.options(data))
	r.byOffset[offset], r.locations, r.offsets = l, append(r.locations, l), append(r.offsets, offset)
	return l
}

// options returns nil for a value that is not an AssetBundleRequestOptions.
func (r *binaryReader) options(offset uint32) *Bundle {
	class, data := r.value(offset)
	if !strings.HasSuffix(class, ".AssetBundleRequestOptions") {
		return nil
	}
	hash, name, crc, size := r.word(data), r.c.U32(), r.c.U32(), r.c.U32()
	return &Bundle{Hash: r.hash(int64(hash)), CacheName: r.text(name, '_'), CRC: crc, Size: int64(size), options: data}
}

func (r *binaryReader) text(offset uint32, separator rune) string {
	field := stringField{offset, separator}
	text, known := r.strings[field]
	if !known {
		parts := r.parts(offset)
		if r.lastPartFirst {
			slices.Reverse(parts)
		}
		text = strings.Join(parts, string(separator))
		r.strings[field] = text
	}
	return text
}

// parts returns the parts of a string in stored order.
func (r *binaryReader) parts(offset uint32) []string {
	if offset == none || offset&chainedString == 0 {
		return []string{r.part(offset)}
	}
	var parts []string
	for link := offset; link != none && r.spend(1); {
		if len(parts) == limits.CatalogStringParts {
			r.c.Failf("a string has more than %d parts", len(parts))
		}
		part := r.word(int64(link &^ (wideString | chainedString)))
		link = r.c.U32()
		parts = append(parts, r.part(part))
	}
	return parts
}

func (r *binaryReader) part(offset uint32) string {
	if offset == none {
		return ""
	}
	stored := r.array(offset &^ (wideString | chainedString))
	switch {
	case !r.spend(len(stored)):
		return ""
	case offset&wideString != 0:
		return fromUTF16(stored)
	}
	return string(stored)
}

func fromUTF16(stored []byte) string {
	units := make([]uint16, len(stored)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(stored[2*i:])
	}
	return string(utf16.Decode(units))
}
