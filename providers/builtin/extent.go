package builtin

import (
	"slices"
	"strings"

	"jev/providers/internal/values"
)

// introduced reports whether the word before token i announces a value.
func (t *turn) introduced(i int) bool {
	if i == t.clauses[t.tokens[i].clause].from {
		return false
	}
	before := t.tokens[i-1]
	return strings.ContainsAny(t.tokens[i].gap, ":=：") || !before.hard() && before.is("link", "naming", "starts")
}

// followsVerb reports whether token i is the object of a verb that takes text.
func (t *turn) followsVerb(i int) bool {
	n := t.tokens[i].clause
	verb := t.clauses[n].verb
	if t.anotherItem(i) && t.closed != nil && t.draft == nil {
		return true
	}
	if verb < 0 || verb >= i || !t.does(n, "type", "search", "=add", "=message", "=submit", "=name") {
		return false
	}
	return !slices.ContainsFunc(span(verb+1, i), func(k int) bool {
		return !t.tokens[k].glue() && !t.tokens[k].is("generic") && (!t.does(n, "search") || !t.spellsChoice(k))
	})
}

// anotherItem reports the B of `add "A" and "B"`.
func (t *turn) anotherItem(i int) bool {
	c := t.clauses[t.tokens[i].clause]
	return c.verb < 0 && t.does(t.tokens[i].clause, "=add") && t.tokens[i].kind(values.Quoted) && (i == c.from || i == c.from+1 && t.tokens[c.from].is("and"))
}

// valueEnds lists where a value for c that starts at token from could end.
func (t *turn) valueEnds(c *control, from int) []int {
	tok := t.tokens[from]
	start, _ := t.properRun(from)
	switch {
	case t.sought[from] || t.isVerb(from) || start != from || from > 0 && t.tokens[from-1].is("negation", "ends") && t.tokens[from-1].clause == tok.clause:
		return nil
	case t.precedesAssignment(from), tok.kind(values.Number) && t.at(from-1).folded == "by" && c.Value != "":
		return nil
	case c.fieldType() == "datetime-local":
		return slices.DeleteFunc([]int{from + 2, from + 3}, func(to int) bool { return t.at(to-1).value == nil || t.at(to-1).end == 0 || tok.value == nil })
	case tok.kind(values.Number, values.Code):
		return slices.Compact([]int{from + 1, t.textEnd(c, from)})
	case tok.value != nil:
		return []int{from + 1}
	case tok.proper, t.content(from) && !t.clauses[tok.clause].aside,
		tok.is("generic") && t.at(from-1).is("preposition") && from+1 < len(t.tokens) && t.content(from+1),
		t.introduced(from) && t.prose(c, from) && !tok.is("link", "starts"):
		return []int{t.textEnd(c, from)}
	}
	return nil
}

// precedesAssignment reports the old name in "rename A to B".
func (t *turn) precedesAssignment(i int) bool {
	n := t.tokens[i].clause
	return t.does(n, "set") && !t.assigned(i) && (!t.introduced(i) || t.at(i-1).folded == "of") && slices.ContainsFunc(span(i+1, t.clauses[n].to), t.assigned)
}

// prose reports whether a value may run on through prepositions.
func (t *turn) prose(c *control, from int) bool {
	return c.multiline() || c.isSearch() || c.name.has("prose") || from > 0 && t.tokens[from-1].is("naming")
}

// textEnd finds where unquoted text stops and the goal goes on.
func (t *turn) textEnd(c *control, from int) int {
	free := t.prose(c, from) || t.followsVerb(from)
	limit := t.clauses[t.tokens[from].clause].to
	for next := t.tokens[from].clause + 1; (c.multiline() || t.tokens[from].proper) && next < len(t.clauses) && t.continuesText(c, next); next++ {
		limit = t.clauses[next].to
	}
	end := from + 1
	for end < limit && t.state[end] <= seen && !t.interrupts(c, from, end, free) {
		end++
	}
	for end > from+1 && t.tokens[end-1].glue() && (t.tokens[end-1].is("courtesy", "preposition", "article", "and") || !free) {
		end--
	}
	// "nurse jobs", on the jobs page
	if t.does(t.tokens[from].clause, "search") && end > from+1 && t.state[end-1] == seen && !t.tokens[end-1].hard() {
		end--
	}
	return end
}

// continuesText reports a clause that asks for nothing and so belongs to the text before it.
func (t *turn) continuesText(c *control, n int) bool {
	cl := t.clauses[n]
	if cl.verb >= 0 || t.tokens[cl.from].end == 0 || fullStop.MatchString(t.tokens[cl.from].gap) || t.tokens[cl.from].is("then") {
		return false
	}
	// "Salt and Pepper" is one title, and "1 Elm Road, Leeds" one address unless the town has a field.
	oneTitle := c.name.has("prose") && t.tokens[cl.from].folded == "and"
	oneAddress := c.name.has("=street") && !t.vocabulary.has("for place", "=postcode")
	oneName := (oneTitle || oneAddress) && t.tokens[cl.to-1].hard()
	if !c.multiline() && !c.name.has("=message") && !oneName {
		return false
	}
	return !slices.ContainsFunc(span(cl.from, cl.to), func(i int) bool {
		return c.multiline() && t.tokens[i].value != nil || t.assigned(i) || t.content(i) && t.vocabulary.mentions(t.tokens[i].word)
	})
}

func (t *turn) interrupts(c *control, from, i int, free bool) bool {
	tok, first := t.tokens[i], t.tokens[from]
	switch {
	case tok.gap == "-" || tok.gap == "_" || tok.gap == "." || tok.gap == "" && !tok.glue():
		return false
	case strings.ContainsAny(tok.gap, "(:") || i+1 < len(t.tokens) && strings.ContainsAny(t.tokens[i+1].gap, ":="):
		return true
	case tok.value != nil:
		return !tok.kind(values.Number, values.Code) && (!c.multiline() || tok.kind(values.Quoted, values.Secret)) ||
			!free && i+1 < len(t.tokens) && t.tokens[i+1].chunk == tok.chunk && !t.tokens[i+1].hard() && t.vocabulary.mentions(t.tokens[i+1].word)
	case tok.proper:
		return false
	case !free && (first.value != nil && !c.isFor("=street") || tok.is("filler", "subject")):
		return true
	case tok.folded == "by" && first.proper && t.at(i+1).proper && c.isSearch():
		return true
	case tok.is("naming", "dictation", "starts", "ends") && !c.multiline():
		return true
	case tok.is("preposition"):
		insideName := (tok.folded == "of" || tok.folded == "de") && t.at(i+1).proper
		return !free && !insideName || t.opensPhrase(c, i)
	}
	// "Bob email …", "Lyon tomorrow"
	known := t.vocabulary.mentions(tok.word) || tok.is("generic") || isRoleNoun(tok.word)
	return first.hard() && known && !c.multiline() && (!free || i+1 == t.clauses[tok.clause].to || t.tokens[i+1].hard()) ||
		!free && known && i+1 < len(t.tokens) && t.tokens[i+1].hard() && t.tokens[i+1].clause == tok.clause
}

// opensPhrase reports whether the preposition at i leads to something on the page, and so out of the text.
func (t *turn) opensPhrase(c *control, i int) bool {
	for k := i + 1; k < len(t.tokens) && t.tokens[k].chunk == t.tokens[i].chunk; k++ {
		tok := t.tokens[k]
		own := tok.is("generic") || isRoleNoun(tok.word) || c.name.mentions(tok.word) && !tok.grammar()
		if own && t.tokens[i].is("into") || tok.is("upper", "lower") {
			return true
		}
		if !c.multiline() && (tok.value != nil || !tok.glue() && t.vocabulary.mentions(tok.word)) {
			return true
		}
	}
	return !c.multiline() && i+1 < len(t.tokens) && t.has(func(o *control) bool { return o != c && o.Field != nil && t.cue(o, i+1) > 0 })
}
