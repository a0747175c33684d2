package builtin

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"jev/internal/text/lazy"
	"jev/internal/text/stem"
	"jev/observe"
)

//go:embed words.txt
var wordsFile string

// maxPhrase is the most words in a phrase of words.txt.
const maxPhrase = 5

// A sign is part of its word, so that "C#" is not "C++" and "-5" is not "5".
var wordPattern = lazy.Compile(`[\p{Han}\p{Hiragana}\p{Katakana}]|&|(?:\B-)?\d+(?:[.,:]\d+)+|\B-\d+|` +
	`[^\s\pP\pS\pZ\pC\p{Han}\p{Hiragana}\p{Katakana}]+(?:['’]\pL+)?[+#]*`)

// word is one word of a goal or a label.
type word struct {
	// start and end are its bytes in the text.
	start, end int
	// plain is its folded spelling, and stem what its other forms share.
	plain, stem string
	// root is the verb that it is a form or a slip of ("clicking", "clcik"), or else its spelling.
	root string
	// classes are those of the longest phrase of words.txt that it is part of, and phraseEnd is the index after that.
	classes   []string
	phraseEnd int
}

func (w word) is(classes ...string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(w.classes, class) })
}

type vocabulary struct {
	// classes and synonyms are keyed by a phrase's spelling and by its stems.
	classes  map[string][]string
	synonyms map[string][][]string
	phrases  map[string][][]string
}

var english = sync.OnceValue(func() vocabulary {
	v := vocabulary{classes: map[string][]string{}, synonyms: map[string][][]string{}, phrases: map[string][][]string{}}
	for line := range strings.Lines(wordsFile) {
		class, list, found := strings.Cut(strings.TrimSpace(line), ": ")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		var all [][]string
		for phrase := range strings.SplitSeq(list, ", ") {
			all = append(all, stemsOf(split(phrase)))
			if class != "=" && !strings.HasPrefix(class, "for ") {
				v.classes[phrase] = append(v.classes[phrase], class)
			}
		}
		v.phrases[class] = append(v.phrases[class], all...)
		for _, stems := range all {
			if key := strings.Join(stems, " "); class == "=" {
				v.synonyms[key] = append(v.synonyms[key], all...)
			}
		}
	}
	return v
})

func split(text string) []word {
	var words []word
	for _, at := range wordPattern.FindAllStringIndex(text, -1) {
		words = append(words, newWord(text, at[0], at[1]))
	}
	return words
}

func newWord(text string, start, end int) word {
	plain := strings.Replace(observe.Fold(text[start:end]), "&", "and", 1)
	w := word{start: start, end: end, plain: plain, stem: stem.Of(plain)}
	// "Archived" is a place to go, and "Archive" a thing to do.
	if strings.HasSuffix(plain, "ed") {
		w.stem = plain
	}
	return w
}

// classify gives each word the classes of the longest known phrase that covers it.
func classify(words []word) {
	roots := make([]string, len(words))
	for i := range words {
		words[i].root = rootOf(words[i].plain, i > 0 && slices.Contains([]string{"you've", "have", "having"}, words[i-1].plain))
		roots[i] = words[i].root
	}
	for i := 0; i < len(words); {
		var classes []string
		end := min(i+maxPhrase, len(words)) + 1
		for classes == nil && end > i+1 {
			end--
			classes = english().classes[spelling(words[i:end])]
			if classes == nil || strings.HasSuffix(words[i].plain, "ed") && roots[i] != words[i].plain {
				classes = english().classes[strings.Join(roots[i:end], " ")]
			}
		}
		for ; i < end; i++ {
			words[i].classes, words[i].phraseEnd = classes, end
		}
	}
}

func rootOf(plain string, participle bool) string {
	var guesses []string
	base, inflected := strings.CutSuffix(plain, "ing")
	if !inflected && participle {
		base, inflected = strings.CutSuffix(plain, "ed")
	}
	if inflected && base != "" {
		guesses = []string{base, base + "e", base[:len(base)-1]}
	}
	for i := 2; i < len(plain) && len(plain) > 4; i++ {
		guesses = append(guesses, plain[:i-1]+plain[i:i+1]+plain[i-1:i]+plain[i+1:])
	}
	if singular := strings.TrimSuffix(strings.TrimSuffix(plain, "s"), "'"); slices.Contains(english().classes[singular], "section") {
		return singular
	}
	for _, guess := range guesses {
		if (word{classes: english().classes[guess]}).is(append(mannerVerbs, "finish", "courtesy")...) {
			return guess
		}
	}
	return plain
}

func spelling(words []word) string {
	plain := make([]string, len(words))
	for i, w := range words {
		plain[i] = w.plain
	}
	return strings.Join(plain, " ")
}

func stemsOf(words []word) []string {
	stems := make([]string, len(words))
	for i, w := range words {
		stems[i] = w.stem
	}
	return stems
}

// label is a text of the page, as words.
type label []word

func newLabel(text string) label {
	words := split(text)
	if text = strings.TrimSpace(text); words == nil && text != "" {
		words = []word{newWord(text, 0, len(text))}
	}
	classify(words)
	return words
}

func (l label) has(classes ...string) bool {
	return slices.ContainsFunc(l, func(w word) bool { return w.is(classes...) })
}

func (l label) opens(classes ...string) bool { return len(l) > 0 && l[0].is(classes...) }

// index returns where the stems stand in the label in a row, or -1.
func (l label) index(stems []string) int {
	for i := 0; i+len(stems) <= len(l); i++ {
		if slices.EqualFunc(l[i:i+len(stems)], stems, func(w word, stem string) bool { return w.stem == stem }) {
			return i
		}
	}
	return -1
}
