package values

import (
	"slices"
	"strconv"
	"strings"

	"jev/internal/text/amount"
	"jev/internal/text/date"
	"jev/internal/text/lazy"
	"jev/observe"
)

const (
	unitWords         = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
	tensWords         = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
	numberWordPattern = `(?:` + tensWords + `)(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?|` + unitWords
)

var (
	numberWords = lazy.Compile(`^(?:` + numberWordPattern + `)$`)
	colour      = lazy.Compile(`^#[0-9a-fA-F]{6}$`)
)

// For returns what to type into el, or the label of the option to select in it.
// It returns false when el cannot take the value, or could in more than one way.
func (v Value) For(el *observe.Element) (string, bool) {
	field := el.Field
	if field == nil {
		field = &observe.Field{}
	}
	if v.Kind == Secret {
		return v.Text, field.Type != "select"
	}
	switch field.Type {
	case "select":
		return v.option(field.Options)
	case "date":
		return dayAs(v.Text, "2006-01-02")
	case "month":
		return dayAs(v.Text, "2006-01")
	case "time":
		return date.ParseClock(v.Text)
	case "datetime-local":
		written := datePattern.FindString(v.Text)
		day, hasDay := dayAs(written, "2006-01-02")
		clock, hasClock := date.ParseClock(date.ClockPattern.FindString(strings.Replace(v.Text, written, " ", 1)))
		return day + "T" + clock, hasDay && hasClock
	case "number", "range":
		return parseNumber(v.Text)
	case "color":
		return strings.ToLower(v.Text), colour.MatchString(v.Text)
	case "email":
		return v.Text, strings.Contains(v.Text, "@")
	}
	// A stepper that shows "March" takes such words.
	showsWords := letters.MatchString(el.Value) && !digits.MatchString(el.Value)
	if (el.Role == "slider" || el.Role == "spinbutton") && !showsWords || v.Kind == Number && numberWords.MatchString(strings.ToLower(v.Text)) {
		return parseNumber(v.Text)
	}
	if shown := shownFormat.FindString(field.Placeholder + " " + el.Name); shown != "" {
		return v.inFormat(shownLayout(shown))
	}
	return v.Text, true
}

func dayAs(text, layout string) (string, bool) {
	day, ok := ParseDay(text)
	if !ok {
		return "", false
	}
	return day.Format(layout)
}

// inFormat keeps a date that is already written in the field's shape, since
// its author presumably saw the field.
func (v Value) inFormat(layout string) (string, bool) {
	if text, ok := dayAs(v.Text, layout); ok {
		return text, true
	}
	shape := func(text string) string {
		return digits.ReplaceAllStringFunc(text, func(run string) string { return strconv.Itoa(max(2, len(run))) })
	}
	return v.Text, shape(v.Text) == shape(layout)
}

// parseNumber reads text that is one number, in digits or English words.
func parseNumber(text string) (string, bool) {
	// Of two readings the first is the English one, as the goal's own words are.
	if readings := amount.Readings(text); readings != nil && amount.IsBare(text) {
		return readings[0].Plain, true
	}
	text = strings.ToLower(strings.TrimSpace(text))
	if !numberWords.MatchString(text) {
		return "", false
	}
	sum := 0
	for _, word := range letters.FindAllString(text, -1) {
		if tens := slices.Index(strings.Split(tensWords, "|"), word); tens >= 0 {
			sum += 10 * (tens + 2)
		} else {
			sum += slices.Index(strings.Split(unitWords, "|"), word)
		}
	}
	return strconv.Itoa(sum), true
}

// Means reports whether label says the same as the value, as "19:30" does for "7:30 pm".
func (v Value) Means(label string) bool {
	if observe.Normalize(label) == observe.Normalize(v.Text) {
		return true
	}
	for _, parse := range []func(string) (string, bool){date.ParseClock, parseNumber} {
		if mine, ok := parse(v.Text); ok {
			theirs, ok := parse(label)
			return ok && mine == theirs
		}
	}
	mine, ok := ParseDay(v.Text)
	if !ok {
		return false
	}
	theirs, ok := ParseDay(datePattern.FindString(label))
	sameYear := mine.Year == theirs.Year || mine.Year == 0 || theirs.Year == 0
	return ok && sameYear && mine.Month == theirs.Month && mine.Day == theirs.Day
}

// option picks by the strictest test that any option passes, and only if one alone does.
func (v Value) option(options []observe.Option) (string, bool) {
	number, isNumber := parseNumber(v.Text)
	for _, fits := range []func(observe.Option) bool{
		func(o observe.Option) bool { return o.Label == v.Text },
		func(o observe.Option) bool { return v.Means(o.Label) },
		func(o observe.Option) bool { return isNumber && strings.HasPrefix(o.Label, number+" ") },
		// A numeric value attribute is usually a database id.
		func(o observe.Option) bool { return !isNumber && o.Value != "" && strings.EqualFold(o.Value, v.Text) },
	} {
		var labels []string
		for _, o := range options {
			if !o.Disabled && fits(o) {
				labels = append(labels, o.Label)
			}
		}
		if len(labels) > 0 {
			return labels[0], len(labels) == 1
		}
	}
	return "", false
}
