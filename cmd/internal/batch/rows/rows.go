// Package rows streams the values of a macro's params from a CSV, TSV, JSON Lines or xlsx file.
package rows

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/internal/fault"
	"jev/observe"
)

// MaxRowBytes is the most that one row may hold.
const MaxRowBytes = 256 << 10

// Column is a value that each row gives.
type Column struct {
	Name string
	// Date columns are read in any usual spelling and given as YYYY-MM-DD.
	Date bool
}

// File says what to read.
type File struct {
	Path    string
	Columns []Column
	// Sheet names the sheet of a workbook. Without it, the one that has the columns is read.
	Sheet string
	// DateOrder is "dmy" or "mdy" for dates such as 03/04/2026, which are otherwise refused.
	DateOrder string
}

// Row is one row of a file.
type Row struct {
	// Number is the line or row that an editor shows.
	Number int
	Values map[string]string
}

// All yields the rows in order, and stops after an error.
func (f File) All() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		err := f.read(func(row Row) error {
			if err := f.finish(row); err != nil {
				return err
			}
			if !yield(row, nil) {
				return errStopped
			}
			return nil
		})
		if err == nil || errors.Is(err, errStopped) {
			return
		}
		known, ok := errors.AsType[*fault.Error](err)
		if !ok {
			known = fault.New(fault.BadInput, "%v", err).WithHint("give a CSV, TSV, JSON Lines or xlsx file")
		}
		yield(Row{}, fault.New(known.Code, "%s: %s", f.Path, known.Message).WithHint("%s", known.Hint))
	}
}

var errStopped = errors.New("the reader wants no more rows")

func (f File) read(emit func(Row) error) error {
	for i, column := range f.Columns {
		if j := f.columnOf(column.Name); j != i {
			return fault.New(fault.BadInput, "no header can tell %q from %q", f.Columns[j].Name, column.Name).WithHint("rename one of the params")
		}
	}
	switch strings.ToLower(filepath.Ext(f.Path)) {
	case ".xlsx", ".xlsm":
		return f.readWorkbook(emit)
	case ".jsonl", ".ndjson", ".json":
		return f.readLines(emit)
	case ".xls", ".ods", ".numbers":
		return fault.New(fault.BadInput, "this kind of spreadsheet cannot be read").WithHint("save it as xlsx or CSV")
	}
	return f.readDelimited(emit)
}

var plainSpacing = strings.NewReplacer("\r\n", "\n", "\u00a0", " ")

// finish trims a row's values and spells its dates one way.
func (f File) finish(row Row) error {
	size, filled := 0, false
	for _, column := range f.Columns {
		value, given := row.Values[column.Name]
		if !given {
			continue
		}
		if !utf8.ValidString(value) || strings.ContainsRune(value, 0) {
			return notUTF8(row.Number)
		}
		value = plainSpacing.Replace(strings.TrimSpace(value))
		if column.Date && value != "" {
			date, problem := isoDate(value, f.DateOrder)
			if problem != nil {
				return fault.New(fault.BadInput, "row %d, column %s: %s", row.Number, column.Name, problem.Message).WithHint("%s", problem.Hint)
			}
			value = date
		}
		row.Values[column.Name], size, filled = value, size+len(value), filled || value != ""
	}
	if size > MaxRowBytes {
		return tooLong(row.Number)
	}
	if !filled {
		return fault.New(fault.BadInput, "row %d has text, but none in the columns that the macro takes", row.Number).WithHint("fill it in or delete it")
	}
	return nil
}

func notUTF8(row int) error {
	return fault.New(fault.BadInput, "row %d is not UTF-8 text", row).WithHint("save the file as \"CSV UTF-8\"")
}

func tooLong(row int) error {
	return fault.New(fault.BadInput, "row %d is over the limit of %d KiB", row, MaxRowBytes>>10).WithHint("look for a quote that is never closed")
}

// columnOf returns the index of the column that a header names, or -1. Case, spaces and punctuation do not count.
func (f File) columnOf(header string) int {
	header = letters(header)
	return slices.IndexFunc(f.Columns, func(column Column) bool { return letters(column.Name) == header })
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, observe.Fold(text))
}

func (f File) missing(row int, has func(Column) bool, headers []string) error {
	var lacking []string
	for _, column := range f.Columns {
		if !has(column) {
			lacking = append(lacking, fmt.Sprintf("%q", column.Name))
		}
	}
	if lacking == nil {
		return nil
	}
	if !utf8.ValidString(strings.Join(headers, "")) || strings.ContainsRune(strings.Join(headers, ""), 0) {
		return notUTF8(row)
	}
	return fault.New(fault.BadInput, "row %d has no column %s; it has %.40q", row, strings.Join(lacking, " or "), headers[:min(len(headers), 12)]).
		WithHint("name a column after each param, or give a value for every row with --param")
}
