package wire

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// None is the name that ends a list of tags and stands for no name.
const None = "None"

// Name is a reference to the name table, as text with its number: Actor_12.
// Saving finds the text in the table, or adds it.
type Name struct {
	Text string

	// Origin is the entry and number that the name was loaded from, since a
	// table can spell one text in several ways. It is ignored when stale.
	Origin uint64
}

// IsNone reports whether the name is None, in any case.
func (n Name) IsNone() bool { return len(n.Text) == len(None) && strings.EqualFold(n.Text, None) }

// Name loads or saves a name.
func (a *Archive) Name(n *Name) {
	var slot, number int32
	if a.saving {
		slot, number = a.place(*n)
	}
	a.Compact(&slot)
	if a.Has(NumberedNames) {
		a.I32(&number)
	}
	if a.saving {
		return
	}
	if slot < 0 || int(slot) >= len(a.Names.Entries) || number < 0 {
		a.Failf("name %d, number %d, is not in a table of %d", slot, number, len(a.Names.Entries))
	}
	if !a.OK() {
		*n = Name{Text: None}
		return
	}
	*n = Name{a.Names.spell(slot, number), uint64(slot)<<32 | uint64(number)}
}

func (a *Archive) place(n Name) (slot, number int32) {
	slot, number = int32(n.Origin>>32), int32(n.Origin)
	if slot >= 0 && int(slot) < len(a.Names.Entries) && (number == 0 || a.Has(NumberedNames)) && a.Names.spell(slot, number) == n.Text {
		return slot, number
	}
	text := n.Text
	number = 0
	if a.Has(NumberedNames) {
		text, number = splitNumber(text)
	}
	if text == "" {
		text = None
	}
	if len(text) > a.longestName() || strings.ContainsRune(text, 0) {
		a.Failf("%q cannot be a name: this engine version allows %d characters and no NUL", text, a.longestName())
		return 0, 0
	}
	return a.intern(text), number
}

func (c *Context) longestName() int {
	if c.Has(Engine3) {
		return 1023
	}
	return 63
}

// splitNumber takes a name apart as the engine does: a suffix with leading zeros stays in the text.
func splitNumber(text string) (base string, number int32) {
	cut := strings.LastIndexByte(text, '_')
	n, err := strconv.ParseUint(text[cut+1:], 10, 31)
	if cut <= 0 || err != nil || n == 1<<31-1 || strconv.FormatUint(n, 10) != text[cut+1:] {
		return text, 0
	}
	return text[:cut], int32(n + 1)
}

// Names is a package's name table. Loading only reads it; saving may add to it.
type Names struct {
	Entries []NameEntry
	slots   map[string]int32
}

// None returns the name that ends a list of tags. Tables can hold it several
// times, so the one at origin is preferred.
func (t *Names) None(origin uint64) Name {
	if slot := origin >> 32; slot < uint64(len(t.Entries)) {
		if n := (Name{t.Entries[slot].Text, origin}); n.IsNone() {
			return n
		}
	}
	return Name{Text: None}
}

// Clone returns a table that can grow without changing this one.
func (t *Names) Clone() *Names { return &Names{Entries: slices.Clip(t.Entries)} }

func (t *Names) spell(slot, number int32) string {
	if number == 0 {
		return t.Entries[slot].Text
	}
	return t.Entries[slot].Text + "_" + strconv.Itoa(int(number-1))
}

func (c *Context) intern(text string) int32 {
	t := c.Names
	if t.slots == nil {
		t.slots = make(map[string]int32, len(t.Entries))
		for i, e := range slices.Backward(t.Entries) {
			t.slots[e.Text] = int32(i)
		}
	}
	slot, found := t.slots[text]
	if !found {
		slot = int32(len(t.Entries))
		t.slots[text] = slot
		t.Entries = append(t.Entries, c.newEntry(text))
	}
	return slot
}

// NameEntry is one row of the name table: an FNameEntrySerialized.
type NameEntry struct {
	String
	Flags  uint64    // before UE4
	Hashes [2]uint16 // kept as stored, since real files hold zeros and unexpected values
}

// Serialize loads or saves the entry.
func (e *NameEntry) Serialize(a *Archive) {
	if a.Has(CountedNames) {
		a.String(&e.String)
	} else {
		a.BareString(&e.Text)
	}
	if len(e.Text) > limits.UnrealName {
		a.Failf("a name of %d bytes is too long", len(e.Text))
	}
	switch {
	case a.Has(NameHashes):
		a.U16(&e.Hashes[0])
		a.U16(&e.Hashes[1])
	case a.Has(Engine4):
	case a.Has(WideFlags):
		a.Uint(&e.Flags, 8)
	default:
		a.Uint(&e.Flags, 4)
	}
}

// Before UE4 a name is loaded only where its flags say: client, server and editor.
const loadEverywhere = 0x00070010

func (c *Context) newEntry(text string) NameEntry {
	e := NameEntry{String: String{Text: text}, Flags: loadEverywhere}
	if c.Has(WideFlags) {
		e.Flags <<= 32
	}
	if c.Has(NameHashes) {
		e.Hashes = NameHashesOf(text)
	}
	return e
}

// NameHashesOf returns the case-insensitive and the case-sensitive hash that UE4 stores with a name.
func NameHashesOf(text string) [2]uint16 {
	narrow := !strings.ContainsFunc(text, func(r rune) bool { return r > 0x7F })
	var blind uint32
	var utf32 []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		utf32 = binary.LittleEndian.AppendUint32(utf32, uint32(unit))
		if 'a' <= unit && unit <= 'z' {
			unit -= 'a' - 'A'
		}
		blind = mixByte(blind, uint8(unit))
		if !narrow {
			blind = mixByte(blind, uint8(unit>>8))
		}
	}
	return [2]uint16{uint16(blind), uint16(crc32.ChecksumIEEE(utf32))}
}

// mixByte is a step of the engine's old CRC, which shifts right over a table made for shifting left.
func mixByte(hash uint32, b uint8) uint32 {
	entry := uint32(uint8(hash)^b) << 24
	for range 8 {
		entry = entry<<1 ^ entry>>31*0x04C11DB7
	}
	return hash>>8 ^ entry
}
