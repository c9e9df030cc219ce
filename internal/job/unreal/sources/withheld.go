package sources

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/cli"
	"github.com/assetlens/assetlens/pkg/pak"
)

// Withheld counts the entries of paks that lack a key or a codec. Each cause is
// told once a pak, as it can hold back every file of a game.
type Withheld struct{ groups []withheld }

type withheld struct {
	pak, cause string
	count      int
}

// Note counts err, if it is of that kind.
func (w *Withheld) Note(container string, err error) bool {
	if !errors.Is(err, pak.ErrNoCodec) && !errors.Is(err, pak.ErrEncrypted) {
		return false
	}
	for errors.Unwrap(err) != nil { // past the names of the pak and the entry
		err = errors.Unwrap(err)
	}
	cause := WithKeyHint(err).Error()
	i := slices.IndexFunc(w.groups, func(g withheld) bool { return g.pak == container && g.cause == cause })
	if i < 0 {
		i, w.groups = len(w.groups), append(w.groups, withheld{pak: container, cause: cause})
	}
	w.groups[i].count++
	return true
}

// Report tells the counts, of files or of whatever the noun is.
func (w *Withheld) Report(c *cli.Context, noun string) {
	for _, g := range w.groups {
		c.Problem(fmt.Errorf("%s: left out %s: %s", g.pak, textfmt.Count(g.count, noun), g.cause))
	}
}

// WithKeyHint adds the flag that would help, if a key is what is missing.
func WithKeyHint(err error) error {
	if errors.Is(err, pak.ErrEncrypted) {
		return fmt.Errorf("%w; pass it with --key", err)
	}
	return err
}
