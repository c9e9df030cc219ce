// Package tpk reads TPK class databases, which hold the type tree of every
// engine class in every Unity version. AssetRipper's Tpk project defines the
// format and publishes the files.
//
// Opening one only finds where its parts start. A tree is built when it is asked for.
package tpk

import (
	"errors"
	"fmt"
	"io"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/codec"
)

const (
	magic         = "TPK*"
	headerSize    = 20
	newestVersion = 2

	contentTrees      = 0
	contentCollection = 1
)

// The compressions.
const (
	stored = iota
	withLZ4
	withLZMA
	withBrotli
)

var errNoTrees = errors.New("this TPK file holds no type trees; get the one called Type Tree Tpk")

type header struct {
	version, compression, content uint8
	storedSize, size              int64
}

// Read loads the class database in r, which is not needed afterwards.
func Read(r io.ReaderAt, size int64) (*Database, error) {
	h, err := readHeader(cursor.Load(r, size, 0, headerSize, "header"))
	if err != nil {
		return nil, err
	}
	c := cursor.Load(r, size, headerSize, h.storedSize, "content")
	if h.compression != stored && c.OK() {
		data, err := h.expand(c.Bytes(c.Len()))
		if err != nil {
			return nil, &cursor.Error{Offset: headerSize, Err: err}
		}
		// Offsets then count as they would in the same file uncompressed.
		c = cursor.New(data, headerSize)
	}
	d := &Database{}
	findTrees(c, h.content)
	if c.OK() {
		d.index(c, h.version)
	}
	if !c.OK() {
		return nil, c.Err()
	}
	return d, nil
}

func readHeader(c *cursor.Cursor) (header, error) {
	if string(c.Bytes(4)) != magic {
		c.FailAt(0, "not a TPK class database")
	}
	h := header{version: c.U8(), compression: c.U8(), content: c.U8()}
	c.Bytes(5)
	h.storedSize, h.size = int64(c.U32()), int64(c.U32())
	switch {
	case h.version < 1 || h.version > newestVersion:
		c.FailAt(4, "TPK format version %d is not supported, only 1 to %d", h.version, newestVersion)
	case h.compression > withBrotli:
		c.FailAt(5, "unknown compression %d", h.compression)
	case max(h.size, h.storedSize) > limits.ClassDatabaseSize:
		c.FailAt(12, "content of %d bytes is over the limit of %d", max(h.size, h.storedSize), limits.ClassDatabaseSize)
	}
	return h, c.Err()
}

func (h header) expand(packed []byte) ([]byte, error) {
	defer profile.Begin(profile.Decompress).End()
	method := [...]codec.Method{withLZ4: codec.LZ4, withLZMA: codec.LZMA, withBrotli: codec.Brotli}[h.compression]
	data, err := method.Expand(packed, h.size)
	if err != nil {
		return nil, fmt.Errorf("damaged %s content: %w", method, err)
	}
	return data, nil
}

// findTrees moves to the type trees, which may be one part of a collection.
func findTrees(c *cursor.Cursor, content uint8) {
	if content == contentTrees {
		return
	}
	if content == contentCollection {
		for range c.Count(6) {
			readText(c)
			content, size := c.U8(), c.Count(1)
			if content == contentTrees {
				return
			}
			c.Bytes(size)
		}
	}
	c.FailAt(6, "%w", errNoTrees)
}

// readText reads a string whose length comes first, seven bits to a byte.
func readText(c *cursor.Cursor) []byte {
	var length int64
	for shift := 0; shift < 35; shift += 7 {
		b := c.U8()
		length |= int64(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return c.Bytes(c.Fit(length, 1))
}
