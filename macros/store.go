package macros

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"jev/internal/fault"
	"jev/internal/sqlite"
)

const storeFile = "macros.db"

func storeSchema() sqlite.Schema {
	return sqlite.Schema{Noun: "macro store", ID: 0x6a65766d, Migrations: []string{
		`CREATE TABLE versions (
			name    TEXT    NOT NULL,
			version INTEGER NOT NULL,
			saved   TEXT    NOT NULL,
			macro   TEXT    NOT NULL,
			PRIMARY KEY (name, version)
		) STRICT`,
	}}
}

// Store keeps every version of each macro. Many goroutines and processes may use one at once.
type Store struct{ db *sqlite.DB }

// Saved is one version of a macro. Versions count from 1.
type Saved struct {
	Macro   Macro     `json:"macro"`
	Version int       `json:"version"`
	Time    time.Time `json:"saved"`
}

// OpenStore opens the store in the folder home, and makes both if they are missing.
func OpenStore(ctx context.Context, home string) (*Store, error) {
	db, err := sqlite.Open(ctx, filepath.Join(home, storeFile), storeSchema())
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// CheckWritable reports a store that can only be read.
func (s *Store) CheckWritable(ctx context.Context) error { return s.db.CheckWritable(ctx) }

// Close releases the store.
func (s *Store) Close() error { return s.db.Close() }

// Save adds the macro as the newest version of its name, unless it already is that.
func (s *Store) Save(ctx context.Context, macro Macro) (Saved, error) {
	if err := cmp.Or(CheckName(macro.Name), macro.Validate()); err != nil {
		return Saved{}, err
	}
	macro = macro.withoutFile()
	macro.Format = Format
	body, err := json.Marshal(macro)
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{Macro: macro, Time: time.Now().UTC().Truncate(time.Second)}
	err = s.db.Update(ctx, func(tx *sql.Tx) error {
		var newest string
		err := tx.QueryRowContext(ctx, "SELECT version, macro FROM versions WHERE name = ? ORDER BY version DESC LIMIT 1", macro.Name).
			Scan(&saved.Version, &newest)
		if err != nil && !errors.Is(err, sql.ErrNoRows) || newest == string(body) {
			return err
		}
		saved.Version++
		_, err = tx.ExecContext(ctx, "INSERT INTO versions VALUES (?, ?, ?, ?)", macro.Name, saved.Version, saved.Time.Format(time.RFC3339), string(body))
		return err
	})
	return saved, err
}

// Load returns a version of a macro, or with version 0 the newest.
func (s *Store) Load(ctx context.Context, name string, version int) (Saved, error) {
	found, err := s.query(ctx, "WHERE name = ?1 AND ?2 IN (0, version) ORDER BY version DESC LIMIT 1", name, version)
	switch {
	case err != nil:
		return Saved{}, err
	case len(found) == 1:
		return found[0], nil
	case version == 0:
		return Saved{}, noSuchMacro(name)
	}
	newest, err := s.Load(ctx, name, 0)
	if err != nil {
		return Saved{}, err
	}
	return Saved{}, fault.New(fault.BadInput, "macro %s has no version %d", name, version).WithHint("its versions are 1 to %d", newest.Version)
}

// List returns the newest version of each macro, by name.
func (s *Store) List(ctx context.Context) ([]Saved, error) {
	return s.query(ctx, "WHERE (name, version) IN (SELECT name, max(version) FROM versions GROUP BY name) ORDER BY name")
}

// Versions returns every version of a macro, the oldest first.
func (s *Store) Versions(ctx context.Context, name string) ([]Saved, error) {
	found, err := s.query(ctx, "WHERE name = ? ORDER BY version", name)
	if err == nil && len(found) == 0 {
		return nil, noSuchMacro(name)
	}
	return found, err
}

// Delete removes a macro with all of its versions.
func (s *Store) Delete(ctx context.Context, name string) error {
	return s.db.Update(ctx, func(tx *sql.Tx) error {
		result, err := tx.ExecContext(ctx, "DELETE FROM versions WHERE name = ?", name)
		if err != nil {
			return err
		}
		if deleted, err := result.RowsAffected(); err != nil || deleted > 0 {
			return err
		}
		return noSuchMacro(name)
	})
}

func (s *Store) query(ctx context.Context, clauses string, args ...any) ([]Saved, error) {
	rows, err := s.db.QueryContext(ctx, "SELECT version, saved, macro FROM versions "+clauses, args...)
	if err != nil {
		return nil, s.db.Fault(err)
	}
	defer rows.Close()
	found := []Saved{}
	for rows.Next() {
		var saved Saved
		var when, body []byte
		if err := rows.Scan(&saved.Version, &when, &body); err != nil {
			return nil, s.db.Fault(err)
		}
		if err := errors.Join(saved.Time.UnmarshalText(when), json.Unmarshal(body, &saved.Macro)); err != nil {
			return nil, s.db.Damaged(err)
		}
		if saved.Macro.Format > Format {
			return nil, fault.New(fault.StorageError, "macro %s was saved by a newer jev", saved.Macro.Name).WithHint("upgrade jev")
		}
		saved.Macro.upgrade()
		found = append(found, saved)
	}
	return found, s.db.Fault(rows.Err())
}

func noSuchMacro(name string) error {
	return fault.New(fault.BadInput, "there is no macro named %.120q", name).WithHint("`jev macro list` shows the saved ones")
}
