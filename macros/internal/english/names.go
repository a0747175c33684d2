// Package english judges whether two texts of a page mean the same. Its word
// lists are English; in other languages a changed word is a changed meaning.
package english

import (
	"slices"
	"strings"
	"unicode"

	"jev/internal/text/lazy"
	"jev/internal/text/stem"
	"jev/observe"
)

// Likeness is how near a control's name is to a recorded one.
type Likeness int

// From the farthest to the nearest.
const (
	Unlike Likeness = iota
	Reworded
	// Recounted names differ only in a counter or a relative time.
	Recounted
	Same
)

// Name is a recorded name, ready to be compared with many.
type Name struct {
	text, normal, uncounted string
	words                   []string
	field                   bool
	topic                   []string
}

// NewName prepares the name of a field or of another control, which stood under the headings.
func NewName(text string, field bool, headings []string) Name {
	normal := observe.Normalize(text)
	name := Name{text: text, normal: normal, uncounted: uncounted(normal), field: field}
	name.words, name.topic = meaning(name.uncounted, field), words(strings.Join(headings, " "))
	return name
}

// Compare judges the name that a control has now.
func (n Name) Compare(live string) Likeness {
	if live == n.text {
		return Same
	}
	normal := observe.Normalize(live)
	bare := uncounted(normal)
	likeness := Unlike
	switch now := meaning(bare, n.field); {
	case normal == n.normal:
		likeness = Same
	case bare == n.uncounted && bare != normal && bare != n.normal:
		likeness = Recounted
	case len(now) > 0 && (n.sameWords(now) || n.namesTopic(n.words, now) || n.namesTopic(now, n.words)):
		likeness = Reworded
	}
	if likeness != Unlike && symbolsClash(n.text, live) {
		return Unlike
	}
	return likeness
}

// sameWords lets a field's name be plural. To a button, "files" is more than "file".
func (n Name) sameWords(now []string) bool {
	return slices.EqualFunc(n.words, now, func(a, b string) bool { return a == b || n.field && (a == b+"s" || b == a+"s") && !weighs(a) })
}

// namesTopic reports whether long is a plain verb plus what the page is about: "Save profile" under "Profile".
func (n Name) namesTopic(short, long []string) bool {
	if n.field || len(short) != 1 || len(long) < 2 || short[0] != long[0] || !plainVerbs[short[0]] {
		return false
	}
	return !slices.ContainsFunc(long[1:], func(word string) bool { return weighs(word) || !plainObjects[word] && !hasStem(n.topic, word) })
}

// symbolsClash tells "Move ↑" from "Move ↓", which Normalize makes equal.
func symbolsClash(a, b string) bool {
	symbols := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.Is(unicode.So, r) || r >= '←' && r <= '⇿' || strings.ContainsRune("›»‹«", r) {
				return r
			}
			return -1
		}, text)
	}
	a, b = symbols(a), symbols(b)
	return a != "" && b != "" && a != b
}

const count = `\d{1,3}\+?`

var (
	counters = lazy.Compile(`[(\[]` + count + `(?: (?:new|unread|items?|open|pending|results?))?[)\]]` +
		`|\b` + count + ` (?:new|unread)\b`)
	badge = lazy.Compile(`^((?:\pL+ )?(?:inbox|cart|basket|bag|notifications|messages|alerts|issues|requests|comments|drafts|tasks|orders|reviews))` +
		`[,:]? ?` + count + `(?: items?)?$`)
	aside = lazy.Compile(`\((?:optional|required|opens in (?:a )?new (?:tab|window)|(?:ctrl|cmd|alt|⌘) ?\+? ?\w+)\)`)
)

// uncounted drops counters and relative times from a normalized name. The
// count in "Delete (3)" says how much is at stake, so it stays.
func uncounted(name string) string {
	if !strings.ContainsAny(name, "0123456789") && !relativeTime.MatchString(name) || slices.ContainsFunc(words(name), isGrave) {
		return name
	}
	bare := badge.ReplaceAllString(counters.ReplaceAllString(name, " "), "$1")
	if timeless := relativeTime.ReplaceAllString(bare, " "); len(words(timeless)) > 1 && strings.Contains(bare, " ago") {
		bare = timeless
	}
	if bare = strings.Trim(strings.Join(strings.Fields(bare), " "), " ,:-·"); bare != "" {
		return bare
	}
	return name
}

// meaning reduces a normalized name to the words that carry its sense.
func meaning(name string, field bool) []string {
	all := words(aside.ReplaceAllString(name, " "))
	var kept []string
	for i, word := range all {
		last := i == len(all)-1
		switch {
		case articles[word] && !last, word == "please":
		case (word == "my" || word == "your") && !last && (field || i > 0):
		case (word == "now" || word == "here") && last && i > 0:
		case word == "enter" && field && i == 0 && !last, word == "required" && field && last && i > 0:
		case word == "+" && i == 0 && !last && (all[1] == "add" || all[1] == "new" || all[1] == "create"):
		default:
			kept = append(kept, word)
		}
	}
	text := " " + strings.Join(kept, " ") + " "
	for _, pair := range spellings {
		text = strings.ReplaceAll(text, " "+pair[0]+" ", " "+pair[1]+" ")
	}
	if same, ok := wholeNames[strings.TrimSpace(text)]; ok {
		text = same
	}
	return strings.Fields(text)
}

// words splits folded text, keeping the signs that are part of a word: "$49", "c++", "t-204".
func words(text string) []string {
	var all []string
	for word := range strings.FieldsSeq(observe.Fold(text)) {
		if word = strings.Trim(word, `,.:;!?()[]"'*…·|`); word != "" {
			all = append(all, word)
		}
	}
	return all
}

// hasStem reports whether one of all is word, give or take an ending.
func hasStem(all []string, word string) bool {
	return slices.ContainsFunc(all, func(other string) bool { return stem.Of(other) == stem.Of(word) })
}

// SharedLetters counts the letters of the words of wanted that text has too.
func SharedLetters(wanted, text string) int {
	text, letters := strings.ToLower(text), 0
	for _, word := range words(wanted) {
		if len(word) > 2 && !idle[word] && strings.Contains(text, word) {
			letters += len(word)
		}
	}
	return letters
}
