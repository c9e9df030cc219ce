package diff

import (
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// renumbered reports whether two runs of undecoded bytes are the same but for
// numbers that mean the same name, object or place in either file. Each run ends
// at the given offset of its file.
func (c *comparison) renumbered(before, after []byte, beforeEnd, afterEnd int64) bool {
	i, j, agreed := 0, 0, 0
	for i < len(before) && j < len(after) {
		if before[i] == after[j] {
			i, j, agreed = i+1, j+1, agreed+1
			continue
		}
		oldRest, newRest := c.skipSameNumber(agreed, func(back int) (*wire.Archive, *wire.Archive) {
			return wire.Load(&c.before.Context, before[i-back:], beforeEnd-int64(len(before)-i+back)),
				wire.Load(&c.after.Context, after[j-back:], afterEnd-int64(len(after)-j+back))
		})
		if oldRest < 0 {
			return false
		}
		i, j, agreed = len(before)-oldRest, len(after)-newRest, 0
	}
	return i == len(before) && j == len(after)
}

// skipSameNumber looks for a number that covers a difference, starting up to agreed bytes
// back. It returns the bytes left after it on either side, or -1.
func (c *comparison) skipSameNumber(agreed int, from func(back int) (before, after *wire.Archive)) (oldRest, newRest int) {
	const longestNumber = 5
	for _, isPlace := range [...]bool{true, false} {
		for back := min(agreed, longestNumber-1); back >= 0; back-- {
			before, after := from(back)
			oldLen, newLen := before.Len(), after.Len()
			if c.sameNumber(before, after, isPlace) && oldLen-before.Len() > back && newLen-after.Len() > back {
				return before.Len(), after.Len()
			}
		}
	}
	return -1, -1
}

func (c *comparison) sameNumber(before, after *wire.Archive, isPlace bool) bool {
	var a, b int32
	if isPlace {
		before.I32(&a)
		after.I32(&b)
		return before.OK() && after.OK() && c.samePlace(int64(a), int64(b), before.Offset(), after.Offset())
	}
	before.Compact(&a)
	after.Compact(&b)
	return before.OK() && after.OK() && c.sameEntry(a, b)
}

func (c *comparison) sameEntry(a, b int32) bool {
	oldNames, newNames := c.before.Names.Entries, c.after.Names.Entries
	oldPaths, newPaths := c.before.decoder.Env.SoftPaths, c.after.decoder.Env.SoftPaths
	within := func(oldCount, newCount int) bool { return a >= 0 && b >= 0 && int(a) < oldCount && int(b) < newCount }
	i, j := wire.Index(a), wire.Index(b)
	return within(len(oldNames), len(newNames)) && strings.EqualFold(oldNames[a].Text, newNames[b].Text) ||
		within(len(oldPaths), len(newPaths)) && oldPaths[a].Text == newPaths[b].Text ||
		c.before.Holds(i) && c.after.Holds(j) && c.before.identity(i) == c.after.identity(j)
}

// samePlace knows offsets that point ahead from where they are stored, and those counted back from the bulk data.
func (c *comparison) samePlace(a, b, oldAt, newAt int64) bool {
	if a < 0 {
		return c.before.Cooked() && c.before.Has(wire.Engine4) && a+c.before.Summary.BulkOffset == b+c.after.Summary.BulkOffset
	}
	return a >= oldAt && a <= c.before.Data.Size() && a-oldAt == b-newAt
}
