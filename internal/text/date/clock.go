package date

import (
	"fmt"
	"strconv"

	"jev/internal/text/lazy"
)

// ClockPattern finds times of day in running text.
var ClockPattern = lazy.Compile(`(?i)\b(\d{1,2})(?:[:.](\d\d)(?::\d\d)?)?\s?([ap])(?:m\b|\.m\b\.?)` +
	`|(\d{1,2})[:h](\d\d)(?::\d\d)?\b|\b(?:noon|midday|midnight)\b`)

// ParseClock reads text that is one time of day, and returns it as 15:04.
func ParseClock(text string) (string, bool) {
	text = fold(text)
	m := ClockPattern.FindStringSubmatch(text)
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
