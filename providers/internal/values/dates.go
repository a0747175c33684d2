package values

import (
	"slices"
	"strings"
	"time"

	"jev/internal/text/date"
	"jev/internal/text/lazy"
)

var (
	datePattern = lazy.Compile(date.Pattern.String() + `|\b(?:today|tomorrow|yesterday)\b`)
	digits      = lazy.Compile(`\d+`)
	letters     = lazy.Compile(`\pL+`)
	// shownFormat is a date format as a placeholder or label shows it, such as dd/mm/yyyy or TT.MM.JJJJ.
	shownFormat = lazy.Compile(`(?i)\b(?:dd|tt|jj|mm|yyyy|aaaa|jjjj)(?: ?[-/.] ?(?:dd|tt|mm|yyyy|aaaa|jjjj|jj|yy)){1,2}\b`)
)

// ParseDay reads text that is one date, or a word such as "tomorrow".
func ParseDay(text string) (date.Day, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if ahead := slices.Index([]string{"yesterday", "today", "tomorrow"}, text); ahead >= 0 {
		year, month, day := time.Now().AddDate(0, 0, ahead-1).Date()
		return date.Day{Year: year, Month: int(month), Day: day}, true
	}
	day, err := date.Parse(text, date.UnknownOrder)
	return day, err == nil
}

func shownLayout(shown string) string {
	return strings.NewReplacer("yyyy", "2006", "aaaa", "2006", "jjjj", "2006", "yy", "06",
		"mm", "01", "dd", "02", "tt", "02", "jj", "02", " ", "").Replace(strings.ToLower(shown))
}
