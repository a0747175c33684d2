// Package ledger is the durable record of what became of each row of a batch.
// It is for jev's other packages; none of it is promised.
package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"jev/internal/sqlite"
)

func schema() sqlite.Schema {
	return sqlite.Schema{Noun: "progress file", ID: 0x6a657672, Exclusive: true, Migrations: []string{
		`CREATE TABLE job (identity TEXT NOT NULL) STRICT;
		CREATE TABLE entries (key TEXT PRIMARY KEY, claim TEXT NOT NULL, outcome TEXT NOT NULL) STRICT, WITHOUT ROWID;
		CREATE INDEX claimed ON entries (claim) WHERE claim != ''`,
	}}
}

// Ledger is an open progress file. One process holds it at a time, and a write is on disk when it returns.
type Ledger struct{ db *sqlite.DB }

// Entry is what is known of one row.
type Entry struct {
	Key string
	// Claim names whoever was given the row and has not yet reported on it.
	Claim string
	// Outcome is JSON.
	Outcome string
}

// Open opens or makes the file. It returns the identity of the job that the file was made for.
func Open(ctx context.Context, path, identity string) (*Ledger, string, error) {
	db, err := sqlite.Open(ctx, path, schema())
	if err != nil {
		return nil, "", err
	}
	err = db.Update(ctx, func(tx *sql.Tx) error {
		// A job that never got to a row leaves the file free for another.
		if _, err := tx.ExecContext(ctx, `DELETE FROM job WHERE NOT EXISTS (SELECT 1 FROM entries);
			INSERT INTO job SELECT ? WHERE NOT EXISTS (SELECT 1 FROM job);
			CREATE TEMP TABLE seen (digest TEXT PRIMARY KEY, times INTEGER NOT NULL) WITHOUT ROWID`, identity); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, "SELECT identity FROM job").Scan(&identity)
	})
	if err != nil {
		db.Close()
		return nil, "", err
	}
	return &Ledger{db}, identity, nil
}

// Close releases the file.
func (l *Ledger) Close() error { return l.db.Close() }

// Rewind begins a pass over the rows.
func (l *Ledger) Rewind(ctx context.Context) error {
	_, err := l.db.ExecContext(ctx, "DELETE FROM seen")
	return l.db.Fault(err)
}

// Next returns the entry of the pass's next row, given a digest of its values.
// Equal rows are told apart by their order, so sorting a file or adding to it changes no key.
func (l *Ledger) Next(ctx context.Context, digest string) (Entry, error) {
	var times int
	err := l.db.QueryRowContext(ctx, "INSERT INTO seen VALUES (?, 1) ON CONFLICT DO UPDATE SET times = times + 1 RETURNING times", digest).Scan(&times)
	if err != nil {
		return Entry{}, l.db.Fault(err)
	}
	entry := Entry{Key: fmt.Sprintf("%s/%d", digest, times)}
	err = l.db.QueryRowContext(ctx, "SELECT claim, outcome FROM entries WHERE key = ?", entry.Key).Scan(&entry.Claim, &entry.Outcome)
	if errors.Is(err, sql.ErrNoRows) {
		return entry, nil
	}
	return entry, l.db.Fault(err)
}

// Put writes all of the entries or none.
func (l *Ledger) Put(ctx context.Context, entries ...Entry) error {
	return l.db.Update(ctx, func(tx *sql.Tx) error {
		for _, entry := range entries {
			if _, err := tx.ExecContext(ctx, "REPLACE INTO entries VALUES (?, ?, ?)", entry.Key, entry.Claim, entry.Outcome); err != nil {
				return err
			}
		}
		return nil
	})
}

// Claims lists the claims that still hold a row.
func (l *Ledger) Claims(ctx context.Context) ([]string, error) {
	var claims []string
	err := l.each(ctx, func(rows *sql.Rows) error {
		claims = append(claims, "")
		return rows.Scan(&claims[len(claims)-1])
	}, "SELECT DISTINCT claim FROM entries WHERE claim != '' ORDER BY claim")
	return claims, err
}

// Claimed returns the entries that a claim holds.
func (l *Ledger) Claimed(ctx context.Context, claim string) ([]Entry, error) {
	var entries []Entry
	err := l.each(ctx, func(rows *sql.Rows) error {
		entry := Entry{Claim: claim}
		err := rows.Scan(&entry.Key, &entry.Outcome)
		entries = append(entries, entry)
		return err
	}, "SELECT key, outcome FROM entries WHERE claim = ? AND claim != ''", claim)
	return entries, err
}

func (l *Ledger) each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := l.db.QueryContext(ctx, query, args...)
	if err != nil {
		return l.db.Fault(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return l.db.Fault(err)
		}
	}
	return l.db.Fault(rows.Err())
}
