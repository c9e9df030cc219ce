package il2cpp

// This file follows Il2CppMetadataRegistration, Il2CppType, Il2CppGenericClass
// and Il2CppGenericInst. No symbol leads to them, so they are found by content.

import (
	"encoding/binary"
	"errors"

	"github.com/assetlens/assetlens/internal/unity/dotnet"
	"github.com/assetlens/assetlens/internal/unity/executable"
)

// The causes for a binary in which no type table fits the metadata.
var (
	ErrNoTypeTable = errors.New("has no type table for this metadata: it is from another build, or is protected (packed or obfuscated)")
	ErrEncrypted   = errors.New("is protected: the App Store has encrypted it")
)

// typeTable is the binary's array of pointers to type records.
type typeTable struct {
	binary         *executable.Image
	address, count int64
}

// typeRecord is an Il2CppType.
type typeRecord struct {
	address    int64  // of its first word, whose meaning depends on the code
	code       uint8  // the element type of ECMA-335
	fieldFlags uint32 // so int has a record for each kind of field
}

func (t typeRecord) namesDefinition() bool {
	return t.code == dotnet.CodeClass || t.code == dotnet.CodeValueType
}

// typeReader reads type records. It is for one goroutine.
type typeReader struct {
	*executable.Reader
	typeTable
	word int64
}

func (t typeTable) newReader() typeReader {
	return typeReader{t.binary.NewReader(), t, int64(t.binary.WordSize)}
}

// record returns the type at an index of the table. Its code is zero if there is none.
func (r typeReader) record(index int) typeRecord {
	if index < 0 || int64(index) >= r.count {
		return typeRecord{}
	}
	return r.follow(r.address + int64(index)*r.word)
}

// follow returns the type that the pointer at an address points at.
func (r typeReader) follow(pointer int64) typeRecord {
	address := r.Pointer(pointer)
	if address == 0 {
		return typeRecord{}
	}
	bits := r.U32(address + r.word) // the top byte changed in 2021.1, and is not needed
	return typeRecord{address, uint8(bits >> 16), bits & 0xffff}
}

// indexIn returns the index of a definition or a generic parameter that a record holds.
func (r typeReader) indexIn(t typeRecord) int { return int(int32(r.U32(t.address))) }

// findTypes looks for the registration, which is pairs of a count and a
// pointer. Two neighbouring pairs have an entry for each definition, and the
// types come shortly before them. Chance hits are common, so each is tested.
func (m *Metadata) findTypes(image *executable.Image) (typeTable, error) {
	const leastBudget = 1 << 16
	definitions, word := m.definitions.len(), int64(image.WordSize)
	wordsBack := int64(4)
	if m.version >= v108 {
		wordsBack = 2
	}
	budget := leastBudget + 8*definitions // of records, so that many near misses cannot be slow
	r := image.NewReader()
	for at, err := range image.Find(binary.LittleEndian.AppendUint32(nil, uint32(definitions))) {
		if err != nil {
			return typeTable{}, err
		}
		pair := at - wordsBack*word
		if pair < 0 || r.U32(at+2*word) != uint32(definitions) {
			continue
		}
		candidate := typeTable{image, r.Pointer(pair + word), int64(r.U32(pair))}
		if m.accepts(candidate, &budget) {
			return candidate, nil
		}
	}
	if image.Encrypted {
		return typeTable{}, ErrEncrypted
	}
	return typeTable{}, ErrNoTypeTable
}

// accepts reports whether each definition's own type points back at it. The
// tables of other builds fail this too, unless they have the same classes.
func (m *Metadata) accepts(candidate typeTable, budget *int) bool {
	if candidate.address == 0 || candidate.count <= int64(m.highestType) {
		return false
	}
	r, t, named := candidate.newReader(), &m.definitions, 0
	for i := range t.len() {
		*budget--
		own := r.record(t.index(i, t.ownType))
		switch {
		case *budget < 0:
			return false
		case own.namesDefinition() && r.indexIn(own) == i:
			named++
		case dotnet.BuiltIn(own.code) == nil: // int, string and a few more have codes of their own
			return false
		}
	}
	return r.Err() == nil && 2*named > t.len()
}
