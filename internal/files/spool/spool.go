// Package spool gives random access to a stream that can only be decoded from
// its start, such as LZMA, gzip, Brotli, zstd or deflate.
//
// A [Spool] decodes no further than it is asked to, and keeps the latest bytes
// in memory. A reader that only moves forward needs nothing more. The first
// read that falls behind that window decodes the stream once more, this time
// into an unlinked temporary file, so no order of reads is quadratic.
package spool

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/assetlens/assetlens/internal/base/limits"
	"github.com/assetlens/assetlens/internal/base/profile"
)

const (
	// Unknown stands for the size of a stream that does not state one.
	Unknown = -1

	chunkSize    = 64 << 10
	windowChunks = 512

	// A stream that cannot fit keeps only enough for threads that read slightly out of order.
	slidingChunks = 128

	// cheapRestart is how much may be decoded again without turning to a file.
	cheapRestart = 1 << 20

	// decoderCost is an estimate of a live decoder's memory, which the libraries do not report.
	decoderCost = 256 << 10
)

type chunk [chunkSize]byte

var freeChunks = sync.Pool{New: func() any { return new(chunk) }}

// Spool is an [io.ReaderAt] over a sequential stream. It is safe for concurrent use.
type Spool struct {
	open   func() (io.Reader, error)
	size   int64
	window int // in chunks
	lease  Lease

	// decoding is held while the stream moves, so that readers of what is
	// already decoded need not wait for it.
	decoding sync.Mutex
	source   *bufio.Reader
	err      error // what follows end; io.EOF for a whole stream
	passes   int   // begun so far
	lost     int64 // how far an abandoned pass had come

	// mu guards what is held. Writers hold decoding too.
	mu         sync.RWMutex
	start, end int64
	chunks     []*chunk
	file       *os.File // holds everything up to end, in place of chunks
}

// New returns a spool over a stream of the given size, which may be [Unknown].
// Each call of open must start the stream afresh.
func New(size int64, open func() (io.Reader, error)) *Spool {
	s := &Spool{open: open, size: size, window: windowChunks}
	if size > windowChunks*chunkSize {
		s.window = slidingChunks
	}
	s.lease.Evict = s.evict
	return s
}

// ReadAt implements [io.ReaderAt]. Bytes ahead of a damaged part stay readable.
func (s *Spool) ReadAt(p []byte, off int64) (int, error) {
	if off < 0 {
		return 0, fs.ErrInvalid
	}
	s.lease.Touch()
	done := 0
	for done < len(p) {
		n, err := s.copyHeld(p[done:], off+int64(done))
		if n == 0 && err == nil {
			err = s.advance(off + int64(done))
		}
		done += n
		if err != nil {
			return done, err
		}
	}
	return done, nil
}

// Measure decodes the whole stream and returns its size, or an error if that is over limit.
func (s *Spool) Measure(limit int64) (int64, error) {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	for s.err == nil && s.end <= limit {
		s.step()
	}
	size, err := s.end, s.err
	if s.start > 0 {
		// Do not count this pass: the real reads may all go forward, and need no file.
		s.drop()
		s.lost, s.passes = 0, 0
	}
	if size > limit {
		return 0, fmt.Errorf("%w of %d bytes", limits.ErrExpansion, limit)
	}
	if !errors.Is(err, io.EOF) {
		return 0, err
	}
	return size, nil
}

// Forget frees the memory of the bytes before off, for a reader that expects not
// to come back. Reusing that memory is faster than touching fresh pages. Coming
// back all the same costs one more pass, after which Forget does nothing.
func (s *Spool) Forget(off int64) {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.passes == 1 && len(s.chunks) > 1 && s.start+chunkSize <= off {
		s.dropOldest()
	}
}

// Release frees the memory and the temporary file. A later read starts over.
func (s *Spool) Release() {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	s.drop()
	s.lease.End()
}

func (s *Spool) evict() bool {
	if !s.decoding.TryLock() {
		return false
	}
	defer s.decoding.Unlock()
	s.drop()
	return true
}

// copyHeld copies as much from off as is held, which may be nothing.
func (s *Spool) copyHeld(p []byte, off int64) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if off < s.start || off >= s.end {
		return 0, nil
	}
	p = p[:min(int64(len(p)), s.end-off)]
	if s.file != nil {
		return s.file.ReadAt(p, off)
	}
	for done := 0; done < len(p); {
		at := int(off-s.start) + done
		done += copy(p[done:], s.chunks[at/chunkSize][at%chunkSize:])
	}
	return len(p), nil
}

// advance moves the stream one step toward holding off.
func (s *Spool) advance(off int64) error {
	s.decoding.Lock()
	defer s.decoding.Unlock()
	if off < s.start {
		s.drop()
	}
	if off < s.end {
		return nil
	}
	if s.err != nil {
		return s.err
	}
	s.step()
	return nil
}

// step decodes one chunk, or sets s.err.
func (s *Spool) step() {
	if s.source == nil {
		s.err = s.begin()
		if s.err != nil {
			return
		}
	}
	defer profile.Begin(profile.Decompress).End()
	c := freeChunks.Get().(*chunk)
	n, err := s.decode(c[:])
	if keepErr := s.keep(c, n); keepErr != nil {
		err = keepErr
	}
	cost := int64(len(s.chunks)) * chunkSize
	s.err = err
	if err != nil {
		s.source = nil
	}
	s.lease.Hold(cost + decoderCost)
}

func (s *Spool) begin() error {
	r, err := s.open()
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	if err != nil {
		return err
	}
	// A stream that fits in memory is decoded there a second time before a file is used.
	fits := s.size != Unknown && s.size <= int64(s.window)*chunkSize
	s.passes++
	if s.lost > cheapRestart && (!fits || s.passes > 2) {
		file, err := createTemp()
		if err != nil {
			return fmt.Errorf("making room for decompressed data: %w", err)
		}
		s.mu.Lock()
		s.file = file
		s.mu.Unlock()
	}
	// The buffer serves only to look one byte ahead; chunks bypass it.
	s.source = bufio.NewReaderSize(r, 16)
	return nil
}

// decode fills p and looks past it, so that the checksum at the end of a
// stream is tested before its last bytes are handed out.
func (s *Spool) decode(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = s.source.Read(p[n:])
		n += more
	}
	if err == nil {
		_, err = s.source.Peek(1)
	}
	end := s.end + int64(n)
	switch {
	case s.size != Unknown && end > s.size:
		return 0, fmt.Errorf("decompresses to more than the stated %d bytes", s.size)
	case errors.Is(err, io.EOF) && end < s.size:
		return n, fmt.Errorf("decompresses to %d bytes, not the stated %d: %w", end, s.size, io.ErrUnexpectedEOF)
	case err == nil, errors.Is(err, io.EOF):
		return n, err
	case errors.Is(err, io.ErrUnexpectedEOF) && s.size == Unknown:
		// Only the checksum may be cut off. Whoever reads the last byte must learn of that.
		return max(n-1, 0), err
	case errors.Is(err, io.ErrUnexpectedEOF) && end != s.size:
		return n, err
	}
	return 0, err
}

// keep adds the first n bytes of c to what is held, and takes c over.
func (s *Spool) keep(c *chunk, n int) error {
	if s.file != nil {
		defer freeChunks.Put(c)
		if _, err := s.file.WriteAt(c[:n], s.end); err != nil {
			return fmt.Errorf("making room for decompressed data: %w", err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end += int64(n)
	if s.file != nil {
		return nil
	}
	if len(s.chunks) == s.window {
		s.dropOldest()
	}
	s.chunks = append(s.chunks, c)
	return nil
}

func (s *Spool) dropOldest() {
	freeChunks.Put(s.chunks[0])
	s.chunks[0] = nil
	s.chunks, s.start = s.chunks[1:], s.start+chunkSize
}

// drop forgets the current pass.
func (s *Spool) drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.chunks {
		freeChunks.Put(c)
	}
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
	}
	s.lost = max(s.lost, s.end)
	s.source, s.err, s.chunks, s.file, s.start, s.end = nil, nil, nil, nil, 0, 0
}
