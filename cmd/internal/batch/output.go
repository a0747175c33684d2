package batch

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jev/cmd/internal/batch/rows"
	"jev/internal/fault"
)

// output is a CSV, TSV or JSON Lines file that is being written.
type output struct {
	noun   string
	file   *os.File
	buffer *bufio.Writer
	// table is nil for JSON Lines.
	table *csv.Writer
}

func isWorkbookName(path string) bool {
	return slices.Contains([]string{".xlsx", ".xls", ".ods"}, strings.ToLower(filepath.Ext(path)))
}

// openOutput takes os.O_TRUNC or os.O_APPEND.
func openOutput(noun, path string, mode int) (*output, error) {
	o := &output{noun: noun}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return nil, o.failure(err)
	}
	o.file, o.buffer = file, bufio.NewWriter(file)
	if separator := map[string]rune{".csv": ',', ".tsv": '\t'}[strings.ToLower(filepath.Ext(path))]; separator != 0 {
		o.table = csv.NewWriter(o.buffer)
		o.table.Comma = separator
	}
	return o, nil
}

// writeCells guards each against being read as a formula.
func (o *output) writeCells(cells []string) error {
	guarded := make([]string, len(cells))
	for i, cell := range cells {
		guarded[i] = rows.Guard(cell)
	}
	return o.failure(o.table.Write(guarded))
}

func (o *output) writeJSON(value any) error {
	return o.failure(json.NewEncoder(o.buffer).Encode(value))
}

func (o *output) flush() error {
	if o.table != nil {
		o.table.Flush()
	}
	return o.failure(o.buffer.Flush())
}

func (o *output) close() error { return errors.Join(o.flush(), o.failure(o.file.Close())) }

func (o *output) failure(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.StorageError, "the %s cannot be written: %v", o.noun, err).
		WithHint("check that the folder exists and that the disk is not full")
}
