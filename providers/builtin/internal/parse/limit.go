package parse

import (
	"slices"
)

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

// LimitsNext reports whether the words after a step's colon or comma hold a condition and no step of their own.
func (g *Goal) LimitsNext(step Phrase) bool {
	next := g.Words.After(step.Last()).Clause()
	at := slices.IndexFunc(next, func(w Word) bool { return w.Is("if") && !w.Is("filler", "then") && !w.Named })
	return at > 0 && next[0].Break == Comma && !next.Starts("and") && !next[:at].Any(Word.isVerb) && !explains(next[at:])
}

// Contrast returns the clause after a step if it says what the step does not mean: ", but not the one in Leeds".
func (g *Goal) Contrast(step Phrase) Phrase {
	if next := g.Words.After(step.Last()).Clause(); next.Skip("and").Starts("contrast") {
		return next
	}
	return nil
}
