package builtin

import (
	"math"
	"slices"
)

// leadsOn reports a button that goes to a form's next page.
func leadsOn(c *control) bool { return c.name.opens("forward") }

func searches(button *control, d *draft) bool {
	if button != nil && !button.Editable {
		return button.name.has("query") || len(button.name) == 0 && slices.ContainsFunc(d.fills, func(m move) bool { return m.on.isSearch() })
	}
	return button != nil && button.isSearch()
}

// buttonFit matches a button against the clauses of the draft and the one after them.
func (t *turn) buttonFit(button *control) (tokens []int, score float64) {
	for n := range min(len(t.clauses), t.clauseAfter(t.draft)+1) {
		if t.clauses[n].aside || t.forbidden(n) {
			continue
		}
		among := slices.DeleteFunc(t.available(n, named), func(i int) bool { return t.declined(i) || t.state[i] == named && !t.isVerb(i) })
		f := t.bestFit(button, among)
		if n > t.draft.clause && t.does(n, "click") {
			f = t.identify(button, among)
		}
		weak := !slices.ContainsFunc(f.tokens, func(i int) bool { return t.content(i) || t.isVerb(i) }) && !f.byRole && f.cover < 0.9
		later := n > t.draft.clause && (len(t.strays(f)) > 0 && len(f.missed) > 0 || t.does(n, "distinct") && !slices.Contains(f.tokens, t.clauses[n].verb))
		if f.found() && !weak && !later {
			tokens, score = slices.Concat(tokens, f.tokens), score+f.score*float64(1+btoi(n > t.draft.clause))
		}
	}
	return tokens, score
}

// submitter finds the button that sends the draft. next is the press that the goal names, if any.
func (t *turn) submitter(next *move) *control {
	var best *control
	var bestScore float64
	for _, c := range t.controls {
		if score := t.submits(c, next); score > bestScore+margin {
			best, bestScore = c, score
		}
	}
	return best
}

// submits scores c as the button that sends the draft; 0 rules it out.
func (t *turn) submits(c *control, next *move) float64 {
	field := t.draftField()
	if !t.couldSend(c, field) {
		return 0
	}
	inForm := field != nil && field.Form != 0 && c.Form == field.Form
	above := field != nil && !inForm && c.index < field.index
	if next != nil && next.on == c && next.kind == press && (next.clause > t.draft.clause || !above) {
		return math.Inf(1)
	}
	tokens, score := t.buttonFit(c)
	if t.promisesOther(c, tokens) {
		return 0
	}
	asked := t.anyOf(tokens, func(tok token) bool {
		return len(c.name) > 0 && tok.likeness(c.name[0]) > 0 || t.does(tok.clause, "click")
	})
	worded, typed := t.wordedToSend(c, inForm), t.lastTyped() != nil
	placed := c.Submits && (inForm || field == nil) || typed && t.besideOnly(c, field)
	apart := above || field != nil && c.Form != field.Form
	if !asked && (!worded && !placed || apart && !c.name.opens("keeps")) {
		return 0
	}
	if above {
		score /= 4
	}
	return score + 3 + float64(btoi(inForm)+btoi(c.Submits)+btoi(worded))
}

// couldSend rules out what is no button, and the buttons of other forms and rows.
func (t *turn) couldSend(c, field *control) bool {
	wordedLink := c.Role == "link" && c.name.opens("forward", "keeps") && !c.InChrome
	switch {
	case !c.isButton() && !wordedLink:
		return false
	case field == nil:
		return !c.InChrome && c.Context == ""
	case field.Form != 0 && c.Form == field.Form:
		return true
	case field.InDialog != c.InDialog, c.InChrome && !field.InChrome, t.hasFields(c.Form), field.Form != 0 && c.Form != 0:
		return false
	}
	if c.Context != "" && (field.Form != 0 || field.isSearch() || field.Context == "" && t.Surroundings(c.Element).InRow) {
		return false
	}
	// Of twins, the one for this field is the next after it.
	return c.Context == "" || c.index > field.index && !t.has(func(o *control) bool { return field.index < o.index && o.index < c.index && o.Name == c.Name })
}

// promisesOther reports a button that opens, cancels or does something that the tokens do not ask for.
func (t *turn) promisesOther(c *control, tokens []int) bool {
	unasked := func(w word) bool {
		return w.is("retreat", "distinct") && !t.anyOf(tokens, func(tok token) bool { return tok.stem == w.stem || tok.likeness(w) > 0 && !w.is("retreat") })
	}
	opened := t.tried[c.key()] && !c.Submits && !c.name.has("commit")
	return slices.ContainsFunc(c.name, unasked) || c.HasPopup || c.Expandable || opened
}

// wordedToSend is strict for choices alone outside a form, since those often take effect at once.
func (t *turn) wordedToSend(c *control, inForm bool) bool {
	expected := inForm || t.lastTyped() != nil || t.draft.carried || t.owesEffect()
	return c.name.opens("keeps", "forward") || expected && c.name.has("commit", "query", "login")
}

// draftField is the last field filled, as it stands on this page.
func (t *turn) draftField() *control {
	var last *control
	for _, m := range t.draft.fills {
		if found := t.where(func(c *control) bool { return c.Ref == m.on.Ref }); len(found) > 0 && (last == nil || found[0].index > last.index) {
			last = found[0]
		}
	}
	return last
}

func (t *turn) besideOnly(button, field *control) bool {
	return field != nil && button.index == field.index+1 && button.Role == "button" && button.At <= field.At+1 && !t.opens(button)
}

func (t *turn) owesEffect() bool {
	return slices.ContainsFunc(t.clauses, func(c clause) bool { return c.verb >= 0 && t.state[c.verb] == open && t.tokens[c.verb].is("act") })
}
