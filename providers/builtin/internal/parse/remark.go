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
		if explains(tail[i:]) && !(tail[i].Plain == "to" && r.Does("type", "set", "drag")) {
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
	case gerund, r.Words.Any(func(w Word) bool { return w.Break == Crossed }), words.Any(Word.Proper), words.Has("place", "noun", "after", "distinct"), core.Starts("locate"):
		// "Avoid clicking" is no lead-in, and "in the billing section" must match the page.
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
		return !limits(words[words.Opens("contrast"):]) && !words.Has("after") && (words.Content().Any(Word.Proper) || words.Last().root != words.Last().Plain)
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

// Spared returns the clauses of "leave A and B alone" or "don't touch A", which ask for nothing.
func Spared(words Phrase, namesField func(Phrase) bool) Phrase {
	first := words.Clause()
	core := first.Core().Skip("not").Core()
	// "Skip" may be a button of a later page, unless what it skips is a field.
	forbids := first.Has("not") && core.Starts("touch") || core.Starts("skip") && (first.Has("field") || namesField(first)) || core.Starts("nothing else")
	taken := 0
	for n, clause := range words.upTo(Then).Clauses() {
		if verb, _ := clause.Verb(); n > 0 && verb != "" && !clause.Core()[0].Named || limits(clause) {
			break
		}
		taken += len(clause)
		keeps := core.Starts("keep") || clause.Has("stays") && !core.Starts(mannerVerbs...)
		if forbids && !clause.Has("link") || keeps && clause.Ends("untouched") && !clause.Has("off", "set to") {
			return words[:taken]
		}
	}
	return nil
}

// Forbids reports whether a clause says not to press something, or not to send the form.
func Forbids(clause Phrase) bool {
	verb, said := clause.Verb()
	if said == nil || !clause.Before(said[0]).Has("not") || limits(clause) {
		return false
	}
	return verb == "click" || clause.After(said.Last()).Content() == nil && said.Starts(effectVerbs...)
}

// Aside reports whether the first clause of the open words is a remark as a whole. If it is weighed, it is none
// on a page where it names a field or an option that the steps do not.
func (g *Goal) Aside(open Phrase) (aside, weighed bool) {
	clause := open.Clause()
	said, following := clause.Skip("and", "then"), open[len(clause):]
	begun := g.Words.Before(clause[0]).Has(mannerVerbs...) || clause.Starts("then")
	switch {
	case clause.Begun():
		return false, false
	case len(said) == 0, arrives(said), g.restates(clause):
		return true, false
	case !g.Words.Without(clause).Has(mannerVerbs...) && !g.Words.Without(clause).Any(Word.Proper):
		return false, false
	case begun && explains(said), isPurpose(said) && len(following) > 0 && following[0].Break == Comma:
		return true, false
	case limits(clause), said.Starts("after", "but"), said.Core().Starts("place") && !said.Starts("speaker"):
		return false, false
	case begun && len(following) > 0 && strings.Contains(following[0].Gap, ":") && said.Starts("ask") && g.Unsaid(clause) == nil:
		return true, true
	case following.Starts("so") && !said.Core().Starts(mannerVerbs...) && !clause.Has("wish"):
		return true, false
	case !begun:
		return g.introduces(clause, following), true
	}
	// A statement starts with its subject, and an order does not. "The country is France" gives a value.
	states := said.Starts("speaker") || said.Starts("determiner") && said.Has("copula") && said.Has("position")
	return states && !clause.Has("wish", "not") && !clause.Has(mannerVerbs...) && !g.Unsaid(clause).Any(Word.Proper), true
}

func isValue(w Word) bool { return w.Value != nil && w.Proper() }

// introduces reports whether the words before the first step are its background or its gist.
func (g *Goal) introduces(clause, following Phrase) bool {
	if len(following) == 0 || !following.Has(mannerVerbs...) || following[0].FollowsArrow() {
		return false
	}
	verb, _ := clause.Verb()
	unsaid, said := g.Unsaid(clause), clause.Skip("and")
	related := len(unsaid) < len(clause.Content()) || clause.Any(func(w Word) bool {
		return w.Is("noun") && following.Any(func(other Word) bool { return other.Stem == w.Stem })
	})
	heads := strings.Contains(following[0].Gap, ":")
	switch {
	case heads && len(strings.Fields(clause.Quote())) == 1, said.Starts("greeting") && len(clause.Content()) == 1:
		return true
	case unsaid.Any(isValue) && (verb != "" || !following.Clause().Has("pronoun")), following.Starts("then") && !following.Starts("story") && !heads && verb != "" && !said.Starts("subject"):
		return false
	case said.Starts("subject") || said.Has("copula", "wants"):
		return related || !clause.Has("wish", "not") && !unsaid.Any(Word.Proper)
	case verb != "" || clause.Has("wish"):
		// What it orders takes a press, which the steps must hold.
		ends := heads || following[0].Break == Sentence && related && !Literal(verb) && !unsaid.Has("distinct")
		return ends && !unsaid.Any(Word.Proper) && following.Has("click", "finish")
	}
	// Before a comma, only a word or two with no object is surely no order: "Right, ...", "Good morning, ...".
	exclaims := !related && len(unsaid) <= 2 && !clause.Has("determiner", "pronoun") && !g.Words.Before(clause[0]).Begun()
	return !following.Starts("and", "then") && !clause.Has("not") && !unsaid.Any(Word.Proper) && (heads || exclaims || following[0].Break == Sentence)
}

// restates is true of "after saving" and "before clicking Save" where another clause says to save.
func (g *Goal) restates(clause Phrase) bool {
	verb, said := clause.Verb()
	if said == nil || !clause.Before(said[0]).Has("before", "after") {
		return false
	}
	object := clause.After(said.Last()).Content()
	if !Literal(verb) {
		object = slices.Concat(said, object)
	}
	near := g.Words.Without(clause).Where(func(w Word) bool { return w.Index > clause[0].Index-4 && w.Index <= clause.Last().Index+4 })
	return object.All(func(w Word) bool { return near.Any(func(other Word) bool { return other.Stem == w.Stem }) })
}

// Unsaid returns the words that matter in a remark and stand nowhere else in the goal.
func (g *Goal) Unsaid(remark Phrase) Phrase {
	others := g.Words.Without(remark)
	return remark.Content().Where(func(w Word) bool { return !others.Any(func(other Word) bool { return other.Stem == w.Stem }) })
}

// Joined returns the words with the break after the first clause taken out, if that clause or the next may only
// say where the other acts: "under Billing, set ...", "click Edit, the one next to Ann". Otherwise it returns nil.
func Joined(words Phrase) Phrase {
	first := words.Clause()
	if len(first) == len(words) {
		return nil
	}
	next := words[len(first):].Clause()
	following := words[len(first)+len(next):]
	core := first.Core()
	points := core.Starts("locate") || core.Starts("place") && !first.Any(Word.isVerb) && (first.Has("whose") || !first.Has("copula", "wish")) &&
		(next[0].Break == Comma && !next.Starts("and") || next[0].FollowsArrow())
	closes := len(following) == 0 || following[0].Break > Comma || following.Starts("and")
	narrows := next.Starts("the one") || next.Starts("place") && closes && first.Core().Starts(mannerVerbs...)
	if !points && (!narrows || next.Any(Word.isVerb) || next[0].Break > Comma) {
		return nil
	}
	return crossed(words, "locate")
}

// Headed is Joined for a first clause that could be the name of a row or a section: "Billing > tick Paperless".
func Headed(words Phrase) Phrase {
	first := words.Clause()
	// What "and" follows is a step of its own.
	if verb, _ := first.Verb(); len(first) == len(words) || first.Content() == nil || verb != "open" && (Literal(verb) || words[len(first):].Starts("and")) {
		return nil
	}
	return crossed(words, "open")
}

// Trailed is Joined for a second clause that could be the name of a row: "click Clean, room 204".
func Trailed(words Phrase) Phrase {
	next := words[len(words.Clause()):].Clause()
	if len(next) == 0 || next[0].Break != Comma || next.Starts("and") || next.Any(Word.isVerb) {
		return nil
	}
	return crossed(words, "")
}

// crossed returns a copy of the words in which the first clause runs on as a place, and its verb of the class is a small word.
func crossed(words Phrase, verb string) Phrase {
	first, joined := words.Clause(), slices.Clone(words)
	joined[len(first)].Break = Crossed
	core := joined[len(first)-len(first.Core()) : len(first)]
	for i := range core.Opens(verb) {
		core[i].classes = append(slices.Clone(core[i].classes), "filler")
	}
	return joined
}

// isVerb reports whether a word is most likely a manner verb, wherever it stands.
func (w Word) isVerb() bool {
	return !w.Named && !w.inName && !w.Is("noun") && (Phrase{w}).Starts(mannerVerbs...)
}

// Contrast returns the clause after a step if it says what the step does not mean: ", but not the one in Leeds".
func (g *Goal) Contrast(step Phrase) Phrase {
	if next := g.Words.After(step.Last()).Clause(); next.Skip("and").Starts("contrast") {
		return next
	}
	return nil
}

// LimitsNext reports whether the words after a step's colon or comma hold a condition and no step of their own.
func (g *Goal) LimitsNext(step Phrase) bool {
	next := g.Words.After(step.Last()).Clause()
	at := slices.IndexFunc(next, func(w Word) bool { return w.Is("if") && !w.Is("filler", "then") && !w.Named })
	return at > 0 && next[0].Break == Comma && !next.Starts("and") && !next[:at].Any(Word.isVerb) && !explains(next[at:])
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

// Limit returns a clause that makes the other steps depend on something, so that none is carried out before it is seen.
func (g *Goal) Limit() Phrase {
	for _, clause := range g.Open() {
		said := clause.Skip("and", "then")
		core := said.Core()
		isLast := clause.Last().Index == len(g.Words)-1
		if g.isAfterthought(clause) {
			return said
		}
		if (core.Starts("condition") || said.Starts("asking") || isLast && core.Starts("after") && !core.Has(stepVerbs...)) && !explains(core) {
			return core
		}
	}
	return nil
}

// isAfterthought is true of a demand that follows the goal's last press, and so may be about what that press sends:
// "click Save, making sure it is private".
func (g *Goal) isAfterthought(clause Phrase) bool {
	before := g.Words.Before(clause[0])
	presses := before.Where(func(w Word) bool { return w.Is("click") && w.isVerb() })
	demands := clause.Has("demand") && !clause.Has("see") && !clause.Any(Word.isVerb) && !clause.Ends("untouched") && !arrives(clause)
	return demands && presses != nil && !g.Words.After(presses.Last()).Any(Word.isVerb) && !clause.Starts("then")
}
