package batch

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

func createOutput(noun, path string) (*output, error) {
	o := &output{noun: noun}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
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

// results is the file of outcomes. It is a view of the progress file, written afresh by each run.
// A dry run has none, and nil writes nothing.
type results struct {
	output *output
	in     *input
	// paramAt names the param that each used column gives, and fixed are the params that have no column.
	paramAt map[int]string
	fixed   []string
}

func checkResultsName(path string) error {
	if isWorkbookName(path) || path == "" || path == "-" {
		return fault.New(fault.BadInput, "results go to a CSV or JSON Lines file").WithHint("add --out results.csv or --out results.jsonl")
	}
	return nil
}

func createResults(in *input) (*results, error) {
	output, err := createOutput("results", in.Out)
	if err != nil {
		return nil, err
	}
	r := &results{output: output, in: in, paramAt: map[int]string{}}
	for name, column := range in.table.ParamColumn {
		r.paramAt[column] = name
	}
	r.fixed = slices.DeleteFunc(slices.Sorted(maps.Keys(in.terms().Params)), func(name string) bool { return in.table.Column(name) >= 0 })
	if output.table == nil {
		return r, nil
	}
	header := slices.Clone(rows.ResultColumns)
	for i, column := range in.table.Columns {
		if in.columnIDs[i] != "" {
			header = append(header, rows.ResultName(cmp.Or(r.paramAt[i], column), in.Rows.Outputs))
		}
	}
	for _, name := range r.fixed {
		header = append(header, rows.ResultName(name, in.Rows.Outputs))
	}
	return r, output.writeCells(append(header, in.Rows.Outputs...))
}

func (r *results) write(row rows.Row, o Outcome) error {
	if r == nil {
		return nil
	}
	if r.output.table == nil {
		return r.output.writeJSON(struct {
			Outcome
			Columns map[string]string `json:"columns,omitempty"`
		}{o, r.unusedCells(row)})
	}
	verified, problem := "", cmp.Or(o.Error, &fault.Error{})
	if o.Verified != nil {
		verified = strconv.FormatBool(*o.Verified)
	}
	cells := []string{
		strconv.Itoa(o.Row), o.Status, verified, strconv.FormatBool(o.InputSent),
		problem.Code, strings.Join(strings.Fields(problem.Message), " "), o.URL, o.Output, strconv.FormatInt(o.MS, 10),
	}
	for i, cell := range row.Cells {
		if sent, isParam := o.Params[r.paramAt[i]]; isParam {
			cell = sent
		}
		if r.in.columnIDs[i] != "" {
			cells = append(cells, cell)
		}
	}
	for _, name := range r.fixed {
		cells = append(cells, o.Params[name])
	}
	for _, name := range r.in.Rows.Outputs {
		cells = append(cells, o.Outputs[name])
	}
	return r.output.writeCells(cells)
}

func (r *results) unusedCells(row rows.Row) map[string]string {
	unused := map[string]string{}
	for i, column := range r.in.table.Columns {
		if r.paramAt[i] == "" {
			unused[column] = row.Cells[i]
		}
	}
	return unused
}

func (r *results) flush() error {
	if r == nil {
		return nil
	}
	return r.output.flush()
}

func (r *results) close() error {
	if r == nil {
		return nil
	}
	return r.output.close()
}
