package pak

import (
	"cmp"
	"crypto/aes"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/codec"
	"github.com/assetlens/assetlens/internal/codec/ecb"
	"github.com/assetlens/assetlens/internal/files/blocks"
)

// Entry is one file of a pak.
type Entry struct {
	// Name is the path below the mount point, with forward slashes. It comes
	// from the pak: check it before making a file of that name.
	Name string

	Size       int64
	StoredSize int64
	Method     string // such as Zlib or Oodle; empty when not compressed
	Encrypted  bool

	pak    *Pak
	record record
}

// Open returns the entry's contents. It fails with [ErrEncrypted] or
// [ErrNoCodec] when a key or a codec is missing. Each reader has its own position,
// and its ReadAt is safe for concurrent use.
func (e *Entry) Open() (*io.SectionReader, error) {
	r, err := e.open()
	if err != nil {
		return nil, e.fail(e.record.offset, err)
	}
	return r, nil
}

// open leaves it to its caller to name the entry.
func (e *Entry) open() (*io.SectionReader, error) {
	r, err := e.contents()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(r, 0, e.record.size), nil
}

func (e *Entry) fail(offset int64, err error) error {
	return &FormatError{File: e.pak.name, Path: e.Name, Offset: offset, Err: err}
}

func (e *Entry) contents() (io.ReaderAt, error) {
	if err := e.checkStored(); err != nil {
		return nil, err
	}
	if e.Method == "" {
		if e.record.size != e.record.storedSize {
			return nil, fmt.Errorf("not compressed, yet %d bytes are stored for %d", e.record.storedSize, e.record.size)
		}
		return whileOpen{storedReader{e, e.pak.footer.dataOffset(&e.record)}, e.pak}, nil
	}
	decode := e.pak.codecs[strings.ToLower(e.Method)]
	if method, known := codec.Named(e.Method); decode == nil && known {
		decode = method.Decode
	}
	if decode == nil {
		return nil, noCodecError(e.Method)
	}
	c := &compressed{entry: e, decode: decode, blocks: e.blocks(), blockSize: e.record.blockSize}
	if len(c.blocks) == 1 {
		c.blockSize = e.record.size
	}
	return whileOpen{blocks.Uniform(e.record.size, c.blockSize, 1, c.expand), e.pak}, c.check()
}

// whileOpen keeps a cached block from being read after [Pak.Close].
type whileOpen struct {
	io.ReaderAt
	pak *Pak
}

func (w whileOpen) ReadAt(p []byte, offset int64) (int, error) {
	if w.pak.closed.Load() {
		return 0, fs.ErrClosed
	}
	return w.ReaderAt.ReadAt(p, offset)
}

// checkStored checks that the stored bytes are in the file and can be decrypted.
func (e *Entry) checkStored() error {
	if e.pak.closed.Load() {
		return fs.ErrClosed
	}
	r, size := &e.record, e.pak.size
	if r.offset < 0 || r.offset > size || r.size < 0 || r.storedSize < 0 || r.storedSize > size-e.pak.footer.dataOffset(r) {
		return fmt.Errorf("%d stored bytes do not fit in a pak of %d", r.storedSize, size)
	}
	if e.Encrypted && e.pak.cipher == nil {
		return ErrEncrypted
	}
	return nil
}

// A span is a range of the pak, less its padding.
type span struct{ start, size int64 }

// padded returns the bytes that n take in the pak.
func (e *Entry) padded(n int64) int64 {
	if e.Encrypted {
		return n + int64(cursor.Padding(n, aes.BlockSize))
	}
	return n
}

func (e *Entry) blocks() []span {
	r, f := &e.record, &e.pak.footer
	next := f.dataOffset(r)
	if len(r.blocks) == 0 {
		return []span{{next, r.storedSize}}
	}
	var base int64
	if f.version >= versionRelativeBlocks {
		base = r.offset
	}
	c := cursor.New(r.blocks, 0)
	blocks := make([]span, r.blockCount)
	for i := range blocks {
		if r.packed {
			blocks[i] = span{next, int64(c.U32())}
			next += e.padded(blocks[i].size)
			continue
		}
		start, end := c.I64(), c.I64()
		blocks[i] = span{base + start, end - start}
	}
	return blocks
}

// storedReader reads the bytes from start on, decrypted but not expanded.
type storedReader struct {
	entry *Entry
	start int64
}

func (s storedReader) ReadAt(p []byte, offset int64) (int, error) {
	e := s.entry
	buffer, skip := p, int64(0)
	if e.Encrypted {
		skip = offset % aes.BlockSize
		if n := e.padded(skip + int64(len(p))); n != int64(len(p)) {
			buffer = make([]byte, n)
		}
	}
	if err := cursor.ReadFull(e.pak.r, buffer, s.start+offset-skip); err != nil {
		return 0, e.fail(s.start+offset, err)
	}
	if e.Encrypted {
		ecb.Decrypt(e.pak.cipher, buffer)
		copy(p, buffer[skip:])
	}
	return len(p), nil
}

// compressed is the blocks of an entry.
type compressed struct {
	entry     *Entry
	decode    Codec
	blocks    []span
	blockSize int64
}

func (r *compressed) check() error {
	size, count := r.entry.record.size, int64(len(r.blocks))
	if size == 0 {
		return nil
	}
	if r.blockSize <= 0 || (size-1)/r.blockSize+1 != count {
		return fmt.Errorf("%d blocks of %d bytes do not make %d", count, r.blockSize, size)
	}
	// Refuse overlapping blocks, with which a few stored bytes could expand to any size.
	end := r.entry.record.offset
	for i, b := range r.blocks {
		if b.start < end || b.size < 0 || b.size > r.entry.pak.size-b.start {
			return fmt.Errorf("block %d, of %d bytes at offset %d, is out of place", i, b.size, b.start)
		}
		if n := max(r.blockSize, b.size); n > limits.PakBlockSize {
			return fmt.Errorf("a block of %d bytes is over the limit of %d", n, limits.PakBlockSize)
		}
		end = b.start + b.size
	}
	return nil
}

func (r *compressed) expand(i int, dst []byte) error {
	e, block := r.entry, r.blocks[i]
	err := blocks.WithStored(e.pak.r, block.start, e.padded(block.size), func(stored []byte) error {
		if e.Encrypted {
			ecb.Decrypt(e.pak.cipher, stored)
		}
		err := r.decode(dst, stored[:block.size])
		if err != nil && e.keyUnproven() {
			return ErrWrongKey
		}
		return err
	})
	if err == nil {
		return nil
	}
	return e.fail(block.start, fmt.Errorf("%s block %d: %w", e.Method, i, err))
}

// keyUnproven reports whether bad data more likely means a wrong key than damage.
func (e *Entry) keyUnproven() bool { return e.Encrypted && !e.pak.EncryptedIndex }

// Verify compares the stored bytes with the SHA-1 that the pak has for them,
// and passes when it has none. Reading does not do this, so for an entry
// without compression it is the only way to notice damage.
func (e *Entry) Verify() error {
	r, p := &e.record, e.pak
	if err := e.checkStored(); err != nil {
		return e.fail(r.offset, err)
	}
	want, err := e.storedHash()
	if err != nil {
		return e.fail(r.offset, err)
	}
	start := p.footer.dataOffset(r)
	matches, err := hashes(io.NewSectionReader(p.r, start, r.storedSize), want)
	if !matches && e.Encrypted {
		// Engines differ on whether they hash before or after encrypting.
		matches, err = hashes(io.NewSectionReader(storedReader{e, start}, 0, r.storedSize), want)
	}
	if matches {
		return nil
	}
	if err == nil && e.keyUnproven() {
		err = ErrWrongKey
	}
	return e.fail(start, cmp.Or(err, errors.New("the stored bytes do not match their SHA-1")))
}

// storedHash returns the entry's SHA-1, which a packed record leaves to its copy in front of the bytes.
func (e *Entry) storedHash() (hash [sha1.Size]byte, err error) {
	if !e.record.packed {
		return e.record.hash, nil
	}
	err = cursor.ReadFull(e.pak.r, hash[:], e.record.offset+e.pak.footer.hashOffset())
	return hash, err
}

func hashes(r *io.SectionReader, want [sha1.Size]byte) (bool, error) {
	if want == [sha1.Size]byte{} {
		return true, nil
	}
	hash := sha1.New()
	_, err := io.CopyBuffer(hash, r, make([]byte, min(r.Size()+1, 64<<10)))
	return err == nil && [sha1.Size]byte(hash.Sum(nil)) == want, err
}
