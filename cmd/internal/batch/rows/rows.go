// Package rows reads the values of a macro's params from a CSV, TSV, JSON Lines or xlsx file.
package rows

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"jev/internal/fault"
	"jev/observe"
)

// The most that one row and one file may hold.
const (
	MaxRowBytes  = 256 << 10
	MaxFileBytes = 512 << 20
)

// Param is a value that each row gives.
type Param struct {
	Name string
	// Date values are read in any usual spelling and given as YYYY-MM-DD.
	Date bool
	// Secret values are quoted in no message.
	Secret bool
}

// File says what to read, and settles what the file leaves open. Without a setting that it needs, it is refused.
type File struct {
	// Path is "-" for Stdin.
	Path   string
	Stdin  io.Reader
	Params []Param
	// Outputs name the columns that this macro adds to its results, in case the file is such results.
	Outputs []string

	Sheet, Encoding string
	// Dates is "dmy" or "mdy", for dates such as 03/04/2026.
	Dates string
	// Numbers is "shown" or "stored", for a number that a workbook shows rounded.
	Numbers string
	// Hidden is "skip" or "run", for a workbook's hidden rows.
	Hidden string
}

// Table is a file's rows.
type Table struct {
	// Columns are the headers as they are written. No two have the same ColumnID.
	Columns []string
	Rows    []Row
	// ParamColumn gives the index of each param's column.
	ParamColumn map[string]int
}

// Row is one row of a Table.
type Row struct {
	// Number is the line or row that an editor shows.
	Number int
	// Cells has a value for each column.
	Cells []string
	// Skipped rows are hidden ones that are not to run.
	Skipped bool
	// FirstReading holds, by column, what the first release read where that differs. Its progress files go by that.
	FirstReading map[int]string
}

// Name words the file for a message.
func (f File) Name() string {
	if f.Path == "-" {
		return "standard input"
	}
	return f.Path
}

// Read returns the whole file, or the first problem in it.
func (f File) Read() (*Table, error) {
	table, err := f.read()
	if err == nil {
		return table, nil
	}
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		known = fault.New(fault.BadInput, "%v", err).WithHint("give a CSV, TSV, JSON Lines or xlsx file")
	}
	return nil, fault.New(known.Code, "%s: %s", f.Name(), known.Message).WithHint("%s", known.Hint)
}

func (f File) read() (*Table, error) {
	for i, param := range f.Params {
		if j := f.paramOf(param.Name); j != i {
			return nil, fault.New(fault.BadInput, "no header can tell %q from %q", f.Params[j].Name, param.Name).
				WithHint("rename one of the params")
		}
	}
	data, err := f.load()
	if err != nil {
		return nil, err
	}
	var read grid
	switch f.extension(data) {
	case ".xlsx", ".xlsm":
		read, err = f.readWorkbook(data)
	case ".jsonl", ".ndjson", ".json":
		read, err = f.readLines(data)
	case ".xls", ".ods", ".numbers":
		err = fault.New(fault.BadInput, "this kind of spreadsheet cannot be read").WithHint("save it as xlsx or CSV")
	default:
		read, err = f.readDelimited(data)
	}
	if err != nil {
		return nil, err
	}
	return f.table(read)
}

func (f File) load() ([]byte, error) {
	tooLarge := fault.New(fault.BadInput, "it is over the limit of %d MiB", MaxFileBytes>>20).WithHint("split it")
	source := f.Stdin
	if f.Path != "-" {
		file, err := os.Open(f.Path)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() > MaxFileBytes {
			return nil, tooLarge
		}
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, tooLarge
	}
	return data, err
}

// extension goes by the first bytes of a stream, which has no name.
func (f File) extension(data []byte) string {
	extension := strings.ToLower(filepath.Ext(f.Path))
	switch {
	case extension == "" && bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return ".xlsx"
	case extension == "" && bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \r\n"), []byte("{")):
		return ".jsonl"
	}
	return extension
}

func tooLong(row int) error {
	return fault.New(fault.BadInput, "row %d is over the limit of %d KiB", row, MaxRowBytes>>10).
		WithHint("look for a quote that is never closed")
}

// paramOf returns the index of the param that a header names, or -1.
func (f File) paramOf(header string) int {
	id := ColumnID(header)
	return slices.IndexFunc(f.Params, func(param Param) bool { return ColumnID(param.Name) == id })
}

// ColumnID is what is left of a header without its case, spaces and punctuation.
func ColumnID(header string) string {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, observe.Fold(header))
	if letters == "" {
		return strings.TrimSpace(header)
	}
	return letters
}

// Column returns the index of the column with this header, or -1.
func (t *Table) Column(header string) int {
	id := ColumnID(header)
	return slices.IndexFunc(t.Columns, func(column string) bool { return ColumnID(column) == id })
}

// addColumn names a column that has no header by its place, and numbers one whose header is taken.
func (t *Table) addColumn(header string, place int) {
	header = strings.TrimSpace(header)
	if header == "" {
		header = fmt.Sprint("column_", place+1)
	}
	name := header
	for n := 2; t.Column(name) >= 0; n++ {
		name = fmt.Sprint(header, "_", n)
	}
	t.Columns = append(t.Columns, name)
}
