// Package stem reduces English words to a common form, so that "booking" meets "bookings".
package stem

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// Of returns the stem of one lower-case word. A word with a digit is a code, and stays whole.
func Of(word string) string {
	if strings.ContainsFunc(word, unicode.IsDigit) {
		return word
	}
	return english.Stem(strings.TrimSuffix(word, "'s"), true)
}

// All returns the stem of each word of lower-case text. In a script without
// spaces, each character counts as a word.
func All(text string) []string {
	var stems []string
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		if strings.ContainsFunc(word, isUnspaced) {
			stems = append(stems, strings.Split(word, "")...)
		} else {
			stems = append(stems, Of(word))
		}
	}
	return stems
}

func isBreak(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
