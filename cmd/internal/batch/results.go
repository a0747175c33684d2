package batch

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"jev/act"
	"jev/agent"
	"jev/cmd/internal/batch/rows"
	"jev/internal/fault"
)

// results is the file of outcomes. It is a view of the progress file, written afresh by each run.
// A dry run has none, and nil writes nothing.
type results struct {
	output  *output
	records *Records
	in      *input
	// paramAt names the param that each used column gives, and fixed are the params that have no column.
	paramAt map[int]string
	fixed   []string
}

// rowColumn tells, among the records of a job, which row emitted each.
const rowColumn = "input_row"

func checkResultsName(path string) error {
	if isWorkbookName(path) || path == "" || path == "-" {
		return fault.New(fault.BadInput, "results go to a CSV or JSON Lines file").WithHint("add --out results.csv or --out results.jsonl")
	}
	return nil
}

func createResults(in *input) (*results, error) {
	output, err := openOutput("results", in.Out, os.O_TRUNC)
	if err != nil {
		return nil, err
	}
	r := &results{output: output, in: in, paramAt: map[int]string{}}
	if in.Records != "" {
		r.records, err = OpenRecords(in.Records, append([]string{rowColumn}, in.RecordColumns()...), false)
		if err != nil {
			return r, err
		}
	}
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
	for _, record := range o.Records {
		r.records.Write(append(act.Record{{Name: rowColumn, Text: strconv.Itoa(o.Row)}}, record...))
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
	message := strings.Join(strings.Fields(problem.Message), " ")
	if o.Error == nil && o.Proof != "" && o.Proof != agent.ChecksPassed {
		message = o.Proof.Words()
	}
	cells := []string{
		strconv.Itoa(o.Row), o.Status, verified, strconv.FormatBool(o.InputSent),
		problem.Code, message, o.URL, o.Output, strconv.FormatInt(o.MS, 10),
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
	return r.output.writeCells(append(cells, inColumns(o.Outputs, r.in.Rows.Outputs)...))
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
	return cmp.Or(r.output.flush(), r.records.Err())
}

func (r *results) close() error {
	if r == nil {
		return nil
	}
	return errors.Join(r.output.close(), r.records.Close())
}
