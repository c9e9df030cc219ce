package zen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
)

// scripts are a game's native objects, which global.utoc lists.
type scripts map[ref]script

// script is FScriptObjectEntry. It does not say what kind of object it is.
type script struct {
	name    string
	outer   ref
	class   ref  // of a default object; otherwise null
	isClass bool // it has a default object
}

func readScripts(global *utoc.Container) (scripts, error) {
	if chunk, ok := global.Find(utoc.NewChunkID(0, utoc.TypeScripts)); ok {
		c := loadChunk(chunk, "the script objects")
		return parseScripts(c, readNameBatch(c))
	}
	objects, hasObjects := global.Find(utoc.NewChunkID(0, utoc.TypeScriptsUE4))
	names, hasNames := global.Find(utoc.NewChunkID(0, utoc.TypeScriptNamesUE4))
	if !hasObjects || !hasNames {
		return nil, errors.New("it has no script objects")
	}
	c := loadChunk(names, "the script objects' names")
	batch := readNamesUE4(c)
	if !c.OK() {
		return nil, c.Err()
	}
	return parseScripts(loadChunk(objects, "the script objects"), batch)
}

// loadChunk returns a cursor over a chunk's verified contents, or one that has failed.
func loadChunk(chunk utoc.Chunk, what string) *cursor.Cursor {
	var data bytes.Buffer
	var mismatch error
	err := fmt.Errorf("%d bytes are over the limit of %d", chunk.Size(), limits.UnrealTable)
	if chunk.Size() <= limits.UnrealTable {
		data.Grow(int(min(chunk.Size(), 4<<20))) // the size is only a claim
		mismatch, err = chunk.Copy(&data)
	}
	c := cursor.New(data.Bytes(), 0)
	if err = cmp.Or(err, mismatch); err != nil {
		c.Failf("%s: %w", what, err)
	}
	return c
}

func parseScripts(c *cursor.Cursor, names nameBatch) (scripts, error) {
	const entrySize = 32
	count := rowCount(c, int64(c.Count(entrySize)))
	all := make(scripts, count)
	var classes []ref
	for ; count > 0 && c.OK(); count-- {
		name, self := names.read(c).Text, ref(c.U64())
		s := script{name: name, outer: ref(c.U64()), class: ref(c.U64())}
		all[self] = s
		if s.class.kind() == scriptRef {
			classes = append(classes, s.class)
		}
	}
	for _, r := range classes {
		if class, ok := all[r]; ok {
			class.isClass = true
			all[r] = class
		}
	}
	return all, c.Err()
}
