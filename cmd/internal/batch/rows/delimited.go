package rows

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"maps"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"jev/internal/fault"
	"jev/internal/textfile"
)

// decode returns the file as UTF-8.
func (f File) decode(data []byte) (text []byte, err error) {
	from := encoding.Nop
	if f.Encoding != "" {
		from, err = htmlindex.Get(f.Encoding)
	}
	if err != nil {
		return nil, fault.New(fault.BadInput, "there is no encoding %q", f.Encoding).WithHint("give a name such as windows-1252 or shift_jis")
	}
	text, err = io.ReadAll(textfile.NewReader(bytes.NewReader(data), from))
	number := 0
	for line := range bytes.Lines(text) {
		number++
		// A decoder puts U+FFFD for bytes that its encoding does not have.
		if !textfile.Valid(line) || f.Encoding != "" && bytes.ContainsRune(line, '\ufffd') {
			return nil, fault.New(fault.BadInput, "row %d is not %s text", number, cmp.Or(f.Encoding, "UTF-8")).
				WithHint(`save the file as "CSV UTF-8", or name its encoding, as in --encoding windows-1252`)
		}
	}
	return text, err
}

// readDelimited uses the separator under which a row names the params.
func (f File) readDelimited(data []byte) (g grid, err error) {
	text, err := f.decode(data)
	if err != nil {
		return g, err
	}
	separator := ','
	for _, try := range ",;\t|" {
		if h := f.findHeader(firstRows(text, try)); h.better(g.header) {
			g.header, separator = h, try
		}
	}
	if err := f.check(g.header); err != nil {
		return g, err
	}
	for row, err := range delimitedRows(text, separator) {
		if row.Number <= g.header.Number {
			continue
		}
		if err := cmp.Or(err, g.header.fits(row)); err != nil {
			return g, err
		}
		g.rows = append(g.rows, row)
	}
	return g, nil
}

// firstRows passes over what is malformed, as a title may be.
func firstRows(text []byte, separator rune) (rows []Row) {
	for row, err := range delimitedRows(text, separator) {
		if err == nil {
			rows = append(rows, row)
		}
		if len(rows) > maxTitleRows {
			break
		}
	}
	return rows
}

// delimitedRows yields the rows that hold anything. A malformed one has its number and an error.
func delimitedRows(text []byte, separator rune) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		for {
			cells, err := reader.Read()
			row := Row{Cells: cells}
			syntax, malformed := errors.AsType[*csv.ParseError](err)
			switch {
			case malformed:
				row.Number = syntax.StartLine
				err = fault.New(fault.BadInput, "row %d has a stray quote", row.Number).
					WithHint("put a value that holds a quote between quotes, and write its own quotes twice")
			case err != nil:
				return
			case !hasText(cells):
				continue
			default:
				row.Number, _ = reader.FieldPos(0)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// fits refuses a row whose values may have slipped into other columns.
func (h header) fits(row Row) error {
	short := len(row.Cells) <= slices.Max(append(slices.Collect(maps.Values(h.at)), 0))
	long := len(row.Cells) > len(h.Cells) && hasText(row.Cells[len(h.Cells):])
	if !long && !short {
		return nil
	}
	return fault.New(fault.BadInput, "row %d has %d cells, and the header in row %d has %d",
		row.Number, len(row.Cells), h.Number, len(h.Cells)).
		WithHint("put a value that holds the separator between quotes, and delete any note below the rows")
}
