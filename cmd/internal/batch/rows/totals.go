package rows

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"jev/internal/fault"
	"jev/internal/text/amount"
	"jev/internal/text/lazy"
)

const totalWord = `(?i)^(grand |sub-? ?)?(total[est]?|totaal|sum|suma|summa|(zwischen|gesamt)?summe|gesamt|合計|合计|итого)`

var (
	totalLabel  = lazy.Compile(totalWord + `\s*:?$`)
	totalPhrase = lazy.Compile(totalWord + `([\s:]|$)`)
)

func totalRow(number int) error {
	return fault.New(fault.BadInput, "row %d is a total of the rows above it", number).
		WithHint("delete it; if it is a row to enter, move it to the top")
}

// checkTotals finds a total that has no formula to show for it. A firm may be called Total, and a number may
// happen to be the sum of those before it, so it takes two signs.
func (t *Table) checkTotals() error {
	sectionStart := 0
	for i, row := range t.Rows {
		if i == 0 || row.Skipped {
			continue
		}
		label := row.Cells[slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" })]
		last := i == len(t.Rows)-1
		switch {
		case last && totalLabel.MatchString(label):
			return totalRow(row.Number)
		case last && i > 1 && leavesGap(row, t.Rows[:i]) && sums(row, t.Rows[:i]):
			return totalRow(row.Number)
		case !totalPhrase.MatchString(label):
		case sums(row, t.Rows[sectionStart:i]):
			return totalRow(row.Number)
		default:
			sectionStart = i + 1
		}
	}
	return nil
}

// checkUnits finds a second line of the header, such as "kg" or "$": it has gaps, and words above columns of numbers.
func (t *Table) checkUnits() error {
	if len(t.Rows) < 3 || t.Rows[0].Skipped || strings.ContainsAny(strings.Join(t.Rows[0].Cells, ""), "0123456789") {
		return nil
	}
	first, below := t.Rows[0], t.Rows[1:]
	for i, cell := range first.Cells {
		allNumbers := !slices.ContainsFunc(below, func(row Row) bool { return !amount.IsBare(row.Cells[i]) })
		if cell != "" && allNumbers && leavesGap(first, below) {
			return fault.New(fault.BadInput, "row %d looks like the units of the header, and not like a row", first.Number).
				WithHint("delete it; if it is a row to enter, move it down")
		}
	}
	return nil
}

// leavesGap reports whether the row is empty in a column that all of the others fill.
func leavesGap(row Row, others []Row) bool {
	for i, cell := range row.Cells {
		if cell == "" && !slices.ContainsFunc(others, func(other Row) bool { return other.Cells[i] == "" }) {
			return true
		}
	}
	return false
}

// sums reports whether the row has numbers, and each is the sum of its column.
func sums(row Row, above []Row) bool {
	found := false
	for i, cell := range row.Cells {
		total := numberIn(cell)
		if total == 0 {
			continue
		}
		for _, other := range above {
			total -= numberIn(other.Cells[i])
		}
		if math.Abs(total) > 0.005 {
			return false
		}
		found = true
	}
	return found
}

// numberIn is 0 for a cell that is no number.
func numberIn(cell string) float64 {
	readings := amount.Readings(cell)
	if len(readings) == 0 || !amount.IsBare(cell) {
		return 0
	}
	value, _ := strconv.ParseFloat(readings[0].Plain, 64)
	return value
}
