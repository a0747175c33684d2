package values

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// monthNames holds each month in English, German, French and Spanish.
var monthNames = []string{
	"january|januar|janvier|enero|jan", "february|februar|février|febrero|feb", "march|märz|mars|marzo|mar",
	"april|avril|abril|apr", "may|mai|mayo", "june|juni|juin|junio|jun", "july|juli|juillet|julio|jul",
	"august|août|agosto|aug", "september|septembre|septiembre|sept|sep", "october|oktober|octobre|octubre|oct",
	"november|novembre|noviembre|nov", "december|dezember|décembre|diciembre|dec",
}

var (
	monthPattern = `(?:` + strings.Join(monthNames, "|") + `)\b`
	dayPattern   = `\d{1,2}(?:st|nd|rd|th|er)?`
	yearPattern  = `\.?,?(?: de)? \d{4}\b`
	datePattern  = regexp.MustCompile(`(?i)\b\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{4}年\d{1,2}月(?:\d{1,2}日)?` +
		`|\b\d{1,2}[-/.]\d{1,2}[-/.]\d{4}\b|\b\d{1,2}/\d{1,2}/\d{2}\b|\b(?:19|20)\d\d-(?:0[1-9]|1[0-2])\b` +
		`|\b` + dayPattern + `\.?(?: of| de)? ` + monthPattern + `(?:` + yearPattern + `)?` +
		`|\b` + monthPattern + `(?:` + yearPattern + `|\.? ` + dayPattern + `\b(?:` + yearPattern + `)?)` +
		`|\b(?:today|tomorrow|yesterday)\b`)
	timePattern = regexp.MustCompile(`(?i)\b(\d{1,2})(?:[:.](\d\d))?\s?([ap])(?:m\b|\.m\.?)|(\d{1,2})[:h](\d\d)(?::\d\d)?\b|\b(?:noon|midday|midnight)\b`)
	digits      = regexp.MustCompile(`\d+`)
	letters     = regexp.MustCompile(`\pL+`)
	// shownFormat is a date format as a placeholder or label shows it, such as dd/mm/yyyy or TT.MM.JJJJ.
	shownFormat = regexp.MustCompile(`(?i)\b(?:dd|tt|jj|mm|yyyy|aaaa|jjjj)(?: ?[-/.] ?(?:dd|tt|mm|yyyy|aaaa|jjjj|jj|yy)){1,2}\b`)
)

// Day is a calendar date. Year or Day is 0 where the text leaves it out.
type Day struct{ Year, Month, Day int }

// ParseDay reads text that is one date. It refuses 03/04/2027, which has two readings.
func ParseDay(text string) (Day, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" || datePattern.FindString(text) != text {
		return Day{}, false
	}
	if ahead := slices.Index([]string{"yesterday", "today", "tomorrow"}, text); ahead >= 0 {
		year, month, day := time.Now().AddDate(0, 0, ahead-1).Date()
		return Day{year, int(month), day}, true
	}
	var d Day
	var small []int
	for _, part := range digits.FindAllString(text, -1) {
		if n, _ := strconv.Atoi(part); len(part) == 4 {
			d.Year = n
		} else {
			small = append(small, n)
		}
	}
	for _, word := range letters.FindAllString(text, -1) {
		d.Month = max(d.Month, monthOf(word))
	}
	small = append(small, 0, 0)
	first, second := small[0], small[1]
	switch {
	case d.Month > 0:
		d.Day = first
	case d.Year == 0:
		return Day{}, false
	case strings.HasPrefix(text, strconv.Itoa(d.Year)), second > 12, first == second:
		d.Month, d.Day = first, second
	case first > 12, strings.Contains(text, "."):
		d.Day, d.Month = first, second
	default:
		return Day{}, false
	}
	return d, d.Month >= 1 && int(d.time().Month()) == d.Month
}

func monthOf(word string) int {
	return 1 + slices.IndexFunc(monthNames, func(names string) bool { return slices.Contains(strings.Split(names, "|"), word) })
}

func (d Day) time() time.Time {
	return time.Date(d.Year, time.Month(d.Month), max(1, d.Day), 0, 0, 0, 0, time.UTC)
}

// format prints the date in a layout of package time, if it has what the layout needs.
func (d Day) format(layout string) (string, bool) {
	if d.Year == 0 || d.Day == 0 && strings.Contains(layout, "02") {
		return "", false
	}
	return d.time().Format(layout), true
}

func shownLayout(shown string) string {
	return strings.NewReplacer("yyyy", "2006", "aaaa", "2006", "jjjj", "2006", "yy", "06",
		"mm", "01", "dd", "02", "tt", "02", "jj", "02", " ", "").Replace(strings.ToLower(shown))
}

// parseClock reads text that is one time of day, and returns it as 15:04.
func parseClock(text string) (string, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	m := timePattern.FindStringSubmatch(text)
	switch {
	case m == nil || m[0] != text:
		return "", false
	case text == "midnight":
		return "00:00", true
	case text == "noon" || text == "midday":
		return "12:00", true
	}
	hour, _ := strconv.Atoi(m[1] + m[4])
	minute, _ := strconv.Atoi(m[2] + m[5])
	if m[3] != "" && hour <= 12 {
		hour %= 12
		if m[3] == "p" {
			hour += 12
		}
	}
	return fmt.Sprintf("%02d:%02d", hour, minute), hour < 24 && minute < 60
}
