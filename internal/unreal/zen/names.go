package zen

import (
	"encoding/binary"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-faster/city"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// Names follow the engine's LoadNameBatch and FMappedName.

// hashAlgorithm starts the hashes of a name batch. It is the nearest thing to a magic number that a package has.
const hashAlgorithm = 0xC1640000

type nameBatch []string

// readNameBatch reads the form of UE5: all the hashes, then all the lengths, then all the texts.
func readNameBatch(c *cursor.Cursor) nameBatch {
	const hashAndLength = 8 + 2
	count := rowCount(c, int64(c.Count(hashAndLength)))
	if count == 0 {
		return nil
	}
	c.U32() // the size of the texts
	if c.U64() != hashAlgorithm {
		c.Failf("a list of names does not start as one should")
	}
	c.Bytes(8 * count)
	lengths := c.Sub(2 * count)
	names := make(nameBatch, 0, count)
	for len(names) < count && c.OK() {
		names = append(names, readText(c, lengths.Bytes(2)))
	}
	return names
}

// readNamesUE4 reads names up to the end of c, each after its length.
func readNamesUE4(c *cursor.Cursor) (names nameBatch) {
	start := c.Offset()
	for c.Len() >= 2 && rowCount(c, int64(len(names)+1)) > 0 {
		length := c.Bytes(2)
		if isWide(length) {
			c.Bytes(cursor.Padding(c.Offset()-start, 2))
		}
		names = append(names, readText(c, length))
	}
	return names
}

func rowCount(c *cursor.Cursor, n int64) int {
	if n > limits.UnrealRows {
		c.Failf("%d rows are over the limit of %d", n, limits.UnrealRows)
		return 0
	}
	return int(n)
}

func isWide(length []byte) bool { return length[0]&0x80 != 0 }

// readText reads Latin-1, or UTF-16 if the top bit of the big-endian length is set.
func readText(c *cursor.Cursor, length []byte) string {
	n := int(binary.BigEndian.Uint16(length) & 0x7FFF)
	if n > limits.UnrealName {
		c.Failf("a name of %d characters is too long", n)
	}
	if isWide(length) {
		units := make([]uint16, c.Fit(int64(n), 2))
		for i := range units {
			units[i] = c.U16()
		}
		return string(utf16.Decode(units))
	}
	var short [128]byte
	text := short[:0]
	for _, b := range c.Bytes(n) {
		text = utf8.AppendRune(text, rune(b))
	}
	return string(text)
}

// read reads a reference to the batch: an index, whose top two bits say which batch, and a number.
func (b nameBatch) read(c *cursor.Cursor) wire.Name {
	at := c.Offset()
	index, number := c.U32()&(1<<30-1), c.U32()
	if int(index) >= len(b) {
		c.FailAt(at, "name %d is not in a table of %d", index, len(b))
		return wire.Name{Text: wire.None}
	}
	return wire.Name{Text: numbered(b[index], number), Origin: uint64(index)<<32 | uint64(number)}
}

func numbered(text string, number uint32) string {
	if number == 0 {
		return text
	}
	return text + "_" + strconv.FormatUint(uint64(number-1), 10)
}

// appendHashed appends text as the engine hashes it: as UTF-16, with ASCII letters in lower case.
func appendHashed(b []byte, text string) []byte {
	for _, r := range text {
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		}
		var pair [2]uint16
		for _, unit := range utf16.AppendRune(pair[:0], r) {
			b = binary.LittleEndian.AppendUint16(b, unit)
		}
	}
	return b
}

// Hash returns the id of a package from its name, such as /Game/Maps/Entry. It is
// also the hash of an object's path, when its parts are joined with slashes.
func Hash(text string) uint64 {
	var short [256]byte
	return city.Hash64(appendHashed(short[:0], text))
}
