package pak

import (
	"bytes"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
)

const (
	writtenBlockSize = 64 << 10 // the engine's default

	// keptPayload is the most stored bytes of one file that wait in memory for
	// their record to be written. A larger file is read a second time.
	keptPayload = 16 << 20
)

// A payload is a file as it will be stored. Its record comes before its bytes
// and holds their sizes and hash, so they are measured first.
type payload struct {
	File
	zlib bool

	size, storedSize int64
	blockSizes       []uint32
	hash             [sha1.Size]byte
	kept             []byte // all the stored bytes, unless they are too many
}

func preparePayload(f File, compress bool) (*payload, error) {
	p := &payload{File: f, zlib: compress}
	err := p.encode(func(block []byte) error {
		if p.storedSize <= keptPayload {
			p.kept = append(p.kept, block...)
		} else {
			p.kept = nil
		}
		return nil
	})
	if err == nil && compress && p.storedSize+int64(len(p.blockSizes))*blockPairSize >= p.size {
		return preparePayload(f, false)
	}
	return p, err
}

func (p *payload) writeTo(w io.Writer) error {
	write := func(b []byte) error {
		_, err := w.Write(b)
		return err
	}
	if p.storedSize <= keptPayload {
		return write(p.kept)
	}
	again := payload{File: p.File, zlib: p.zlib}
	if err := again.encode(write); err != nil {
		return err
	}
	if again.hash != p.hash {
		return fmt.Errorf("%s changed while it was being read", p.Name)
	}
	return nil
}

// encode reads the file, hands each stored block to emit, and fills in the sizes and the hash.
func (p *payload) encode(emit func(block []byte) error) error {
	r, err := p.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	e, ok := blockEncoders.Get().(*blockEncoder)
	if !ok {
		e = new(blockEncoder)
	}
	defer blockEncoders.Put(e)
	hash := sha1.New()
	for {
		block, err := e.read(r)
		if err != nil || len(block) == 0 {
			hash.Sum(p.hash[:0])
			return err
		}
		p.size += int64(len(block))
		if p.zlib {
			block = e.compress(block)
			p.blockSizes = append(p.blockSizes, uint32(len(block)))
		}
		p.storedSize += int64(len(block))
		hash.Write(block)
		if err := emit(block); err != nil {
			return err
		}
	}
}

// A blockEncoder holds buffers that cost more to make than a small file does to compress.
type blockEncoder struct {
	plain, stored bytes.Buffer
	zlib          *zlib.Writer
}

var blockEncoders sync.Pool

// read returns the next block, which is empty at the end.
func (e *blockEncoder) read(r io.Reader) ([]byte, error) {
	e.plain.Reset()
	_, err := io.CopyN(&e.plain, r, writtenBlockSize)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return e.plain.Bytes(), err
}

func (e *blockEncoder) compress(block []byte) []byte {
	e.stored.Reset()
	if e.zlib == nil {
		e.zlib = zlib.NewWriter(&e.stored)
	}
	e.zlib.Reset(&e.stored)
	// Writing to a buffer cannot fail.
	_, _ = e.zlib.Write(block)
	_ = e.zlib.Close()
	return e.stored.Bytes()
}
