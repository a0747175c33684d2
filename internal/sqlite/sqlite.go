// Package sqlite opens one of jev's SQLite files: private, shared safely
// between processes, and migrated to the schema of this release.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"jev/internal/fault"
)

// Schema describes one kind of file.
type Schema struct {
	// Noun names the file in messages.
	Noun string
	// ID is SQLite's application_id, which tells the file from any other database.
	ID int
	// Migrations[n] takes a file from version n to n+1. Append; never edit one that was released.
	Migrations []string
	// Exclusive keeps every other process out for as long as the file is open.
	Exclusive bool
}

// DB is an open file.
type DB struct {
	*sql.DB
	schema Schema
	path   string
	// unwritable is why the file was opened for reading only.
	unwritable error
}

// Open opens the file at path, and makes it if it is missing. It never writes to a newer, foreign or damaged one.
// In a read-only folder or on a full disk, a shared file is opened for reading.
func Open(ctx context.Context, path string, schema Schema) (*DB, error) {
	db := &DB{schema: schema, path: path}
	address, err := create(path)
	if err != nil {
		return nil, db.Fault(err)
	}
	err = db.connect(ctx, address)
	if err != nil && db.readableAfter(err) {
		db.unwritable = err
		if db.connectToRead(ctx, address) == nil {
			return db, nil
		}
	}
	if err != nil {
		return nil, db.Fault(err)
	}
	return db, nil
}

// readableAfter reports whether the error is about the files that SQLite keeps beside this one, and those hold nothing.
func (db *DB) readableAfter(err error) bool {
	log, absent := os.Stat(db.path + "-wal")
	noRoom := []int{sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}
	return !db.schema.Exclusive && slices.Contains(noRoom, code(err)) && (absent != nil || log.Size() == 0)
}

func (db *DB) connectToRead(ctx context.Context, address string) (err error) {
	db.DB, err = sql.Open("sqlite", address+"?mode=ro&immutable=1")
	if err != nil {
		return err
	}
	err = db.migrate(ctx)
	if err != nil {
		db.Close()
	}
	return err
}

// CheckWritable reports now what a later Update would.
func (db *DB) CheckWritable(ctx context.Context) error {
	return db.Update(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id=%d", db.schema.ID))
		return err
	})
}

func (db *DB) connect(ctx context.Context, address string) (err error) {
	patience, locking := 30*time.Second, "NORMAL"
	if db.schema.Exclusive {
		patience, locking = time.Second, "EXCLUSIVE"
	}
	address += fmt.Sprintf("?_pragma=busy_timeout(%d)&_pragma=locking_mode(%s)", patience.Milliseconds(), locking)
	db.DB, err = sql.Open("sqlite", address+"&_pragma=synchronous(FULL)&_pragma=secure_delete(1)&_txlock=immediate")
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	// The busy timeout does not cover the switch to WAL when two processes make the file at once.
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		err = db.migrate(ctx)
		if code(err) != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			break
		}
	}
	if err != nil {
		db.Close()
	}
	return err
}

// create makes the file itself, since SQLite would let everyone read it.
func create(path string) (address string, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	// O_EXCL: closing any descriptor of a file that exists would drop this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), nil
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func (db *DB) version(ctx context.Context, from querier) (int, error) {
	var id, version, tables int
	err := from.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &tables)
	switch {
	case err != nil:
		return 0, err
	case version > len(db.schema.Migrations):
		return 0, fault.New(fault.StorageError, "the %s %s was written by a newer jev (schema %d; this one reads up to %d) and was left untouched",
			db.schema.Noun, db.path, version, len(db.schema.Migrations)).WithHint("upgrade jev")
	case id != db.schema.ID && (id != 0 || tables > 0) || version < 0:
		return 0, fault.New(fault.StorageError, "%s is another program's database, not a %s, and was left untouched", db.path, db.schema.Noun).
			WithHint("move it away")
	}
	return version, nil
}

func (db *DB) migrate(ctx context.Context) error {
	version, err := db.version(ctx, db)
	if err != nil {
		return err
	}
	var health string
	if err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&health); err != nil {
		return err
	}
	if health != "ok" {
		return db.Damaged(errors.New(strings.Join(strings.Fields(health), " ")))
	}
	if version == len(db.schema.Migrations) {
		return nil
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode=WAL"); err != nil {
		return err
	}
	return db.transact(ctx, func(tx *sql.Tx) error {
		version, err := db.version(ctx, tx)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA application_id=%d; PRAGMA user_version=%d",
			strings.Join(db.schema.Migrations[version:], ";"), db.schema.ID, len(db.schema.Migrations)))
		return err
	})
}

// Update runs change in one transaction.
func (db *DB) Update(ctx context.Context, change func(*sql.Tx) error) error {
	if db.unwritable != nil {
		return db.Fault(db.unwritable)
	}
	return db.Fault(db.transact(ctx, change))
}

// Each calls scan for each row that a query gives.
func (db *DB) Each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return db.Fault(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return db.Fault(err)
		}
	}
	return db.Fault(rows.Err())
}

func (db *DB) transact(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

func code(err error) int {
	if known, ok := errors.AsType[*driver.Error](err); ok {
		return known.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// Fault words an error of this database for a user. It keeps nil.
func (db *DB) Fault(err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	switch {
	case code(err) == sqlite3.SQLITE_CORRUPT, code(err) == sqlite3.SQLITE_NOTADB:
		return db.Damaged(err)
	case code(err) == sqlite3.SQLITE_BUSY:
		return fault.New(fault.StorageError, "the %s %s is in use by another process", db.schema.Noun, db.path).WithHint("wait for it to end")
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return fault.From(err, fault.StorageError)
	}
	return fault.New(fault.StorageError, "the %s %s cannot be used: %v", db.schema.Noun, db.path, err).
		WithHint("check that its folder can be written to and that the disk is not full")
}

// Damaged reports that the file holds something that jev did not write.
func (db *DB) Damaged(cause error) error {
	return fault.New(fault.StorageError, "the %s %s is damaged (%v) and was left untouched", db.schema.Noun, db.path, cause).
		WithHint("restore it from a backup, or move it away to start afresh")
}
