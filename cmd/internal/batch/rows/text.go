package rows

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"jev/internal/fault"
)

// withText calls read with the file as UTF-8.
func (f File) withText(read func(io.Reader) error) error {
	if info, err := os.Stat(f.Path); err == nil && !info.Mode().IsRegular() {
		return fault.New(fault.BadInput, "it is not a regular file").WithHint("give a file: rows are read once to check them and again to run them")
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	text := bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if start, _ := text.Peek(text.Size()); !slices.Contains(start, '\n') && slices.Contains(start, '\r') {
		return read(macintoshLines{text})
	}
	return read(text)
}

// macintoshLines reads what Excel saves as "CSV (Macintosh)", whose lines end in a carriage return.
type macintoshLines struct{ io.Reader }

func (m macintoshLines) Read(into []byte) (int, error) {
	n, err := m.Reader.Read(into)
	copy(into, bytes.ReplaceAll(into[:n], []byte("\r"), []byte("\n")))
	return n, err
}

// readDelimited uses the separator under which a row names the columns.
func (f File) readDelimited(emit func(Row) error) error {
	var best header
	var firstErr error
	separator := ','
	for _, try := range ",;\t|" {
		h, err := f.findHeader(f.records(try, nil))
		if firstErr == nil {
			firstErr = err
		}
		if h.better(best) {
			best, separator = h, try
		}
	}
	if best.number == 0 && firstErr != nil {
		return firstErr
	}
	if err := f.check(best); err != nil {
		return err
	}
	return f.readTable(best, f.records(separator, &best), emit)
}

// records yields the file's rows. Those below the header, if it is known, must be well formed and as wide as it.
func (f File) records(separator rune, h *header) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		err := f.withText(func(text io.Reader) error {
			limited := &io.LimitedReader{R: text}
			reader := csv.NewReader(limited)
			reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
			for line := 0; ; {
				// The limit keeps a quote that is never closed from taking the whole file into memory.
				limited.N = 2 * MaxRowBytes
				cells, err := reader.Read()
				syntax, malformed := errors.AsType[*csv.ParseError](err)
				switch {
				case limited.N <= 0:
					return tooLong(line + 1)
				case errors.Is(err, io.EOF):
					return nil
				case malformed && (h == nil || syntax.Line < h.number):
					continue
				case malformed:
					return fault.New(fault.BadInput, "row %d has a stray quote", syntax.StartLine).
						WithHint("put a value that holds a quote between quotes, and write its own quotes twice")
				case err != nil:
					return err
				}
				line, _ = reader.FieldPos(0)
				row := record{line, cells}
				if err := h.fits(row); err != nil || !yield(row, nil) {
					return err
				}
			}
		})
		if err != nil {
			yield(record{}, err)
		}
	}
}

// fits refuses a row whose values may have slipped into other columns.
func (h *header) fits(row record) error {
	if h == nil || row.number <= h.number || row.empty() {
		return nil
	}
	short := len(row.cells) <= slices.Max(append(slices.Collect(maps.Values(h.at)), 0))
	if long := len(row.cells) > len(h.cells) && !(record{cells: row.cells[len(h.cells):]}).empty(); !long && !short {
		return nil
	}
	return fault.New(fault.BadInput, "row %d has %d cells, and the header in row %d has %d", row.number, len(row.cells), h.number, len(h.cells)).
		WithHint("put a value that holds the separator between quotes, and delete any note below the rows")
}

func (f File) readLines(emit func(Row) error) error {
	return f.withText(func(text io.Reader) error {
		lines, number := bufio.NewScanner(text), 0
		lines.Buffer(nil, 2*MaxRowBytes)
		for lines.Scan() {
			if number++; isBlank(lines.Text()) {
				continue
			}
			row, err := f.decodeLine(number, lines.Bytes())
			if err == nil {
				err = emit(row)
			}
			if err != nil {
				return err
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return tooLong(number + 1)
		}
		return lines.Err()
	})
}

func (f File) decodeLine(number int, line []byte) (Row, error) {
	if !utf8.Valid(line) || slices.Contains(line, 0) {
		return Row{}, notUTF8(number)
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal(line, &object); err != nil {
		return Row{}, fault.New(fault.BadInput, "row %d is not a JSON object: %v", number, err).WithHint("write one object on each line")
	}
	row, keys := Row{number, map[string]string{}}, slices.Sorted(maps.Keys(object))
	h := f.asHeader(record{number, keys})
	if err := f.check(h); err != nil {
		return Row{}, err
	}
	for name, i := range h.at {
		raw := object[keys[i]]
		value := string(raw)
		switch raw[0] {
		case '{', '[':
			return Row{}, fault.New(fault.BadInput, "row %d, column %s holds a list or an object", number, name).WithHint("give text or a number")
		case 'n':
			value = ""
		case '"':
			if err := json.Unmarshal(raw, &value); err != nil {
				return Row{}, err
			}
		}
		row.Values[name] = value
	}
	return row, nil
}
