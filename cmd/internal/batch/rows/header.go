package rows

import (
	"fmt"
	"slices"
	"strings"

	"jev/internal/fault"
)

// maxTitleRows is how many rows with text may stand above the header.
const maxTitleRows = 30

// grid is a file as its reader found it: the header, and the rows below it that hold anything.
type grid struct {
	header header
	rows   []Row
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func hasText(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) })
}

// cell is "" past the end of a short row.
func (r Row) cell(i int) string {
	if i >= len(r.Cells) {
		return ""
	}
	return r.Cells[i]
}

// header is a row read as the names of columns.
type header struct {
	Row
	// names has the name of each input column. In results, the results' own columns are absent.
	names     map[int]string
	isResults bool
	// at is the cell of each param that it names.
	at    map[string]int
	twice string
}

func (f File) asHeader(row Row) header {
	h := header{Row: row, names: map[int]string{}, at: map[string]int{}, isResults: isResultsHeader(row.Cells)}
	for i, name := range row.Cells {
		isInput := true
		if h.isResults {
			name, isInput = f.inputName(name)
		}
		if !isInput {
			continue
		}
		h.names[i] = name
		if param := f.paramOf(name); param >= 0 {
			name := f.Params[param].Name
			if _, seen := h.at[name]; seen {
				h.twice = name
			}
			h.at[name] = i
		}
	}
	return h
}

// better prefers more params, then, among those that name none, more cells.
func (h header) better(other header) bool {
	return len(h.at) > len(other.at) || len(other.at) == 0 && len(h.Cells) > len(other.Cells)
}

// findHeader looks among the first rows that hold anything, since a title may stand above the header.
func (f File) findHeader(rows []Row) (best header) {
	for _, row := range rows[:min(len(rows), maxTitleRows+1)] {
		if h := f.asHeader(row); h.better(best) {
			best = h
		}
		if f.check(best) == nil {
			break
		}
	}
	return best
}

func (f File) check(h header) error {
	switch {
	case h.Number == 0:
		return fault.New(fault.BadInput, "the file is empty").
			WithHint("give it a header that names the params, and a row for each replay")
	case h.twice != "":
		return fault.New(fault.BadInput, "row %d has two columns named %q", h.Number, h.twice).WithHint("rename or delete one")
	}
	var lacking []string
	for _, param := range f.Params {
		if _, has := h.at[param.Name]; !has {
			lacking = append(lacking, fmt.Sprintf("%q", param.Name))
		}
	}
	if lacking == nil {
		return nil
	}
	message := fmt.Sprintf("row %d has no column %s", h.Number, strings.Join(lacking, " or "))
	// A row that names no param may be data.
	if len(h.at) > 0 || !slices.ContainsFunc(f.Params, func(param Param) bool { return param.Secret }) {
		message += fmt.Sprintf("; it has %.40q", h.Cells[:min(len(h.Cells), 12)])
	}
	return fault.New(fault.BadInput, "%s", message).
		WithHint("name a column after each param, or give a value for every row with --param")
}

// repeats reports whether a row is a header again, as when two files were joined.
func (f File) repeats(h header, row Row) bool {
	for _, i := range h.at {
		if f.paramOf(row.cell(i)) < 0 && row.cell(i) != h.Cells[i] {
			return f.namesAllParams(row)
		}
	}
	return true
}

// namesAllParams sees a header whose columns are in another order. One name alone could be a value.
func (f File) namesAllParams(row Row) bool {
	return len(f.Params) > 1 && !slices.ContainsFunc(f.Params, func(param Param) bool {
		return !slices.ContainsFunc(row.Cells, func(cell string) bool { return strings.EqualFold(cell, param.Name) })
	})
}
