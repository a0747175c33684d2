package english

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/internal/text/amount"
	"jev/internal/text/date"
	"jev/internal/text/lazy"
	"jev/observe"
)

const (
	unit = `(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|mo|months?|y|years?)`
)

var (
	relativeTime = lazy.Compile(`\b(?:(?:about |over |almost )?(?:\d+|an?|a few) ?` + unit + ` ago|in \d+ ` + unit +
		`|just now|moments ago|today|yesterday|tomorrow|last (?:week|month|year))\b`)
	// moment is a date, a time of day or a weekday.
	moment = lazy.Compile(`\b\d{4}-\d\d-\d\dt[\d:.]+z?|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|` +
		date.Pattern.String() + `|` + date.ClockPattern.String())
	measure = lazy.Compile(`[(\[]` + count + `[)\]]|\b\d[\d,.]* ?(?:%|(?:[kmgt]i?b|ms|new|unread|left|open|in stock|\pL{3,}s)\b)|\bv\d+(?:\.\d+)+`)
	figure  = lazy.Compile(`^(?:[-+]?\d{1,3}(?:[,.]\d+)*[k.]?|\d+ ?` + unit + `|now|in progress|(?:in|out of) stock|on hold)$`)
	stamp   = set("updated edited modified created added seen last active at on since ago")
	outcome = lazy.Compile(`\b(?:successfully|thank you|thanks|(?:was|were|been|is) (?:created|saved|added|placed|received|submitted|confirmed))\b` +
		`|^(?:created|saved|added)\b.*\d|\d.*\b(?:created|saved|added|placed|received|submitted|confirmed)$`)

	code       = lazy.Compile(`[^\s@]+@[^\s@]+\.\pL+|#\d+|\b\pL{1,8}[-_]?\d{2,}[\w-]*`)
	number     = lazy.Compile(`\b\d+\b`)
	quoted     = lazy.Compile(`["“«][^"”»]{1,60}["”»]`)
	separators = lazy.Compile(`[,;:?!]\s|\s[-/]\s|[()\[\]|·•"]`)
)

// Steady returns text, folded, without what changes by itself: times, dates,
// counts, amounts and a status. It is empty for a cell that holds nothing else.
func Steady(text string) string {
	folded := observe.Normalize(text)
	steady := relativeTime.ReplaceAllString(folded, "|")
	steady = moment.ReplaceAllString(steady, "|")
	if strings.ContainsAny(steady, "0123456789") {
		steady = measure.ReplaceAllString(amount.ReplaceMoney(steady, "|"), "|")
	}
	var kept []string
	for _, phrase := range Phrases(steady) {
		filler := !slices.ContainsFunc(strings.Fields(phrase), func(word string) bool { return !stamp[word] })
		if !statuses[phrase] && !filler && !figure.MatchString(phrase) {
			kept = append(kept, phrase)
		}
	}
	return strings.Join(kept, " | ")
}

// Core returns the phrases of a cell without its asides about time, status or
// amount. Unlike Steady it keeps dates and bare numbers, which may identify.
func Core(text string) []string {
	return slices.DeleteFunc(Phrases(relativeTime.ReplaceAllString(observe.Normalize(text), "|")), func(phrase string) bool {
		return Steady(phrase) == "" && !moment.MatchString(phrase) && strings.Trim(phrase, "0123456789") != ""
	})
}

// Phrases splits text, folded, at its punctuation.
func Phrases(text string) []string {
	var phrases []string
	for _, phrase := range separators.Split(observe.Normalize(text), -1) {
		if phrase = strings.Trim(phrase, " .,?-"); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// IsDate reports whether text holds a calendar date or a time of day.
func IsDate(text string) bool { return moment.MatchString(observe.Fold(text)) }

// IsProse reports whether text is a sentence rather than a name or a value.
func IsProse(text string) bool {
	n := len(strings.Fields(text))
	return n > 7 || n > 3 && strings.HasSuffix(text, ".")
}

// HasCode reports whether text holds an address or a reference such as T-204.
func HasCode(text string) bool { return code.MatchString(Steady(text)) }

// subjects lists, folded, what text is about: the codes and numbers, and the
// quoted and proper names. A notice that something was made is about nothing,
// since its number is new each time.
func subjects(text string) (codes, names []string) {
	if outcome.MatchString(observe.Normalize(text)) {
		return nil, nil
	}
	steady := Steady(text)
	codes = append(code.FindAllString(steady, -1), number.FindAllString(code.ReplaceAllString(steady, " "), -1)...)
	for _, name := range quoted.FindAllString(text, -1) {
		names = append(names, strings.Join(words(strings.Trim(name, "«»")), " "))
	}
	all := strings.Fields(text)
	for i, word := range all {
		opens := i == 0 || strings.ContainsAny(all[i-1][len(all[i-1])-1:], ".?!")
		if !isCapital(word) || opens && (i+1 == len(all) || !isCapital(all[i+1])) {
			continue
		}
		for _, name := range words(strings.TrimSuffix(observe.Fold(word), "'s")) {
			if !idle[name] && !actionVerbs[name] && strings.Contains(steady, name) {
				names = append(names, name)
			}
		}
	}
	return codes, names
}

func isCapital(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && strings.ContainsFunc(word[size:], unicode.IsLower)
}

// Holds reports whether part stands in text as whole words, and whether a name
// or a number runs on before or after it, as "Smith" does in "Ann Lee Smith".
func Holds(text, part string) (holds, before, after bool) {
	part = observe.Normalize(part)
	if !observe.ContainsWords(observe.Fold(text), part) {
		return false, false, false
	}
	all, size := strings.Fields(text), len(strings.Fields(part))
	runsOn := func(left, right, neighbour string) bool {
		last, _ := utf8.DecodeLastRuneInString(left)
		first, _ := utf8.DecodeRuneInString(right)
		start, _ := utf8.DecodeRuneInString(neighbour)
		return (!unicode.IsPunct(last) || last == '}') && (!unicode.IsPunct(first) || first == '{') &&
			(unicode.IsUpper(start) || unicode.IsDigit(start))
	}
	for i := 0; i+size <= len(all); i++ {
		if end := i + size; strings.Contains(observe.Fold(strings.Join(all[i:end], " ")), part) {
			return true, i > 0 && runsOn(all[i-1], all[i], all[i-1]), end < len(all) && runsOn(all[end-1], all[end], all[end])
		}
	}
	return true, false, false
}

// Alike reports whether two cells could come from one column: both codes, or both not.
func Alike(a, b string) bool { return HasCode(a) == HasCode(b) && IsName(a) == IsName(b) }

// IsName reports whether text holds a proper or quoted name.
func IsName(text string) bool {
	_, names := subjects(text)
	return len(names) > 0
}

var (
	anyNumber = lazy.Compile(`\b\d[\d,.]*\b`)
	// serial is a word and one long number that ends the phrase, as in "Invoice 1041".
	serial = lazy.Compile(`^\D*\pL:? #?\d{3,}(?:$|[,:;.)] ?\D*$| [^\p{Ll}\d]\D*$)`)
)

// WithoutCounts drops the numbers of a text that counts things, such as "0 of 4 selected". Codes stay.
func WithoutCounts(text string) string {
	if serial.MatchString(text) || HasCode(text) {
		return text
	}
	return anyNumber.ReplaceAllString(text, "")
}

// RunsOn reports whether part stands in text only inside a longer name, as "York" does in "York Road".
func RunsOn(text, part string) bool {
	// A sentence's first word has a capital without being a name.
	if first, rest, _ := strings.Cut(text, " "); idle[observe.Fold(first)] || actionVerbs[observe.Fold(first)] && !IsCreating(first) {
		text = rest
	}
	_, before, after := Holds(text, part)
	return before || after
}

var mailAddress = lazy.Compile(`^[^\s@]+@[^\s@]+\.\pL+$`)

// IsMailAddress reports whether text is one e-mail address.
func IsMailAddress(text string) bool { return mailAddress.MatchString(text) }
