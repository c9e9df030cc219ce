// Package index keeps a build's objects and references in SQLite, and answers
// questions from it. It is the only package that links SQLite.
//
// It knows no engine. One supplies a [Build] to [Update] or [Report], and its [Engine] and [Rules] to [Why].
package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/assetlens/assetlens/internal/base/fsmode"
)

// SchemaVersion is the database's PRAGMA user_version.
const SchemaVersion = 2

// firstSchema is still read as it is. [Update] migrates it.
const firstSchema = 1

// applicationID is the database's PRAGMA application_id: "ALNS".
const applicationID = 0x414c4e53

// errNotIndex is the cause when a file was not written by [Update].
var errNotIndex = errors.New("not a database written by the index command")

var errOtherVersion = errors.New("written by another version of this program; run the index command again")

// DB is an open index. It keeps its first failure, after which statements do
// nothing, so that code can list its steps and check once.
type DB struct {
	ctx        context.Context // ends a statement that is under way
	path       string
	engine     Engine
	version    int64 // of the schema
	conn       *sqlite3.Conn
	statements map[string]*sqlite3.Stmt
	err        error
}

// IsDatabase reports whether the file at path is SQLite's.
func IsDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !fsmode.IsFile(info.Mode()) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(head) == magic
}

// with opens an index for reading, for the length of use.
func with(ctx context.Context, path string, engine Engine, use func(*DB) error) error {
	db, err := open(ctx, path, engine)
	if err != nil {
		return err
	}
	return cmp.Or(use(db), db.close())
}

func open(ctx context.Context, path string, engine Engine) (*DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	if !IsDatabase(path) {
		return nil, fmt.Errorf("%s: %w", path, errNotIndex)
	}
	db, err := connect(ctx, path, path, sqlite3.OPEN_READONLY)
	if err != nil {
		return nil, err
	}
	// One transaction for all reads, or each would lock the file anew.
	db.script("PRAGMA busy_timeout = 5000; PRAGMA trusted_schema = OFF; BEGIN")
	db.engine, db.version = engine, db.number("PRAGMA user_version")
	switch {
	case db.number("PRAGMA application_id") != applicationID:
		db.fail(errNotIndex)
	case db.version != SchemaVersion && db.version != firstSchema:
		db.fail(fmt.Errorf("schema %d, %w", db.version, errOtherVersion))
	case db.property(commandProperty) != engine.Command:
		db.fail(otherEngineError(db.property(commandProperty)))
	}
	if db.err != nil {
		return nil, db.close()
	}
	return db, nil
}

// connect opens a file, which errors call name. With no file, SQLite makes a
// temporary one that goes away however the process ends.
func connect(ctx context.Context, file, name string, flags sqlite3.OpenFlag) (*DB, error) {
	db := &DB{ctx: ctx, path: name, version: SchemaVersion, statements: map[string]*sqlite3.Stmt{}}
	var err error
	if file != "" {
		// An absolute path cannot be taken for a URI or for :memory:.
		file, err = filepath.Abs(file)
	}
	if err == nil {
		db.conn, err = sqlite3.OpenFlags(file, flags)
	}
	if db.fail(err) {
		return nil, db.err
	}
	db.conn.SetInterrupt(ctx)
	db.script("PRAGMA cache_size = -32768")
	return db, nil
}

// close returns the database's first failure.
func (db *DB) close() error {
	for _, statement := range db.statements {
		db.fail(statement.Close())
	}
	db.statements = nil
	db.fail(db.conn.Close())
	return db.err
}

// fail records err unless it is nil, and reports whether anything has failed.
func (db *DB) fail(err error) bool {
	if errors.Is(err, sqlite3.INTERRUPT) {
		err = cmp.Or(db.ctx.Err(), err)
	}
	if err != nil && db.err == nil {
		db.err = fmt.Errorf("%s: %w", db.path, err)
	}
	return db.err != nil
}

func (db *DB) script(sql string) {
	if db.err == nil {
		db.fail(db.conn.Exec(sql))
	}
}

// bound returns the prepared statement for sql with its parameters set, or nil after a failure.
func (db *DB) bound(sql string, parameters []any) *sqlite3.Stmt {
	statement := db.statements[sql]
	if statement == nil && db.err == nil {
		var err error
		if statement, _, err = db.conn.Prepare(sql); !db.fail(err) {
			db.statements[sql] = statement
		}
	}
	for i := 0; i < len(parameters) && db.err == nil; i++ {
		db.fail(bind(statement, i+1, parameters[i]))
	}
	if db.err != nil {
		return nil
	}
	return statement
}

func bind(statement *sqlite3.Stmt, n int, parameter any) error {
	switch value := parameter.(type) {
	case int64:
		return statement.BindInt64(n, value)
	case bool:
		return statement.BindBool(n, value)
	case string:
		// Many clients refuse to read text that is not UTF-8.
		return statement.BindText(n, validText(value))
	case Number:
		if value == Unknown {
			return statement.BindNull(n)
		}
		return statement.BindInt64(n, int64(value))
	}
	return fmt.Errorf("parameter %d has a type that cannot be stored", n)
}

func validText(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// exec runs a statement, and returns the ID of the last row inserted.
func (db *DB) exec(sql string, parameters ...any) int64 {
	if statement := db.bound(sql, parameters); statement != nil {
		db.fail(statement.Exec())
	}
	return db.conn.LastInsertRowID()
}

// rows runs a query. Loops over the same query must not nest.
func (db *DB) rows(sql string, parameters ...any) iter.Seq[*sqlite3.Stmt] {
	return func(yield func(*sqlite3.Stmt) bool) {
		statement := db.bound(sql, parameters)
		if statement == nil {
			return
		}
		for more := statement.Step(); more; {
			more = yield(statement) && statement.Step()
		}
		db.fail(statement.Err())
		db.fail(statement.Reset())
	}
}

func (db *DB) number(sql string) int64 {
	for row := range db.rows(sql) {
		return row.ColumnInt64(0)
	}
	return 0
}

func (db *DB) texts(sql string, parameters ...any) []string {
	var texts []string
	for row := range db.rows(sql, parameters...) {
		texts = append(texts, row.ColumnText(0))
	}
	return texts
}
