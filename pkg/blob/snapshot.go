package blob

import (
	"bytes"
	"errors"
	"hash/maphash"
	"reflect"
	"slices"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// The encoder recognises data that it has stored by its address. A Transfer method can
// break that by passing one buffer many times with other contents. So where the
// source has such a method, the encoder remembers what it read for each shared
// run, and stores the run again if that memory has changed.

var (
	errChangedLate = errors.New("a Transfer method reuses a buffer at the end of a very long chain of pointers; give it a new one each time")
	errChangedWide = errors.New("the Transfer methods of a graph keep changing data that its nodes share; give each a buffer of its own")
)

// snapshot is what storing one shared run read from the source.
type snapshot struct {
	unchanged []func() bool
	children  []int // the shared runs that it leads to, as indexes into encoder.refs
	done      bool
}

// snapshots is nil for a source without Transfer methods, which cannot change.
type snapshots struct {
	seed    maphash.Seed
	byIndex []*snapshot
	current *snapshot // nil while reading a method's local variable, which is no part of its receiver

	restoring, restored int
}

func (s *snapshots) note(r run) {
	if s != nil && s.current != nil {
		s.current.unchanged = append(s.current.unchanged, s.watch(r))
	}
}

// watch returns a test of whether the run's own bytes are still as they are now.
func (s *snapshots) watch(r run) func() bool {
	if s == nil {
		return func() bool { return true }
	}
	memory := r.memory()
	sum := maphash.Bytes(s.seed, memory)
	return func() bool { return maphash.Bytes(s.seed, memory) == sum }
}

func (s *snapshots) noteMap(p *plan, m reflect.Value, columns [2]address) {
	if count := m.Len(); s != nil && s.current != nil {
		s.current.unchanged = append(s.current.unchanged, func() bool { return m.Len() == count && sameColumns(p, m, columns) })
	}
}

// sameColumns reports whether the map still has the keys and values that were copied from it.
func sameColumns(p *plan, m reflect.Value, old [2]address) bool {
	now := sortedColumns(m)
	same := func(p *plan, i int) bool {
		return bytes.Equal(run{p, old[i], m.Len()}.memory(), run{p, now[i], m.Len()}.memory())
	}
	return same(p.key, 0) && same(p.elem, 1)
}

func (s *snapshots) noteChild(index int) {
	if s == nil {
		return
	}
	if index == len(s.byIndex) {
		s.byIndex = append(s.byIndex, new(snapshot))
	}
	if s.current != nil {
		s.current.children = append(s.current.children, index)
	}
}

// begin makes the run at index the one that reads are noted for, until end is called.
func (s *snapshots) begin(index int) (end func()) {
	if s == nil {
		return func() {}
	}
	outer := s.current
	s.current = s.byIndex[index]
	return func() { s.byIndex[index].done, s.current = true, outer }
}

// isStale reports whether the run at index would now be stored differently. One
// that is still being stored is the start of a cycle.
func (s *snapshots) isStale(index int) bool {
	if s == nil {
		return false
	}
	queue := []int{index}
	for i := 0; i < len(queue); i++ {
		next := s.byIndex[queue[i]]
		if !next.done {
			continue
		}
		if slices.ContainsFunc(next.unchanged, func(unchanged func() bool) bool { return !unchanged() }) {
			return true
		}
		for _, child := range next.children[:min(len(next.children), limits.BlobChecked-len(queue))] {
			if !slices.Contains(queue, child) {
				queue = append(queue, child)
			}
		}
	}
	return false
}
