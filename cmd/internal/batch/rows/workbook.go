package rows

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"jev/internal/fault"
)

// maxWorkbookBytes bounds a workbook once unpacked.
const maxWorkbookBytes = 2 << 30

func (f File) readWorkbook(emit func(Row) error) error {
	book, err := excelize.OpenFile(f.Path, excelize.Options{UnzipSizeLimit: maxWorkbookBytes, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		return fmt.Errorf("it cannot be read as a workbook: %w", err)
	}
	defer book.Close()
	sheet, h, err := f.findSheet(book)
	if err != nil {
		return err
	}
	var dates []int
	for _, column := range f.Columns {
		if i, has := h.at[column.Name]; has && column.Date {
			dates = append(dates, i)
		}
	}
	return f.readTable(h, sheetRecords(book, sheet, dates), emit)
}

func (f File) findSheet(book *excelize.File) (sheet string, best header, err error) {
	sheets := slices.DeleteFunc(book.GetSheetList(), func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		return f.Sheet == "" && !visible || f.Sheet != "" && !strings.EqualFold(name, f.Sheet)
	})
	if len(sheets) == 0 {
		return "", best, fault.New(fault.BadInput, "it has no sheet %q", f.Sheet).WithHint("its sheets are %q", book.GetSheetList())
	}
	for _, name := range sheets {
		h, err := f.findHeader(sheetRecords(book, name, nil))
		if err != nil {
			return "", best, err
		}
		if f.check(h) == nil && f.check(best) == nil {
			return "", best, fault.New(fault.BadInput, "the sheets %q and %q both have the columns", sheet, name).WithHint("choose one with --sheet")
		}
		if h.better(best) {
			sheet, best = name, h
		}
	}
	return sheet, best, f.check(best)
}

var scientific = regexp.MustCompile(`^-?\d(\.\d+)?E\+\d+$`)

// sheetRecords yields cells as the spreadsheet shows them, so a format's
// leading zeros survive. A date and a long number are read from what is stored.
func sheetRecords(book *excelize.File, sheet string, dates []int) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		shown, shownErr := book.Rows(sheet)
		stored, storedErr := book.Rows(sheet)
		properties, propertiesErr := book.GetWorkbookProps()
		if err := errors.Join(shownErr, storedErr, propertiesErr); err != nil {
			yield(record{}, err)
			return
		}
		defer shown.Close()
		defer stored.Close()
		for number := 1; shown.Next() && stored.Next(); number++ {
			cells, shownErr := shown.Columns()
			raw, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
			for i := range min(len(cells), len(raw)) {
				value, err := strconv.ParseFloat(raw[i], 64)
				switch {
				case err != nil || cells[i] == raw[i] && !scientific.MatchString(raw[i]):
				case slices.Contains(dates, i):
					if date, err := excelize.ExcelDateToTime(value, properties.Date1904 != nil && *properties.Date1904); err == nil {
						cells[i] = date.Format(time.DateOnly)
					}
				case scientific.MatchString(cells[i]) && cells[i] != raw[i]:
					cells[i] = strconv.FormatFloat(value, 'f', -1, 64)
				}
			}
			if !yield(record{number, cells}, errors.Join(shownErr, storedErr)) {
				return
			}
		}
		if err := shown.Error(); err != nil {
			yield(record{}, err)
		}
	}
}
