package builtin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"jev/providers"
	"jev/providers/internal/values"
)

// noteTopic marks the words that only say where we are, as "permit" does on the permit page.
func (t *turn) noteTopic() {
	for i, tok := range t.tokens {
		c := t.clauses[tok.clause]
		isDetail := c.verb < 0 && tok.clause > 0 && !c.aside && !t.tokens[c.from].is("preposition", "subject")
		if t.content(i) && !t.isVerb(i) && !t.assigned(i) && !t.sought[i] && !isDetail && t.appearsInAny(i, t.topic) > 0 {
			t.mark(seen, []int{i})
		}
	}
}

// wanting reports a token that means something and has not been accounted for at all.
func (t *turn) wanting(i int) bool { return t.state[i] == open && t.content(i) }

// unplaced lists the tokens of the first n clauses that still stand between us and the goal.
func (t *turn) unplaced(n int) []int {
	var left []int
	for i, tok := range t.tokens {
		if tok.clause < n && (t.wanting(i) && !t.excused(i) || t.reverses(i)) {
			left = append(left, i)
		}
	}
	return left
}

// reverses reports a "not" that nothing has obeyed, so that what follows it may have been taken as wanted.
func (t *turn) reverses(i int) bool {
	tok := t.tokens[i]
	if !tok.says("negation") || t.clauses[tok.clause].aside || t.forbidden(tok.clause) || t.at(i+1).is("finish") && t.declined(i+1) {
		return false
	}
	obeyed := func(k int) bool { return t.at(k).is("negation") && t.state[k] > open }
	isNumberSign := tok.folded == "no" && t.at(i+1).kind(values.Number, values.Code)
	return !isNumberSign && !slices.ContainsFunc(span(i-1, i+2), obeyed)
}

// excused reports a word that only colours something that has been placed.
func (t *turn) excused(i int) bool {
	tok := t.tokens[i]
	switch {
	case tok.end == 0:
		return true
	case tok.hard():
		return false
	case t.clauses[tok.clause].aside:
		return !t.namesChoice(i) || t.repeats(i)
	case t.forbidden(tok.clause) && !t.mayNameSwitch(tok.clause) && (t.aboutForm(t.clauses[t.clauses[tok.clause].head].verb) || !t.leftTicked()),
		t.repeats(i) && !t.namesChoice(i), t.givesReason(i):
		return true
	case t.doubts[i], tok.is("degree", "off", "distinct") && !t.declined(i), tok.ordinal() != 0, strings.HasSuffix(tok.folded, "'s"), t.namesChoice(i):
		return false
	case t.declined(i):
		return true
	case t.isVerb(i):
		return tok.is(mannerVerbs...) && t.acted[tok.clause]
	}
	return t.qualifies(i)
}

// repeats reports a word that says again what another has said.
func (t *turn) repeats(i int) bool {
	for k, other := range t.tokens {
		if t.state[k] == spent && other.parts.mentions(t.tokens[i].word) && !t.isVerb(i) {
			return true
		}
		sameClause := other.clause == t.tokens[i].clause
		if t.state[k] >= named && other.likeness(t.tokens[i].word) > 0 && (sameClause || !t.isVerb(i) && t.acted[t.tokens[i].clause] && !t.assigned(i)) {
			return true
		}
	}
	return false
}

// givesReason reports the words after "to" in "click the star to mark it as important", once the click is made.
func (t *turn) givesReason(i int) bool {
	n := t.tokens[i].clause
	return t.acted[n] && t.does(n, "click") && slices.ContainsFunc(span(t.clauses[n].from+2, i+1), func(k int) bool {
		return t.tokens[k-1].folded == "to" && t.tokens[k].is(allVerbs...) && !t.tokens[k].hard()
	})
}

// declined reports the verb of "without saving" or "don't submit".
func (t *turn) declined(i int) bool {
	return i > 0 && t.tokens[i].is("finish") && t.tokens[i-1].is("negation") && t.aboutForm(i)
}

// aboutForm tells the verb of "don't send it yet" from that of "don't send me offers".
func (t *turn) aboutForm(verb int) bool {
	return !slices.ContainsFunc(span(verb+1, t.clauses[t.tokens[verb].clause].to), func(i int) bool {
		return t.content(i) && t.state[i] != seen && !t.tokens[i].is("finish") && t.tokens[i].folded != "yet" && t.tokens[i].folded != "anything"
	})
}

// leftTicked reports a box that came ticked, which a "don't" in other words may be about.
func (t *turn) leftTicked() bool {
	d := cmp.Or(t.draft, t.closed)
	return d != nil && t.has(func(c *control) bool {
		return c.isSwitch() && c.Checked && c.Form != 0 && !c.InChrome && !slices.ContainsFunc(d.fills, func(m move) bool { return m.on.Ref == c.Ref })
	})
}

// forbidden reports a clause that says what not to do.
func (t *turn) forbidden(n int) bool {
	c := t.clauses[t.clauses[n].head]
	return c.verb > c.from && t.words(c.from, c.verb).has("negation")
}

func (t *turn) mayNameSwitch(n int) bool {
	return t.does(n, "choose") || t.does(n, "act") && !t.does(n, "finish")
}

// qualifies reports a word beside a label ("the shirt size") or the noun after a choice ("express postage").
func (t *turn) qualifies(i int) bool {
	inChunk := func(k int) bool { return k >= 0 && k < len(t.tokens) && t.tokens[k].chunk == t.tokens[i].chunk }
	if inChunk(i-1) && t.tokens[i-1].folded == "this" {
		return true
	}
	if !t.acted[t.tokens[i].clause] || t.assigned(i) && t.state[i-1] != spent || t.mayBeQuery(i) {
		return false
	}
	isLast := !inChunk(i+1) || !t.content(i+1)
	// "The backup email" may not be the email that is there to be overwritten, nor "the red Fiat" the Fiat on show.
	beforeLabel := inChunk(i+1) && t.state[i+1] == named && (t.onPage(i) || !t.overwrites(i+1) && !t.tokens[i+1].proper)
	return beforeLabel || inChunk(i-1) && t.state[i-1] >= named && !t.isVerb(i-1) && isLast
}

// overwrites reports whether token i labels a field whose own text is being replaced.
func (t *turn) overwrites(i int) bool {
	d := cmp.Or(t.draft, t.closed)
	return d != nil && slices.ContainsFunc(d.fills, func(m move) bool { return m.on.Editable && m.on.Value != "" && slices.Contains(m.names, i) })
}

// mayBeQuery reports a word of a search that has yet to be given any text.
func (t *turn) mayBeQuery(i int) bool {
	d := cmp.Or(t.draft, t.closed)
	return t.does(t.tokens[i].clause, "search") && d != nil && !t.tokens[max(0, i-1)].kind(values.Number) && t.has(func(c *control) bool {
		return c.isSearch() && !c.InChrome && c.Value == "" && !slices.ContainsFunc(d.fills, func(m move) bool { return m.on.Ref == c.Ref })
	})
}

// namesChoice reports a word that is on some option or checkbox, and so may be asking for it.
func (t *turn) namesChoice(i int) bool {
	return slices.ContainsFunc(t.choices(), func(ch choice) bool {
		chosen := t.draft != nil && slices.ContainsFunc(t.draft.fills, func(m move) bool { return m.on.Ref == ch.on.Ref || sameGroup(m.on, ch.on) && ch.on.isRadio() })
		return !chosen && !ch.on.Checked && (len(ch.name) <= 3 || t.appearsInAny(i, t.topic) == 0 && !t.isVerb(i)) && ch.name.mentions(t.tokens[i].word)
	})
}

func (t *turn) spellsChoice(i int) bool {
	return slices.ContainsFunc(t.choices(), func(ch choice) bool {
		return ch.name.spells(t.tokens[i].word) && t.fit(ch.text, ch.name, t.available(t.tokens[i].clause, seen)).cover > 0.9
	})
}

func (t *turn) bare(n int) bool {
	return !slices.ContainsFunc(t.within(n), t.content)
}

func (g *goal) lastRequest() int {
	for n := len(g.clauses) - 1; n > 0; n-- {
		if c := g.clauses[n]; !c.aside && (c.verb >= 0 || slices.ContainsFunc(span(c.from, c.to), g.content)) {
			return n
		}
	}
	return 0
}

// horizon is the first clause that is about a page we have yet to reach, by signing in or by opening something named.
func (t *turn) horizon() int {
	for n, c := range t.clauses {
		signsIn := c.verb >= 0 && t.tokens[c.verb].is("login") && t.state[c.verb] <= seen
		opens := c.verb >= 0 && t.does(n, "open") && slices.ContainsFunc(t.within(n), func(i int) bool { return t.wanting(i) && t.tokens[i].hard() })
		for k := n + 1; (signsIn || opens) && k < len(t.clauses); k++ {
			if t.clauses[k].verb >= 0 && (opens || !t.does(k, "choose", "type", "click") && !t.clauseWords(k).has("login")) {
				return k
			}
		}
	}
	return len(t.clauses)
}

// owed reports a clause whose verb has had no effect yet.
func (t *turn) owed(n int) bool {
	c := t.clauses[n]
	if c.verb < 0 || c.aside || t.forbidden(n) {
		return false
	}
	for k := range t.clauses {
		if t.clauses[k].head == n && t.acted[k] {
			return false
		}
	}
	if t.bare(n) {
		return n == t.lastRequest() || t.does(n, "click", "focus", "hover", "type", "copy", "clear", "scroll", "drag") && c.to-c.from > 1
	}
	arrived := t.does(n, "open", "search") && !slices.ContainsFunc(t.within(n), t.wanting)
	return !arrived || n == t.lastRequest() && (t.looks == 0 || t.does(n, "search"))
}

// settled reports whether nothing is left of the first n clauses.
func (t *turn) settled(n int) bool {
	return len(t.unplaced(n)) == 0 && !slices.ContainsFunc(span(0, n), t.owed)
}

func (t *turn) conclude() []move {
	arrived := t.looks > 0 && len(t.clauses) > 0 && t.does(t.lastRequest(), "open")
	if t.draft != nil || !t.settled(len(t.clauses)) || !slices.Contains(t.acted, true) && !arrived {
		return nil
	}
	// A page that is only titled like the goal may still have the link to it.
	if !slices.Contains(t.acted, true) && t.nextPress() != nil {
		return nil
	}
	return []move{{kind: end, ending: providers.Done}}
}

// explain gives up, naming what could not be placed.
func (t *turn) explain() []move {
	if slices.ContainsFunc(slices.Concat(t.lines, t.Frames), func(line string) bool { return t.lex.read(line).has("captcha") }) {
		return []move{{kind: end, ending: providers.Blocked, reason: "the page shows a CAPTCHA"}}
	}
	if t.obstacle != "" {
		return giveUp("%s", t.obstacle)
	}
	left := t.unplaced(len(t.clauses))
	if doubtful := slices.DeleteFunc(span(0, len(t.tokens)), func(i int) bool { return !t.doubts[i] }); len(doubtful) > 0 {
		return giveUp("more than one control fits %s", t.list(doubtful))
	}
	if len(left) > 0 {
		return giveUp("found no place on the page for %s", t.list(left))
	}
	return giveUp("found no control that does what the goal asks")
}

// list quotes tokens, joining neighbours.
func (t *turn) list(tokens []int) string {
	var parts []string
	for k := 0; k < len(tokens); k++ {
		from := tokens[k]
		for k+1 < len(tokens) && tokens[k+1] == tokens[k]+1 && t.tokens[tokens[k+1]].clause == t.tokens[from].clause {
			k++
		}
		parts = append(parts, strconv.Quote(t.quote(from, tokens[k]+1)))
	}
	return strings.Join(parts, ", ")
}
