package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"
	"golang.org/x/term"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
)

const (
	progressDelay = 500 * time.Millisecond
	progressEvery = 100 * time.Millisecond
	barWidth      = 24
)

// progressBar is the line that shows a count of work.
type progressBar struct {
	console *console
	label   string
	started time.Time
	count   status.Progress
}

// Progress shows how far the work is, once it has lasted half a second, if standard
// error is a terminal. The total is in any unit, or 0 if unknown. The line goes
// away at the next call, or when the command returns.
func (c *Context) Progress(label string, total int64) *status.Progress {
	if c.Quiet || !isTerminal(c.console.stderr) {
		return nil
	}
	p := &progressBar{console: c.console, label: textfmt.Safe(label), started: time.Now()}
	p.count.Grow(total)
	c.console.setProgress(p)
	time.AfterFunc(progressDelay, func() {
		for _ = c.Stdout.Flush(); p.draw(); _ = c.Stdout.Flush() {
			time.Sleep(progressEvery)
		}
	})
	return &p.count
}

func (c *console) setProgress(p *progressBar) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	c.progress = p
}

// draw reports whether p is still the one to show. It uses no library because
// the line has to give way to results and messages, under the console's lock.
func (p *progressBar) draw() bool {
	c := p.console
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.progress != p || c.silent {
		return false
	}
	if c.midLine {
		return true
	}
	done, total := p.count.Count()
	line := progressLine(p.label, done, total, time.Since(p.started))
	if columns, _, err := term.GetSize(int(c.stderr.(*os.File).Fd())); err == nil && columns > 1 {
		line = displaywidth.TruncateString(line, columns-1, "")
	}
	width := displaywidth.String(line)
	fmt.Fprint(c.stderr, "\r", line, strings.Repeat(" ", max(c.drawn-width, 0)))
	c.drawn = width
	return true
}

func progressLine(label string, done, total int64, elapsed time.Duration) string {
	elapsed = elapsed.Round(time.Second)
	if total <= 0 {
		return fmt.Sprintf("%s... %v", label, elapsed)
	}
	share := min(max(float64(done)/float64(total), 0), 1)
	bar := strings.Repeat("=", int(share*barWidth))
	return fmt.Sprintf("%s [%-*s] %3d%% %v", label, barWidth, bar, int(share*100), elapsed)
}
