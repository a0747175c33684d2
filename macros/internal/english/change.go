package english

import (
	"slices"
	"strings"

	"jev/internal/text/amount"
	"jev/internal/text/lazy"
	"jev/observe"
)

// Change is how a heading or a question differs from the recorded one.
type Change int

// From the least to the greatest.
const (
	Unchanged Change = iota
	// Extended has gained or lost ordinary words, but not both, or has other endings.
	Extended
	// Rewritten has other ordinary words.
	Rewritten
	// Contrary names another of its kind, as "Billing address" does for "Home
	// address", or has gained or lost a number, a negation or a grave word.
	Contrary
)

// Changed compares two headings or questions.
func Changed(recorded, live string) Change {
	then, now := content(recorded), content(live)
	lost, gained := missing(then, now), missing(now, then)
	switch {
	case slices.Equal(slices.Sorted(slices.Values(then)), slices.Sorted(slices.Values(now))):
		return Unchanged
	case slices.ContainsFunc(lost, weighs) || slices.ContainsFunc(gained, weighs):
		return Contrary
	case len(then) > 0 && len(now) > 0 && (len(lost) == 0 || len(gained) == 0),
		observe.ContainsWords(observe.Fold(live), observe.Normalize(recorded)), observe.ContainsWords(observe.Fold(recorded), observe.Normalize(live)):
		return Extended
	case len(then) > 0 && len(now) > 0 && then[len(then)-1] == now[len(now)-1]:
		return Contrary
	}
	return Rewritten
}

var sentenceEnd = lazy.Compile(`(?:\?|\pL{4}[.!]) `)

// content returns the words of the first sentence that say what it is about.
func content(text string) []string {
	if end := sentenceEnd.FindStringIndex(text); end != nil {
		text = text[:end[1]]
	}
	if status := observe.Normalize(text); statuses[status] {
		return []string{status}
	}
	all := meaning(Steady(text), false)
	if outcome.MatchString(observe.Normalize(text)) {
		all = slices.DeleteFunc(all, number.MatchString)
	}
	return slices.DeleteFunc(all, func(word string) bool { return idle[word] })
}

// missing returns the words of a that b lacks.
func missing(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return hasStem(b, word) })
}

// Opposed reports whether two headings that name changing things are still
// at odds: they share a word, and differ in a negation or a grave word.
func Opposed(recorded, live string) bool {
	then, now := content(recorded), content(live)
	lost := missing(then, now)
	return len(lost) < len(then) &&
		slices.ContainsFunc(append(lost, missing(now, then)...), func(word string) bool { return grave[word] || qualifiers[word] })
}

// Turned returns a live sentence that is a recorded one with a negation or a grave word changed.
func Turned(recorded, live []string) string {
	for _, was := range recorded {
		if slices.Contains(live, was) || len(strings.Fields(was)) < 3 {
			continue
		}
		for _, now := range live {
			if then := content(was); !slices.Contains(recorded, now) && 2*len(missing(then, content(now))) <= len(then) && Opposed(was, now) {
				return now
			}
		}
	}
	return ""
}

// SameVerb reports whether two questions begin alike.
func SameVerb(recorded, live string) bool {
	then, now := content(recorded), content(live)
	return len(then) == 0 || len(now) > 0 && then[0] == now[0]
}

// Replaced returns a recorded text whose code, number or, if names count,
// proper name has given way to another, and the live text that holds the other.
func Replaced(recorded, live []string, names bool) (was, is string) {
	thenCodes, thenNames := subjectsNotIn(recorded, live)
	nowCodes, nowNames := subjectsNotIn(live, recorded)
	switch {
	case thenCodes != "" && nowCodes != "":
		return thenCodes, nowCodes
	case names && thenNames != "" && nowNames != "":
		return thenNames, nowNames
	}
	return "", ""
}

// subjectsNotIn returns the first of texts with a code, and the first with a name, that others lack.
func subjectsNotIn(texts, others []string) (withCode, withName string) {
	other := observe.Fold(strings.Join(others, " | "))
	absent := func(subject string) bool { return !observe.ContainsWords(other, subject) }
	for _, text := range texts {
		if slices.Contains(others, text) {
			continue
		}
		codes, names := subjects(text)
		if withCode == "" && slices.ContainsFunc(codes, absent) {
			withCode = text
		}
		if withName == "" && slices.ContainsFunc(names, absent) {
			withName = text
		}
	}
	return withCode, withName
}

var free = lazy.Compile(`\b(?:free|no (?:charge|cost))\b`)

// NowCosts reports whether what was called free has a price instead.
func NowCosts(recorded, live []string) bool {
	then, now := observe.Fold(strings.Join(recorded, " ")), observe.Fold(strings.Join(live, " "))
	return free.MatchString(then) && !free.MatchString(now) && amount.HasMoney(now)
}

var tally = lazy.Compile(amount.Money.String() + `|\b\d+ \pL+`)

// Raised returns what a question now puts at stake that the recorded one did
// not: a grave word, a negation, or, if figures count, another amount.
func Raised(recorded, live []string, figures bool) string {
	then, now := strings.Join(recorded, " "), strings.Join(live, " ")
	for _, word := range missing(words(now), words(then)) {
		if grave[word] || qualifiers[word] {
			return word
		}
	}
	timeless := moment.ReplaceAllString(relativeTime.ReplaceAllString(observe.Fold(now), " "), " ")
	for _, figure := range tally.FindAllString(timeless, -1) {
		if figure = strings.TrimRight(figure, ".,"); figures && !observe.ContainsWords(observe.Fold(then), figure) {
			return figure
		}
	}
	return ""
}
