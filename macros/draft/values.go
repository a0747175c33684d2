package draft

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/internal/placeholder"
	"jev/internal/text/lazy"
	"jev/observe"
)

func placeholderOf(name string) string { return "{{" + name + "}}" }

// knownValues turns the values of params back into their placeholders.
type knownValues struct {
	values map[string]string
	// names go from the longest value to the shortest, so "New York City" wins over "York".
	names []string
}

func newKnownValues(values map[string]string) knownValues {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(name string) bool { return strings.TrimSpace(values[name]) == "" })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(values[b]), len(values[a])) })
	return knownValues{values, names}
}

// only keeps the params that keep accepts.
func (b knownValues) only(keep func(name string) bool) knownValues {
	return knownValues{b.values, slices.DeleteFunc(slices.Clone(b.names), func(name string) bool { return !keep(name) })}
}

// slight reports whether a value is so short that it turns up by chance.
func slight(value string) bool { return utf8.RuneCountInString(value) < 3 }

// whole returns the params whose value is all of text.
func (b knownValues) whole(text string) []string {
	return b.only(func(name string) bool { return text == b.values[name] || text == placeholderOf(name) }).names
}

// in replaces each value that stands in text as whole words.
func (b knownValues) in(text string) string { return b.replace(text, sameCase) }

// inPageText also replaces a value that the page shows in another letter case, unless it is one ordinary word among others.
func (b knownValues) inPageText(text string) string { return b.replace(text, pageCase) }

// casing says when a value counts in another letter case.
type casing int

const (
	sameCase casing = iota
	pageCase
	anyCase
)

var anyPlaceholder = lazy.Compile(`\{\{[^{}]*\}\}`)

// outsidePlaceholders changes the text between placeholders.
func outsidePlaceholders(text string, change func(string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range anyPlaceholder.FindAllStringIndex(text, -1) {
		if placeholder.Names(text[at[0]:at[1]]) != nil {
			out.WriteString(change(text[done:at[0]]) + text[at[0]:at[1]])
			done = at[1]
		}
	}
	return out.String() + change(text[done:])
}

func (b knownValues) replace(text string, letters casing) string {
	for _, name := range b.names {
		value := b.values[name]
		if text == value || letters != sameCase && observe.Normalize(text) == observe.Normalize(value) {
			return placeholderOf(name)
		}
		if !strings.Contains(strings.ToLower(text), strings.ToLower(value)) {
			continue
		}
		pattern := regexp.QuoteMeta(value)
		if letters == anyCase || letters == pageCase && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }) {
			pattern = "(?i)" + pattern
		}
		// A value that is not UTF-8 cannot be compiled, and cannot be in the text.
		if occurs, err := regexp.Compile(pattern); err == nil {
			text = replaceWords(text, occurs, placeholderOf(name))
		}
	}
	return text
}

func replaceWords(text string, occurs *regexp.Regexp, with string) string {
	taken := anyPlaceholder.FindAllStringIndex(text, -1)
	for _, at := range slices.Backward(occurs.FindAllStringIndex(text, -1)) {
		inPlaceholder := slices.ContainsFunc(taken, func(span []int) bool { return at[0] < span[1] && span[0] < at[1] })
		if !inPlaceholder && standsAlone(text, at[0], at[1]) {
			text = text[:at[0]] + with + text[at[1]:]
		}
	}
	return text
}

var (
	wordBefore = lazy.Compile(`(?:[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Hangul}\pN][-_.@]?)$`)
	wordAfter  = lazy.Compile(`^(?:[-_.@]?[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Hangul}\pN])`)
	inFigure   = lazy.Compile(`\d[,:/]\x00\d|\d\x00[,:/]\d`)
)

// standsAlone is false for "Ann" in "Anna" and in "ann@example.org", and for "200" in "1,200".
func standsAlone(text string, from, to int) bool {
	before, value, after := text[max(0, from-8):from], text[from:to], text[to:min(len(text), to+8)]
	return (!wordBefore.MatchString(before) || !wordAfter.MatchString(value)) &&
		(!wordAfter.MatchString(after) || !wordBefore.MatchString(value)) &&
		!inFigure.MatchString(before+"\x00"+value[:1]) && !inFigure.MatchString(value[len(value)-1:]+"\x00"+after)
}

var (
	origin  = lazy.Compile(`^[a-zA-Z][\w+.-]*://[^/?#]*`)
	urlPart = lazy.Compile(`[^/?#&=]+=?`)
)

// inURL replaces a value that is the start of an address, a part of its path
// or a value in its query. A port or a host that happens to equal one stays.
func (b knownValues) inURL(address string) string {
	head := origin.FindString(address)
	rest := address[len(head):]
	for _, name := range b.names {
		value := b.values[name]
		if tail, ok := strings.CutPrefix(address, value); ok && origin.MatchString(value) &&
			(tail == "" || strings.HasSuffix(value, "/") || strings.ContainsAny(tail[:1], "/?#")) {
			head, rest = placeholderOf(name), tail
			break
		}
		if strings.Contains(value, "/") && !origin.MatchString(value) {
			rest = strings.Replace(rest, "/"+value, "/"+placeholderOf(name), 1)
		}
	}
	return head + urlPart.ReplaceAllStringFunc(rest, func(part string) string {
		for _, unescape := range []func(string) (string, error){url.PathUnescape, url.QueryUnescape} {
			if plain, err := unescape(part); err == nil && len(b.whole(plain)) > 0 {
				return placeholderOf(b.whole(plain)[0])
			}
		}
		return part
	})
}

// nameAfter makes a param's name from a field's, unlike any that is taken.
func nameAfter(field, fallback string, taken func(string) bool) string {
	words := strings.FieldsFunc(strings.ReplaceAll(observe.Fold(field), "e-mail", "email"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	base := strings.Join(words[:min(len(words), 4)], "_")
	if !placeholder.ValidName(base) {
		base = fallback
	}
	name := base
	for n := 2; taken(name); n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}

func mapEach(texts []string, change func(string) string) []string {
	var mapped []string
	for _, text := range texts {
		mapped = append(mapped, change(text))
	}
	return mapped
}
