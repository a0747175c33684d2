package batch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"jev/act"
	"jev/cmd/internal/bundle"
	"jev/internal/fault"
)

// Records is the file of what a flow emits. A nil one takes records and writes nothing.
type Records struct {
	output  *output
	columns []string
	err     error
}

// CheckRecords refuses a file that would stay empty, or that is one of the others which the run uses.
func CheckRecords(path string, flow bundle.Bundle, others ...string) error {
	if isWorkbookName(path) || path == "-" || slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path)) {
		return fault.New(fault.BadInput, "records go to a CSV, TSV or JSON Lines file").WithHint("give --records a name such as found.csv")
	}
	if flow.RecordColumns() == nil {
		return fault.New(fault.BadInput, "there is no emit op, so %s would be empty", path).
			WithHint(`add a step such as {op: emit, values: {number: '{{number}}'}}`)
	}
	if slices.ContainsFunc(append(others, flow.Macro.File), func(other string) bool { return isSameFile(path, other) }) {
		return fault.New(fault.BadInput, "%s is already in use by this command", path).WithHint("give --records another name")
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b || os.SameFile(first, second)
}

// OpenRecords replaces the file or, for a flow that goes on, adds to it.
func OpenRecords(path string, columns []string, goesOn bool) (*Records, error) {
	mode := os.O_TRUNC
	if goesOn {
		mode = os.O_APPEND
	}
	output, err := openOutput("records", path, mode)
	if err != nil {
		return nil, err
	}
	r := &Records{output: output, columns: columns}
	if info, err := output.file.Stat(); output.table != nil && (err != nil || info.Size() == 0) {
		r.err = cmp.Or(output.writeCells(columns), output.flush())
	}
	if r.err != nil {
		return nil, r.Close()
	}
	return r, nil
}

// Write adds a record at once. Err tells of the first that could not be written.
func (r *Records) Write(record act.Record) {
	if r == nil || r.err != nil {
		return
	}
	if r.output.table == nil {
		r.err = cmp.Or(r.output.writeJSON(record), r.output.flush())
		return
	}
	r.err = cmp.Or(r.output.writeCells(inColumns(record, r.columns)), r.output.flush())
}

func inColumns(record act.Record, columns []string) []string {
	cells := make([]string, len(columns))
	for _, cell := range record {
		if i := slices.Index(columns, cell.Name); i >= 0 {
			cells[i] = cell.Text
		}
	}
	return cells
}

// Err is nil while the file has every record.
func (r *Records) Err() error {
	if r == nil {
		return nil
	}
	return r.err
}

// Close returns Err, if there is one.
func (r *Records) Close() error {
	if r == nil {
		return nil
	}
	return cmp.Or(r.err, r.output.close())
}
