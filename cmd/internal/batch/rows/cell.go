package rows

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"jev/internal/fault"
	"jev/internal/text/lazy"
)

// cell is one cell of a sheet. Its column counts from 0 and its row from 1.
type cell struct {
	*sheet
	column, row   int
	shown, stored string
	// param is nil in a column that is only copied to the results.
	param *Param
}

func (c cell) address() string {
	address, _ := excelize.CoordinatesToCellName(c.column+1, c.row)
	return address
}

func (c cell) refuse(format string, args ...any) *fault.Error {
	return fault.New(fault.BadInput, "row %d, cell %s: %s", c.row, c.address(), fmt.Sprintf(format, args...))
}

// read returns the text to type.
func (c cell) read() (string, error) {
	_, notNumber := strconv.ParseFloat(c.stored, 64)
	if notNumber != nil && c.stored != "" {
		return c.shown, nil
	}
	kind, kindErr := c.book.GetCellType(c.name, c.address())
	formula, formulaErr := c.book.GetCellFormula(c.name, c.address())
	switch {
	case kindErr != nil || formulaErr != nil:
		return c.shown, errors.Join(kindErr, formulaErr)
	case c.isTotal(formula):
		return c.shown, totalRow(c.row)
	case formula != "" && c.param != nil && c.lacksResult(kind):
		return "", c.refuse("its formula has never been calculated").WithHint("open the file in a spreadsheet and save it")
	case c.stored == "" || kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber:
		return c.shown, nil
	case c.isDate():
		return c.date(), nil
	}
	return c.number()
}

var (
	// As in SUM(B2:B9) or SUBTOTAL(9,B2:B9), and SUBTOTAL(109,Sales[Amount]) below a table.
	columnSum = lazy.Compile(`^=?(?:SUM\(|SUBTOTAL\(\d+,)\$?([A-Z]+)\$?\d+:\$?([A-Z]+)\$?(\d+)\)$`)
	tableSum  = lazy.Compile(`^=?SUBTOTAL\(1\d\d,[^\[]*\[[^@\]]+\]\)$`)
)

// isTotal is true of a formula that adds up cells above it in its own column.
func (c cell) isTotal(formula string) bool {
	parts := columnSum.FindStringSubmatch(formula)
	if parts == nil {
		return tableSum.MatchString(formula)
	}
	own, _ := excelize.ColumnNumberToName(c.column + 1)
	last, _ := strconv.Atoi(parts[3])
	return parts[1] == own && parts[2] == own && last < c.row
}

// lacksResult tells a result that is empty or 0 from the stand-in that a program writes in place of one.
func (c cell) lacksResult(kind excelize.CellType) bool {
	// A merged cell answers with the formula of its first one.
	if value, _ := c.book.GetCellValue(c.name, c.address(), excelize.Options{RawCellValue: true}); value != c.stored {
		return false
	}
	if c.stored == "" && kind != excelize.CellTypeFormula {
		return true
	}
	if c.stored != "" && (c.stored != "0" || !c.uncalculated) {
		return false
	}
	result, err := c.book.CalcCellValue(c.name, c.address(), excelize.Options{RawCellValue: true})
	return err == nil && result != c.stored || err != nil && c.uncalculated
}

var (
	formatLiterals = lazy.Compile(`(?i)"[^"]*"|\[[^\]]*\]|[\\_*].|general`)
	dateCodes      = lazy.Compile(`(?i)[ymdhs]`)
)

func (c cell) isDate() bool {
	id, _ := c.book.GetCellStyle(c.name, c.address())
	format, known := c.formats[id]
	if !known {
		format = c.formatOf(id)
		c.formats[id] = format
	}
	return dateCodes.MatchString(format)
}

// formatOf returns the codes of a style's number format, with "d" standing for any built-in date or time.
func (c cell) formatOf(id int) string {
	style, err := c.book.GetStyle(id)
	if err != nil {
		return ""
	}
	if style.CustomNumFmt != nil {
		return formatLiterals.ReplaceAllString(*style.CustomNumFmt, "")
	}
	// ECMA-376 part 1, 18.8.30.
	for _, ids := range [][2]int{{14, 22}, {27, 36}, {45, 47}, {50, 58}, {71, 81}} {
		if style.NumFmt >= ids[0] && style.NumFmt <= ids[1] {
			return "d"
		}
	}
	return ""
}

// date is the day itself for a date field, whatever the format shows of it.
func (c cell) date() string {
	serial, _ := strconv.ParseFloat(c.stored, 64)
	day, err := excelize.ExcelDateToTime(serial, c.from1904)
	if err != nil || c.param == nil || !c.param.Date {
		return c.shown
	}
	return day.Format(time.DateOnly)
}

func (c cell) number() (string, error) {
	shown, stored, agree := numberTexts(c.shown, c.stored)
	switch {
	case agree || c.file.Numbers == "shown":
		return shown, nil
	case c.file.Numbers == "stored" || c.param == nil:
		return stored, nil
	case c.param.Secret:
		shown, stored = "one number", "another"
	}
	return "", c.refuse("it shows %s and holds %s", shown, stored).WithHint("say which to type: --numbers shown or --numbers stored")
}

var scientific = lazy.Compile(`^-?\d(\.\d+)?E\+\d+$`)

// firstReading is what the first release typed for a cell that is now read as text.
func (c cell) firstReading(text string) string {
	value, err := strconv.ParseFloat(c.stored, 64)
	switch {
	case c.param == nil || c.param.Date:
		return text
	case err == nil && scientific.MatchString(c.shown) && c.shown != c.stored:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return c.shown
}
