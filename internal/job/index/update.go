package index

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/assetlens/assetlens/internal/base/fsmode"
	"github.com/assetlens/assetlens/internal/base/parallel"
	"github.com/assetlens/assetlens/internal/base/profile"
	"github.com/assetlens/assetlens/internal/base/status"
	"github.com/assetlens/assetlens/internal/base/textfmt"
	"github.com/assetlens/assetlens/internal/files/input"
	"github.com/assetlens/assetlens/internal/files/output"
)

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

// update is the work that brings a database up to date.
type update struct {
	Build
	fresh  bool
	unread []int   // indices of Inputs
	stale  []int64 // containers to delete
	done   Outcome

	source   string        // as it is stored
	moved    bool          // another source is stored
	upgrades bool          // the database has the first schema
	refilled map[int]int64 // the unchanged containers that an upgrade reads again, by input
}

// Update makes the database at path describe a build, reading only the inputs that
// changed. The previous database stays until the new one is whole. It reports the
// problems of all inputs, read now or before; remedy says how to supply missing types.
func Update(ctx context.Context, path string, b Build, remedy string, r status.Reporter) (Outcome, error) {
	u, err := planUpdate(ctx, path, b)
	if err == nil && (u.fresh || u.moved || len(u.unread)+len(u.stale) > 0) {
		err = output.WriteByName(path, func(aside string) error { return u.write(ctx, aside, path, r) })
	}
	if err != nil {
		return u.done, err
	}
	return u.done, with(ctx, path, b.Engine, func(db *DB) error { return db.summarise(path, "; "+u.done.String(), remedy, r) })
}

// write makes the file aside an updated copy of the database at path.
func (u *update) write(ctx context.Context, aside, path string, r status.Reporter) error {
	if !u.fresh {
		if err := copyFile(aside, path); err != nil {
			return err
		}
	}
	db, err := connect(ctx, aside, path, sqlite3.OPEN_READWRITE)
	if err != nil {
		return err
	}
	u.apply(db, r)
	return db.close()
}

func freshUpdate(b Build) *update {
	return &update{Build: b, fresh: true, unread: slices.Collect(parallel.Count(len(b.Inputs))), done: Outcome{Read: len(b.Inputs)}}
}

func planUpdate(ctx context.Context, path string, b Build) (*update, error) {
	u := freshUpdate(b)
	u.source = relativeSource(path, b.Source)
	if info, err := os.Stat(path); err != nil || fsmode.IsFile(info.Mode()) && info.Size() == 0 {
		return u, nil //nolint:nilerr // there is no previous database; creating one will say if that fails
	}
	if info, err := os.Stat(path + "-wal"); err == nil && info.Size() > 0 {
		return u, fmt.Errorf("%s: another program is writing to it; close that first", path)
	}
	db, err := open(ctx, path, b.Engine)
	_, otherEngine := errors.AsType[otherEngineError](err)
	switch {
	case errors.Is(err, errNotIndex) || otherEngine:
		return u, fmt.Errorf("%w, so it is not replaced", err)
	case errors.Is(err, errOtherVersion):
		return u, nil
	case err == nil:
		u.skipUnchanged(db)
		err = db.close()
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w; delete it to start afresh", err)
	}
	return u, err
}

// stamp returns what is stored to tell whether an input must be read again.
func (u *update) stamp(in Input, c *Container) int64 {
	switch {
	case c.Retry || slices.ContainsFunc(c.Problems, input.IsMachineFault):
		return int64(^in.Stamp)
	case c.UsesShared:
		return int64(in.Stamp ^ u.Shared)
	}
	return int64(in.Stamp)
}

// skipUnchanged leaves only the work that the previous database has not done.
func (u *update) skipUnchanged(previous *DB) {
	byPath := make(map[string]int, len(u.Inputs))
	for i, in := range u.Inputs {
		byPath[validText(in.Path)] = i
	}
	current := map[int]int64{}
	for row := range previous.rows("SELECT id, path, stamp FROM containers") {
		i, exists := byPath[row.ColumnText(1)]
		if exists && u.isCurrent(u.Inputs[i], uint64(row.ColumnInt64(2))) {
			current[i] = row.ColumnInt64(0)
			continue
		}
		u.stale = append(u.stale, row.ColumnInt64(0))
		if !exists {
			u.done.Dropped++
		}
	}
	u.moved, u.upgrades = previous.property(sourceProperty) != u.source, previous.version == firstSchema
	if u.upgrades {
		u.refilled, current = current, nil
	}
	u.unread = slices.DeleteFunc(u.unread, func(i int) bool { return current[i] != 0 })
	u.fresh, u.done.Read, u.done.Kept = false, len(u.unread), len(current)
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
func (u *update) apply(db *DB, r status.Reporter) {
	// A failed run discards the whole file, so there is nothing to roll back.
	db.script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON; BEGIN")
	db.engine = u.Engine
	if u.fresh {
		db.createSchema(u.Build)
	} else if u.upgrades {
		db.upgradeSchema()
	}
	db.setProperty(sourceProperty, u.source)
	for _, id := range u.stale {
		db.exec("DELETE FROM containers WHERE id = ?", id)
	}
	// Keys were needed to cascade, and would only slow the inserts.
	db.script("COMMIT; PRAGMA foreign_keys = OFF; BEGIN")
	u.load(db, r)

	defer profile.Begin(profile.Write).End()
	db.resolveExternals(u.Build)
	db.script(indexes)
	db.findEqualObjects()
	db.storeCatalogs(u.Build)
	db.script("COMMIT")
}

func (u *update) load(db *DB, r status.Reporter) {
	var total int64
	for _, i := range u.unread {
		total += u.Inputs[i].work()
	}
	progress, rows := r.Progress("indexing", total), newLoader(db)
	read := func(i int) (*Container, error) { return u.Read(db.ctx, i), db.ctx.Err() }
	waiting := u.unread
	for container, err := range parallel.Map(u.Jobs, slices.Values(u.unread), read) {
		if db.fail(err) {
			return
		}
		in := u.Inputs[waiting[0]]
		if row, unchanged := u.refilled[waiting[0]]; unchanged {
			rows.valueHashes(row, container)
		} else {
			rows.container(in, container, u.stamp(in, container))
		}
		waiting = waiting[1:]
		progress.Add(in.work())
	}
}
