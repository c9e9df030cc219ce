package cli

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
)

const (
	// exitSignal plus a signal's number is how shells report death by it.
	exitSignal     = 128
	exitClosedPipe = exitSignal + int(syscall.SIGPIPE)
	// patience bounds the wait for a terminal that has stopped taking output.
	patience = time.Second
)

// handleSignals removes unfinished output before the process dies.
func handleSignals(c *console) {
	// A write to a closed pipe then fails like any other, and unwinds in order.
	signal.Ignore(syscall.SIGPIPE)
	caught := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(caught, s)
		}
	}
	go func() {
		s := (<-caught).(syscall.Signal)
		silenced := make(chan struct{})
		go func() {
			c.silence("")
			close(silenced)
		}()
		select {
		case <-silenced:
		case <-time.After(patience):
		}
		output.Abandon()
		die(s)
	}()
}

// stopIfInputChanges ends the run like a signal, from whichever goroutine notices.
func stopIfInputChanges(c *console) {
	input.Watch(func(path string, cause error) {
		c.silence(fmt.Sprintf("%s: %s: %v\n", c.program, textfmt.Safe(path), cause))
		output.Abandon()
		os.Exit(exitNotDone)
	})
}

// die ends by the signal itself where it can: only that stops a shell's loop.
func die(s syscall.Signal) {
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(patience)
	}
	os.Exit(exitSignal + int(s))
}
