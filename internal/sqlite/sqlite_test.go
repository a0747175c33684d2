package sqlite

import (
	"os"
	"path/filepath"
	"testing"

	"jev/internal/fault"
)

func TestAFileBesideWhichNothingCanBeWrittenIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.db")
	schema := Schema{Noun: "notes", ID: 7, Migrations: []string{"CREATE TABLE notes AS SELECT 'kept' AS note"}}
	db, err := Open(t.Context(), path, schema)
	if err != nil {
		t.Fatal(err)
	}
	db.Close()
	// Permissions do not stop root. A link that leads nowhere stops anyone from making the log.
	if err := os.Symlink(filepath.Join(path, "nowhere"), path+"-wal"); err != nil {
		t.Fatal(err)
	}
	db, err = Open(t.Context(), path, schema)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var note string
	if err := db.QueryRowContext(t.Context(), "SELECT note FROM notes").Scan(&note); note != "kept" {
		t.Errorf("read %q, %v", note, err)
	}
	if err := db.CheckWritable(t.Context()); !fault.Is(err, fault.StorageError) {
		t.Errorf("writing gave %v", err)
	}
}
