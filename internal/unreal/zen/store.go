package zen

import (
	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// The container header follows the engine's FIoContainerHeader and FFilePackageStoreEntry.

const storeMagic = 0x496F436E

// The versions of the container header that matter here.
const (
	storeUnknown      = -2 // there is no container, or its header cannot be read
	storeUE4          = -1 // it has no number
	storeOptional     = 2  // 5.1 and 5.2
	storeShortEntries = 3  // 5.3 and 5.4
	storeSoftPackages = 4  // 5.5
)

// readStoreVersion leaves c at the container's id.
func readStoreVersion(c *cursor.Cursor) int {
	start := c.Offset()
	if c.U32() == storeMagic {
		return int(c.U32() & 0xFFFF)
	}
	c.MoveTo(start)
	return storeUE4
}

// narrow returns those of a layout's releases that write this version of the container header.
func (l layout) narrow(storeVersion int) []wire.Release {
	all := l.releases()
	switch {
	case l == layout50 && storeVersion == storeOptional, l == layout54 && storeVersion == storeSoftPackages:
		return all[:1]
	case l == layout50 && storeVersion > storeUE4 && storeVersion < storeOptional, l == layout54 && storeVersion == storeShortEntries:
		return all[1:]
	}
	return all
}

// A store has the ids of the packages that each package of a container imports.
type store map[storeKey][]byte

type storeKey struct {
	id       uint64
	optional bool // the editor's segment of the package, X.o.uasset
}

func storeKeyOf(chunk utoc.Chunk) storeKey {
	return storeKey{chunk.ID().Owner(), chunk.ID().Index() != 0}
}

// An entryForm gives the size of an entry, and where in it the list of imported packages is.
type entryForm struct{ size, listAt int64 }

func parseStore(c *cursor.Cursor) (store, error) {
	version := readStoreVersion(c)
	c.U64()
	if version < storeOptional {
		c.U32() // the number of packages
	}
	form := entryForm{24, 8}
	switch {
	case version == storeUE4:
		return parseStoreUE4(c)
	case version >= storeShortEntries:
		form = entryForm{16, 0}
	}
	s := store{}
	s.readEntries(c, form, false)
	if version >= storeOptional {
		s.readEntries(c, form, true)
	}
	return s, c.Err()
}

// parseStoreUE4 tries both forms of entry, since nothing says which a game has.
func parseStoreUE4(c *cursor.Cursor) (s store, err error) {
	c.Bytes(c.Count(1)) // names
	c.Bytes(c.Count(1)) // their hashes
	for _, form := range []entryForm{{32, 24}, {16, 8}} {
		attempt := *c
		s = store{}
		s.readEntries(&attempt, form, false)
		if err = attempt.Err(); err == nil {
			break
		}
	}
	return s, err
}

func (s store) readEntries(c *cursor.Cursor, form entryForm, optional bool) {
	ids := c.Sub(8 * c.Count(8))
	entries := c.Sub(c.Count(1))
	lists := entries.Offset() + int64(ids.Len()/8)*form.size
	for at := entries.Offset() + form.listAt; ids.Len() > 0 && entries.OK(); at += form.size {
		key := storeKey{ids.U64(), optional}
		entries.MoveTo(at)
		count, offset := int64(entries.U32()), int64(entries.U32())
		if count == 0 {
			continue
		}
		if at+offset < lists {
			entries.Failf("a list starts among the entries")
		}
		entries.MoveTo(at + offset)
		s[key] = entries.Bytes(8 * entries.Fit(int64(rowCount(entries, count)), 8))
	}
	c.Adopt(entries)
}

func (s store) imports(key storeKey) (packages []importedPackage) {
	for c := cursor.New(s[key], 0); c.Len() > 0; {
		packages = append(packages, importedPackage{id: c.U64()})
	}
	return packages
}
