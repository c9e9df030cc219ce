package cli

import (
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/assetlens/assetlens/internal/base/textfmt"
)

// console shares the screen between results, messages and the progress line.
type console struct {
	program        string
	stdout, stderr io.Writer
	colour         textfmt.Colour // of stderr
	sharesScreen   bool           // stdout is a terminal too
	pause          bool           // --pause

	mu       sync.Mutex
	progress *progressBar
	drawn    int  // columns of the progress line now on screen
	midLine  bool // results have stopped within a line, which progress would erase
	spoke    bool // a message has been printed
	silent   bool // the process is about to be ended
}

func newConsole(program string, stdout, stderr io.Writer) *console {
	return &console{
		program: program, stdout: stdout, stderr: stderr,
		colour: colourOf(stderr), sharesScreen: isTerminal(stdout),
	}
}

// Write writes results.
func (c *console) Write(p []byte) (int, error) {
	if c.sharesScreen && len(p) > 0 {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.erase()
		c.midLine = p[len(p)-1] != '\n'
	}
	return c.stdout.Write(p)
}

// print writes a message. If that fails there is nowhere left to say so.
func (c *console) print(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.silent {
		c.erase()
		c.spoke = true
		_, _ = io.WriteString(c.stderr, text)
	}
}

// erase uses spaces, which work on terminals that know no escape sequences.
func (c *console) erase() {
	if c.drawn > 0 {
		_, _ = io.WriteString(c.stderr, "\r"+strings.Repeat(" ", c.drawn)+"\r")
		c.drawn = 0
	}
}

// silence prints the last message, which may be empty.
func (c *console) silence(last string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if !c.silent && last != "" {
		_, _ = io.WriteString(c.stderr, last)
	}
	c.silent = true
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
