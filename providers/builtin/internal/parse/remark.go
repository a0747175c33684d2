package parse

import (
	"slices"
	"strings"

	"jev/internal/text/lazy"
)

// A remark explains a step and asks for nothing: a greeting, a reason, a purpose, a description. Its words are of no
// list, so it is known by its grammar, and by having none of the words that could limit a step.

// ifNeeded is the condition that setting a field meets by itself.
var ifNeeded = lazy.Compile(`^(?:if|unless) (?:needed|necessary|(?:it|they)\S*(?: (?:is|are)\S*)?(?: not)?(?: \w+)? (?:already|yet)(?: \w+)?)$`)

// limits reports whether some words could say that a step is not always to be done.
func limits(words Phrase) bool { return words.Has("condition", "or", "amount") }

// remarks returns the words of a step's Rest that are remarks. Tail is those after the last item of its pattern.
func (r Reading) remarks(tail Phrase) Phrase {
	var found Phrase
	if r.VerbWords != nil {
		found = r.leadIn(r.Rest.Before(r.VerbWords[0]))
	}
	for i := range r.Rest {
		if bracket := bracketAt(r.Rest[i:]); bracket.Starts("subject") && !bracket.Ends("one", "section") && !bracket.Has("wish") {
			found = append(found, bracket...)
		}
	}
	for i := range tail {
		if explains(tail[i:]) && (tail[i].Plain != "to" || !r.Does("type", "set", "drag")) {
			return append(found, tail[i:]...)
		}
	}
	return found
}

// leadIn returns the words before a verb if they only lead up to it: "what you do is", "save it by", "to renew it".
func (r Reading) leadIn(words Phrase) Phrase {
	core, gerund := words.Core(), r.VerbWords[0].root != r.VerbWords[0].Plain
	switch {
	case r.Label != nil && r.Label[0].Index < r.VerbWords[0].Index, limits(words), words.Has("not"):
		return nil
	case gerund && words.Ends("means"), r.Does("means"), isPurpose(core), arrives(core):
		return words
	case gerund, words.Has("after", "distinct"), core.Starts("locate"):
		// "Avoid clicking" is no lead-in.
		return nil
	case r.Words.Any(func(w Word) bool { return w.Break == Crossed }), words.Any(Word.Proper), words.Has("place", "noun"):
		// "In the billing section" must match the page.
		return nil
	}
	return words
}

// bracketAt returns the words in the bracket that opens before the first, if one does.
func bracketAt(words Phrase) Phrase {
	if !strings.Contains(words[0].Gap, "(") {
		return nil
	}
	if end := slices.IndexFunc(words[1:], func(w Word) bool { return strings.Contains(w.Gap, ")") }); end >= 0 {
		return words[:end+1]
	}
	return words
}

// explains reports whether some words that follow a step only say why, or that it may be done already.
func explains(words Phrase) bool {
	switch {
	case words[0].Named:
		return false
	case ifNeeded.MatchString(words.Spelling()):
		return true
	case words.Starts("contrast"):
		namesOther := words.Content().Any(Word.Proper) || words.Last().root != words.Last().Plain
		return namesOther && !limits(words[words.Opens("contrast"):]) && !words.Has("after")
	case words.Starts("after"):
		return arrives(words)
	}
	return !limits(words) && !words.Has("after") && (words.Starts("reason") && !words.Core().Starts(mannerVerbs...) || isPurpose(words))
}

// isPurpose is true of "to get to page 2" and "to save it", and false of "to change the role to admin", which holds a value.
func isPurpose(words Phrase) bool {
	if len(words) < 2 || words[0].Plain != "to" || words[1].Proper() {
		return false
	}
	deed := words[1:]
	quotes := deed.Any(func(w Word) bool { return Given(w.Value) }) && !deed.Starts("purpose", "open")
	if quotes || deed.Starts("set", "type", "choose") && deed[1:].Has("link") {
		return false
	}
	// Any word is a verb before its object: "to lodge the claim".
	hasObject := len(deed) > 1 && (deed[0].classes == nil && deed[1:].Starts("determiner", "pronoun") ||
		deed.Starts(mannerVerbs...) || deed.Starts(effectVerbs...))
	return hasObject || deed.Starts("finish", "search", "purpose")
}

// arrives reports whether some words only say that the page moves on, which every op waits for by itself.
func arrives(words Phrase) bool {
	if limits(words.Skip("wait")) || words.Has("not") {
		return false
	}
	content := words.Where(func(w Word) bool { return !w.Small() && !w.Is("after", "wait", "position", "settled", "finish") })
	if content == nil {
		return words.Has("after", "wait")
	}
	// Only what arrives may be unknown: "once the dashboard loads", but not "wait for approval".
	announces := words.Before(content[0]).Has("after", "wait") || words.Skip("and", "then").Starts("subject")
	return announces && content.Ends("arrival") || announces && content.Starts("arrival") && words.Has("subject") && !words.Has("wish")
}

// isVerb reports whether a word is most likely a manner verb, wherever it stands.
func (w Word) isVerb() bool {
	return !w.Named && !w.inName && !w.Is("noun", "filler") && (Phrase{w}).Starts(mannerVerbs...)
}

// WantedState is the state that a remark asks of a box, as in "click Wi-Fi to turn it off", or else the one given.
func (r Reading) WantedState(otherwise bool) bool {
	if r.Remark.Starts("so", "with") && (r.Remark.Has("off", "untick", "tick") || r.Remark.Ends("on")) {
		return !r.Remark.Has("off", "untick")
	}
	return otherwise
}

// NamesNeighbour is true of "the row under Ann" and "the card to the left of Ann", which are not Ann's.
func (p Phrase) NamesNeighbour() bool {
	for i := 1; i < len(p)-1; i++ {
		after := p[i+1:]
		beside := after.Starts("relative") || after.Skip("preposition", "determiner").Starts("position") && after.Has("of")
		if p[i-1].Is("determiner") && p[i].Is("record") && beside && after.Any(Word.Proper) {
			return true
		}
	}
	return false
}
