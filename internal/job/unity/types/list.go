package types

import (
	"context"
	"io"
	"strconv"

	"github.com/assetlens/assetlens/internal/base/cursor"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/job/table"
	"github.com/assetlens/assetlens/internal/unity/enginetype"
	"github.com/assetlens/assetlens/internal/unity/tpk"
	"github.com/assetlens/assetlens/internal/unity/typesource"
)

// The kinds of source.
const (
	kindBuiltIn  = "built-in"
	kindDatabase = "database"
	kindTrees    = "trees"
)

// entry is one source of type trees, and its JSON record.
type entry struct {
	Kind   string `json:"kind"`
	Path   string `json:"path,omitempty"`
	Types  int    `json:"types"`
	Oldest string `json:"oldest,omitempty"`
	Newest string `json:"newest,omitempty"`
}

func databaseEntry(path string, d *tpk.Database) entry {
	e := entry{Kind: kindDatabase, Path: path, Types: len(d.Classes())}
	if len(d.Versions) > 0 {
		e.Oldest, e.Newest = d.Versions[0].String(), d.Newest.String()
	}
	return e
}

// List writes the built-in classes and the sources at paths, with the versions
// of Unity that each covers. A source that cannot be used is a problem.
func List(ctx context.Context, w io.Writer, paths []string, asJSON bool, r status.Reporter) error {
	entries := []entry{{Kind: kindBuiltIn, Types: len(enginetype.Classes()), Oldest: enginetype.Oldest, Newest: enginetype.Checked}}
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		}
		entries = append(entries, entriesAt(path, r)...)
	}
	if err := write(w, entries, asJSON); err != nil {
		return err
	}
	for _, e := range entries {
		if e.Kind == kindDatabase {
			return nil
		}
	}
	r.Notef("no class database is set up; for the other classes, run '%s'", typesource.InstallCommand)
	return nil
}

func entriesAt(path string, r status.Reporter) (entries []entry) {
	for source, err := range typesource.Summarize(path) {
		if source.Database != nil {
			err = cursor.InFile(source.Path, source.Database.Check())
		}
		switch {
		case err != nil:
			r.Problem(err)
		case source.Database != nil:
			entries = append(entries, databaseEntry(source.Path, source.Database))
		default:
			entries = append(entries, entry{Kind: kindTrees, Path: source.Path, Types: source.Trees})
		}
	}
	return entries
}

func write(w io.Writer, entries []entry, asJSON bool) error {
	if asJSON {
		for _, e := range entries {
			if err := textfmt.WriteRecord(w, e); err != nil {
				return err
			}
		}
		return nil
	}
	rows := table.New("Kind", ">Types", "From Unity", "To", "Path")
	for _, e := range entries {
		rows.Add(e.Kind, strconv.Itoa(e.Types), e.Oldest, e.Newest, e.Path)
	}
	return rows.Write(w)
}
