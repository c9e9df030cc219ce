package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/output"
)

// Context is one run of a command. A job gets it as its [context.Context] and as
// its [status.Reporter], and knows nothing else of it. Its methods are safe for concurrent use.
// Messages go to standard error with control codes escaped, so they may quote
// names from files as they are.
type Context struct {
	context.Context

	Args   []string       // the arguments that are not flags
	Jobs   int            // at least 1; also GOMAXPROCS
	Quiet  bool           // --quiet
	Stdout *output.File   // buffered; it is flushed and checked when the command returns
	Colour textfmt.Colour // for Stdout

	console    *console
	code       atomic.Int32
	pipeClosed atomic.Bool
	lastOutput atomic.Pointer[output.Error]
}

func newContext(console *console) *Context {
	return &Context{
		Context: context.Background(), // A signal ends the process itself; see handleSignals.
		Stdout:  output.NewStream("standard output", console),
		Colour:  colourOf(console.stdout),
		console: console,
	}
}

// Notef prints a hint or a summary, unless --quiet is given.
func (c *Context) Notef(format string, args ...any) {
	if !c.Quiet {
		c.message("", fmt.Sprintf(format, args...))
	}
}

// Warnf is [Context.Notef] for something that the user did not expect.
func (c *Context) Warnf(format string, args ...any) {
	if !c.Quiet {
		c.message(c.console.colour.Yellow("warning: "), fmt.Sprintf(format, args...))
	}
}

// Found makes the exit code 1: the results hold differences or mismatches.
func (c *Context) Found() { c.code.CompareAndSwap(exitDone, exitFound) }

// Problem reports damage that the work goes on past, and makes the exit code 1.
func (c *Context) Problem(err error) {
	c.Found()
	c.report(err)
}

// Fail reports an input that could not be done, and makes the exit code 2. It is
// for going on to the next input; otherwise return the error.
func (c *Context) Fail(err error) {
	c.code.Store(exitNotDone)
	c.report(err)
}

func (c *Context) report(err error) {
	if failed, ok := errors.AsType[*output.Error](err); ok {
		c.code.Store(exitNotDone)
		if isClosedPipe(err) {
			c.pipeClosed.Store(true)
			return
		}
		if c.lastOutput.Swap(failed) == failed {
			return // A writer repeats its first error.
		}
	}
	if !errors.Is(err, status.ErrReported) {
		c.message("", status.WithAdvice(explain(err), err))
	}
}

// explain drops the name of the system call, which tells a user nothing.
func explain(err error) string {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		plain := e.Path + ": " + e.Err.Error()
		text := strings.Replace(err.Error(), e.Path+": "+e.Error(), plain, 1)
		return strings.Replace(text, e.Error(), plain, 1)
	}
	return err.Error()
}

// message indents further lines, so that a name cannot pass for a message of its own.
func (c *Context) message(label, text string) {
	_ = c.Stdout.Flush() // Keeps the two streams in order; the error stays for later.
	text = strings.ReplaceAll(textfmt.SafeLines(strings.TrimRight(text, "\n")), "\n", "\n  ")
	c.console.print(c.console.program + ": " + label + text + "\n")
}
