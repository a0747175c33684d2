package batch

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jev/internal/fault"
)

// results is the file of outcomes. It is a view of the ledger, written afresh by each run.
type results struct {
	file   *os.File
	buffer *bufio.Writer
	// table is nil for JSON Lines.
	table  *csv.Writer
	params []string
}

func checkResultsName(path string) error {
	if slices.Contains([]string{".xlsx", ".xls", ".ods"}, strings.ToLower(filepath.Ext(path))) || path == "" || path == "-" {
		return fault.New(fault.BadInput, "results go to a CSV or JSON Lines file").WithHint("add --out results.csv or --out results.jsonl")
	}
	return nil
}

func createResults(path string, params []string) (*results, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, unwritable(err)
	}
	r := &results{file: file, buffer: bufio.NewWriter(file), params: params}
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".csv" && extension != ".tsv" {
		return r, nil
	}
	r.table = csv.NewWriter(r.buffer)
	if extension == ".tsv" {
		r.table.Comma = '\t'
	}
	header := []string{"row", "status", "verified", "input_sent", "error", "message", "url", "output", "ms"}
	for _, name := range params {
		if slices.Contains(header, name) {
			name = "param_" + name
		}
		header = append(header, name)
	}
	return r, unwritable(r.table.Write(header))
}

func (r *results) write(o Outcome) error {
	if r.table == nil {
		return unwritable(json.NewEncoder(r.buffer).Encode(o))
	}
	verified, problem := "", cmp.Or(o.Error, &fault.Error{})
	if o.Verified != nil {
		verified = strconv.FormatBool(*o.Verified)
	}
	cells := []string{
		strconv.Itoa(o.Row), o.Status, verified, strconv.FormatBool(o.InputSent),
		problem.Code, inert(strings.Join(strings.Fields(problem.Message), " ")), inert(o.URL), inert(o.Output), strconv.FormatInt(o.MS, 10),
	}
	for _, name := range r.params {
		cells = append(cells, inert(o.Params[name]))
	}
	return unwritable(r.table.Write(cells))
}

// A spreadsheet that splits at semicolons or tabs also begins a cell after each, and after a line break.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([ "]*[=+@-])`)

// inert keeps a spreadsheet from reading text as a formula.
func inert(text string) string { return formula.ReplaceAllString(text, "$1'$2") }

func (r *results) flush() error {
	if r.table != nil {
		r.table.Flush()
	}
	return unwritable(r.buffer.Flush())
}

func (r *results) close() error { return errors.Join(r.flush(), unwritable(r.file.Close())) }

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.StorageError, "the results cannot be written: %v", err).WithHint("mend that and run the same command; no progress is lost")
}
