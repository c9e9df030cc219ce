package bundle

import (
	"fmt"
	"sync"

	"github.com/assetlens/assetlens/internal/base/limits"
)

// budget is what one input may still expand to. All containers nested in it
// share it, and are charged what their tables claim before any of that is decoded.
type budget struct {
	limit, entryLimit int64

	mu             sync.Mutex
	bytes, entries int64
}

func newBudget(stored int64) *budget {
	limit, entries := limits.Expansion(stored), limits.Entries(stored)
	return &budget{limit: limit, entryLimit: entries, bytes: limit, entries: entries}
}

func (b *budget) remaining() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bytes
}

func (b *budget) exhaust() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.bytes = 0
}

func (b *budget) spend(bytes int64) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if bytes > b.bytes {
		return fmt.Errorf("%w of %d bytes", limits.ErrExpansion, b.limit)
	}
	b.bytes -= bytes
	return nil
}

// admit charges for entries. They may overlap, so their sizes count in full.
func (b *budget) admit(entries []*Entry) error {
	var total int64
	for _, e := range entries {
		if len(e.name) > limits.EntryName {
			return fmt.Errorf("an entry's name of %d bytes is over the limit of %d", len(e.name), limits.EntryName)
		}
		total = min(total+min(e.Size(), b.limit+1), b.limit+1)
	}
	if err := b.spend(total); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.entries -= int64(len(entries))
	if b.entries < 0 {
		return errTooManyEntries(b.entryLimit)
	}
	return nil
}

func errTooManyEntries(limit int64) error {
	return fmt.Errorf("has more than the limit of %d entries", limit)
}
