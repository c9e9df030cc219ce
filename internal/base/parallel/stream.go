package parallel

import (
	"errors"
	"io"
	"iter"
	"slices"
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
	// minQueued is how far the oldest task may be ahead of the writing, whatever the others hold.
	minQueued = 4
)

var (
	chunks       = sync.Pool{New: func() any { return new([chunkSize + chunkSlack]byte) }}
	errAbandoned = errors.New("another task panicked")
)

// Stream calls work for each item and writes what each call produced to w, in
// input order. It stops at the first error, of w or of work, having written
// everything before it.
//
// The oldest task writes straight to w or, while a worker is idle, lets another
// goroutine write for it. The others hold their chunks, and pause when about 20 MiB
// are waiting. A task costs a microsecond or two and at least one write, so batch
// tiny items or buffer w.
func Stream[In any](w io.Writer, jobs int, items iter.Seq[In], work func(In, *Buffer) error) (err error) {
	jobs = Jobs(jobs)
	s := &stream{w: w, writer: newPool(1, 1), budget: min(heldPerJob*jobs, maxHeld), idle: jobs, finished: map[int]*Buffer{}}
	s.changed.L = &s.mu
	defer func() {
		s.writer.wait()
		err = s.failure()
	}()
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
	writer *pool
	budget int

	mu       sync.Mutex
	changed  sync.Cond
	idle     int             // workers that have no task, or wait
	turn     int             // the task whose pieces may join the queue
	queue    []piece         // in the order of the output
	writing  bool            // someone is emptying the queue
	held     int             // pieces not yet written, over all tasks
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
// problem or add to a total without a lock. The task may still be running meanwhile.
func (b *Buffer) After(f func()) { b.after = append(b.after, f) }

func (b *Buffer) spill() error {
	b.hand(nil, false)
	b.B = newChunk()
	return b.stream.failure()
}

func (b *Buffer) run(work func() error) {
	s := b.stream
	s.mu.Lock()
	s.idle--
	s.mu.Unlock()
	s.failOnPanic(func() {
		b.B = newChunk()
		b.hand(work(), true)
	})
	s.mu.Lock()
	s.idle++
	s.mu.Unlock()
}

// failOnPanic keeps the other tasks from waiting for ever on f.
func (s *stream) failOnPanic(f func()) {
	returned := false
	defer func() {
		if !returned {
			s.fail(errAbandoned)
		}
	}()
	f()
	returned = true
}

// hand gives B up, and sees to the writing if nobody else does.
func (b *Buffer) hand(err error, last bool) {
	s := b.stream
	b.held = append(b.held, piece{b.B, b.after, err})
	b.B, b.after = nil, nil
	switch mustWrite, hasSpareCore := s.admit(b, last); {
	case mustWrite && hasSpareCore && !last:
		s.writer.submit(func() { s.failOnPanic(s.writeQueue) })
	case mustWrite:
		s.writeQueue()
	}
}

// admit counts b's newest piece, waits until there is room for it, and queues b's
// pieces if it is their turn.
func (s *stream) admit(b *Buffer, last bool) (mustWrite, hasSpareCore bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held++
	for s.held > s.budget && (s.turn != b.index || len(s.queue) >= minQueued) && s.err == nil {
		wait := profile.Begin(profile.Wait)
		s.idle++
		s.changed.Wait()
		s.idle--
		wait.End()
	}
	switch {
	case s.err != nil:
		b.held = nil
	case s.turn == b.index:
		s.enqueue(b, last)
		mustWrite, s.writing = !s.writing, true
	case last:
		s.finished[b.index] = b
	}
	return mustWrite, s.idle > 0
}

// enqueue passes the turn on after a task's last piece, and takes in the tasks that have finished meanwhile.
func (s *stream) enqueue(b *Buffer, last bool) {
	for ; b != nil; b = s.finished[s.turn] {
		s.queue = append(s.queue, b.held...)
		clear(b.held)
		b.held = b.held[:0]
		if !last {
			return
		}
		delete(s.finished, s.turn)
		s.turn++
	}
}

// writeQueue returns when the queue is empty, or the stream has failed.
func (s *stream) writeQueue() {
	for p, ok := s.dequeue(); ok; p, ok = s.dequeue() {
		if err := s.write(p); err != nil {
			s.fail(err)
		}
	}
}

func (s *stream) dequeue() (p piece, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) == 0 || s.err != nil {
		s.writing = false
		return piece{}, false
	}
	p = s.queue[0]
	s.queue = slices.Delete(s.queue, 0, 1)
	s.held--
	s.changed.Broadcast()
	return p, true
}

func (s *stream) write(p piece) error {
	if len(p.data) > 0 {
		if _, err := s.w.Write(p.data); err != nil {
			return err
		}
	}
	freeChunk(p.data)
	for _, f := range p.after {
		f()
	}
	return p.err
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
