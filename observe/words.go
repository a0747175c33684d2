package observe

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var plainPunctuation = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "−", "-")

// Normalize folds what a person would not notice in a name: letter case,
// spacing, full-width forms, and a colon, star, ellipsis or icon at either end.
func Normalize(name string) string {
	folded := Fold(name)
	if trimmed := strings.TrimFunc(folded, isDecoration); trimmed != "" {
		return trimmed
	}
	return folded
}

// Fold lowers text and evens out its spacing and character forms.
func Fold(text string) string { return strings.ToLower(Plain(text)) }

// Letters is Fold with only the letters and digits left.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return r
		}
		return -1
	}, Fold(text))
}

// Plain evens out spacing and character forms, and keeps the letter case.
func Plain(text string) string {
	text = strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, norm.NFKC.String(text))
	return strings.Join(strings.Fields(plainPunctuation.Replace(text)), " ")
}

func isDecoration(r rune) bool {
	isArrow := r >= '←' && r <= '⇿'
	return strings.ContainsRune(" :*.!›»‹«", r) || isArrow || unicode.In(r, unicode.So, unicode.Co)
}

// ContainsWords reports whether part stands in text as whole words, so that
// "Ann Lee" is not in "Ann Leeds" "T-20" is not in "T-20-1", and "5" is
// not in "-5" or "5,000". Both must be folded, or both plain.
func ContainsWords(text, part string) bool {
	if part == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(part)
	last, _ := utf8.DecodeLastRuneInString(part)
	for from := 0; ; {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(part)
		if !runsOn(first, text[:start], true) && !runsOn(last, text[end:], false) {
			return true
		}
		from = start + 1
	}
}

// runsOn reports whether the word that ends in edge goes on into rest.
func runsOn(edge rune, rest string, backward bool) bool {
	next := func() rune {
		if backward {
			r, size := utf8.DecodeLastRuneInString(rest)
			rest = rest[:len(rest)-size]
			return r
		}
		r, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
		return r
	}
	r := next()
	if unicode.IsDigit(edge) && backward && r == '-' {
		return true
	}
	if unicode.IsDigit(edge) && r == ',' {
		return unicode.IsDigit(next())
	}
	if strings.ContainsRune("-_.@", r) {
		r = next()
	}
	return spacedLetter(edge) && spacedLetter(r)
}

// spacedLetter is false for scripts that put no space between words.
func spacedLetter(r rune) bool {
	return isWordRune(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWord(text string) bool { return strings.ContainsFunc(text, isWordRune) }

// Clip shortens text to at most limit characters, marking the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// MatchesGlob reports whether all of text matches a pattern in which * is any
// run of characters and ? is one. Brackets are plain, as they are in addresses and titles.
func MatchesGlob(pattern, text string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	matched, _ := regexp.MatchString("(?s)^"+expression+"$", text)
	return matched
}
