package builtin

import (
	"fmt"
	"slices"

	"jev/act"
	"jev/observe"
)

// finishDraft submits the form, unless part of the goal might still belong in it.
func (t *turn) finishDraft(next *move) []move {
	if next != nil && t.belongsInDraft(*next) {
		return []move{*next}
	}
	button := t.submitter(next)
	buttonNamed := next != nil && next.on == button
	wizardEnded := t.draft.carried && len(t.draft.fills) == 0 && t.newsHas("success") && !t.newsHas("asking")
	m, ok := t.sending(button, next)
	if !ok || wizardEnded || t.withheld() && !buttonNamed {
		return t.dropDraft()
	}
	if buttonNamed && next.kind == press {
		m.names = slices.Concat(m.names, next.spends, next.names)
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

// belongsInDraft reports a press that picks a value, or that opens more of the form while words are left over.
func (t *turn) belongsInDraft(next move) bool {
	if next.kind != look || next.on.Href != "" {
		return next.kind == fill
	}
	return len(t.supposing(t.submission(t.submitter(nil))).blocking(nil)) > 0
}

// sending presses the button or, where there is none or the goal says so, Enter in the last field typed in.
func (t *turn) sending(button *control, next *move) (move, bool) {
	typed, key := t.lastTyped(), t.keyClause(t.clauseAfter(t.draft))
	if typed == nil || button != nil && t.at(key).folded != "enter" {
		return t.submission(button), button != nil
	}
	if typed.on.multiline() || next != nil && next.kind == press && next.on.isButton() {
		return move{}, false
	}
	m := t.submission(typed.on)
	m.ops = []act.Op{{Op: "keys", Keys: []string{"Enter"}}}
	if !t.ByRef(typed.on.Ref).Focused {
		m.ops[0].Ref = typed.on.Ref
	}
	if t.at(key).folded == "enter" {
		m.spends = append(m.spends, key)
	}
	return m, true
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
	field := t.draftField()
	unsent := field != nil && field.Form != 0 && !t.withheld() && !t.newsHas("success") && t.has(func(c *control) bool { return c.Submits && c.Form == field.Form })
	t.record(m)
	if moves := t.conclude(); moves != nil {
		if unsent {
			return giveUp("filled the form, but none of its buttons does just what the goal asks")
		}
		return moves
	}
	return t.advance()
}

// withheld reports a goal that says not to submit, or only to type.
func (t *turn) withheld() bool {
	for i, tok := range t.tokens {
		if t.declined(i) || t.isVerb(i) && tok.is("finish") && t.forbidden(tok.clause) && t.aboutForm(i) {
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

// purposeStart finds the word that opens clause n's purpose, if it has one.
func (t *turn) purposeStart(n int) (int, bool) {
	c := t.clauses[n]
	start := c.verb
	if start < 0 {
		// The first request may open with a verb that we do not know, or with its noun.
		start = slices.IndexFunc(t.tokens[:c.to], func(tok token) bool { return tok.clause == n && !tok.glue() })
		if start < 0 || slices.ContainsFunc(span(0, n), func(k int) bool { return !t.clauses[k].aside && !t.bare(k) }) || !t.acted[n] && start+1 == c.to {
			return 0, false
		}
	}
	if tok := t.tokens[start]; tok.hard() || t.state[start] == open && (tok.is("distinct", "off", "degree") || t.tokens[start].is("agree") && !tok.is("finish") || c.verb < 0 && t.namesChoice(start)) {
		return 0, false
	}
	// A later verb that has placed nothing is a request of its own.
	ownRequest := !t.acted[n] && (n > 0 && !t.does(n, "finish") && slices.Contains(t.acted[:n], true) || t.does(n, "click", "choose", "type", "clear"))
	return start, !ownRequest
}

// purpose lists the words of clause n that say what the form is for: "book a table".
func (t *turn) purpose(n int) []int {
	c := t.clauses[n]
	start, found := t.purposeStart(n)
	if !found {
		return nil
	}
	tokens := []int{start}
	if t.does(n, "set", "choose", "type") && !t.does(n, "act") {
		return tokens
	}
	object := slices.DeleteFunc(span(start+1, c.to), func(i int) bool { return t.tokens[i].chunk != t.tokens[start].chunk || !t.content(i) })
	for k, i := range object {
		tok := t.tokens[i]
		// A word that the page does not have might be asking for an option, or be the text to type.
		harmless := !t.hasOpenChoice() && !t.mayBeText(n, object[0]) && !tok.is("degree") && (k == len(object)-1 || !t.does(n, "search"))
		harmless = harmless && (t.onPage(i) || t.vocabulary.mentions(t.tokens[start].word))
		if !tok.hard() && !t.doubts[i] && !t.namesChoice(i) && (harmless || t.vocabulary.mentions(tok.word)) {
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
	return t.does(n, "=add", "search") && !t.tokens[object-1].is("article") && t.has(func(c *control) bool {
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
	return !t.isVerb(i) && t.has(func(c *control) bool {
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
			empty = !c.Checked && !t.has(func(o *control) bool { return o.Checked && c.isRadio() && sameGroup(o, c) })
		}
		if empty {
			return c
		}
	}
	return nil
}
