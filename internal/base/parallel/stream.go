package parallel

import (
	"errors"
	"io"
	"iter"
	"sync"

	"github.com/assetlens/assetlens/internal/base/profile"
)

const (
	// chunkSize makes a write's fixed cost negligible, yet stays in a core's cache.
	chunkSize = 128 << 10
	// chunkSlack lets a task append past chunkSize without growing the chunk.
	chunkSlack = 32 << 10
	// heldPerJob and maxHeld bound the chunks that wait for their turn.
	heldPerJob = 32
	maxHeld    = 128
)

var (
	chunks       = sync.Pool{New: func() any { return new([chunkSize + chunkSlack]byte) }}
	errAbandoned = errors.New("another task panicked")
)

// Stream calls work for each item and writes what each call produced to w, in
// input order. It stops at the first error, of w or of work, having written
// everything before it.
//
// The oldest task writes straight to w. The others queue their chunks, and pause
// when about 20 MiB are waiting. A task costs a microsecond or two and at least
// one write, so batch tiny items or buffer w.
func Stream[In any](w io.Writer, jobs int, items iter.Seq[In], work func(In, *Buffer) error) error {
	jobs = Jobs(jobs)
	s := &stream{w: w, budget: min(heldPerJob*jobs, maxHeld), finished: map[int]*Buffer{}}
	s.changed.L = &s.mu
	numbered := func(yield func(func()) bool) {
		count := 0
		for item := range items {
			b := &Buffer{stream: s, index: count}
			count++
			if !yield(func() { b.run(func() error { return work(item, b) }) }) {
				return
			}
		}
	}
	return Each(jobs, numbered, func(task func()) error {
		task()
		return s.failure()
	})
}

type stream struct {
	w      io.Writer
	budget int

	mu       sync.Mutex
	changed  sync.Cond
	turn     int             // the task that may write
	held     int             // pieces waiting, over all tasks
	finished map[int]*Buffer // tasks that ended before their turn
	err      error
}

// A piece is a chunk of output, and what to do once it is written.
type piece struct {
	data  []byte
	after []func()
	err   error
}

// Buffer collects one task's output. Append to B and call [Buffer.Spill] now and
// then, or use it as an [io.Writer].
type Buffer struct {
	B []byte

	stream *stream
	index  int
	after  []func()
	held   []piece
}

// Spill hands B over if it is full, and replaces it with an empty one. It is cheap
// enough to call after every line. An error means that the task may as well stop.
func (b *Buffer) Spill() error {
	if len(b.B) < chunkSize {
		return nil
	}
	return b.spill()
}

// Write appends p, spilling as it goes.
func (b *Buffer) Write(p []byte) (int, error) {
	for done := 0; ; {
		if err := b.Spill(); err != nil || done == len(p) {
			return done, err
		}
		n := min(len(p)-done, chunkSize-len(b.B))
		b.B = append(b.B, p[done:done+n]...)
		done += n
	}
}

// After calls f once what the task has produced so far is written. Over all
// tasks the calls come in input order and one at a time, so f may report a
// problem or add to a total without a lock.
func (b *Buffer) After(f func()) { b.after = append(b.after, f) }

func (b *Buffer) spill() error {
	b.hand(nil, false)
	b.B = newChunk()
	return b.stream.failure()
}

func (b *Buffer) run(work func() error) {
	returned := false
	defer func() {
		if !returned {
			b.stream.fail(errAbandoned)
		}
	}()
	b.B = newChunk()
	b.hand(work(), true)
	returned = true
}

// hand queues B, and writes the queue if it is this task's turn. A last piece
// also passes the turn on, writing for the tasks that have finished meanwhile.
func (b *Buffer) hand(err error, last bool) {
	s := b.stream
	b.held = append(b.held, piece{b.B, b.after, err})
	b.B, b.after = nil, nil
	if !s.admit(b, last) {
		return
	}
	for b != nil {
		s.write(b.held)
		b = s.release(b, last)
	}
}

// admit counts b's newest piece, waits until there is room for it, and reports
// whether b may write.
func (s *stream) admit(b *Buffer, last bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held++
	for s.turn != b.index && s.held > s.budget && s.err == nil {
		wait := profile.Begin(profile.Wait)
		s.changed.Wait()
		wait.End()
	}
	switch {
	case s.err != nil:
		b.held = nil
	case s.turn == b.index:
		return true
	case last:
		s.finished[b.index] = b
	}
	return false
}

// release forgets b's written pieces. After its last, it returns the next task
// if that one is waiting to be written.
func (s *stream) release(b *Buffer, last bool) *Buffer {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	s.held -= len(b.held)
	clear(b.held)
	b.held = b.held[:0]
	if !last {
		return nil
	}
	s.turn++
	next := s.finished[s.turn]
	delete(s.finished, s.turn)
	return next
}

func (s *stream) write(pieces []piece) {
	for _, p := range pieces {
		if s.failure() != nil {
			return
		}
		if len(p.data) > 0 {
			if _, err := s.w.Write(p.data); err != nil {
				s.fail(err)
				return
			}
		}
		freeChunk(p.data)
		for _, f := range p.after {
			f()
		}
		if p.err != nil {
			s.fail(p.err)
		}
	}
}

func (s *stream) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
	s.changed.Broadcast()
}

func (s *stream) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func newChunk() []byte { return chunks.Get().(*[chunkSize + chunkSlack]byte)[:0] }

func freeChunk(data []byte) {
	if cap(data) == chunkSize+chunkSlack {
		chunks.Put((*[chunkSize + chunkSlack]byte)(data[:cap(data)]))
	}
}
