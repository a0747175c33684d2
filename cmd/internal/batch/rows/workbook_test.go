package rows

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"jev/internal/fault"
)

const firstSheet = "Sheet1"

// amounts saves a workbook of Ann's 10, Bo's 20 and Cy's 5 in rows 2 to 4, as change leaves it.
func amounts(t *testing.T, change func(*excelize.File) error) File {
	book := excelize.NewFile()
	file := File{Path: filepath.Join(t.TempDir(), "a.xlsx"), Params: []Param{{Name: "name"}, {Name: "amount"}}}
	err := errors.Join(
		book.SetSheetCol(firstSheet, "A1", &[]any{"name", "Ann", "Bo", "Cy"}),
		book.SetSheetCol(firstSheet, "B1", &[]any{"amount", 10, 20, 5}),
		change(book), book.SaveAs(file.Path),
	)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func lastAmount(value any, style excelize.Style) func(*excelize.File) error {
	return func(book *excelize.File) error {
		id, err := book.NewStyle(&style)
		return errors.Join(err, book.SetCellValue(firstSheet, "B4", value), book.SetCellStyle(firstSheet, "B4", "B4", id))
	}
}

func lastFormula(formula string) func(*excelize.File) error {
	return func(book *excelize.File) error {
		return errors.Join(book.SetCellValue(firstSheet, "B4", nil), book.SetCellFormula(firstSheet, "B4", formula))
	}
}

func TestWorkbookCellsGiveTheirValueOrAreNamed(t *testing.T) {
	hidden := func(book *excelize.File) error { return book.SetRowVisible(firstSheet, 4, false) }
	merged := func(book *excelize.File) error { return book.MergeCell(firstSheet, "A3", "A4") }
	rounded := lastAmount(234.56, excelize.Style{NumFmt: 1})
	for name, c := range map[string]struct {
		change          func(*excelize.File) error
		numbers, hidden string
		last, refusal   string
	}{
		"accounting":     {change: lastAmount(-1234.5, excelize.Style{NumFmt: 44}), last: " Cy/-1234.50"},
		"brackets":       {change: lastAmount(-45, excelize.Style{NumFmt: 37}), last: " Cy/-45"},
		"red for minus":  {change: lastAmount(-45, excelize.Style{CustomNumFmt: new("0;[Red]0")}), last: " Cy/-45"},
		"sixteen digits": {change: lastAmount(1234567890123456, excelize.Style{NumFmt: 1}), last: " Cy/1234567890123456"},
		"merged":         {change: merged, last: " Bo/5"},
		"rounded":        {change: rounded, refusal: "--numbers shown"},
		"as shown":       {change: rounded, numbers: "shown", last: " Cy/235"},
		"as stored":      {change: rounded, numbers: "stored", last: " Cy/234.56"},
		"hidden":         {change: hidden, refusal: "--hidden skip"},
		"hidden, skip":   {change: hidden, hidden: "skip"},
		"hidden, run":    {change: hidden, hidden: "run", last: " Cy/5"},
		"error":          {change: lastAmount("#N/A", excelize.Style{}), refusal: "row 4, column amount: it holds the spreadsheet error"},
		"uncalculated":   {change: lastFormula("40+2"), refusal: "cell B4: its formula has never been calculated"},
		"total":          {change: lastFormula("SUM(B2:B3)"), refusal: "row 4 is a total"},
	} {
		file := amounts(t, c.change)
		file.Numbers, file.Hidden = c.numbers, c.hidden
		got, err := read(file)
		if c.refusal == "" && got != "Ann/10 Bo/20"+c.last {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if c.refusal != "" && (err == nil || !strings.Contains(err.Error()+fault.From(err, "").Hint, c.refusal)) {
			t.Errorf("%s: want %q, got %q, %v", name, c.refusal, got, err)
		}
	}
}
