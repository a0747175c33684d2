package builtin

import (
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers/internal/values"
)

// answerPrompt answers a native confirm or prompt that our own press raised.
func (t *turn) answerPrompt() []move {
	if t.Prompt == nil {
		return nil
	}
	if t.last == nil || t.threatens(t.Prompt.Message) || t.last.kind == look && t.Prompt.Kind != "prompt" {
		return giveUp("the page asks %q, and the goal does not say", t.Prompt.Message)
	}
	accept := true
	m := move{kind: press, ops: []act.Op{{Op: "dialog", Accept: &accept}}, clause: t.last.clause}
	if t.Prompt.Kind == "confirm" {
		if n := m.clause + 1; n < len(t.clauses) && t.bareAnswer(n, "retreat", "dismiss") {
			accept = false
			m.spends = t.available(n, seen)
		}
		m.spends = append(m.spends, t.agreement(m.clause)...)
		return []move{m}
	}
	box := &control{Element: &observe.Element{Name: t.Prompt.Message, State: observe.State{Editable: true}}, name: t.lex.read(t.Prompt.Message)}
	for _, from := range t.unplaced(len(t.clauses)) {
		if ends := t.valueEnds(box, from); len(ends) > 0 && (t.introduced(from) || t.tokens[from].kind(values.Quoted, values.Param)) {
			to := slices.Max(ends)
			m.ops[0].Text, m.clause = t.quote(from, to), t.tokens[from].clause
			m.spends = span(from, to)
			m.names = slices.Concat(t.last.spends, t.fit("", box.name, t.available(m.clause, seen)).tokens)
			if left := t.supposing(m).unplaced(m.clause + 1); len(left) == 0 {
				return []move{m}
			}
		}
	}
	return giveUp("the page asks %q, and the goal does not say", t.Prompt.Message)
}

// threatens reports a question about destroying or paying when the goal speaks of neither.
func (t *turn) threatens(question string) bool {
	asks := slices.ContainsFunc(t.tokens, func(tok token) bool {
		return tok.is("destroy", "=delete", "=buy", "retreat", "clear") || tok.parts.has("destroy")
	})
	return t.lex.read(question).has("destroy") && !asks
}

// bareAnswer reports a clause that says nothing but a word of these classes.
func (t *turn) bareAnswer(n int, classes ...string) bool {
	own := slices.DeleteFunc(t.available(n, seen), func(i int) bool { return !t.content(i) })
	return len(own) > 0 && !slices.ContainsFunc(own, func(i int) bool { return !t.tokens[i].is(classes...) && !t.tokens[i].parts.has(classes...) })
}

// agreement returns the tokens of an "and confirm" after clause n.
func (t *turn) agreement(n int) []int {
	for k := n + 1; k < min(len(t.clauses), n+3); k++ {
		if t.bareAnswer(k, "agree") {
			return t.available(k, seen)
		}
	}
	return nil
}

// noticeFailure stops at a press that the page refused or ignored.
func (t *turn) noticeFailure() []move {
	if t.last == nil || t.last.kind != submit && t.last.kind != press {
		return nil
	}
	for _, c := range t.controls {
		if c.Field != nil && c.Field.Invalid != "" && t.last.kind == submit && t.last.on != nil && sameForm(c, t.last.on) && !t.newsHas("success") {
			return giveUp("the page rejects %q: %s", c.Name, c.Field.Invalid)
		}
	}
	for _, message := range t.Messages {
		if message.Kind == "error" && (t.last.kind == submit || !slices.Contains(t.before.Messages, message)) {
			return giveUp("the page says %q", message.Text)
		}
	}
	// A new page, or a list of results, may speak of errors and stock without meaning ours.
	news := t.news()
	for _, line := range news {
		announced := slices.ContainsFunc(t.Messages, func(m observe.Message) bool { return strings.Contains(m.Text, line) })
		if words := t.lex.read(line); (announced || len(news) <= 4) && t.refuses(words) && !t.asksFirst() && !t.does(t.last.clause, "open") {
			return giveUp("the page says %q", line)
		}
	}
	if !t.changed && !t.does(t.last.clause, "click", "focus", "hover", "dblclick", "rightclick", "open", "scroll") && !t.endsWithClick(*t.last) && t.last.on != nil {
		return giveUp("nothing changed on the page after using %q", t.last.on.Name)
	}
	return nil
}

// refuses reports words of failure, or a "not" before any word of success, unless they are the goal's own shown back.
func (t *turn) refuses(words phrase) bool {
	// "No longer" may be just what was asked for, and "no results" is a search that worked.
	denies := !t.anyOf(span(0, len(t.tokens)), func(tok token) bool { return tok.is("negation", "off", "distinct", "search", "click") })
	for _, w := range words {
		denies = denies && !w.is("success")
		if (w.is("failure") || denies && w.is("negation", "nothing")) && !observe.ContainsWords(observe.Fold(t.text), w.folded) {
			return true
		}
	}
	return false
}

func (t *turn) asksFirst() bool {
	return t.newsHas("asking") || slices.ContainsFunc(t.news(), func(line string) bool { return strings.HasSuffix(line, "?") })
}

// followUp sees an effect through: it confirms when asked, and does not take an opened form for a result.
func (t *turn) followUp() []move {
	last := t.last
	if last == nil || last.on == nil || last.kind != submit && last.kind != press || t.draft != nil || t.endsWithClick(*last) ||
		last.kind == press && t.does(last.clause, "click", "focus", "hover", "dblclick", "rightclick", "open", "search") {
		return nil
	}
	if last.kind == submit && t.closed != nil && (searches(last.on, t.closed) || last.on.name.has("login") && !t.settled(len(t.clauses))) {
		return nil
	}
	fresh := t.where(func(c *control) bool { return t.fresh(c) && !c.InChrome })
	inDialog := slices.ContainsFunc(fresh, func(c *control) bool { return c.InDialog })
	asking := t.newsHas("asking") || inDialog && t.asksFirst()
	if t.newsHas("success") && !asking {
		return nil
	}
	if next := t.nextPress(); next != nil && t.fresh(next.on) || len(t.fills()) > 0 {
		return nil
	}
	blank := slices.IndexFunc(fresh, func(c *control) bool { return c.Editable && c.Value == "" && !c.isSearch() && c.Name != last.on.Name })
	if blank >= 0 && t.settled(len(t.clauses)) && (last.kind == press || fresh[blank].Field != nil && fresh[blank].Field.Required && !t.wasFilled(fresh[blank])) {
		return giveUp("the page now asks for %q, and the goal does not give it", fresh[blank].Name)
	}
	confirms := slices.DeleteFunc(fresh, func(c *control) bool { return !t.confirms(c, inDialog) })
	switch {
	case len(confirms) == 1 && !t.threatens(strings.Join(t.news(), " ")+" "+confirms[0].Name) && t.retries < maxRetries:
		t.retries++
		return []move{{kind: press, on: confirms[0], ops: []act.Op{confirms[0].op("click")}, spends: t.agreement(last.clause), clause: last.clause}}
	case len(confirms) > 0 || t.newsHas("asking") || inDialog && t.settled(len(t.clauses)):
		return giveUp("the page asks a further question after %q, and the goal does not answer it", last.on.Name)
	case last.kind == press && last.on.Href != "" && t.before.Document != t.Document && t.does(last.clause, "act", "distinct") && t.settled(len(t.clauses)):
		return giveUp("followed %q, but nothing shows that it had the effect", last.on.Name)
	}
	return nil
}

func (t *turn) wasFilled(c *control) bool {
	return slices.ContainsFunc(t.before.controls, func(old *control) bool { return old.Name == c.Name })
}

// confirms reports a button that says yes to what was just pressed.
func (t *turn) confirms(c *control, inDialog bool) bool {
	if !c.isButton() || len(c.name) == 0 || c.Context != "" && !c.InDialog || inDialog && !c.InDialog {
		return false
	}
	again := slices.ContainsFunc(t.last.on.name, func(w word) bool { return w.is("act", "distinct") && w.likeness(c.name[0]) > 0 })
	if again && c.name.opens("retreat") {
		// Under "Cancel the order?", a bare "Cancel" closes the dialog.
		return len(c.name) > 1
	}
	asked := inDialog || t.asksFirst()
	if asked {
		return again || c.name.opens("affirm") || c.name.opens("commit") && c.Submits
	}
	return again && t.last.on.Href != "" || c.name.opens("affirm") && c.name.opens("agree", "keeps")
}

// takeSuggestion picks the entry that a field offers for what was just typed.
func (t *turn) takeSuggestion() []move {
	last := t.last
	if last == nil || last.kind != fill || !last.on.Editable || last.ops[0].Text == "" || t.before.Document != t.Document {
		return nil
	}
	typed := observe.Fold(last.ops[0].Text)
	ending, endTokens := "", []int(nil)
	for i := 2; i < len(t.tokens); i++ {
		if t.tokens[i-1].is("ends") && !t.tokens[i].is("ends") && t.state[i] == open {
			ending, endTokens = t.tokens[i].folded, []int{i - 2, i - 1, i}
		}
	}
	prefix := t.tokens[max(0, last.spends[0]-1)].is("starts")
	offered := t.where(func(c *control) bool {
		name := observe.Fold(c.Name)
		suggests := c.Role == "option" || t.fresh(c) && c.pressable() && c.Href == "" && c.Role != "button" && !last.on.isSearch()
		return suggests && strings.HasSuffix(name, ending) && (observe.ContainsWords(name, typed) || prefix && strings.HasPrefix(name, typed))
	})
	if !prefix {
		offered = narrow(offered,
			func(c *control) bool { return observe.Fold(c.Name) == typed },
			func(c *control) bool { return t.bestFit(c, t.unplaced(len(t.clauses))).found() },
			func(c *control) bool {
				rest, ok := strings.CutPrefix(observe.Fold(c.Name), typed)
				return ok && strings.IndexAny(strings.TrimSpace(rest), ",(-") == 0
			},
		)
	}
	switch {
	case len(offered) == 0 || last.on.isSearch() && observe.Fold(offered[0].Name) != typed:
		return nil
	case len(offered) > 1 && !prefix:
		return giveUp("%q offers more than one match for %q", last.on.Name, last.ops[0].Text)
	}
	spends := slices.Concat(endTokens, t.bestFit(offered[0], t.unplaced(len(t.clauses))).tokens)
	return []move{{kind: fill, on: last.on, ops: []act.Op{offered[0].op("click")}, spends: spends, clause: last.clause}}
}
