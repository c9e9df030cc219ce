package compare

import (
	"strings"

	"github.com/assetlens/assetlens/internal/unreal/wire"
)

// renumbered reports whether two runs of undecoded bytes are the same but for
// numbers that mean the same name, object or place in either file. Each run ends
// at the given offset of its file.
func (c *comparison) renumbered(before, after []byte, beforeEnd, afterEnd int64) bool {
	const longestNumber = 5
	i, j, agreed := 0, 0, 0
	for i < len(before) && j < len(after) {
		if before[i] == after[j] {
			i, j, agreed = i+1, j+1, agreed+1
			continue
		}
		// The number may have started with bytes that are equal.
		var oldSize, newSize int
		for back := min(agreed, longestNumber-1); back >= 0 && oldSize == 0; back-- {
			oldSize, newSize = c.sameNumber(
				wire.Load(&c.before.Context, before[i-back:], beforeEnd-int64(len(before)-i+back)),
				wire.Load(&c.after.Context, after[j-back:], afterEnd-int64(len(after)-j+back)))
			if oldSize <= back || newSize <= back {
				oldSize = 0
				continue
			}
			i, j, agreed = i-back+oldSize, j-back+newSize, 0
		}
		if oldSize == 0 {
			return false
		}
	}
	return i == len(before) && j == len(after)
}

// sameNumber returns the sizes of the numbers that both archives start with, or zeros if they mean different things.
func (c *comparison) sameNumber(before, after *wire.Archive) (oldSize, newSize int) {
	oldStart, newStart := before.Mark(), after.Mark()
	oldLen, newLen := before.Len(), after.Len()
	var a, b int32
	before.Compact(&a)
	after.Compact(&b)
	if !before.OK() || !after.OK() || !c.sameEntry(a, b) {
		before.Rewind(oldStart)
		after.Rewind(newStart)
		before.I32(&a)
		after.I32(&b)
		if !before.OK() || !after.OK() || !c.samePlace(int64(a), int64(b), before.Offset(), after.Offset()) {
			return 0, 0
		}
	}
	return oldLen - before.Len(), newLen - after.Len()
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
		return a+c.before.Summary.BulkOffset == b+c.after.Summary.BulkOffset
	}
	return a >= oldAt && a <= c.before.Data.Size() && a-oldAt == b-newAt
}
