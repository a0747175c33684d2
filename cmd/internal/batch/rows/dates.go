package rows

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"jev/internal/fault"
	"jev/observe"
)

var (
	timeOfDay = regexp.MustCompile(`,?[t ]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?( ?z| ?[+-]\d\d:?\d\d)?$`)
	weekday   = regexp.MustCompile(`^(mon|tue|wed|thu|fri|sat|sun)[a-z]*`)
	ordinal   = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b(?: of\b)?`)
	dateParts = regexp.MustCompile(`\d+|[a-z]+`)
	yearLast  = regexp.MustCompile(`^(\d\d?) (\d\d?) (\d{4})$`)
	shortYear = regexp.MustCompile(`^(\d\d?|[a-z]+) (\d\d?|[a-z]+) \d\d$`)
)

// isoDate spells a date as a date field takes it. It never guesses which part is the day.
func isoDate(text, order string) (string, *fault.Error) {
	folded := ordinal.ReplaceAllString(weekday.ReplaceAllString(timeOfDay.ReplaceAllString(observe.Fold(text), ""), ""), "$1")
	plain := strings.Replace(strings.Join(dateParts.FindAllString(folded, -1), " "), "sept ", "sep ", 1)
	layouts := []string{"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2"}
	if parts := yearLast.FindStringSubmatch(plain); parts != nil {
		first, _ := strconv.Atoi(parts[1])
		second, _ := strconv.Atoi(parts[2])
		switch {
		case order == "mdy", order == "" && second > 12:
			layouts = []string{"1 2 2006"}
		// Dots are used only where the day comes first.
		case order == "dmy", first > 12, first == second, strings.Contains(folded, "."):
			layouts = []string{"2 1 2006"}
		default:
			return "", fault.New(fault.BadInput, "the date %q is ambiguous: the day or the month may come first", text).
				WithHint("add --dates dmy or --dates mdy, or write dates as YYYY-MM-DD")
		}
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, plain); err == nil {
			return date.Format(time.DateOnly), nil
		}
	}
	if shortYear.MatchString(plain) {
		return "", fault.New(fault.BadInput, "the date %q is ambiguous: its year has two digits", text).WithHint("write dates as YYYY-MM-DD")
	}
	return "", fault.New(fault.BadInput, "%.40q is not a date", text).WithHint("write dates as YYYY-MM-DD")
}
