package utoc

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"errors"
	"hash"
	"io"

	"github.com/zeebo/blake3"
)

// ErrHash is the cause when a chunk can be read, but is not what was stored.
var ErrHash = errors.New("the contents do not match their hash")

// Hash returns the hash of the contents, or nil if the container has none.
func (c Chunk) Hash() []byte {
	stored := row(c.container.hashes, int64(c.number), c.container.hashStride)[:hashSize:hashSize]
	if [hashSize]byte(stored) == [hashSize]byte{} {
		return nil
	}
	return stored
}

// SameAs reports whether two chunks have a hash, and the same one.
func (c Chunk) SameAs(other Chunk) bool {
	return c.Hash() != nil && bytes.Equal(c.Hash(), other.Hash()) && c.Size() == other.Size()
}

// Present reports whether the .ucas is at hand and long enough for the chunk. It reads none of it.
func (c Chunk) Present() bool {
	first, end := c.blockRange()
	if end > c.container.blockCount {
		return false
	}
	for n := first; n < end; n++ {
		if _, _, err := c.container.locate(c.container.block(n)); err != nil {
			return false
		}
	}
	return true
}

// CheckLength reports a .ucas that ends before the last block that the tables put in it, or that
// is missing though the first is there. The end of one holds chunks that are no files, and are seldom read.
func (c *Container) CheckLength() error {
	if c.blockCount == 0 {
		return nil
	}
	if _, err := c.partition(0); err != nil {
		return nil //nolint:nilerr // tables can be listed without any data, and each read reports its absence
	}
	for n := range c.blockCount {
		b := c.block(n)
		if n+1 < c.blockCount && c.block(n+1).offset/c.partitionSize == b.offset/c.partitionSize {
			continue
		}
		if _, _, err := c.locate(b); err != nil {
			return err
		}
	}
	return nil
}

// Verify compares the contents with their hash, and passes if there is none.
func (c Chunk) Verify() error {
	if c.Hash() == nil {
		return nil
	}
	mismatch, err := c.Copy(io.Discard)
	return cmp.Or(err, mismatch)
}

// Copy writes the contents to w, and verifies them on the way. The mismatch is [ErrHash] or nil.
func (c Chunk) Copy(w io.Writer) (mismatch, err error) {
	// UE5 uses BLAKE3 and UE4 SHA-1, but mod tools may use either.
	hashes := [...]func() hash.Hash{func() hash.Hash { return blake3.New() }, sha1.New}
	if c.container.Version <= versionPartitions {
		hashes[0], hashes[1] = hashes[1], hashes[0]
	}
	buffer := make([]byte, max(1, min(c.Size(), c.container.slotSize)))
	for _, newHash := range hashes {
		r, err := c.Open()
		if err != nil {
			return nil, err
		}
		h := newHash()
		if _, err := io.CopyBuffer(io.MultiWriter(w, h), r, buffer); err != nil || bytes.HasPrefix(h.Sum(nil), c.Hash()) {
			return nil, err
		}
		w = io.Discard
	}
	return ErrHash, nil
}
