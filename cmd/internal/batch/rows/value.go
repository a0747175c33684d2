package rows

import (
	"errors"
	"fmt"
	"iter"
	"math/big"
	"strings"

	"jev/internal/text/amount"
	"jev/internal/text/date"
	"jev/internal/text/lazy"
)

var seconds = lazy.Compile(`:\d\d:(0[1-9]|[1-5]\d)(\.\d*[1-9])?`)

// ByValue spells a cell so that a number or a date comes out the same however a spreadsheet has saved it.
func ByValue(cell string, order date.Order) string {
	if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
		return strings.ToLower(cell)
	}
	if !strings.ContainsAny(cell, "0123456789") {
		return cell
	}
	if readings := amount.Readings(cell); len(readings) > 0 && amount.IsBare(cell) {
		if value, ok := new(big.Rat).SetString(readings[0].Plain); ok {
			return fmt.Sprint("number ", value, readings[0].Currency, strings.Count(cell, "%"))
		}
	}
	kind := "date"
	day, err := date.Parse(cell, order)
	if errors.Is(err, date.ErrOrder) {
		kind = "date in an unknown order"
		day, err = date.Parse(cell, date.MonthFirst)
	}
	if err != nil || !day.Whole() {
		return cell
	}
	clock, timed := date.ParseClock(date.ClockPattern.FindString(strings.Replace(cell, "T", " ", 1)))
	if !timed {
		clock = "00:00"
	}
	return fmt.Sprint(kind, day, clock, seconds.FindString(cell))
}

var yearLast = lazy.Compile(`^\d\d?[/-]\d\d?[/-]\d{4}\b`)

// DateOrder returns the order that the cells' dates prove, as 25/03/2026 does, if they prove just one.
func DateOrder(cells iter.Seq[string]) date.Order {
	proved := date.UnknownOrder
	for cell := range cells {
		if !yearLast.MatchString(cell) {
			continue
		}
		_, notDayFirst := date.Parse(cell, date.DayFirst)
		_, notMonthFirst := date.Parse(cell, date.MonthFirst)
		if (notDayFirst == nil) == (notMonthFirst == nil) {
			continue
		}
		order := date.DayFirst
		if notDayFirst != nil {
			order = date.MonthFirst
		}
		if proved != date.UnknownOrder && proved != order {
			return date.UnknownOrder
		}
		proved = order
	}
	return proved
}
