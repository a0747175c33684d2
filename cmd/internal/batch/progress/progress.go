// Package progress is the durable record of what became of each row of a job.
package progress

import (
	"context"
	"database/sql"

	"jev/internal/sqlite"
)

func schema() sqlite.Schema {
	return sqlite.Schema{Noun: "progress file", ID: 0x6a657672, Exclusive: true, Migrations: []string{
		`CREATE TABLE job (identity TEXT NOT NULL) STRICT;
		CREATE TABLE entries (key TEXT PRIMARY KEY, claim TEXT NOT NULL, outcome TEXT NOT NULL) STRICT, WITHOUT ROWID;
		CREATE INDEX claimed ON entries (claim) WHERE claim != ''`,
		// Version 1 knew a row by a digest of its params, which is its key. Such a row gets its cells when it is next seen.
		`ALTER TABLE entries ADD COLUMN cells TEXT NOT NULL DEFAULT ''`,
	}}
}

// File is an open progress file. One process holds it at a time, and a write is on disk when it returns.
type File struct{ db *sqlite.DB }

// Entry is what is known of one row.
type Entry struct {
	Key string
	// Claim names whoever was given the row and has not yet reported on it.
	Claim string
	// Outcome and Cells are JSON. Outcome is empty until the row has been tried.
	Outcome, Cells string
}

// Open opens or makes the file.
func Open(ctx context.Context, path string) (*File, error) {
	db, err := sqlite.Open(ctx, path, schema())
	if err != nil {
		return nil, err
	}
	// The first write takes the lock, which is then kept.
	if err := db.CheckWritable(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return &File{db}, nil
}

// Close releases the file.
func (f *File) Close() error { return f.db.Close() }

// Load returns the text that says which job this is, and every entry in the order of their making.
func (f *File) Load(ctx context.Context) (job string, entries []Entry, err error) {
	err = f.db.Each(ctx, func(rows *sql.Rows) error { return rows.Scan(&job) }, "SELECT identity FROM job")
	if err != nil {
		return "", nil, err
	}
	err = f.db.Each(ctx, func(rows *sql.Rows) error {
		var entry Entry
		err := rows.Scan(&entry.Key, &entry.Claim, &entry.Outcome, &entry.Cells)
		entries = append(entries, entry)
		return err
	}, "SELECT key, claim, outcome, cells FROM entries ORDER BY length(key), key")
	return job, entries, err
}

// Begin records the job and the entries that are new or changed. With afresh, it forgets all others.
func (f *File) Begin(ctx context.Context, job string, afresh bool, entries []Entry) error {
	return f.db.Update(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "DELETE FROM job; INSERT INTO job VALUES (?)", job); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "DELETE FROM entries WHERE ?", afresh); err != nil {
			return err
		}
		return put(ctx, tx, entries)
	})
}

// Put writes all of the entries or none.
func (f *File) Put(ctx context.Context, entries ...Entry) error {
	return f.db.Update(ctx, func(tx *sql.Tx) error { return put(ctx, tx, entries) })
}

func put(ctx context.Context, tx *sql.Tx, entries []Entry) error {
	replace, err := tx.PrepareContext(ctx, "REPLACE INTO entries (key, claim, outcome, cells) VALUES (?, ?, ?, ?)")
	if err != nil {
		return err
	}
	defer replace.Close()
	for _, entry := range entries {
		if _, err := replace.ExecContext(ctx, entry.Key, entry.Claim, entry.Outcome, entry.Cells); err != nil {
			return err
		}
	}
	return nil
}
