package builtin

import "slices"

// polarity reads whether what f names is wanted, and returns the words that say so.
func (t *turn) polarity(f fit) (state bool, words []int) {
	n := t.tokens[f.first()].clause
	c := t.clauses[n]
	says := func(i int, classes ...string) bool {
		tok := t.tokens[i]
		return !slices.Contains(f.tokens, i) && !tok.is("=done") && (tok.is(classes...) || len(tok.parts) == 1 && tok.parts.has(classes...))
	}
	state = true
	for i := f.last() + 1; i < c.to; i++ {
		closes := i == c.to-1 || t.tokens[i+1].is("courtesy") || t.tokens[i].folded == "off"
		if closes && says(i, "off", "no", "on") {
			state, words = !says(i, "off", "no"), []int{i}
			break
		}
	}
	settled := len(words) > 0
	for i := f.last() - 1; i >= c.from; i-- {
		switch {
		case says(i, "negation") || !settled && says(i, "off"):
			// "opt out" and "no longer" are one word.
			if len(words) == 0 || words[len(words)-1] != i+1 || !t.tokens[i+1].grammar() && t.tokens[i+1].is("off") {
				state = !state
			}
			words = append(words, i)
		case says(i, "on") && t.tokens[i].folded == "with":
			return state, words
		case says(i, "on") && (t.isVerb(i) || t.isVerb(i-min(i, 1))):
			words = append(words, i)
		}
	}
	if len(words) > 0 || c.head == n {
		return state, words
	}
	return t.sharedPolarity(n), nil
}

// sharedPolarity carries "turn off" or "without" on through a list.
func (t *turn) sharedPolarity(n int) bool {
	for k := n - 1; k >= t.clauses[n].head; k-- {
		words := t.clauseWords(k)
		if slices.ContainsFunc(words, func(w word) bool { return w.folded == "without" || w.folded == "except" }) {
			return false
		}
	}
	if t.tokens[t.clauses[n].from].folded == "but" {
		return true
	}
	// "A and B off"
	for k := n + 1; k < len(t.clauses) && t.clauses[k].head == t.clauses[n].head; k++ {
		if last := t.tokens[t.clauses[k].to-1]; last.folded == "off" && t.does(n, "choose", "set") && t.tokens[t.clauses[k].from].folded == "and" {
			return false
		}
	}
	head := t.clauses[t.clauses[n].head]
	if head.verb < 0 {
		return true
	}
	off := t.tokens[head.verb].is("off") || head.verb+1 < head.to && t.tokens[head.verb+1].is("off")
	return off == t.forbidden(n)
}
