package parse

import (
	"slices"
	"strings"
)

// Spared returns the clauses of "leave A and B alone" or "don't touch A", which ask for nothing.
func Spared(words Phrase, namesField func(Phrase) bool) Phrase {
	first := words.Clause()
	core := first.Core().Skip("not").Core()
	// "Skip" may be a button of a later page, unless what it skips is a field.
	skips := core.Starts("skip") && (first.Has("field") || namesField(first))
	forbids := skips || first.Has("not") && core.Starts("touch") || core.Starts("nothing else")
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
	related := len(unsaid) < len(clause.Content()) || clause.Any(func(w Word) bool { return w.Is("noun") && following.Repeats(w) })
	heads := strings.Contains(following[0].Gap, ":")
	switch {
	case heads && len(strings.Fields(clause.Quote())) == 1, said.Starts("greeting") && len(clause.Content()) == 1:
		return true
	case unsaid.Any(isValue) && (verb != "" || !following.Clause().Has("pronoun")):
		// A value must be what the next step calls "it".
		return false
	case g.isGist(clause, following):
		return true
	case following.Starts("then") && !following.Starts("story") && !heads && verb != "" && !said.Starts("subject"):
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
	standsApart := (heads || exclaims || following[0].Break == Sentence) && !following.Starts("and", "then")
	return standsApart && !clause.Has("not") && !unsaid.Any(Word.Proper)
}

// isGist reports whether an opening sentence only sums up the steps after it, which end in a press of their own.
// It asks for "a" thing that they go on to describe, or its verb is on a button that they press.
func (g *Goal) isGist(sentence, steps Phrase) bool {
	unsaid := g.Unsaid(sentence)
	opensRecipe := steps.Starts("first", "after", "story") && !steps[1:].Starts("pronoun")
	comesNext := steps.Starts("and", "then") && !opensRecipe
	if steps[0].Break != Sentence || comesNext || !steps.Has("click") || sentence.Has("not", "demand") || unsaid.Any(Word.Proper) {
		return false
	}
	if deeds := sentence.Where(func(w Word) bool { return w.Is("distinct") && !w.Is("sign in") }); deeds != nil {
		return deeds.All(func(deed Word) bool { return steps.Any(deed.Means) })
	}
	verb, _ := sentence.Verb()
	return sentence.Has("a") && !Literal(verb) && steps.Has("type", "set")
}

// restates is true of "after saving" and "before clicking Save" where another clause says to save.
func (g *Goal) restates(clause Phrase) bool {
	verb, said := clause.Verb()
	if said == nil || !clause.Before(said[0]).Has("before", "after") || clause.Before(said[0]).Has("pronoun") {
		return false
	}
	object := clause.After(said.Last()).Content()
	if !Literal(verb) {
		object = slices.Concat(said, object)
	}
	near := g.Words.Without(clause).Where(func(w Word) bool { return w.Index > clause[0].Index-4 && w.Index <= clause.Last().Index+4 })
	return object.All(near.Repeats)
}

// Unsaid returns the words that matter in a remark and stand nowhere else in the goal.
func (g *Goal) Unsaid(remark Phrase) Phrase {
	others := g.Words.Without(remark)
	return remark.Content().Where(func(w Word) bool { return !others.Repeats(w) })
}
