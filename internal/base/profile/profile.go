// Package profile times the phases of a run:
//
//	defer profile.Begin(profile.Decompress).End()
//
// While nothing records, a span costs one atomic load. While recording it costs
// some microseconds, which are deducted, so time a block or a batch of objects
// rather than one value. Spans nest within a goroutine, and the outer one is
// charged only for the time that the inner ones leave.
package profile

import (
	"sync/atomic"
)

// Phase is a kind of work.
type Phase uint8

// The phases, in the order that data passes through them.
const (
	Open       Phase = iota // mapping files, reading headers and tables
	Decompress              // running a codec
	Types                   // parsing, finding and compiling type trees
	Decode                  // reading objects' values
	Format                  // making text, JSON or a file's bytes
	Write                   // handing output to the system

	// Wait is time spent blocked on other goroutines. It is charged to nobody,
	// since they are charged for it already.
	Wait
)

func (p Phase) String() string {
	return [...]string{"open", "decompress", "types", "decode", "format", "write", "wait"}[p]
}

var active atomic.Pointer[Recorder]

// Span is a phase in progress.
type Span struct{ frame *frame }

// Begin starts a span. The same goroutine must end it, inner spans first.
func Begin(p Phase) Span {
	if active.Load() == nil {
		return Span{}
	}
	return Span{begin(p)}
}

// End ends the span.
func (s Span) End() {
	if s.frame != nil {
		s.frame.end()
	}
}
