package parse

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"jev/internal/text/lazy"
	"jev/internal/text/stem"
	"jev/observe"
	"jev/providers/internal/values"
)

//go:embed words.txt
var wordsFile string

// maxPhrase is the most words in a phrase of words.txt.
const maxPhrase = 6

// A sign is part of its word, so that "C#" is not "C++" and "-5" is not "5".
var wordPattern = lazy.Compile(`[\p{Han}\p{Hiragana}\p{Katakana}]|&|(?:\B-)?\d+(?:[.,:]\d+)+|\B-\d+|` +
	`[^\s\pP\pS\pZ\pC\p{Han}\p{Hiragana}\p{Katakana}]+(?:['’]\pL+)?[+#]*`)

// Word is one word of a goal or a label.
type Word struct {
	// Plain is its folded spelling, and Stem what its other forms share.
	Plain, Stem string
	// Senses holds the stem, and a key for each line of synonyms that has the word.
	Senses []string

	// Index is its place in the goal.
	Index int
	// Gap is the text between it and the word before, and Break what that text parts.
	Gap   string
	Break Break
	// Named is set for a capital that no start of a sentence explains.
	Named bool
	// Value is the marked value that it is part of, or nil.
	Value *values.Value
	// Done is set once it has been carried out.
	Done bool

	// Its spelling is source[start:end].
	source     string
	start, end int
	// joined is set when no label or value can start here, as in the middle of "build-alerts".
	joined bool
	// coined is set for each word of such a compound if one is in no list, so that "page" counts in "page_two".
	coined bool
	// inName is set for a later word of a name that the page has.
	inName bool
	// root is the verb that it is a form or a slip of ("clicking", "clcik"), or else its spelling.
	root string
	// classes are those of the phrases that it is part of, and opens has the length of those that start with it.
	classes []string
	opens   map[string]int
}

// Is reports whether the word is of one of the classes of words.txt.
func (w Word) Is(classes ...string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(w.classes, class) })
}

// Small reports whether the word needs no place on the page.
func (w Word) Small() bool {
	return w.Done || w.Is("and", "then", "kind") || !w.Named && !w.coined && w.Is("filler", "preposition", "link", "noun") && !w.Is("contrast")
}

// Proper reports whether the word is part of a name or of a value.
func (w Word) Proper() bool { return w.Named || w.Value != nil && !w.Is("look", "noun") }

func (w Word) capital() bool {
	return strings.IndexFunc(w.source[w.start:w.end], unicode.IsUpper) == 0 && strings.ContainsFunc(w.source, unicode.IsLower)
}

// Secret reports whether the word is the name of a secret.
func (w Word) Secret() bool { return w.Value != nil && w.Value.Kind == values.Secret }

// Possessive is true of "Ann's".
func (w Word) Possessive() bool { return strings.HasSuffix(w.Plain, "'s") }

// Known reports whether words.txt has the word, other than as a synonym.
func (w Word) Known() bool {
	return slices.ContainsFunc(w.classes, func(class string) bool { return class[0] != '=' })
}

// StartsAnew reports whether the word is no part of the same name or value as the one before it.
func (w Word) StartsAnew(before Word) bool {
	oneName := w.Named && before.Named && w.Gap == " " && !before.Possessive() && w.Value == before.Value
	return !w.joined && !oneName
}

// Means reports whether the word says the same as one of a label. A name means only itself.
func (w Word) Means(other Word) bool {
	shared := func(sense string) bool { return slices.Contains(other.Senses, sense) }
	return w.Stem == other.Stem || !w.Proper() && slices.ContainsFunc(w.Senses, shared)
}

// english maps each phrase of words.txt to its classes. The class of a line of synonyms is that line.
var english = sync.OnceValue(func() map[string][]string {
	classes := map[string][]string{}
	for line := range strings.Lines(wordsFile) {
		class, list, found := strings.Cut(strings.TrimSpace(line), ": ")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		if class == "=" {
			class += list
		}
		for phrase := range strings.SplitSeq(list, ", ") {
			classes[phrase] = append(classes[phrase], class)
		}
	}
	return classes
})

// Label returns the words of a text of the page.
func Label(text string) Phrase {
	words := split(text)
	if text = strings.TrimSpace(text); words == nil && text != "" {
		words = Phrase{newWord(text, 0, len(text))}
	}
	classify(words)
	return words
}

func split(text string) Phrase {
	var words Phrase
	for _, at := range wordPattern.FindAllStringIndex(text, -1) {
		words = append(words, newWord(text, at[0], at[1]))
	}
	return words
}

func newWord(text string, start, end int) Word {
	plain := strings.Replace(observe.Fold(text[start:end]), "&", "and", 1)
	w := Word{Plain: plain, Stem: stem.Of(plain), source: text, start: start, end: end}
	// "Archived" is a place to go, and "Archive" a thing to do.
	if strings.HasSuffix(plain, "ed") {
		w.Stem = plain
	}
	w.Senses = []string{w.Stem}
	return w
}

// classify finds every phrase of words.txt. A word may be of many classes, since the page settles which is meant.
func classify(words Phrase) {
	for i := range words {
		words[i].root = rootOf(words[i].Plain, words[:i].Has("perfect"))
		words[i].opens = map[string]int{}
		for from := i; from >= 0 && from > i-maxPhrase; from-- {
			phrase := words[from : i+1]
			rooted := strings.Replace(phrase.Spelling(), phrase[0].Plain, phrase[0].root, 1)
			for _, class := range slices.Concat(english()[phrase.Spelling()], english()[rooted]) {
				phrase.mark(class)
			}
			if sentenceEnd.MatchString(words[from].Gap) || commaMark.MatchString(words[from].Gap) {
				break
			}
		}
	}
}

func (p Phrase) mark(class string) {
	if p.Any(func(w Word) bool {
		return w.Value != nil && w.Value.Kind != values.Number && w.Value.Kind != values.Code
	}) {
		return
	}
	p[0].opens[class] = len(p)
	for i := range p {
		p[i].classes = append(p[i].classes, class)
		if class[0] == '=' {
			p[i].Senses = append(p[i].Senses, class)
		}
	}
}

// rootOf undoes the ending of a verb or a plural noun, or a swap of two letters.
func rootOf(plain string, mayBeParticiple bool) string {
	var guesses []string
	base, inflected := strings.CutSuffix(plain, "ing")
	if !inflected && mayBeParticiple {
		base, inflected = strings.CutSuffix(plain, "ed")
	}
	if inflected && base != "" {
		guesses = []string{base, base + "e", base[:len(base)-1]}
	}
	for i := 2; i < len(plain) && len(plain) > 4; i++ {
		guesses = append(guesses, plain[:i-1]+plain[i:i+1]+plain[i-1:i]+plain[i+1:])
	}
	if singular := strings.TrimSuffix(strings.TrimSuffix(plain, "s"), "'"); slices.Contains(english()[singular], "noun") {
		return singular
	}
	for _, guess := range guesses {
		if w := (Word{classes: english()[guess]}); w.Is(mannerVerbs...) || w.Is("finish", "courtesy") {
			return guess
		}
	}
	return plain
}
