// Package outcome reports what goes wrong in a run over Unreal packages, on top
// of the tally that all jobs share.
package outcome

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/tally"
	"github.com/assetlens/assetlens/internal/unreal/search"
	"github.com/assetlens/assetlens/internal/unreal/upk"
	"github.com/assetlens/assetlens/internal/unreal/utoc"
	"github.com/assetlens/assetlens/internal/unreal/zen"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Run is the outcome of one run. Call its methods in output order, from one goroutine at a time.
type Run struct {
	*tally.Tally
	reporter status.Reporter

	needsMappings bool
	unnamed       error // why imports of Zen packages are shown as hashes
	locked        Locked
}

// New returns the outcome of a run that has not begun.
func New(r status.Reporter) *Run { return &Run{Tally: tally.New(r), reporter: r} }

// NotOpened reports why a file could not be opened.
func (r *Run) NotOpened(f *search.File, err error) {
	if f.Container() == "" || !r.locked.Add(f.Container(), err) {
		r.Unreadable(WithKeyHint(err))
	}
}

// Finish prints the messages that appear once per run, and fails if no package was done.
func (r *Run) Finish(listings ...*search.Listing) error {
	for _, err := range r.locked.Errors("package") {
		r.Unreadable(err)
	}
	r.hint()
	overridden := 0
	for _, l := range listings {
		overridden += l.Overridden
		for _, err := range l.Cut() {
			r.Damaged("", err)
		}
	}
	NoteOverridden(r.reporter, overridden)
	return r.Tally.Finish(status.ErrReported)
}

// NoteOverridden says how many packages a patch hides, if any.
func NoteOverridden(r status.Reporter, overridden int) {
	if overridden > 0 {
		r.Notef("left out %s that the engine would not load, because a patch or mod takes precedence; name a container to read it alone",
			textfmt.Count(overridden, "package"))
	}
}

// hint says in one line what else would have let the run show more.
func (r *Run) hint() {
	var clauses []string
	var args []any
	if r.needsMappings {
		clauses = append(clauses, "unversioned properties cannot be decoded without the game's mappings%s")
		args = append(args, status.Hint(": name a .usmap file with --usmap"))
	}
	if isDamage(r.unnamed) {
		r.Damaged("", fmt.Errorf("some imports are shown as %shashes: %w", upk.HashPrefix, r.unnamed))
	} else if r.unnamed != nil {
		clauses = append(clauses, "some imports are shown as %shashes: %s%s")
		args = append(args, upk.HashPrefix, r.unnamed, status.HintOf(WithKeyHint(r.unnamed)))
	}
	if len(clauses) > 0 {
		r.reporter.Notef(strings.Join(clauses, "; and "), args...)
	}
}

func isDamage(err error) bool {
	_, malformed := errors.AsType[*cursor.Error](err)
	return malformed && !isLocked(err)
}

// Unnamed notes why a package has imports that are only hashes, unless err is nil.
// Of all reasons the first is kept, but any other says more than an absent package.
func (r *Run) Unnamed(err error) {
	if err != nil && (r.unnamed == nil || errors.Is(r.unnamed, zen.ErrAbsent)) {
		r.unnamed = err
	}
}

// Locked counts the entries of containers that lack a key, a codec or their .ucas. Each cause is
// reported once per container, since it can apply to every file of a game.
type Locked struct{ groups []lockedGroup }

type lockedGroup struct {
	container string
	cause     error
	count     int
}

func isLocked(err error) bool {
	return errors.Is(err, pak.ErrNoCodec) || errors.Is(err, pak.ErrEncrypted) || errors.Is(err, utoc.ErrNoData)
}

// Add counts err and returns true, if it is of that kind.
func (l *Locked) Add(container string, err error) bool {
	if !isLocked(err) {
		return false
	}
	for errors.Unwrap(err) != nil { // past the names of the container and the entry
		err = errors.Unwrap(err)
	}
	i := slices.IndexFunc(l.groups, func(g lockedGroup) bool { return g.container == container && g.cause.Error() == err.Error() })
	if i < 0 {
		i, l.groups = len(l.groups), append(l.groups, lockedGroup{container: container, cause: err})
	}
	l.groups[i].count++
	return true
}

// Errors returns an error for each container and cause. The noun is what was counted, such as "file".
func (l *Locked) Errors(noun string) (errs []error) {
	for _, g := range l.groups {
		errs = append(errs, fmt.Errorf("%s: left out %s: %w", g.container, textfmt.Count(g.count, noun), WithKeyHint(g.cause)))
	}
	return errs
}

// WithKeyHint adds the flag that would help, if a key is what is missing.
func WithKeyHint(err error) error {
	if errors.Is(err, pak.ErrEncrypted) {
		return status.Advise(err, "pass it with --key")
	}
	return err
}
