package index

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/zeebo/xxh3"

	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
	"github.com/assetlens/assetlens/internal/job/unity/scan"
)

// Options say how a build is read.
type Options struct {
	scan.Options
	// TypePaths and UnityVersion are where Open finds missing type trees. When
	// they change, files that lack their own are read again.
	TypePaths    []string
	UnityVersion string
	// Ignore names an output that may lie within the build and is no part of it.
	Ignore string
}

// Outcome says what an update did.
type Outcome struct{ Read, Kept, Dropped int }

func (o Outcome) String() string {
	text := "read " + textfmt.Count(o.Read, "file")
	if o.Kept > 0 {
		text += fmt.Sprintf(", %d unchanged", o.Kept)
	}
	if o.Dropped > 0 {
		text += fmt.Sprintf(", %d gone", o.Dropped)
	}
	return text
}

// work is what brings a database up to date.
type work struct {
	Options
	types  uint64 // a stamp of all sources of type trees
	fresh  bool
	unread []scan.Input
	stale  []int64 // containers to delete
	done   Outcome
}

// Update makes the database at path describe the build at root, reading only
// the inputs that changed. The previous database stays until the new one is whole.
func Update(path, root string, options Options) (Outcome, error) {
	w, err := plan(path, root, options)
	if err != nil || !w.fresh && len(w.unread)+len(w.stale) == 0 {
		return w.done, err
	}
	return w.done, output.WriteByName(path, func(aside string) error {
		if !w.fresh {
			if err := copyFile(aside, path); err != nil {
				return err
			}
		}
		db, err := connect(aside, path, sqlite3.OPEN_READWRITE)
		if err != nil {
			return err
		}
		w.apply(db)
		return db.close()
	})
}

// WithBuild is [With] for a path that may be a build in place of its index. A
// build is indexed into a temporary database.
func WithBuild(path string, options Options, use func(*DB) error) error {
	if isDatabase(path) {
		return With(path, use)
	}
	w, err := freshWork(path, "", options)
	if err != nil {
		return err
	}
	db, err := connect("", "the temporary database", sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	if err != nil {
		return err
	}
	w.apply(db)
	if db.err != nil {
		return db.close()
	}
	return cmp.Or(use(db), db.close())
}

func freshWork(root, database string, options Options) (work, error) {
	inputs, err := scan.List(root)
	if err != nil {
		return work{}, err
	}
	inputs = without(without(inputs, database), options.Ignore)
	w := work{Options: options, types: options.typeStamp(inputs), fresh: true, unread: inputs, done: Outcome{Read: len(inputs)}}
	if len(inputs) == 1 && inputs[0].Named {
		opened := inputs[0].Open(options.Open)
		defer opened.Close()
		return w, opened.Err
	}
	return w, scan.RequireUnity(root, inputs)
}

func plan(path, root string, options Options) (work, error) {
	w, err := freshWork(root, path, options)
	if err != nil {
		return w, err
	}
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return w, nil //nolint:nilerr // there is no previous database; creating one will say if that fails
	}
	if info, err := os.Stat(path + "-wal"); err == nil && info.Size() > 0 {
		return w, fmt.Errorf("%s: another program is writing to it; close that first", path)
	}
	db, err := open(path)
	switch {
	case errors.Is(err, errNotIndex):
		return w, fmt.Errorf("%w, so it is not replaced", err)
	case errors.Is(err, errOtherVersion):
		return w, nil
	case err == nil:
		w.subtract(db)
		err = db.close()
	}
	if err != nil {
		return w, fmt.Errorf("%w; delete it to start afresh", err)
	}
	return w, nil
}

func without(inputs []scan.Input, path string) []scan.Input {
	unwanted, err := os.Stat(path)
	if err != nil {
		return inputs
	}
	return slices.DeleteFunc(inputs, func(in scan.Input) bool {
		if in.Named || !strings.EqualFold(filepath.Base(in.Path.Path), filepath.Base(path)) {
			return false
		}
		info, err := os.Stat(in.Path.Path)
		return err == nil && os.SameFile(info, unwanted)
	})
}

// ownTrees rises when a release finds more trees by itself, so that an index
// from an earlier one is completed.
const ownTrees = 1

// typeStamp covers the type options, and a player's own assemblies.
func (o Options) typeStamp(inputs []scan.Input) uint64 {
	stamp := xxh3.HashString(o.UnityVersion) + ownTrees
	for _, file := range input.Expand(slices.DeleteFunc(slices.Clone(o.TypePaths), func(path string) bool { return path == "" })) {
		_, one := scan.Stamp(file.Path)
		stamp += one
	}
	for _, in := range inputs {
		if strings.EqualFold(filepath.Ext(in.Rel), ".dll") {
			stamp += in.Stamp
		}
	}
	return stamp
}

// stamp returns what is stored to tell whether a container must be read again.
func (w *work) stamp(in scan.Input, lacksTrees bool) int64 {
	if lacksTrees {
		return int64(in.Stamp ^ w.types)
	}
	return int64(in.Stamp)
}

// subtract leaves the work that the previous database has not done.
func (w *work) subtract(previous *DB) {
	waiting := make(map[string]int, len(w.unread))
	for i, in := range w.unread {
		waiting[validText(in.Rel)] = i
	}
	current := map[string]bool{}
	for row := range previous.rows(`SELECT id, path, stamp,
		EXISTS (SELECT 1 FROM serialized_files WHERE container = containers.id AND (NOT type_trees OR format >= ?))
		FROM containers`, int64(extractedTreesFormat)) {
		i, exists := waiting[row.ColumnText(1)]
		if exists && row.ColumnInt64(2) == w.stamp(w.unread[i], row.ColumnBool(3)) {
			current[w.unread[i].Rel] = true
			continue
		}
		w.stale = append(w.stale, row.ColumnInt64(0))
		if !exists {
			w.done.Dropped++
		}
	}
	w.unread = slices.DeleteFunc(w.unread, func(in scan.Input) bool { return current[in.Rel] })
	w.fresh, w.done.Read, w.done.Kept = false, len(w.unread), len(current)
}

func copyFile(to, from string) error {
	defer profile.Begin(profile.Write).End()
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// apply does the work on a database that no one else has open.
func (w *work) apply(db *DB) {
	// A failed run discards the whole file, so there is nothing to roll back.
	db.script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON; BEGIN")
	if w.fresh {
		db.createSchema()
	}
	for _, id := range w.stale {
		db.exec("DELETE FROM containers WHERE id = ?", id)
	}
	// Keys were needed to cascade, and would only slow the inserts.
	db.script("COMMIT; PRAGMA foreign_keys = OFF; BEGIN")
	w.load(db)

	defer profile.Begin(profile.Write).End()
	db.resolveExternals()
	db.script(indexes + "COMMIT")
}

func (w *work) load(db *DB) {
	progress := w.Begin(w.unread)
	rows := newLoader(db)
	read := func(in scan.Input) (*scan.Container, error) { return scan.Read(in, w.Open), nil }
	for container, err := range parallel.Map(0, slices.Values(w.unread), read) {
		if db.fail(err) {
			return
		}
		rows.container(container, w.stamp(container.Input, slices.ContainsFunc(container.Files, mayLackTrees)))
		progress(container.Size)
	}
}

// From this format on, a file may keep its trees in a separate archive.
const extractedTreesFormat = 23

func mayLackTrees(f scan.File) bool { return !f.TypeTrees || f.Format >= extractedTreesFormat }
