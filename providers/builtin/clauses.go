package builtin

import (
	"slices"
	"strings"

	"jev/providers/internal/values"
)

func (g *goal) divide() {
	stage, chunk := 0, 0
	for i := range g.tokens {
		t := &g.tokens[i]
		if t.says("then") || strings.ContainsAny(t.gap, ">→") {
			stage++
		}
		if g.opensClause(i) {
			g.clauses = append(g.clauses, clause{from: i})
			chunk++
		} else if t.says("preposition") && t.gap != "-" || strings.ContainsAny(t.gap, ":=(") {
			chunk++
		}
		c := &g.clauses[len(g.clauses)-1]
		c.to, c.stage = i+1, stage
		t.clause, t.chunk = len(g.clauses)-1, chunk
	}
}

func (g *goal) opensClause(i int) bool {
	t, before := g.tokens[i], g.at(i-1)
	if i == 0 || before.says("and", "then", "aside") {
		return i == 0
	}
	abbreviated := before.is("honorific") && before.proper && t.gap == ". "
	// "… hit submit" needs no comma.
	presses := i > 1 && t.says("click") && t.gap == " " && !before.glue() && !before.is("dblclick", "rightclick") && g.at(i+1).is("finish")
	return t.says("and", "then", "aside") || presses || clauseBreak.MatchString(t.gap) && !abbreviated
}

func (g *goal) findVerbs() {
	asked := false
	for n := range g.clauses {
		c := &g.clauses[n]
		c.verb, c.head = g.findVerb(*c), n
		c.aside = g.isAside(*c, asked)
		if c.verb >= 0 {
			g.tokens[c.verb].proper = false
			asked = asked || !c.aside
		} else if n > 0 && !fullStop.MatchString(g.tokens[c.from].gap) {
			c.head = g.clauses[n-1].head
		}
		// A small word that stands alone in a list is an item of it.
		last := &g.tokens[c.to-1]
		alone := c.verb < 0 && c.to == c.from+1 || c.verb >= 0 && c.verb == c.to-2 && strings.Contains(g.at(c.to).gap, ",")
		if alone && g.does(n, "choose", "click") && last.glue() && !last.is("courtesy", "pronoun", "and", "then", "both") {
			last.proper = true
		}
	}
}

func (g *goal) findVerb(c clause) int {
	for i := c.from; i < c.to; i++ {
		t := g.tokens[i]
		isLabel := i+1 < c.to && strings.ContainsAny(g.tokens[i+1].gap, ":=")
		switch {
		case t.is("wish", "courtesy") && !t.hard():
		case t.is(allVerbs...) && !isLabel && (!t.proper || t.is("click") || i+1 < c.to && g.tokens[i+1].glue()):
			return i
		case i+2 < c.to && g.takesObject(i):
			g.tokens[i].tags = append(slices.Clone(t.tags), "act")
			return i
		case t.is("negation") || t.folded == "first" || t.folded == "next" && i+1 < c.to && g.tokens[i+1].is(mannerVerbs...):
		case !t.glue() || t.is("article") || t.is("preposition") && !t.is("courtesy") && (i == c.from || t.folded != "to"):
			// A verb of manner is unmistakable wherever it stands.
			return slices.IndexFunc(g.tokens[:c.to], func(o token) bool { return o.start >= t.start && !o.hard() && o.is("click") })
		}
	}
	return -1
}

// takesObject spots a verb that is not in the lexicon: only a verb stands before "the".
func (g *goal) takesObject(i int) bool {
	t, next := g.tokens[i], g.at(i+1)
	return !t.glue() && !t.hard() && !t.is("negation", "on", "off") && t.ordinal() == 0 && next.says("article") && next.gap == " "
}

// isAside takes a statement for small talk if it is about the past or comes before the request.
func (g *goal) isAside(c clause, asked bool) bool {
	words := g.words(c.from, c.to)
	if words.opens("aside") || words.has("untouched") {
		return true
	}
	if c.verb >= 0 || words.has("wish") {
		return false
	}
	states := words.opens("subject") || words.opens("article") && slices.ContainsFunc(words, func(w word) bool {
		return w.is("past") || w.folded == "is" || w.folded == "are" || w.folded == "has" || strings.HasSuffix(w.folded, "ed")
	})
	past := slices.ContainsFunc(words, func(w word) bool { return w.is("past") || strings.HasSuffix(w.folded, "ed") })
	return states && (past || !asked && g.words(c.to, len(g.tokens)).has(allVerbs...))
}

// joinDictation makes one value of the unquoted words after "saying".
func (g *goal) joinDictation(lex *lexicon) {
	for i := 1; i < len(g.tokens); i++ {
		if !g.tokens[i-1].is("dictation") || g.tokens[i].is("dictation") || g.tokens[i].kind(values.Quoted, values.Param, values.Secret) {
			continue
		}
		if g.tokens[i].folded == "that" && i+1 < len(g.tokens) {
			i++
		}
		end := i + 1
		for end < len(g.tokens) && !g.endsDictation(end) {
			end++
		}
		from, to, gap := g.tokens[i].start, g.tokens[end-1].end, g.tokens[i].gap
		said := valueToken(lex, values.Value{Kind: values.Quoted, Text: g.text[from:to], Start: from, End: to})
		said.gap = gap
		g.tokens = slices.Replace(g.tokens, i, end, said)
	}
}

func (g *goal) endsDictation(i int) bool {
	t, next := g.tokens[i], g.at(i+1)
	pause := strings.Contains(t.gap, ",")
	addressFollows := g.anyOf(span(i, min(i+5, len(g.tokens))), func(o token) bool { return o.kind(values.Email, values.Phone) })
	switch {
	case fullStop.MatchString(t.gap), strings.Contains(t.gap, ";"), t.is("then"):
		return true
	case t.is("and"):
		return addressFollows || next.is("finish", "click", "then", "set", "choose")
	}
	return pause && (addressFollows || t.is("finish", "click", "courtesy") || next.value != nil || strings.Contains(next.gap, ":"))
}
