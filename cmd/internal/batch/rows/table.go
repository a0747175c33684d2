package rows

import (
	"iter"
	"slices"
	"strings"

	"jev/internal/fault"
)

// maxTitleRows is how many rows with text may stand above the header.
const maxTitleRows = 30

// record is one row of a table as its cells.
type record struct {
	number int
	cells  []string
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func (r record) empty() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return !isBlank(cell) })
}

// header is the row that names the most columns.
type header struct {
	record
	// at is the cell of each column that it names.
	at    map[string]int
	twice string
}

func (f File) asHeader(row record) header {
	h := header{record: row, at: map[string]int{}}
	for i, cell := range row.cells {
		if column := f.columnOf(cell); column >= 0 {
			name := f.Columns[column].Name
			if _, seen := h.at[name]; seen {
				h.twice = name
			}
			h.at[name] = i
		}
	}
	return h
}

// better prefers more columns, then, among those that name none, more cells.
func (h header) better(other header) bool {
	return len(h.at) > len(other.at) || len(other.at) == 0 && len(h.cells) > len(other.cells)
}

// findHeader looks among the first rows, since a title may stand above the header.
func (f File) findHeader(records iter.Seq2[record, error]) (best header, err error) {
	seen := 0
	for row, err := range records {
		if err != nil {
			if best.number == 0 {
				return best, err
			}
			break
		}
		if row.empty() {
			continue
		}
		if h := f.asHeader(row); h.better(best) {
			best = h
		}
		if seen++; seen > maxTitleRows || f.check(best) == nil {
			break
		}
	}
	return best, nil
}

func (f File) check(h header) error {
	switch {
	case h.number == 0:
		return fault.New(fault.BadInput, "the file is empty").WithHint("give it a header that names the params, and a row for each replay")
	case h.twice != "":
		return fault.New(fault.BadInput, "row %d has two columns named %q", h.number, h.twice).WithHint("rename or delete one")
	}
	return f.missing(h.number, func(column Column) bool {
		_, has := h.at[column.Name]
		return has
	}, h.cells)
}

// readTable emits the rows below the header.
func (f File) readTable(h header, records iter.Seq2[record, error], emit func(Row) error) error {
	for row, err := range records {
		if err != nil {
			return err
		}
		if row.number <= h.number || row.empty() || slices.Equal(row.cells, h.cells) {
			continue
		}
		values := make(map[string]string, len(h.at))
		for name, i := range h.at {
			values[name] = ""
			if i < len(row.cells) {
				values[name] = row.cells[i]
			}
		}
		if err := emit(Row{row.number, values}); err != nil {
			return err
		}
	}
	return nil
}
