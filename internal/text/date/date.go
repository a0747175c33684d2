// Package date reads dates and times of day as people write them, and compares them by value.
package date

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"jev/internal/text/lazy"
)

// Order says which part comes first in a date such as 03/04/2027.
type Order string

// The orders.
const (
	UnknownOrder Order = ""
	DayFirst     Order = "dmy"
	MonthFirst   Order = "mdy"
)

// Why a text was not read.
var (
	ErrNoDate    = errors.New("it is not a date")
	ErrOrder     = errors.New("the day or the month may come first")
	ErrShortYear = errors.New("its year has two digits")
)

// monthNames holds each month in English, German, French and Spanish.
var monthNames = []string{
	"january|januar|janvier|enero|jan", "february|februar|février|febrero|feb", "march|märz|mars|marzo|mar",
	"april|avril|abril|apr", "may|mai|mayo", "june|juni|juin|junio|jun", "july|juli|juillet|julio|jul",
	"august|août|agosto|aug", "september|septembre|septiembre|sept|sep", "october|oktober|octobre|octubre|oct",
	"november|novembre|noviembre|nov", "december|dezember|décembre|diciembre|dec",
}

const (
	dayPart  = `\d{1,2}(?:st|nd|rd|th|er)?`
	yearPart = `\.?,?(?: de)? \d{4}\b`
)

var (
	monthPart = `(?:` + strings.Join(monthNames, "|") + `)\b`
	// Pattern finds dates in running text.
	Pattern = lazy.Compile(`(?i)\b\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{4}年\d{1,2}月(?:\d{1,2}日)?` +
		`|\b\d{1,2}[-/.]\d{1,2}[-/.]\d{4}\b|\b\d{1,2}/\d{1,2}/\d{2}\b|\b(?:19|20)\d\d-(?:0[1-9]|1[0-2])\b` +
		`|\b` + dayPart + `\.?(?: of| de)? ` + monthPart + `(?:` + yearPart + `)?` +
		`|\b` + monthPart + `(?:` + yearPart + `|\.? ` + dayPart + `\b(?:` + yearPart + `)?)`)

	weekday    = lazy.Compile(`^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*`)
	timeSuffix = lazy.Compile(`,?(?:t| | at )(\d\d?:\d\d(?::\d\d)?)(?:\.\d+)?( ?[ap]\.?m\.?)?( ?z| utc| ?[+-]\d\d:?\d\d)?$`)
	compact    = lazy.Compile(`^(\d{4})(\d\d)(\d\d)$`)
	parts      = lazy.Compile(`\d+|\pL+`)
	fillers    = strings.Fields("st nd rd th er of de 年 月 日")
)

// Day is a calendar date. Year or Day is 0 where the text leaves it out.
type Day struct{ Year, Month, Day int }

// Whole reports whether it has a year, a month and a day.
func (d Day) Whole() bool { return d.Year > 0 && d.Day > 0 }

// Format prints the date in a layout of package time, if it has what the layout needs.
func (d Day) Format(layout string) (string, bool) {
	if d.Year == 0 || d.Day == 0 && strings.Contains(layout, "02") {
		return "", false
	}
	return d.time().Format(layout), true
}

func (d Day) time() time.Time {
	return time.Date(d.Year, time.Month(d.Month), max(1, d.Day), 0, 0, 0, 0, time.UTC)
}

// Parse reads text that is one date, with or without a weekday before it and a time after it.
// It never guesses which part is the day.
func Parse(text string, order Order) (Day, error) {
	text = weekday.ReplaceAllString(timeSuffix.ReplaceAllString(fold(text), ""), "")
	var day Day
	var small []int
	yearFirst := false
	for i, part := range parts.FindAllString(compact.ReplaceAllString(text, "$1-$2-$3"), -1) {
		n, err := strconv.Atoi(part)
		switch {
		case slices.Contains(fillers, part):
		case err != nil && day.Month == 0 && monthOf(part) > 0:
			day.Month = monthOf(part)
		case err == nil && len(part) == 4 && day.Year == 0:
			day.Year, yearFirst = n, i == 0
		case err == nil && len(part) <= 2 && n > 0:
			small = append(small, n)
		default:
			return Day{}, ErrNoDate
		}
	}
	// Dots are used only where the day comes first.
	if order == UnknownOrder && strings.Contains(text, ".") {
		order = DayFirst
	}
	day, err := day.with(small, yearFirst, order)
	if err == nil && int(day.time().Month()) != day.Month {
		return Day{}, ErrNoDate
	}
	return day, err
}

// with places the numbers of one or two digits.
func (d Day) with(small []int, yearFirst bool, order Order) (Day, error) {
	named := d.Month > 0
	switch n := len(small); {
	case d.Year == 0 && (named && n == 2 || !named && n == 3):
		return Day{}, ErrShortYear
	case named && n == 1:
		d.Day = small[0]
	case named && n == 0 && d.Year > 0:
	case named || d.Year == 0:
		return Day{}, ErrNoDate
	case n == 1 && yearFirst:
		d.Month = small[0]
	case n != 2:
		return Day{}, ErrNoDate
	case yearFirst, order == MonthFirst, order == UnknownOrder && small[1] > 12:
		d.Month, d.Day = small[0], small[1]
	case order == DayFirst, small[0] > 12, small[0] == small[1]:
		d.Day, d.Month = small[0], small[1]
	default:
		return Day{}, ErrOrder
	}
	return d, nil
}

func monthOf(word string) int {
	return 1 + slices.IndexFunc(monthNames, func(names string) bool {
		return slices.Contains(strings.Split(names, "|"), word)
	})
}

func fold(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// Compare orders two whole dates as -1, 0 or 1, and by their times of day if both have one.
// It reports false if either is no date, could be two, or is in another time zone than the other.
func Compare(a, b string) (order int, ok bool) {
	left, leftErr := Parse(a, UnknownOrder)
	right, rightErr := Parse(b, UnknownOrder)
	if leftErr != nil || rightErr != nil || !left.Whole() || !right.Whole() {
		return 0, false
	}
	order = left.time().Compare(right.time())
	leftTime, rightTime := timeSuffix.FindStringSubmatch(fold(a)), timeSuffix.FindStringSubmatch(fold(b))
	if leftTime == nil || rightTime == nil {
		return order, true
	}
	leftClock, leftOK := ParseClock(leftTime[1] + leftTime[2])
	rightClock, rightOK := ParseClock(rightTime[1] + rightTime[2])
	return cmp.Or(order, cmp.Compare(leftClock, rightClock)), leftOK && rightOK && leftTime[3] == rightTime[3]
}
