package index

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// Objects that hold pointers are equal if their values are, and their pointers lead to equal
// objects. Pointers form cycles, so this is found by partition refinement: objects start in
// classes by their values, and a class splits while its members point into different classes.

// A candidate is an object with pointers whose values another object has too.
type candidate struct {
	row     int64
	class   uint64
	fixed   uint64  // a hash of its pointers to objects that are no candidates
	targets []int32 // the candidates that its other pointers lead to
}

// findEqualObjects fills the table equal_objects afresh, since a change to any file can split or join classes.
func (db *DB) findEqualObjects() {
	candidates, byRow := db.candidates()
	db.linkCandidates(candidates, byRow)
	db.script("DELETE FROM equal_objects")
	for _, i := range db.refine(candidates) {
		db.exec("INSERT INTO equal_objects VALUES (?, ?)", candidates[i].row, int64(candidates[i].class))
	}
}

func (db *DB) candidates() (all []candidate, byRow map[int64]int32) {
	sizes := map[uint64]int32{}
	for row := range db.rows("SELECT id, value_hash, type FROM objects WHERE value_hash IS NOT NULL") {
		c := candidate{row: row.ColumnInt64(0), class: mix(uint64(row.ColumnInt64(1)), uint64(row.ColumnInt64(2)))}
		all = append(all, c)
		sizes[c.class]++
	}
	all = slices.DeleteFunc(all, func(c candidate) bool { return sizes[c.class] == 1 })
	byRow = make(map[int64]int32, len(all))
	for i := range all {
		byRow[all[i].row] = int32(i)
	}
	return all, byRow
}

// A build keeps other variants of a shader in each file, so a shader counts by its name.
// A pointer that leads nowhere counts by its file's name and its ID.
const targetsQuery = `SELECT target.id, coalesce(target.value_hash, target.hash, target.id, path_id), target.type,
	CASE WHEN target.id IS NULL THEN externals.name WHEN target.id IN (SELECT id FROM shaders) THEN target.name END
	FROM pointers CROSS JOIN externals ON externals.id = pointers.external
	LEFT JOIN objects AS target ON target.serialized_file = externals.target AND target.object_id = path_id
	WHERE object = ? ORDER BY pointers.rowid`

func (db *DB) linkCandidates(all []candidate, byRow map[int64]int32) {
	for i := range all {
		c := &all[i]
		for row := range db.rows(targetsQuery, c.row) {
			target, isCandidate := byRow[row.ColumnInt64(0)]
			name := row.ColumnRawText(3)
			switch {
			case len(name) > 0 && row.ColumnInt64(0) != 0:
				c.fixed = mix(c.fixed, xxh3.Hash(name))
			case isCandidate:
				c.fixed, c.targets = mix(c.fixed, 0), append(c.targets, target)
			default:
				c.fixed = mix(c.fixed, mix(uint64(row.ColumnInt64(1)), uint64(row.ColumnInt64(2))^xxh3.Hash(name)))
			}
		}
	}
}

// refine splits classes until none splits, and returns the candidates that are not alone in theirs.
func (db *DB) refine(all []candidate) (shared []int32) {
	sizes := map[uint64]int32{}
	for i := range all {
		all[i].class = mix(all[i].class, all[i].fixed)
		shared = append(shared, int32(i))
		sizes[all[i].class]++
	}
	next := make([]uint64, len(all))
	for range limits.IndexEqualDepth {
		// An object that is alone keeps its class, which no other has.
		shared = slices.DeleteFunc(shared, func(i int32) bool { return sizes[all[i].class] == 1 })
		classes := 0
		for _, size := range sizes {
			classes += int(min(size-1, 1))
		}
		sizes = make(map[uint64]int32, classes)
		for _, i := range shared {
			next[i] = all[i].class
			for _, target := range all[i].targets {
				next[i] = mix(next[i], all[target].class)
			}
			sizes[next[i]]++
		}
		if len(sizes) == classes || db.fail(db.ctx.Err()) {
			return shared
		}
		for _, i := range shared {
			all[i].class = next[i]
		}
	}
	return slices.DeleteFunc(shared, func(i int32) bool { return sizes[all[i].class] == 1 })
}

func mix(a, b uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], a)
	binary.LittleEndian.PutUint64(both[8:], b)
	return xxh3.Hash(both[:])
}
