package rows

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"jev/internal/fault"
)

// sheet is the part of a workbook that has the rows.
type sheet struct {
	file File
	book *excelize.File
	name string
	// shown has the cells as a spreadsheet shows them, and stored without their formats.
	shown, stored [][]string
	header        header

	formats map[int]string
	// from1904 is the calendar of early Macs. uncalculated says that the program which wrote it computes no formulas.
	from1904, uncalculated bool
}

func (f File) readWorkbook(data []byte) (grid, error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxFileBytes, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		return grid{}, fmt.Errorf("it cannot be read as a workbook: %w", err)
	}
	defer book.Close()
	s, err := f.findSheet(book)
	if err != nil {
		return grid{}, err
	}
	properties, propertiesErr := book.GetWorkbookProps()
	calculation, calculationErr := book.GetCalcProps()
	s.stored, err = book.GetRows(s.name, excelize.Options{RawCellValue: true})
	if err := errors.Join(err, propertiesErr, calculationErr); err != nil {
		return grid{}, err
	}
	s.from1904 = properties.Date1904 != nil && *properties.Date1904
	s.uncalculated = calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	return s.read()
}

func (f File) findSheet(book *excelize.File) (*sheet, error) {
	names := slices.DeleteFunc(book.GetSheetList(), func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		return f.Sheet == "" && !visible || f.Sheet != "" && !strings.EqualFold(name, f.Sheet)
	})
	if len(names) == 0 {
		return nil, fault.New(fault.BadInput, "it has no sheet %q", f.Sheet).WithHint("its sheets are %q", book.GetSheetList())
	}
	best := &sheet{}
	for _, name := range names {
		shown, err := book.GetRows(name)
		if err != nil {
			return nil, err
		}
		var filled []Row
		for i := 0; i < len(shown) && len(filled) <= maxTitleRows; i++ {
			if hasText(shown[i]) {
				filled = append(filled, Row{Number: i + 1, Cells: shown[i]})
			}
		}
		h := f.findHeader(filled)
		if f.check(h) == nil && f.check(best.header) == nil {
			return nil, fault.New(fault.BadInput, "the sheets %q and %q both have the columns", best.name, name).WithHint("choose one with --sheet")
		}
		if h.better(best.header) {
			best = &sheet{file: f, book: book, name: name, shown: shown, header: h, formats: map[int]string{}}
		}
	}
	return best, f.check(best.header)
}

func (s *sheet) read() (grid, error) {
	g := grid{header: s.header}
	for number := s.header.Number + 1; number <= len(s.stored); number++ {
		visible, err := s.book.GetRowVisible(s.name, number)
		if err != nil {
			return g, err
		}
		row, err := s.row(number)
		row.Skipped = !visible && s.file.Hidden == "skip"
		switch {
		case err == nil && !hasText(row.Cells):
			continue
		case !visible && s.file.Hidden == "":
			return g, fault.New(fault.BadInput, "row %d is hidden or filtered out", number).
				WithHint("add --hidden skip to leave such rows out, or --hidden run to enter them too")
		case err != nil && !row.Skipped:
			return g, err
		}
		g.rows = append(g.rows, row)
	}
	return g, s.spreadMerges(g.rows)
}

// row returns every cell, beside the first problem.
func (s *sheet) row(number int) (row Row, problem error) {
	row = Row{Number: number, Cells: make([]string, len(s.stored[number-1]))}
	var shown Row
	if number <= len(s.shown) {
		shown.Cells = s.shown[number-1]
	}
	for i, stored := range s.stored[number-1] {
		c := cell{sheet: s, column: i, row: number, shown: shown.cell(i), stored: stored, param: s.paramAt(i)}
		text, err := c.read()
		row.Cells[i], problem = text, cmp.Or(problem, err)
		if first := c.firstReading(text); c.param != nil && first != text {
			row.noteFirstReading(i, first)
		}
	}
	return row, problem
}

// paramAt is nil for a column that the macro does not take.
func (s *sheet) paramAt(column int) *Param {
	for i, param := range s.file.Params {
		if s.header.at[param.Name] == column {
			return &s.file.Params[i]
		}
	}
	return nil
}

// spreadMerges gives the value of merged cells to each of their rows.
func (s *sheet) spreadMerges(rows []Row) error {
	merges, err := s.book.GetMergeCells(s.name, true)
	if err != nil {
		return err
	}
	for _, merge := range merges {
		left, top, startErr := excelize.CellNameToCoordinates(merge.GetStartAxis())
		right, bottom, endErr := excelize.CellNameToCoordinates(merge.GetEndAxis())
		first, found := slices.BinarySearchFunc(rows, top, func(row Row, number int) int { return row.Number - number })
		if startErr != nil || endErr != nil || !found {
			continue
		}
		column := left - 1
		if value := rows[first].cell(column); !isBlank(value) && !rows[first].Skipped && s.joinsColumns(column, right) {
			return fault.New(fault.BadInput, "row %d has one value across the columns of %s", top, merge[0]).
				WithHint("give each column its value, or delete the row if it is a heading")
		}
		for i := first + 1; i < len(rows) && rows[i].Number <= bottom; i++ {
			row := &rows[i]
			row.noteFirstReading(column, row.cell(column))
			row.Cells = append(row.Cells, make([]string, max(0, left-len(row.Cells)))...)
			row.Cells[column] = rows[first].cell(column)
		}
	}
	return nil
}

// joinsColumns reports whether the columns from start up to end hold a param's and another that has a header.
func (s *sheet) joinsColumns(start, end int) bool {
	named := slices.DeleteFunc(slices.Collect(maps.Keys(s.header.names)), func(i int) bool {
		return i < start || i >= end || isBlank(s.header.names[i])
	})
	return len(named) > 1 && slices.ContainsFunc(named, func(i int) bool { return s.paramAt(i) != nil })
}
