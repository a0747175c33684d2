// Package parse is the built-in decider's first stage. It cuts a goal into clauses, puts them in the order in which they
// are to be done, and lists the ways to read each. It knows English and nothing of a page but which words are labels.
package parse

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"jev/internal/text/lazy"
	"jev/providers"
	"jev/providers/internal/values"
)

// File is the kind of a value that names one of the run's files. Its Name is the path.
const File values.Kind = "file"

// A text of the page that is longer than maxNameBytes is no name.
const maxNameBytes = 120

var (
	listNumber  = lazy.Compile(`(?i)(?:^|\s)(?:step (\d{1,2})(?:[:.),]| [-–—])|\(?(\d{1,2})[.)]|\(?([a-z])\))\s`)
	emphasis    = lazy.Compile(`\B\*\*([^*"]+)\*\*\B`)
	sentenceEnd = lazy.Compile(`[.!?;]["'”’)]*\s|[\n。；]|\s\|\s`)
	commaMark   = lazy.Compile(`[,:]["'”’]?\s|[，、—>→›]|\s(?:--?|–|/|»)\s`)
	// joint may stand between a field's label and its value, and arrow between the steps of a path.
	joint = lazy.Compile(`[:=>→?]|\s[-–—]\s`)
	arrow = lazy.Compile(`[>→›]|\s[/»]\s`)
)

// Break is how firmly a word is parted from the one before. A label, or a text that is closed by one, may reach across.
type Break int

// Comma also stands for "and", a colon and an arrow. Then says that what follows comes later.
// Crossed is a comma that ends a text but not the step, as in "under Billing, set ...".
const (
	None Break = iota
	Crossed
	Comma
	Then
	Sentence
)

// Goal is a goal's words, in the order in which they are to be carried out.
type Goal struct {
	Words Phrase
	// Unmentioned are the params and secrets that it does not write.
	Unmentioned []values.Value
}

// New reads the goal of a request.
func New(request providers.Request) *Goal {
	text := withoutNumbering(request.Goal)
	if !strings.ContainsAny(text, "\"“`") {
		text = emphasis.ReplaceAllString(text, `"$1"`)
	}
	g := &Goal{Words: split(text)}
	g.markValues(text, request)
	g.markNames(text)
	classify(g.Words)
	g.markCoinages()
	g.markBreaks()
	g.Words = inOrder(g.Words)
	for i := range g.Words {
		g.Words[i].Index = i
	}
	return g
}

// Finish marks words as carried out. Phrases that were cut before stay as they were, so that a step can be read again.
func (g *Goal) Finish(words Phrase) {
	g.Words = slices.Clone(g.Words)
	for _, w := range words {
		g.Words[w.Index].Done = true
	}
}

// KeepWhole takes the breaks and the verbs out of a name of the page, such as "Research and Development" or
// "Request leave", wherever the goal says it.
func (g *Goal) KeepWhole(name string) {
	if !strings.Contains(name, " ") || len(name) > maxNameBytes {
		return
	}
	words := split(name)
	hasBreak := commaMark.MatchString(name) || words.Any(func(w Word) bool { return w.Plain == "and" })
	for from := 0; from+len(words) <= len(g.Words); from++ {
		said := g.Words[from : from+len(words)]
		if !slices.EqualFunc(said, words, func(a, b Word) bool { return a.Plain == b.Plain }) || len(said.upTo(Then)) < len(said) {
			continue
		}
		for i := 1; i < len(said) && (hasBreak || len(said.Clause()) == len(said)); i++ {
			said[i].Break, said[i].inName = None, said[0].Named
		}
	}
}

// Open returns the clauses that have words yet to be carried out.
func (g *Goal) Open() []Phrase {
	return slices.DeleteFunc(g.Words.Clauses(), func(clause Phrase) bool { return clause.Content() == nil })
}

// RunsOn reports whether a word that matters follows some words of the goal at once.
func (g *Goal) RunsOn(words Phrase) bool {
	next := g.Words.After(words.Last())
	return len(next) > 0 && next[0].Break == None && !next[0].Small() && !next[0].Is("on", "off")
}

// withoutNumbering puts each step of "1. ... 2. ..." on a line of its own.
func withoutNumbering(text string) string {
	first := listNumber.FindStringIndex(text)
	if first == nil || first[0] > 0 && text[first[0]] != '\n' && !strings.ContainsRune(":.!", rune(text[first[0]-1])) {
		return text
	}
	next := 1
	return listNumber.ReplaceAllStringFunc(text, func(mark string) string {
		number := listNumber.FindStringSubmatch(mark)
		if number[1]+number[2] != strconv.Itoa(next) && number[3] != string(rune('a'+next-1)) {
			return mark
		}
		next++
		return "\n"
	})
}

// markValues finds what the goal marks by quotes or by its shape.
func (g *Goal) markValues(text string, request providers.Request) {
	found := values.Find(text, request.Params, request.Secrets)
	for _, path := range request.Files {
		name := filepath.Base(path)
		if at := strings.Index(text, name); at >= 0 {
			found = slices.Insert(found, 0, values.Value{Kind: File, Text: name, Name: path, Start: at, End: at + len(name)})
		}
	}
	for _, v := range found {
		switch at := v.Start + strings.Index(text[v.Start:v.End], v.Text); {
		case v.End == 0:
			g.Unmentioned = append(g.Unmentioned, v)
		case slices.Contains([]values.Kind{values.Span, values.Labelled, values.Name, values.DateTime}, v.Kind):
			continue
		case v.Kind == values.Quoted && split(v.Text) == nil:
			// Quoted signs count as a word.
			g.Words = append(g.Words, newWord(text, at, at+len(v.Text)))
		}
		for i, w := range g.Words {
			if w.Value == nil && v.Start <= w.start && w.start < v.End {
				g.Words[i].Value = &v
			}
		}
	}
	slices.SortFunc(g.Words, func(a, b Word) int { return cmp.Compare(a.start, b.start) })
}

// markNames finds each word's gap, and the capitals that make a name.
func (g *Goal) markNames(text string) {
	before := Word{}
	for i, w := range g.Words {
		w.Gap = text[before.end:w.start]
		capital := w.capital()
		inValue := w.Value != nil && w.Value == before.Value
		// A mark inside quotes ends no sentence, unless a capital follows.
		if before.Value != nil && !inValue && !capital {
			w.Gap = text[min(max(before.end, before.Value.End), w.start):w.start]
		}
		if slices.Contains(english()[before.Plain], "title") && w.Gap == ". " {
			w.Gap = " "
		}
		isI := w.Plain == "i" || strings.HasPrefix(w.Plain, "i'")
		w.Named = capital && !isI && i > 0 && !sentenceEnd.MatchString(w.Gap)
		w.joined = inValue || i > 0 && len(w.Gap) == 1 && strings.Contains("-_./@", w.Gap)
		g.Words[i], before = w, w
	}
}

// markCoinages finds the small words that are names here: a part of a compound, or the "groups" of "next to groups".
func (g *Goal) markCoinages() {
	for from, to := 0, 1; from < len(g.Words); to++ {
		if to < len(g.Words) && g.Words[to].joined {
			continue
		}
		for i := from; i < to; i++ {
			after := g.Words[i+1:]
			closes := len(after) == 0 || after[0].Gap != " " || after[0].Small()
			standsAlone := closes && g.Words[:i].Ends("beside") && !g.Words[i].Is("beside", "filler")
			g.Words[i].coined = !g.Words[from:to].All(Word.Known) || standsAlone
		}
		from = to
	}
}

// markBreaks finds where a clause may end. Several marks in a row, as in ", and then", are one break.
func (g *Goal) markBreaks() {
	from := 0
	for i := range g.Words {
		g.settleSequence(i)
		// No sentence starts with a bare noun, so "Settings" there is a name.
		inPhrase := g.Words[i+1:].Starts("noun", "filler") && g.Words[i+1].Gap == " " && !g.Words[i+1:].Starts("link", "wish")
		if w := &g.Words[i]; w.Is("noun") && !w.Is(mannerVerbs...) && !w.Is("then", "filler") && w.capital() && !inPhrase {
			w.Named = true
		}
		found := g.breakAt(i)
		if sofar := g.Words[from:i]; sofar.All(func(w Word) bool { return w.Is("and", "then") }) && found < Sentence {
			g.Words[from].Break = max(g.Words[from].Break, found)
		} else if found > None {
			g.Words[i].Break, from = found, i
		}
	}
}

// settleSequence takes "first" and "next" for "then" where they open a sentence or lead to a verb. Elsewhere they count,
// or name a button.
func (g *Goal) settleSequence(i int) {
	w, after := g.Words[i], g.Words[i+1:]
	closes := len(after) == 0 || sentenceEnd.MatchString(after[0].Gap) || commaMark.MatchString(after[0].Gap) || after.Starts("and")
	if !w.Is("sequence") || w.Named {
		return
	}
	if closes && i > 0 && w.Gap == " " && !g.Words[i-1].Is("determiner", "and", "then") {
		g.Words[i : i+1].mark("filler")
	}
	if len(after) == 0 || sentenceEnd.MatchString(after[0].Gap) {
		return
	}
	opens := i == 0 || sentenceEnd.MatchString(w.Gap) || g.Words[i-1].Is("and")
	leadsOn := after.Core().Starts(mannerVerbs...) && !after[0].Named && after[0].Gap == " " && !g.Words[:i].Ends("determiner")
	if leadsOn || opens && (strings.Contains(after[0].Gap, ",") || after.Starts("place")) {
		g.Words[i : i+1].mark("then")
	}
}

func (g *Goal) breakAt(i int) Break {
	w, rest := g.Words[i], g.Words[i:]
	// "Set Gift wrap? to Yes" goes on after the label's own mark.
	goesOn := strings.HasPrefix(w.Gap, "?") && w.Plain == w.source[w.start:w.end] && w.Is("link", "noun", "preposition")
	// Before a step of its own, "before" gives an order and no condition.
	if rest.Starts("before", "after") && rest.Skip("before", "after", "doer").Starts(stepVerbs...) {
		rest[:rest.Opens("before", "after")].mark("then")
	}
	opensStep := strings.Contains(w.Gap, "(") && (rest.Core().Skip("not").Starts(mannerVerbs...) || bracketAt(rest).Has("stays"))
	switch {
	case w.joined, goesOn:
		return None
	case i == 0, sentenceEnd.MatchString(w.Gap):
		return Sentence
	case rest.Starts("then") && !g.Words[i-1].Is("wish"), arrow.MatchString(w.Gap):
		return Then
	case rest.Starts("and"), commaMark.MatchString(w.Gap), opensStep:
		return Comma
	}
	return None
}

// Clause returns the words up to the first break.
func (p Phrase) Clause() Phrase { return p.upTo(Comma) }

// Clauses parts the words at every break.
func (p Phrase) Clauses() []Phrase {
	var clauses []Phrase
	for ; len(p) > 0; p = p[len(p.Clause()):] {
		clauses = append(clauses, p.Clause())
	}
	return clauses
}

func (p Phrase) upTo(least Break) Phrase {
	for i := 1; i < len(p); i++ {
		if p[i].Break >= least {
			return p[:i]
		}
	}
	return p
}

// FollowsArrow reports whether the word is a further step of a path, as in "Settings > Privacy".
func (w Word) FollowsArrow() bool { return arrow.MatchString(w.Gap) }
