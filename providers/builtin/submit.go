package builtin

import (
	"fmt"
	"slices"

	"jev/act"
	"jev/observe"
)

// leadsOn reports a button that goes to a form's next page.
func leadsOn(c *control) bool { return c.name.opens("forward") }

func searches(button *control, d *draft) bool {
	if button != nil && !button.Editable {
		return button.name.has("query") || len(button.name) == 0 && slices.ContainsFunc(d.fills, func(m move) bool { return m.on.isSearch() })
	}
	return button != nil && button.isSearch()
}

// finishDraft submits the form, unless part of the goal might still belong in it.
func (t *turn) finishDraft(next *move) []move {
	if next != nil && (next.kind == fill || next.kind == look && next.on.Href == "" && len(t.supposing(t.submission(t.submitter(nil))).blocking(nil)) > 0) {
		return []move{*next}
	}
	button := t.submitter(next)
	typed := t.lastTyped()
	if t.withheld() && (next == nil || next.on != button) || t.draft.carried && len(t.draft.fills) == 0 && t.newsHas("success") && !t.newsHas("asking") {
		return t.dropDraft()
	}
	if button == nil && typed == nil {
		return t.dropDraft()
	}
	m := t.submission(button)
	if next != nil && next.on == button && next.kind == press {
		m.names = slices.Concat(m.names, next.spends, next.names)
	}
	if enter := t.keyClause(t.clauseAfter(t.draft)); typed != nil && (button == nil || enter >= 0 && t.tokens[enter].folded == "enter") {
		if typed.on.multiline() || next != nil && next.kind == press && next.on.isButton() {
			return t.dropDraft()
		}
		m = t.submission(typed.on)
		m.ops = []act.Op{typed.ops[0]}
		m.ops[0].Submit = true
		if t.ByRef(typed.on.Ref).Focused {
			m.ops = []act.Op{{Op: "keys", Keys: []string{"Enter"}}}
		}
		if enter >= 0 {
			m.spends = append(m.spends, enter)
		}
	}
	if left := t.supposing(m).blocking(m.on); len(left) > 0 {
		if !slices.ContainsFunc(left, func(i int) bool { return t.doubts[i] }) {
			t.obstacle = fmt.Sprintf("found no place on the page for %s, so the form was not submitted", t.list(left))
		}
		return nil
	}
	if missing := t.missing(m.on); missing != nil {
		t.obstacle = fmt.Sprintf("the form requires %q, and the goal does not give it", missing.Name)
		return nil
	}
	if m.on.Disabled && t.scrollable() != nil {
		return nil
	}
	return []move{m}
}

// dropDraft leaves a form that takes effect as it is filled, or that is not to be submitted.
func (t *turn) dropDraft() []move {
	m := t.submission(nil)
	if len(t.supposing(m).blockingOf(t.draft, nil)) > 0 && !t.withheld() {
		return nil
	}
	// With no button pressed, only the page can say that "book" or "send" has happened.
	picked := slices.ContainsFunc(t.draft.fills, func(f move) bool { return f.ops[0].Op == "click" })
	if !t.newsHas("success") && (picked || t.draft.carried && len(t.draft.fills) > 0) {
		m.spends = slices.DeleteFunc(m.spends, t.isVerb)
	}
	t.record(m)
	if moves := t.conclude(); moves != nil {
		return moves
	}
	return t.advance()
}

// withheld reports a goal that says not to submit, or only to type.
func (t *turn) withheld() bool {
	for i, tok := range t.tokens {
		if t.declined(i) || t.isVerb(i) && tok.is("finish") && t.forbidden(tok.clause) {
			return true
		}
	}
	return !slices.ContainsFunc(span(0, len(t.clauses)), func(n int) bool { return (t.acted[n] || !t.bare(n)) && !t.does(n, "literal") || t.owed(n) })
}

func (t *turn) lastTyped() *move {
	for _, m := range slices.Backward(t.draft.fills) {
		if m.on.Editable && m.ops[0].Op == "type" && t.ByRef(m.on.Ref) != nil {
			return &m
		}
	}
	return nil
}

// clauseAfter is the first clause past a draft that asks for something.
func (t *turn) clauseAfter(d *draft) int {
	n := d.clause + 1
	for n < len(t.clauses) && (t.clauses[n].aside || t.bare(n) && !t.does(n, "click", "finish")) {
		n++
	}
	return n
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

func (t *turn) submits(c *control, next *move) float64 {
	if !c.isButton() && !(c.Role == "link" && c.name.opens("forward", "keeps") && !c.InChrome) {
		return 0
	}
	var field *control
	if n := len(t.draft.fills); n > 0 {
		field = t.draftField()
	}
	switch {
	case field == nil && (c.InChrome || t.around(c).listed && c.Context != ""):
		return 0
	case field != nil && (field.Form != 0 && c.Form != 0 && c.Form != field.Form || field.InDialog != c.InDialog || c.InChrome && !field.InChrome && c.Form != field.Form):
		return 0
	}
	if field != nil && c.Form != field.Form && c.Form != 0 && slices.ContainsFunc(t.controls, func(o *control) bool { return o.Form == c.Form && o.Field != nil }) {
		return 0
	}
	tokens, score := t.buttonFit(c)
	if next != nil && next.on == c && next.kind == press && (next.clause > t.draft.clause || field == nil || c.index > field.index) {
		return 20
	}
	asked := slices.ContainsFunc(tokens, func(i int) bool {
		return len(c.name) > 0 && t.tokens[i].likeness(c.name[0]) > 0 || t.does(t.tokens[i].clause, "click")
	})
	unasked := slices.ContainsFunc(c.name, func(w word) bool {
		return w.is("retreat", "distinct") && !slices.ContainsFunc(tokens, func(i int) bool {
			return t.tokens[i].likeness(w) == 1 || t.tokens[i].likeness(w) > 0 && !w.is("retreat")
		})
	})
	if unasked || c.HasPopup || c.Expandable || t.tried[c.key()] && !c.Submits && !c.name.has("commit") {
		return 0
	}
	inForm := field != nil && field.Form != 0 && c.Form == field.Form
	typed := t.lastTyped() != nil
	worded := c.name.opens("keeps", "forward") || (typed || inForm || t.draft.carried || t.owesEffect()) && c.name.has("commit", "query", "login")
	if !asked && !worded && !(c.Submits && (inForm || field == nil)) && !(typed && t.besideOnly(c, field)) {
		return 0
	}
	if field != nil && !inForm && !asked && (c.Form != field.Form && !c.name.opens("keeps") || c.index < field.index && !c.name.opens("keeps")) {
		return 0
	}
	if field != nil && !inForm && c.index < field.index {
		score /= 4
	}
	score += 3 + float64(btoi(inForm)+btoi(c.Submits)+btoi(worded))
	if field != nil && c.Context != "" {
		// Of twins, the one for this field is the next after it.
		between := t.where(func(o *control) bool { return o.index > field.index && o.index < c.index && o.Name == c.Name })
		if !inForm && (c.index < field.index || len(between) > 0) {
			return 0
		}
	}
	return score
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

// submission is the move that presses button, with the words that sending the form accounts for.
func (t *turn) submission(button *control) move {
	m := move{kind: submit, on: button, clause: t.draft.clause}
	if button != nil {
		m.ops = []act.Op{button.op("click")}
		if !button.Editable {
			m.names, _ = t.buttonFit(button)
		}
	}
	final := button == nil || !leadsOn(button) && !searches(button, t.draft) && !button.name.has("login")
	for n, c := range t.clauses {
		words := t.clauseWords(n)
		switch {
		case c.aside:
		case n <= t.draft.clause && button != nil && button.name.has("login") && words.has("login"):
			m.spends = append(m.spends, slices.DeleteFunc(t.available(n, seen), func(i int) bool { return !t.tokens[i].is("login") })...)
		case n <= t.draft.clause && (final || searches(button, t.draft) && (!t.does(n, "act") || t.does(n, "fetch"))):
			m.spends = append(m.spends, t.purpose(n)...)
		case n == t.clauseAfter(t.draft) && t.does(n, "finish") && c.verb >= 0 && (final || t.tokens[c.verb].is("forward", "=submit") && !leadsOn(button)):
			m.spends = append(m.spends, t.purpose(n)...)
		}
	}
	return m
}

// purpose lists the words of clause n that say what the form is for: "book a table".
func (t *turn) purpose(n int) []int {
	c := t.clauses[n]
	start := c.verb
	if start < 0 {
		// The first request may open with a verb that we do not know, or with its noun.
		start = slices.IndexFunc(t.tokens[:c.to], func(tok token) bool { return tok.clause == n && !tok.glue() })
		if start < 0 || slices.ContainsFunc(span(0, n), func(k int) bool { return !t.clauses[k].aside && !t.bare(k) }) || !t.acted[n] && start+1 == c.to {
			return nil
		}
	}
	if tok := t.tokens[start]; tok.hard() || t.state[start] == open && (tok.is("distinct", "off", "degree") || t.tokens[start].is("agree") && !tok.is("finish") || c.verb < 0 && t.namesChoice(start)) {
		return nil
	}
	// A later verb that has placed nothing is a request of its own.
	if !t.acted[n] && n > 0 && !t.does(n, "finish") && slices.Contains(t.acted[:n], true) || !t.acted[n] && t.does(n, "click", "choose", "type", "clear") {
		return nil
	}
	tokens := []int{start}
	if t.does(n, "set", "choose", "type") && !t.does(n, "act") {
		return tokens
	}
	object := slices.DeleteFunc(span(start+1, c.to), func(i int) bool { return t.tokens[i].chunk != t.tokens[start].chunk || !t.content(i) })
	for k, i := range object {
		// A word before the noun might be asking for an option that we failed to recognise.
		if tok := t.tokens[i]; !tok.hard() && !t.doubts[i] && !t.namesChoice(i) && (k == len(object)-1 && !t.mayBeText(n, object[0]) || t.vocabulary.mentions(tok.word) || k < len(object)-1 && !t.mayBeText(n, object[0]) && !t.hasOpenChoice() && !tok.is("degree") && !t.does(n, "search")) {
			tokens = append(tokens, i)
		}
	}
	// "… to my shopping list", where the page has no lists to choose from.
	if last := c.to - 1; t.does(n, "=add") && len(t.draft.fills) == 1 && last-2 > start && t.tokens[last].is("generic") && t.tokens[last-2].is("article") &&
		!t.tokens[last-1].hard() && !t.namesControl(last-1, nil) {
		tokens = append(tokens, last-1)
	}
	return tokens
}

// mayBeText tells "add dentist", where the object may be what to type, from "add an event".
func (t *turn) mayBeText(n, object int) bool {
	return t.does(n, "=add", "search") && !t.tokens[object-1].is("article") && slices.ContainsFunc(t.controls, func(c *control) bool {
		return c.Editable && !c.InChrome && c.Value == "" && !t.filled(c) && c.name.has("prose", "=name")
	})
}

func (t *turn) hasOpenChoice() bool {
	return slices.ContainsFunc(t.choices(), func(ch choice) bool {
		return !ch.on.InChrome && !t.filled(ch.on) && !slices.ContainsFunc(t.draft.fills, func(m move) bool { return ch.on.isRadio() && sameGroup(m.on, ch.on) })
	})
}

// blocking lists the unplaced tokens that forbid sending the draft that was just closed.
func (t *turn) blocking(button *control) []int { return t.blockingOf(t.closed, button) }

func (t *turn) blockingOf(d *draft, button *control) []int {
	passing := button != nil && (leadsOn(button) || searches(button, d) || button.name.has("login"))
	submitNamed := t.clauseAfter(d) < len(t.clauses) && t.acted[t.clauseAfter(d)]
	return slices.DeleteFunc(t.unplaced(len(t.clauses)), func(i int) bool {
		n := t.tokens[i].clause
		head := t.clauses[n].head
		afterwards := head > d.clause && t.clauses[head].verb >= 0
		switch {
		case t.sought[i], t.anotherItem(i) && len(d.fills) == 1:
			return true
		case t.doubts[i] && !afterwards:
			return false
		case passing && leadsOn(button):
			return !t.labelsField(i)
		case passing && searches(button, d):
			return afterwards || t.refersToResult(d.clause) && !t.labelsField(i) && t.tokens[i].value == nil
		case passing:
			return afterwards
		}
		if afterwards && head == t.clauseAfter(d) && t.does(n, "click", "finish") && !t.acted[n] {
			return button == nil
		}
		return afterwards && (t.clauses[n].stage > t.clauses[d.clause].stage || t.does(n, "open") || submitNamed && head > t.clauseAfter(d) || button == nil) ||
			t.clauses[n].stage > t.clauses[d.clause].stage && submitNamed
	})
}

// labelsField reports a word that names a field of this page which nothing went into.
func (t *turn) labelsField(i int) bool {
	return !t.isVerb(i) && slices.ContainsFunc(t.controls, func(c *control) bool {
		return c.Field != nil && !c.InChrome && !c.Checkable && !slices.ContainsFunc(t.closed.fills, func(m move) bool { return m.on.Ref == c.Ref }) && t.bestFit(c, []int{i}).cover > 0.7
	})
}

// missing returns a required field of the button's form that is still empty.
func (t *turn) missing(button *control) *control {
	for _, c := range t.controls {
		if c.Field == nil || !c.Field.Required || c.Disabled || !sameForm(c, button) || t.filled(c) {
			continue
		}
		empty := c.Value == ""
		switch {
		case c.isSelect():
			empty = !slices.ContainsFunc(c.Field.Options, func(o observe.Option) bool { return o.Selected && o.Value != "" })
		case c.Checkable:
			empty = !c.Checked && !slices.ContainsFunc(t.controls, func(o *control) bool { return o.Checked && c.isRadio() && sameGroup(o, c) })
		}
		if empty {
			return c
		}
	}
	return nil
}
