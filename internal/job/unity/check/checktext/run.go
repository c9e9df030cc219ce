package checktext

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/unity/check"
)

// Options say what to check, and how to show it.
type Options struct {
	check.Options
	JSON, All bool
	Colour    textfmt.Colour
	FailOn    check.Severity // the mildest that makes the run unclean
}

// Run checks some content and writes the report, as text or JSON.
func Run(ctx context.Context, w io.Writer, o Options, r status.Reporter) error {
	report, err := check.Run(ctx, o.Options, r)
	if err != nil {
		return err
	}
	report.Tell(r, o.FailOn)
	if len(report.Shown(false)) == 0 && looksSwapped(o.Content, o.Player) {
		r.Notef("the editor's code was taken as the player; to check the player %s, name it last", o.Content)
	}
	if o.JSON {
		r.Notef("%s", report.Summary(o.All))
		return report.WriteJSON(w, o.All)
	}
	Write(w, report, o.All, o.Colour)
	return nil
}

// looksSwapped spots a player's data checked against the code that wrote it, which always fits.
func looksSwapped(content, player string) bool {
	if player == "" || !strings.HasSuffix(filepath.Base(content), "_Data") {
		return false
	}
	_, err := os.Stat(filepath.Join(player, "Library", "ScriptAssemblies"))
	return err == nil || filepath.Base(player) == "ScriptAssemblies"
}
