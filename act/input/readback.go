package input

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"jev/internal/text/date"
	"jev/observe"
)

var digitRun = regexp.MustCompile(`\d+`)

// took reports whether a field that was given want, and now holds got, has
// taken it. The field may change case, spacing and punctuation, pad numbers,
// or add a prefix or a unit. Before is what should have been replaced.
func took(want, got, before string) bool {
	if got == want {
		return true
	}
	wanted, held, old := observe.Letters(want), observe.Letters(got), observe.Letters(before)
	if wanted == "" {
		return want == "" && strings.Trim(held, "0") == "" || want != "" && strings.Contains(got, strings.TrimSpace(want))
	}
	if same, judged := sameAmount(want, got); judged {
		return same
	}
	if order, areDates := date.Compare(want, got); areDates && order == 0 {
		return true
	}
	if old != "" && (held == old+wanted || held == wanted+old || held == old && old != wanted) {
		return false
	}
	return strings.Contains(held, wanted) || !strings.ContainsFunc(want, unicode.IsLetter) && slices.Equal(numbersIn(want), numbersIn(got))
}

// isMasked is true of a number that a field hides once it is left.
func isMasked(text string) bool {
	return strings.Contains(text, "•••") || strings.Contains(text, "***")
}

// shows reports whether text is somewhere in what a widget draws.
func shows(drawn, text string) bool {
	return strings.Contains(observe.Letters(drawn), observe.Letters(text))
}

func numbersIn(text string) []string {
	numbers := digitRun.FindAllString(text, -1)
	for i, number := range numbers {
		numbers[i] = strings.TrimLeft(number, "0")
	}
	return numbers
}
