package parse

import (
	"slices"
	"strings"
	"unicode"

	"jev/internal/text/lazy"
	"jev/providers/internal/values"
)

// politely matches the start of a request that is put as a question.
var politely = lazy.Compile(`(?i)\b(?:can|could|would|will) (?:you|u|we)\b[^?]*$`)

// Phrase is some words of a goal or a label, in order.
type Phrase []Word

// Any reports whether a word passes the test.
func (p Phrase) Any(passes func(Word) bool) bool { return slices.ContainsFunc(p, passes) }

// All reports whether every word passes the test.
func (p Phrase) All(passes func(Word) bool) bool { return len(p.Where(passes)) == len(p) }

// Where returns the words that pass the test.
func (p Phrase) Where(passes func(Word) bool) Phrase {
	var kept Phrase
	for _, w := range p {
		if passes(w) {
			kept = append(kept, w)
		}
	}
	return kept
}

// Has reports whether a word that is no name is of one of the classes.
func (p Phrase) Has(classes ...string) bool {
	return p.Any(func(w Word) bool { return w.Is(classes...) && !w.Named })
}

// Opens returns the length of the longest phrase of the classes that p starts with, or 0.
func (p Phrase) Opens(classes ...string) int {
	length := 0
	for _, class := range classes {
		if len(p) > 0 && p[0].opens[class] <= len(p) {
			length = max(length, p[0].opens[class])
		}
	}
	return length
}

// Starts reports whether p starts with a phrase of one of the classes.
func (p Phrase) Starts(classes ...string) bool { return p.Opens(classes...) > 0 }

// Ends reports whether the last word is of one of the classes.
func (p Phrase) Ends(classes ...string) bool { return len(p) > 0 && p[len(p)-1].Is(classes...) }

// Skip drops the phrases of the classes from the start. It stops at a name.
func (p Phrase) Skip(classes ...string) Phrase {
	for p.Starts(classes...) && (!p[0].Named || p[0].Is("and", "then")) {
		p = p[p.Opens(classes...):]
	}
	return p
}

// Core drops the words with which any clause may start.
func (p Phrase) Core() Phrase {
	for len(p) > 0 && p[0].Done {
		p = p[1:]
	}
	return p.Skip("and", "then", "filler")
}

// Content returns the words that need a place on the page.
func (p Phrase) Content() Phrase { return p.Where(func(w Word) bool { return !w.Small() }) }

// Begun reports whether a word has been carried out.
func (p Phrase) Begun() bool {
	return p.Any(func(w Word) bool { return w.Done })
}

// Holds reports whether a word of the goal is one of these.
func (p Phrase) Holds(w Word) bool {
	return p.Any(func(own Word) bool { return own.Index == w.Index })
}

// Repeats reports whether one of the words is a form of the given one.
func (p Phrase) Repeats(w Word) bool {
	return p.Any(func(own Word) bool { return own.Stem == w.Stem })
}

// Without returns the words that the other phrase does not hold.
func (p Phrase) Without(other Phrase) Phrase {
	return p.Where(func(w Word) bool { return !other.Holds(w) })
}

// Before returns the words that stand before one of the goal's.
func (p Phrase) Before(w Word) Phrase {
	return p.Where(func(own Word) bool { return own.Index < w.Index })
}

// After returns the words that stand after one of the goal's.
func (p Phrase) After(w Word) Phrase {
	return p.Where(func(own Word) bool { return own.Index > w.Index })
}

// Last returns the last word. The phrase must have one.
func (p Phrase) Last() Word { return p[len(p)-1] }

// Runs parts the words where some have been taken out, and drops the small ones from the ends of each part.
func (p Phrase) Runs() []Phrase {
	var runs []Phrase
	for from, to := 0, 1; from < len(p); to++ {
		if to < len(p) && p[to].Index == p[to-1].Index+1 && !p[to].Done {
			continue
		}
		if run := p[from:to].Trim(); len(run) > 0 {
			runs = append(runs, run)
		}
		from = to
	}
	return runs
}

// Trim drops the small words from both ends.
func (p Phrase) Trim() Phrase {
	for len(p) > 0 && p[0].Small() {
		p = p[1:]
	}
	for len(p) > 0 && p.Last().Small() {
		p = p[:len(p)-1]
	}
	return p
}

// Whole reports whether no word has been taken out of it, and it does not start in the middle of a value.
func (p Phrase) Whole() bool { return p.Last().Index-p[0].Index == len(p)-1 && !p[0].joined }

// Names returns each run of up to so many open words that cuts no name and no value in two.
func (p Phrase) Names(most int) []Phrase {
	var names []Phrase
	for from := range p {
		for to := from + 1; to <= min(len(p), from+most) && !p[to-1].Done && !p[from].Small(); to++ {
			if (from == 0 || p[from].StartsAnew(p[from-1])) && (to == len(p) || p[to].StartsAnew(p[to-1])) {
				names = append(names, p[from:to])
			}
		}
	}
	return names
}

// NameBeside returns the name that a word is the noun for, as in "the Mercury project", "build 813" and
// "the message from Ann", or nil.
func (p Phrase) NameBeside(w Word) Phrase {
	before, after := p.Before(w), p.After(w)
	switch {
	case w.Is("not", "condition", "amount", "sequence", "look", "position", "on", "off") || strings.HasSuffix(w.Plain, "ed"),
		strings.Contains(w.Gap, "("):
		return nil
	case len(before) > 0 && before.Last().Possessive() && before.Last().Proper() && (len(after) == 0 || after[0].Small()):
		from := len(before) - 1
		for from > 0 && !before[from].StartsAnew(before[from-1]) {
			from--
		}
		return before[from:]
	case len(after) > 0 && after[0].Value != nil, before.Ends("determiner") && after.Skip("preposition").Any(Word.Proper):
		after = after.Skip("preposition")
		if end := slices.IndexFunc(after, func(w Word) bool { return !w.Proper() }); end >= 0 {
			after = after[:end]
		}
		// An adjective could stand before a name too: "the old Apollo".
		if len(after) > 0 && (after[0].Index > w.Index+1 || after[0].Value != nil) {
			return after
		}
	}
	closes := len(after) == 0 || after[0].Small() || after[0].Break > None
	if !closes || len(before) == 0 || before.Last().Possessive() || before.Last().Small() && !before.Last().Done {
		return nil
	}
	for from := len(before) - 1; from > 0; from-- {
		if (before[from-1].Is("determiner") || before[from-1].Possessive()) && (before[from].Proper() || before[from].Done) {
			return before[from:]
		}
	}
	return nil
}

// Spelling is the folded words with a space between each two.
func (p Phrase) Spelling() string {
	plain := make([]string, len(p))
	for i, w := range p {
		plain[i] = w.Plain
	}
	return strings.Join(plain, " ")
}

// Marked returns the value that the phrase is the whole of, or nil.
func (p Phrase) Marked() *values.Value {
	if len(p) == 0 || p[0].Value == nil || p[0].Value != p.Last().Value {
		return nil
	}
	v, source := p[0].Value, p[0].source
	outside := source[min(v.Start, p[0].start):p[0].start] + " " + source[p.Last().end:max(v.End, p.Last().end)]
	if wordPattern.MatchString(outside) {
		return nil
	}
	return v
}

// Given reports whether the user marked where the value starts and ends. Any other is known by its shape.
func Given(v *values.Value) bool {
	return v != nil && slices.Contains([]values.Kind{values.Quoted, values.Secret, values.Param, File}, v.Kind)
}

// Quote returns the goal's own text from the first word to the last, with the signs that cling to them.
func (p Phrase) Quote() string {
	if v := p.Marked(); Given(v) {
		return v.Text
	}
	source, start, end := p[0].source, p[0].start, max(p[0].end, p.Last().end)
	before := p[0].Gap[strings.LastIndexAny(p[0].Gap, " \t\n:=>")+1:]
	after := p.trail()
	if space := strings.IndexFunc(after, unicode.IsSpace); space >= 0 {
		after = after[:space]
	}
	text := before + source[start:end] + strings.TrimRight(after, ",.;:")
	if !strings.Contains(text, "(") {
		text = strings.TrimRight(text, ").")
	}
	// The question mark of "Could you ...?" is the sentence's.
	if politely.MatchString(source[:start]) {
		text = strings.TrimSuffix(text, "?")
	}
	return text
}

// Name is the text of words that name something, without quotes, brackets or a possessive ending.
func (p Phrase) Name() string {
	text := strings.Trim(p.Quote(), `"“”()?!`)
	return strings.TrimSuffix(strings.TrimSuffix(text, "'s"), "’s")
}

// trail is the text between the phrase and the next word.
func (p Phrase) trail() string {
	rest := p[0].source[p.Last().end:]
	if next := wordPattern.FindStringIndex(rest); next != nil {
		return rest[:next[0]]
	}
	return rest
}
