package builtin

import (
	"slices"
	"strings"

	"jev/act"
	"jev/providers/internal/values"
)

// A value goes into a field only on this much evidence.
const enoughEvidence = 0.9

// typings lists every way to read clause n as putting a value into a field.
func (t *turn) typings(n int) []move {
	if t.forbidden(n) {
		return nil
	}
	var moves []move
	for _, c := range t.controls {
		if t.filled(c) || !c.takesText() && c.Role != "file" || t.original(c) != nil {
			continue
		}
		// What is left after a search picks among its results.
		if c.isSearch() && slices.Contains(t.sought, true) {
			continue
		}
		moves = slices.Concat(moves, t.clearing(c, n), t.copying(c, n))
		for _, from := range t.available(n, seen) {
			for _, to := range t.valueEnds(c, from) {
				if m, ok := t.typing(c, from, to); ok {
					moves = append(moves, t.inContext(m))
				}
			}
		}
	}
	return moves
}

// byElimination gives the one value that is left to the one required field that is left.
func (t *turn) byElimination() []move {
	if t.draft == nil || len(t.draft.fills) == 0 {
		return nil
	}
	empty := t.where(func(c *control) bool {
		return c.takesText() && c.Field != nil && c.Field.Required && !c.Field.Secret && c.Value == "" && sameForm(c, t.draft.fills[0].on) && !t.filled(c)
	})
	left := slices.DeleteFunc(t.unplaced(len(t.clauses)), func(i int) bool { return !t.tokens[i].hard() })
	if button := t.submitter(nil); len(empty) != 1 || len(left) == 0 || button == nil || leadsOn(button) {
		return nil
	}
	c, from, to := empty[0], left[0], left[len(left)-1]+1
	v := values.Value{Kind: values.Span, Text: t.typed(from, to)}
	before := max(0, from-1)
	for before > 0 && t.tokens[before].is("link") && t.tokens[before].clause == t.tokens[from].clause {
		before--
	}
	// A label that the page has is some other control's.
	labelled := t.tokens[before].clause == t.tokens[from].clause && t.content(before) && !t.isVerb(before) && t.state[before] == open
	text, ok := v.For(c.Element)
	if !ok || !suits(c, v) || !slices.Contains(t.valueEnds(c, from), to) || t.tokens[from].kind(values.Secret, values.Date, values.Time, values.Email) ||
		labelled && t.vocabulary.mentions(t.tokens[before].word) || c.name.has("=name") && !t.tokens[from].proper {
		return nil
	}
	m := move{on: c, ops: t.typeOps(c, text), spends: span(from, to), clause: t.tokens[from].clause}
	if labelled {
		m.names = []int{before}
	}
	return []move{m}
}

func (t *turn) typing(c *control, from, to int) (move, bool) {
	first := t.tokens[from]
	v := values.Value{Kind: values.Span, Text: t.typed(from, to)}
	if to == from+1 && first.value != nil {
		v = *first.value
	}
	label, conflict := t.label(c, from, to)
	evidence := t.evidence(c, v, from, to, label)
	if conflict || evidence < enoughEvidence {
		return move{}, false
	}
	m := move{on: c, spends: span(from, to), names: label.tokens, clause: first.clause, score: evidence + 0.05*float64(to-from)}
	// The "cat" of "my cat Miso" hints at the pet's name, and is still an option to be picked.
	m.names = slices.DeleteFunc(slices.Clone(m.names), func(i int) bool { return t.spellsChoice(i) && !c.name.spells(t.tokens[i].word) })
	if first.end == 0 {
		m.clause = 0
	}
	if c.Role == "file" {
		op := c.op("upload")
		op.Paths = []string{v.Name}
		m.ops = []act.Op{op}
		return m, slices.Contains(t.request.Files, v.Name)
	}
	text, ok := v.For(c.Element)
	if !ok || !suits(c, v) {
		return move{}, false
	}
	text = t.recase(&m, text)
	if from > 0 && t.tokens[from-1].is("starts") {
		m.names = append(m.names, from-2, from-1)
	}
	m.ops = t.typeOps(c, text)
	saysFirst := t.anyOf(label.tokens, func(tok token) bool { return tok.is("=firstname") })
	if given, family, found := strings.Cut(text, " "); found && c.name.has("=firstname") && !saysFirst {
		others := t.where(func(o *control) bool { return o.Editable && sameForm(o, c) && o.name.has("=lastname") })
		if len(others) == 1 && !strings.Contains(family, " ") {
			m.ops, m.score = []act.Op{c.typeOp(given), others[0].typeOp(family)}, m.score+0.3
		} else {
			return move{}, false
		}
	}
	return m, true
}

// original returns the field that c asks to have repeated, if it does.
func (t *turn) original(c *control) *control {
	if !c.Editable || !c.name.has("repeat") {
		return nil
	}
	for _, o := range slices.Backward(t.controls) {
		alike := o.fieldType() == "password" && c.fieldType() == "password" ||
			slices.ContainsFunc(o.name, func(w word) bool { return !w.grammar() && !w.is("generic") && c.name.mentions(w) })
		if o.index < c.index && o.Editable && sameForm(o, c) && alike {
			return o
		}
	}
	return nil
}

func (t *turn) typeOps(c *control, text string) []act.Op {
	ops := []act.Op{c.typeOp(text)}
	for _, again := range t.where(func(o *control) bool { return t.original(o) == c }) {
		ops = append(ops, again.typeOp(text))
	}
	return ops
}

// recase obeys "in capitals".
func (t *turn) recase(m *move, text string) string {
	if strings.Contains(text, "{{") {
		return text
	}
	for _, i := range t.available(m.clause, seen) {
		if tok := t.tokens[i]; tok.is("upper") && !slices.Contains(m.spends, i) {
			text, m.names = strings.ToUpper(text), append(slices.Clone(m.names), i)
		} else if tok.is("lower") && !slices.Contains(m.spends, i) {
			text, m.names = strings.ToLower(text), append(slices.Clone(m.names), i)
		}
	}
	return text
}

func (t *turn) clearing(c *control, n int) []move {
	if !t.does(n, "clear") && (!t.does(n, "=delete") || c.Value == "") || !c.Editable {
		return nil
	}
	f := t.identify(c, t.available(n, seen))
	if f.cover < 0.5 || len(t.strays(f)) > 0 || t.around(c).listed {
		return nil
	}
	verb := t.clauses[t.clauses[n].head].verb
	return []move{{on: c, ops: []act.Op{c.typeOp("")}, spends: f.tokens, names: []int{verb}, clause: n, score: f.score + 1}}
}
