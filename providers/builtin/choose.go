package builtin

import (
	"slices"
	"strings"

	"jev/act"
	"jev/providers/internal/values"
)

// choice is a checkbox, a radio button, or one option of a select.
type choice struct {
	on   *control
	text string
	name phrase
}

func (p *page) choices() []choice {
	if p.allChoices != nil {
		return p.allChoices
	}
	p.allChoices = []choice{}
	for _, c := range p.controls {
		switch {
		case c.Disabled:
		case c.Checkable:
			p.allChoices = append(p.allChoices, choice{c, c.Name, c.name})
		case c.isSelect():
			for _, option := range c.Field.Options {
				if !option.Disabled && (option.Value != "" || !p.lex.read(option.Label).opens("choose", "courtesy")) {
					p.allChoices = append(p.allChoices, choice{c, option.Label, p.lex.read(option.Label)})
				}
			}
		}
	}
	return p.allChoices
}

// choosings lists every way to read clause n as ticking or picking something.
func (t *turn) choosings(n int) []move {
	among := slices.DeleteFunc(t.available(n, seen), func(i int) bool { return t.sought[i] })
	if len(among) == 0 || t.does(n, "drag", "hover", "copy", "scroll") {
		return nil
	}
	moves := t.wholesale(n, among)
	for _, ch := range t.choices() {
		if t.filled(ch.on) {
			continue
		}
		read := t.picking
		if ch.on.isSwitch() {
			read = t.switching
		}
		if m, ok := read(ch, n, among); ok {
			moves = append(moves, t.inContext(m))
		}
	}
	return moves
}

// inContext adds what the control's row or section accounts for.
func (t *turn) inContext(m move) move {
	tokens, score := t.context(m.on, m.clause, slices.Concat(m.spends, m.names))
	tokens = slices.DeleteFunc(tokens, func(i int) bool { return t.state[i] != open || t.at(i-1).folded == "as" })
	m.names, m.score = slices.Concat(m.names, tokens), m.score+score/2
	// "Change it from A to B"
	for _, i := range t.available(m.clause, open) {
		if t.precedesAssignment(i) && t.appearsIn(i, t.lex.read(m.on.Value)) >= 1 && !slices.Contains(m.spends, i) {
			m.names = append(m.names, i)
		}
	}
	return m
}

// choiceFit matches an option's name, unless the goal's words around it make it another thing.
func (t *turn) choiceFit(ch choice, among []int) (fit, bool) {
	f := t.fit(ch.text, ch.name, among)
	if ch.on.Checkable {
		f = t.identify(ch.on, among)
	}
	if !f.found() || !ch.on.isSwitch() && t.precedesAssignment(f.first()) || t.meansAnother(ch, f) {
		return f, false
	}
	n, byVerb, isAnswer := t.tokens[f.first()].clause, t.isVerb(f.first()), ch.name.opens("yes", "no")
	weak := f.cover < 0.9 || byVerb && len(f.tokens) == 1 || f.byRole && !t.bare(n)
	if weak && !isAnswer && !slices.ContainsFunc(f.tokens, t.content) {
		// "No changes" is a synonym, though neither word means anything alone.
		return f, len(f.tokens) > 1 && t.reverses(f.first()) && !ch.name.spells(t.tokens[f.first()].word)
	}
	// The verb alone may tick "Subscribe to updates", but "send" must not tick "Send me offers".
	onlyVerb := byVerb && !slices.ContainsFunc(f.tokens, func(i int) bool { return t.content(i) && !t.isVerb(i) })
	if onlyVerb && f.cover < 0.9 && (t.tokens[f.first()].is("commit") || !ch.on.isSwitch()) {
		return f, false
	}
	// A part of a name is enough only from words that have nothing else to do.
	needed := slices.ContainsFunc(f.tokens, t.wanting)
	spelt := t.anyOf(f.tokens, func(tok token) bool { return tok.value != nil || ch.name.spells(tok.word) })
	return f, f.cover >= 0.75 && (needed || spelt || f.byRole) || needed && (isAnswer || !t.clauses[n].aside && !f.missed.has("degree"))
}

// meansAnother reports words beside a match that make it the name of something else.
func (t *turn) meansAnother(ch choice, f fit) bool {
	foreign := func(i int) bool {
		return t.at(i).chunk == t.tokens[f.first()].chunk && t.loose(i) && !slices.Contains(f.tokens, i) &&
			!slices.Concat(ch.on.name, ch.on.group).mentions(t.tokens[i].word)
	}
	// "Papua New Guinea" is not "Guinea".
	from, _ := t.properRun(f.first())
	_, to := t.properRun(f.last())
	if slices.ContainsFunc(span(from, to), func(i int) bool { return t.tokens[i].proper && !t.tokens[i].is("generic", "on") && foreign(i) }) {
		return true
	}
	// "Extra large" is not "Extra small": the two differ on the same side of the match.
	if len(f.missed) == 1 || len(f.missed) == 2 {
		side := f.last() + 1
		if f.missed[0].start < ch.name[len(ch.name)-1].start {
			side = f.first() - 1
		}
		if foreign(side) {
			return true
		}
	}
	return slices.ContainsFunc(t.strays(f), func(stray token) bool {
		return stray.proper || stray.is("degree") || len(f.missed) > 0 && (ch.on.isSwitch() || stray.start < t.tokens[f.last()].start)
	})
}

// maySwitch reports whether the verb of clause n can mean ticking the box that f matched.
func (t *turn) maySwitch(c *control, n int, f fit) bool {
	verb := t.clauses[n].verb
	onLabel := slices.Contains(f.tokens, verb)
	switch {
	case t.clauses[n].aside, verb >= 0 && t.does(n, "type"):
		return false
	case verb >= 0 && t.does(n, "open"):
		return f.cover >= 0.75 && (c.Form != 0 || onLabel)
	}
	return !t.does(n, "distinct") || t.does(n, "off") || onLabel
}

// onlyTopic reports a box that is named in part, and only by words of its form's button: "rooms" is not "Quiet rooms".
func (t *turn) onlyTopic(c *control, f fit) bool {
	return len(f.missed) > 0 && t.has(func(o *control) bool {
		return o.Submits && o.Form == c.Form && !t.anyOf(f.tokens, func(tok token) bool { return !tok.glue() && !o.name.spells(tok.word) })
	})
}

// splitWithPeer reports a box that is named in part while the clause's other words are on another box named in part:
// together they describe one that the page does not have.
func (t *turn) splitWithPeer(c *control, f fit, among []int) bool {
	return len(f.missed) > 0 && t.has(func(o *control) bool {
		if o == c || !o.isSwitch() {
			return false
		}
		other := t.bestFit(o, among)
		return len(other.missed) > 0 && slices.ContainsFunc(other.tokens, func(i int) bool {
			return !t.tokens[i].glue() && !t.isVerb(i) && t.state[i] == open && !slices.Contains(f.tokens, i) &&
				t.appearsInAny(i, slices.Concat([]phrase{c.name, c.group}, t.around(c).labels, t.around(c).own)) == 0
		})
	})
}

func (t *turn) switching(ch choice, n int, among []int) (move, bool) {
	f, ok := t.choiceFit(ch, among)
	if !ok && len(ch.name) == 0 || t.completes(n) && !ok {
		return t.rowSwitch(ch.on, n)
	}
	if !ok || !t.maySwitch(ch.on, n, f) || t.splitWithPeer(ch.on, f, among) || t.onlyTopic(ch.on, f) {
		return move{}, false
	}
	state, words := t.polarity(f)
	if f.missed.has("negation") || f.missed.opens("off") && ch.name.opens("off") {
		state = !state
	}
	group, _ := t.label(ch.on, f.first(), f.last()+1)
	m := move{on: ch.on, ops: []act.Op{ch.on.toggleOp(state)}, spends: f.tokens, names: slices.Concat(group.tokens, words), clause: n}
	m.score = f.score + group.score/2 + t.roleBonus(ch.on, n)
	if t.does(n, "choose", "click") || len(words) > 0 {
		m.score += 0.8
	}
	if t.completes(n) {
		m.names = append(m.names, slices.DeleteFunc(slices.Clone(among), func(i int) bool { return !t.tokens[i].is("=done") && !t.isVerb(i) })...)
	}
	return m, true
}

// completes reports a clause such as "mark it as done".
func (t *turn) completes(n int) bool { return t.clauseWords(n).has("=done") && !t.does(n, "finish") }

// rowSwitch ticks a checkbox that only its row describes.
func (t *turn) rowSwitch(c *control, n int) (move, bool) {
	if !t.does(n, "choose") && !t.completes(n) || !t.around(c).listed {
		return move{}, false
	}
	tokens, score := t.context(c, n, nil)
	tokens = slices.DeleteFunc(tokens, func(i int) bool { return t.state[i] != open || t.tokens[i].clause != n })
	if len(tokens) == 0 || len(t.strays(fit{tokens: tokens})) > 0 && !t.completes(n) {
		return move{}, false
	}
	state, words := t.polarity(fit{tokens: tokens})
	words = append(words, slices.DeleteFunc(t.available(n, seen), func(i int) bool { return !t.tokens[i].is("=done") && !t.isVerb(i) })...)
	return move{on: c, ops: []act.Op{c.toggleOp(state)}, spends: tokens, names: words, clause: n, score: score}, true
}

func (t *turn) picking(ch choice, n int, among []int) (move, bool) {
	f, ok := t.choiceFit(ch, among)
	if !ok {
		return t.answering(ch, n, among)
	}
	if state, _ := t.polarity(f); !state && !ch.name.opens("no", "negation") {
		return move{}, false
	}
	label, conflict := t.label(ch.on, f.first(), f.last()+1)
	cue := t.cue(ch.on, f.first())
	first := t.tokens[f.first()]
	// A number or a "yes" could be for anything, so it needs a label or to stand alone.
	vague := len(f.tokens) == 1 && (first.kind(values.Number) || first.is("yes", "no"))
	counted := f.last()+1 < t.clauses[n].to && t.content(f.last()+1) && !t.tokens[f.last()+1].hard()
	if conflict || vague && !label.found() && (counted || first.kind(values.Number) && cue == 0 && !t.does(n, "choose", "click")) {
		return move{}, false
	}
	if f.cover < 0.3 && !label.found() && !ch.name.opens("yes", "no") && !first.hard() {
		return move{}, false
	}
	m := move{on: ch.on, ops: []act.Op{pickOp(ch)}, spends: f.tokens, names: label.tokens, clause: n}
	m.score = f.score + label.score + cue + t.roleBonus(ch.on, n) + 0.3
	if end := t.clauses[n].to - 1; t.tokens[end].folded == "on" {
		m.names = append(m.names, end)
	}
	return m, true
}

// answering picks Yes or No for a question that the goal answers in its own words.
func (t *turn) answering(ch choice, n int, among []int) (move, bool) {
	if !ch.name.opens("yes", "no") || t.clauses[n].aside {
		return move{}, false
	}
	f := t.fieldFit(ch.on, among)
	if !slices.ContainsFunc(f.tokens, func(i int) bool { return t.content(i) && t.state[i] == open }) {
		return move{}, false
	}
	state, words := t.polarity(f)
	return move{on: ch.on, ops: []act.Op{pickOp(ch)}, spends: f.tokens, names: words, clause: n, score: f.score}, state == ch.name.opens("yes")
}

func pickOp(ch choice) act.Op {
	if ch.on.Checkable {
		return ch.on.toggleOp(true)
	}
	op := ch.on.op("select")
	if ch.on.Field.Multiple {
		op.Values = []string{ch.text}
	} else {
		op.Value = ch.text
	}
	return op
}

// wholesale reads "select nothing" and "untick all the boxes".
func (t *turn) wholesale(n int, among []int) []move {
	at := slices.IndexFunc(among, func(i int) bool { return t.tokens[i].is("nothing", "every") && !t.tokens[i].hard() })
	if at < 0 || !t.does(n, "choose", "off") || t.clauses[n].verb < 0 {
		return nil
	}
	word := among[at]
	state, words := t.polarity(fit{tokens: []int{word}})
	state = state && !t.tokens[word].is("nothing")
	except := slices.IndexFunc(t.tokens, func(tok token) bool {
		return tok.start > t.tokens[word].start && strings.HasPrefix(tok.folded, "ex") && tok.is("negation")
	})
	topic := slices.DeleteFunc(slices.Clone(among), func(i int) bool {
		return !t.content(i) || i == word || slices.Contains(words, i) || t.isVerb(i) || except >= 0 && i >= except
	})
	m := move{spends: []int{word}, names: slices.Concat(words, topic), clause: n, score: 5}
	for _, c := range t.where(func(c *control) bool { return c.isSwitch() && !c.Disabled && !c.InChrome }) {
		described := slices.Concat([]phrase{c.name, c.group, t.topic[0]}, t.around(c).labels)
		if slices.ContainsFunc(topic, func(i int) bool { return t.appearsInAny(i, described) == 0 }) {
			continue
		}
		wanted := state
		for k := t.tokens[max(0, except)].clause; except >= 0 && k < len(t.clauses) && t.clauses[k].head == n; k++ {
			if spared, f := t.sole(span(max(except+1, t.clauses[k].from), t.clauses[k].to), (*control).isSwitch); spared == c {
				wanted, m.spends = !state, slices.Concat(m.spends, f.tokens, []int{except})
			}
		}
		if m.on == nil || wanted != c.Checked {
			m.on, m.ops = c, append(m.ops, c.toggleOp(wanted))
		}
	}
	if m.on == nil {
		return nil
	}
	return []move{m}
}

// withOthersOff makes "only A" untick the rest of A's group.
func (t *turn) withOthersOff(m move, fills []move) move {
	head := t.clauses[m.clause].head
	if !m.on.isSwitch() || !*m.ops[0].State || m.on.name.has("only") || !t.clauseWords(m.clause).has("only") && !t.clauseWords(head).has("only") {
		return m
	}
	for _, c := range t.controls {
		if c.Checked && sameGroup(c, m.on) && !slices.ContainsFunc(fills, func(f move) bool { return f.on == c }) {
			m.ops = append(slices.Clone(m.ops), c.toggleOp(false))
		}
	}
	return m
}
