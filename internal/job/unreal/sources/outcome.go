package sources

import (
	"errors"
	"io/fs"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/internal/files/input"
)

// Outcome tells a run's troubles, and settles its exit code. Call its methods in output order.
type Outcome struct {
	c *cli.Context

	done, needsMappings bool
	withheld            Withheld
}

// NewOutcome returns the outcome of a run that has not begun.
func NewOutcome(c *cli.Context) *Outcome { return &Outcome{c: c} }

// Unreadable tells why a package could not be opened. Only a wrong argument
// makes the run "not done" by itself; the rest is damage.
func (o *Outcome) Unreadable(p *Package, err error) {
	switch {
	case p.Pak != "" && o.withheld.Note(p.Pak, err):
	case p.Named && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, input.ErrWrongKind)):
		o.c.Fail(err)
	default:
		o.c.Problem(WithKeyHint(err))
	}
}

// Done tells what went wrong in a package that was worked on.
func (o *Outcome) Done(t *Troubles) {
	o.done = true
	o.needsMappings = t.report(o.c) || o.needsMappings
}

// Finish tells what is told once a run, and fails if no package was done.
func (o *Outcome) Finish(sets ...*Set) error {
	o.withheld.Report(o.c, "package")
	if o.needsMappings {
		o.c.Notef("unversioned properties cannot be decoded without the game's mappings: name a .usmap file with --usmap")
	}
	stores := 0
	for _, s := range sets {
		stores += s.stores
	}
	if stores > 0 {
		o.c.Warnf("passed over %s (.utoc), which are not supported", textfmt.Count(stores, "IoStore container"))
	}
	if !o.done {
		return status.ErrReported
	}
	return nil
}
