package builtin

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"jev/internal/text/stem"
	"jev/observe"
)

//go:embed words.txt
var wordsFile string

const (
	maxPhraseWords = 4
	unspaced       = `\p{Han}\p{Hiragana}\p{Katakana}ー`
	letter         = `[^\s\pP\pS\pC\pZ` + unspaced + `]`
)

var wordPattern = regexp.MustCompile(`[` + unspaced + `]|` + letter + `+(?:[:.,]\d+)*(?:['’]\pL+)?`)

// word is one word of a goal or of the page.
type word struct {
	text, folded, stem string
	start, end         int
	// gap is what stands between it and the word before.
	gap string
	// tags are its classes and, with a leading "=", its sets of synonyms.
	tags []string
}

func (w word) is(classes ...string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(w.tags, class) })
}

func (w word) capital() bool {
	r, _ := utf8.DecodeRuneInString(w.text)
	return unicode.IsUpper(r)
}

func (w word) numeric() bool { return strings.ContainsFunc(w.stem, unicode.IsDigit) }

func (w word) grammar() bool {
	return w.is("article", "subject", "courtesy", "wish", "filler", "preposition", "and", "then", "naming", "dictation")
}

// likeness is 1 for the same word, less for a synonym, and 0 otherwise.
func (w word) likeness(other word) float64 {
	if w.stem == other.stem {
		return 1
	}
	if slices.ContainsFunc(w.tags, func(tag string) bool { return tag[0] == '=' && other.is(tag) }) {
		return 0.7
	}
	return 0
}

type phrase []word

func (p phrase) has(classes ...string) bool {
	return slices.ContainsFunc(p, func(w word) bool { return w.is(classes...) })
}

func (p phrase) opens(classes ...string) bool { return len(p) > 0 && p[0].is(classes...) }

func (p phrase) mentions(w word) bool {
	return slices.ContainsFunc(p, func(own word) bool { return own.likeness(w) > 0 })
}

// spells is mentions without synonyms.
func (p phrase) spells(w word) bool {
	return slices.ContainsFunc(p, func(own word) bool { return own.stem == w.stem })
}

// lexicon is words.txt, indexed.
type lexicon struct {
	classes, synonyms, opposites map[string][]string
}

func newLexicon() *lexicon {
	lex := &lexicon{map[string][]string{}, map[string][]string{}, map[string][]string{}}
	for n, line := range strings.Split(wordsFile, "\n") {
		name, list, ok := strings.Cut(strings.TrimSpace(line), ": ")
		if !ok || name[0] == '#' {
			continue
		}
		if name == "=" {
			name += strconv.Itoa(n)
		}
		for entry := range strings.SplitSeq(list, ", ") {
			folded, stems := keys(split(entry))
			switch name[0] {
			case '!':
				lex.opposites[name[1:]] = append(lex.opposites[name[1:]], entry)
			case '=':
				lex.synonyms[stems] = append(lex.synonyms[stems], name)
			default:
				lex.classes[folded] = append(lex.classes[folded], name)
			}
		}
	}
	return lex
}

// read splits text into words and tags them.
func (lex *lexicon) read(text string) phrase {
	words := split(text)
	for from := range words {
		for to := from + 1; to <= min(len(words), from+maxPhraseWords); to++ {
			if to > from+1 && strings.ContainsAny(words[to-1].gap, ",.;:\"") {
				break
			}
			folded, stems := keys(words[from:to])
			for i := from; i < to; i++ {
				words[i].tags = append(append(words[i].tags, lex.classes[folded]...), lex.synonyms[stems]...)
			}
		}
	}
	return words
}

// split treats a text of symbols alone, such as "×", as one word.
func split(text string) phrase {
	places := wordPattern.FindAllStringIndex(text, -1)
	if symbol := strings.TrimSpace(text); len(places) == 0 && symbol != "" {
		return phrase{{text: symbol, folded: symbol, stem: symbol, end: len(text)}}
	}
	words := make(phrase, len(places))
	last := 0
	for i, at := range places {
		w := word{text: text[at[0]:at[1]], start: at[0], end: at[1], gap: text[last:at[0]]}
		w.folded = observe.Fold(w.text)
		w.stem = stem.Of(w.folded)
		words[i], last = w, at[1]
	}
	return words
}

func keys(words phrase) (folded, stems string) {
	for _, w := range words {
		folded, stems = folded+" "+w.folded, stems+" "+w.stem
	}
	return folded, stems
}
