package rows

import (
	"cmp"
	"slices"
	"strings"

	"jev/internal/fault"
	"jev/internal/text/lazy"
)

// table keeps the input columns of a grid, and checks the values that will be typed.
func (f File) table(g grid) (*Table, error) {
	t := &Table{ParamColumn: map[string]int{}}
	places := g.inputPlaces()
	for _, place := range places {
		t.addColumn(g.header.names[place], place)
	}
	for name, place := range g.header.at {
		t.ParamColumn[name] = slices.Index(places, place)
	}
	for _, read := range g.rows {
		if !read.Skipped && f.repeats(g.header, read) {
			return nil, fault.New(fault.BadInput, "row %d repeats the header of row %d", read.Number, g.header.Number).
				WithHint("delete it, once the rows below it have their columns in the same order")
		}
		row := g.project(read, places)
		if !hasText(row.Cells) {
			continue
		}
		if err := f.finish(t, row); err != nil && !row.Skipped {
			return nil, err
		}
		t.Rows = append(t.Rows, row)
	}
	return t, cmp.Or(t.checkUnits(), t.checkTotals())
}

// inputPlaces leaves out the results' own columns, and those with neither a header nor a value.
func (g grid) inputPlaces() []int {
	width := len(g.header.Cells)
	for _, row := range g.rows {
		width = max(width, len(row.Cells))
	}
	var places []int
	for i := range width {
		name, isInput := g.header.names[i]
		if !isInput && i < len(g.header.Cells) {
			continue
		}
		if !isBlank(name) || slices.ContainsFunc(g.rows, func(row Row) bool { return !isBlank(row.cell(i)) }) {
			places = append(places, i)
		}
	}
	return places
}

var plainSpacing = strings.NewReplacer("\r\n", "\n", "\u00a0", " ")

func tidy(cell string) string { return plainSpacing.Replace(strings.TrimSpace(cell)) }

func (g grid) project(read Row, places []int) Row {
	row := Row{Number: read.Number, Skipped: read.Skipped, Cells: make([]string, len(places))}
	for i, place := range places {
		row.Cells[i] = tidy(read.cell(place))
		if first, differs := read.FirstReading[place]; differs {
			row.noteFirstReading(i, tidy(first))
		}
		if plain := unguard(row.Cells[i]); g.header.isResults && plain != row.Cells[i] {
			row.noteFirstReading(i, row.Cells[i])
			row.Cells[i] = plain
		}
	}
	return row
}

func (r *Row) noteFirstReading(column int, text string) {
	if r.FirstReading == nil {
		r.FirstReading = map[int]string{}
	}
	r.FirstReading[column] = text
}

var (
	spreadsheetError = lazy.Compile(`^(#(N/A|NV|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|WERT|BEZUG)!|NAME\?)|Err:5\d\d)$`)
	// A spreadsheet writes a number of twelve digits or more to CSV like this, and the other digits are gone.
	shortened = lazy.Compile(`^-?\d([.,]\d{1,5})?E\+(1[1-9]|[2-9]\d)$`)
)

// finish checks a row's params, and spells its dates one way.
func (f File) finish(t *Table, row Row) error {
	size, filled := 0, false
	for _, param := range f.Params {
		i := t.ParamColumn[param.Name]
		value, problem := f.value(param, row.Cells[i])
		if problem != nil {
			return fault.New(fault.BadInput, "row %d, column %s: %s", row.Number, param.Name, problem.Message).WithHint("%s", problem.Hint)
		}
		row.Cells[i], size, filled = value, size+len(value), filled || value != ""
	}
	if size > MaxRowBytes {
		return tooLong(row.Number)
	}
	if !filled {
		return fault.New(fault.BadInput, "row %d has text, but none in the columns that the macro takes", row.Number).
			WithHint("fill it in or delete it")
	}
	return nil
}

func (f File) value(param Param, cell string) (string, *fault.Error) {
	switch {
	case spreadsheetError.MatchString(cell):
		return "", fault.New(fault.BadInput, "it holds the spreadsheet error %s", cell).WithHint("mend its formula, or write the value")
	case param.Secret && cell == "":
		return "", fault.New(fault.BadInput, "the secret is empty").WithHint("fill it in")
	case param.Secret || cell == "":
		return cell, nil
	case shortened.MatchString(cell) && f.Numbers != "shown":
		return "", fault.New(fault.BadInput, "%s is a long number that a spreadsheet has cut short", cell).
			WithHint("give the xlsx file or write the digits; --numbers shown types it as it stands")
	case param.Date:
		return isoDate(cell, f.Dates)
	}
	return cell, nil
}
