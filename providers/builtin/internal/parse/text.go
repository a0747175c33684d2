package parse

import (
	"strings"
	"unicode"

	"jev/internal/text/lazy"
	"jev/providers/internal/values"
)

// looseSign stands by itself and is no mark of a sentence, a list or a path.
var looseSign = lazy.Compile(`(?:^|\s)[^\s,.;:!?()>→›»/|="'“”‘’\x60–—-]+(?:\s|$|[,.;])`)

// Text returns what a reading would have typed. Text without quotes has no marked ends, so it counts only
// where the words around it leave no doubt about them.
func (r Reading) Text() (values.Value, bool) {
	words := r.Value
	if lead := words.Skip("determiner", "noun", "sort of value", "filler"); len(lead) > 0 && Given(lead.Marked()) {
		return *lead.Marked(), true
	}
	// "Enter the number 3".
	if lead := words.Skip("determiner"); len(lead) > 1 && lead.Starts("sort of value") && len(lead) < len(words) && lead[1].Break == None {
		words = lead[1:]
	}
	if !r.startsText(words) || !r.holdsOnlyText(words) || !r.endsText(words) || standsBesideSign(words) {
		return values.Value{}, false
	}
	if v := words.Marked(); v != nil {
		return *v, true
	}
	text := words.Quote()
	if r.Bare() && strings.HasPrefix(text, "(") {
		text = strings.Trim(text, "()")
	}
	whole := strings.Count(text, "(") <= strings.Count(text, ")") && !strings.ContainsAny(text, `"“”`) && !strings.Contains(text, "{{")
	return values.Value{Kind: values.Span, Text: text}, whole
}

// AsValue returns the whole of a phrase as a value.
func (p Phrase) AsValue() values.Value {
	if v := p.Marked(); v != nil {
		return *v
	}
	return values.Value{Kind: values.Span, Text: p.Name()}
}

// Open reports whether the reading ends in a text that the next clause could be part of.
func (r Reading) Open() bool {
	return r.Value != nil && r.Value.Marked() == nil && r.Value.Last().Index == r.Words.Last().Index
}

func (r Reading) startsText(words Phrase) bool {
	first, oneWord := words[0], len(strings.Fields(words.Quote())) == 1
	switch {
	case !first.Named && first.Value == nil && words.Starts("vague", "condition", "link", "place", "state"):
		// "My address" and "as it is" describe a text.
		return false
	case !first.Proper() && r.Rest.Before(first).Ends("vague") && r.Rest.Before(first).Last().Index == first.Index-1 && r.ValueFirst():
		// So does "that password".
		return false
	case first.Break > None && first.Small() && !r.Joint:
		return false
	case r.Bare() && r.Label == nil && r.Rest.Content() != nil && r.Part:
		// "Find the audiobook of Cold Harbour".
		return words.All(Word.Proper) && first.StartsAnew(r.Rest.Last())
	case r.Bare() && r.Label != nil:
		// With nothing to say that it is a value, only a name, a number or one word is taken for one.
		isAdverb := !words.Last().Named && strings.HasSuffix(words.Last().Plain, "ly")
		isTitle := first.Named && len(r.afterValue) == 0 && !words.Has("link", "not", "amount", "on", "off", "position") && !isAdverb
		isName := first.Proper() && (isTitle || words.Content().All(Word.Proper)) && !words.Has("preposition", "filler")
		return isName || oneWord && !first.Known() && !isAdverb
	case r.ValueFirst() && r.VerbWords == nil:
		// The first word could be a verb of its own: "append Hi in Notes".
		plain := r.Verb != "" && !words.Any(Word.Proper) && !words.Has("filler") && !words.Starts(effectVerbs...)
		return first.Proper() || oneWord || plain || len(r.Link) > 1 && r.Link[0].Plain == "goes"
	}
	return true
}

func (r Reading) holdsOnlyText(words Phrase) bool {
	for i := 1; i < len(words); i++ {
		w, sofar, rest := words[i], words[:i], words[i:]
		// "Leeds or York" is a choice, but "no nuts or sesame" is a text.
		isChoice := w.Is("or") && (sofar.Last().Proper() || i == 1)
		// The text of "type salt, pepper and oil into Notes" goes on, since a label closes it.
		closed := r.ValueFirst() && !sofar.Has("into", "link") && !rest.Core().Starts(stepVerbs...)
		switch {
		case w.Break > None && !closed && !r.isName(words, i):
			return false
		case sofar.Marked() != nil && !r.ValueFirst() && !w.joined && rest.Starts("preposition", "not"), w.Plain == "without" && sofar.Last().Proper():
			// "50 for Ann" is no text.
			return false
		case isChoice, !w.Named && rest.Starts("condition", "reason"), strings.Contains(w.Gap, "(") && len(rest) > 1:
			return false
		case rest.Starts("place") && isPlace(rest), (r.Label == nil || r.Part) && !w.Named && rest.Starts("into", "link", "means"):
			return false
		}
	}
	quoted := words.Any(func(w Word) bool { return Given(w.Value) && w.Value.Kind != values.Param })
	return !quoted && !words.Ends("again") && (len(words) == 1 || !words.Ends("courtesy")) && words.Last().Plain != "down"
}

// isName is true of the "&" in "Holt & Sons", and of an "and" before one last word that further steps close off.
func (r Reading) isName(words Phrase, i int) bool {
	if i+1 == len(words) || words[i].Plain != "and" || words[i].Gap != " " || !words[0].Named {
		return false
	}
	last := words.Last()
	closed := i+2 == len(words) && !last.Known() && last.Value == nil && strings.HasPrefix(words.trail(), ", ")
	return closed || words[i].source[words[i].start] == '&' && words[i-1].Named && words[i+1].Named
}

// isPlace reports whether some words that start with a preposition are surely no part of a text.
func isPlace(words Phrase) bool {
	return words[0].Plain == "under" || words.Ends("section", "field", "dialog") || words.Ends("noun") && words.Any(Word.Proper)
}

func (r Reading) endsText(words Phrase) bool {
	after := r.afterValue
	switch {
	case len(after.Skip("courtesy")) == 0, words.Marked() != nil && !after[0].Proper():
		return true
	case r.ValueFirst():
		// Between the text and the label may stand "into the", or "into the box next to", but no other phrase.
		between := after.Before(r.ownLabel()[0])
		if len(r.Link) > 0 && r.Link[0].Index < words[0].Index {
			return between.Starts("means")
		}
		return len(r.Link) > 0 && r.Link[0].Index == after[0].Index &&
			(!between[len(r.Link):].Has("into") || between.Has("field", "section"))
	case r.Part && r.Does("search") && r.Bare() && after.Starts("for"):
		// "Search products for lanterns".
		return false
	case r.Part:
		return after.Starts("preposition", "means") || strings.Contains(after[0].Gap, "(") || r.Bare() && words.Last().Named && !after[0].Proper()
	}
	return after.Starts("place", "means") && (after.Content() != nil || isPlace(after)) && r.Remark == nil
}

// standsBesideSign is true of the words of "0 2 * * *" and "< 5", since the signs may be part of the text.
func standsBesideSign(words Phrase) bool {
	clings := func(r rune) bool { return !unicode.IsSpace(r) }
	// A sign that starts a line is its bullet.
	after, _, _ := strings.Cut(strings.TrimLeftFunc(words.trail(), clings), "\n")
	before := strings.TrimRightFunc(words[0].Gap, clings)
	return looseSign.MatchString(after) || !strings.Contains(before, "\n") && looseSign.MatchString(before)
}

// Shape is the kind that a text has by itself: a date, an address, a number.
func Shape(text string) values.Kind {
	if found := values.Find(text, nil, nil); len(found) > 0 && found[0].Text == strings.TrimSpace(text) {
		return found[0].Kind
	}
	return values.Span
}

// OnlyText returns the text of a clause that gives one and names no field: "type Attic in the prompt".
func (p Phrase) OnlyText() (string, bool) {
	for _, r := range Steps(p, "", func(Phrase) bool { return false }) {
		if r.Value == nil || !r.Does("type", "set", "choose") || r.Rest.Content() != nil {
			continue
		}
		if v, ok := r.Text(); ok && (r.Does("type") || Given(&v)) {
			return v.Text, true
		}
	}
	return "", false
}
