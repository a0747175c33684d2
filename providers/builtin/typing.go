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
		return !t.tokens[k].glue() && !t.tokens[k].is("generic") && !(t.does(n, "search") && t.spellsChoice(k))
	})
}

// anotherItem reports the B of `add "A" and "B"`.
func (t *turn) anotherItem(i int) bool {
	c := t.clauses[t.tokens[i].clause]
	return c.verb < 0 && t.does(t.tokens[i].clause, "=add") && t.tokens[i].kind(values.Quoted) && (i == c.from || i == c.from+1 && t.tokens[c.from].is("and"))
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

// valueEnds lists where a value for c that starts at token from could end.
func (t *turn) valueEnds(c *control, from int) []int {
	tok := t.tokens[from]
	start, _ := t.properRun(from)
	switch {
	case t.sought[from] || t.isVerb(from) || start != from || from > 0 && t.tokens[from-1].is("negation", "ends") && t.tokens[from-1].clause == tok.clause:
		return nil
	case t.precedesAssignment(from):
		return nil
	case c.fieldType() == "datetime-local":
		return span(from+2, min(len(t.tokens), from+3)+1)
	case tok.kind(values.Number, values.Code):
		return slices.Compact([]int{from + 1, t.textEnd(c, from)})
	case tok.value != nil:
		return []int{from + 1}
	case tok.proper, tok.is("generic") && from > 0 && t.tokens[from-1].is("preposition") && from+1 < len(t.tokens) && t.content(from+1), t.content(from) && !t.clauses[tok.clause].aside, t.introduced(from) && t.prose(c, from) && !tok.is("link", "starts"):
		return []int{t.textEnd(c, from)}
	}
	return nil
}

// precedesAssignment reports the old name in "rename A to B".
func (t *turn) precedesAssignment(i int) bool {
	n := t.tokens[i].clause
	return t.does(n, "set") && !t.assigned(i) && !t.introduced(i) && slices.ContainsFunc(span(i+1, t.clauses[n].to), t.assigned)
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
	if !c.multiline() && !c.name.has("=message") && (!c.name.has("prose", "=street") || t.tokens[cl.from].folded != "and" && !c.name.has("=street") || !t.tokens[cl.to-1].hard()) {
		return false
	}
	if c.name.has("=street") && t.vocabulary.has("for place", "=postcode") {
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
	case tok.is("naming", "dictation", "starts", "ends") && !c.multiline():
		return true
	case tok.is("preposition"):
		particle := tok.folded == "of" || tok.folded == "de"
		return !free && !(particle && i+1 < len(t.tokens) && t.tokens[i+1].proper) || t.opensPhrase(c, i)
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
	return !c.multiline() && i+1 < len(t.tokens) && slices.ContainsFunc(t.controls, func(other *control) bool { return other != c && other.Field != nil && t.cue(other, i+1) > 0 })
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
		op.Paths, m.ops = []string{v.Name}, nil
		m.ops = append(m.ops, op)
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
	if given, family, found := strings.Cut(text, " "); found && c.name.has("=firstname") && !slices.ContainsFunc(label.tokens, func(i int) bool { return t.tokens[i].is("=firstname") }) {
		others := t.where(func(o *control) bool { return o.Editable && sameForm(o, c) && o.name.has("=lastname") })
		if len(others) == 1 && !strings.Contains(family, " ") {
			m.ops, m.score = []act.Op{c.typeOp(given), others[0].typeOp(family)}, m.score+0.3
		} else {
			return move{}, false
		}
	}
	return m, true
}

// suits rules out what a field's label says that it cannot hold.
func suits(c *control, v values.Value) bool {
	switch {
	case v.Kind == values.Secret || c.multiline() || c.isSearch() || c.name.has("=username"):
		return true
	case c.fieldType() == "tel" || len(c.name) <= 2 && c.name.has("=phone", "=postcode"):
		return strings.ContainsAny(v.Text, "0123456789")
	}
	return len(c.name) > 2 || !c.name.opens("=email") || c.name.has("prose") || strings.Contains(v.Text, "@")
}

// evidence sums the reasons to think that v is meant for c.
func (t *turn) evidence(c *control, v values.Value, from, to int, label fit) float64 {
	first := t.tokens[from]
	cue, byName := t.cue(c, from), 0.0
	if v.Name != "" {
		byName = nameFit(t.lex.read(camelHump.ReplaceAllString(v.Name, "$1 $2")), c)
	}
	if first.end == 0 {
		return byName
	}
	labelled := label.score
	if !first.hard() {
		// Plain words are text only where the sentence points at them.
		pointed := t.introduced(from) || t.followsVerb(from)
		beside := label.found() && (label.last() == from-1 && !t.isVerb(from-1) || label.first() == to) && label.cover > 0.45
		onPage := !slices.ContainsFunc(span(from, to), func(i int) bool { return t.content(i) && !t.vocabulary.mentions(t.tokens[i].word) })
		describes := t.tokens[max(0, from-1)].is("article") && !t.does(first.clause, "search") && !(label.found() && label.first() == to) || t.words(from, to).has("reference")
		if describes || !pointed && (onPage || !beside && cue == 0) || t.words(from, to).opens("off", "on") && to == from+1 {
			return 0
		}
		labelled, cue = labelled-0.3, cue*0.8
		if !pointed && !beside {
			labelled = 0
		}
		if !pointed && !beside && to < len(t.tokens) && t.tokens[to].value != nil && t.tokens[to].chunk == first.chunk {
			return 0
		}
	}
	if c.isSearch() && !t.does(first.clause, "search", "type") && cue == 0 && (label.cover < 0.75 || t.does(first.clause, "act", "distinct")) {
		return 0
	}
	if first.kind(values.Number) && c.name.has("=adults") {
		cue += 2 * margin
	}
	total := max(0, labelled) + cue + byName + t.shapeFit(c, v, from, to) + t.roleBonus(c, first.clause)
	if t.onlyField(c, from, to) || t.onlyFieldThere(c, from) {
		total++
	}
	return total
}

// nameFit scores the name of a param or secret against a field.
func nameFit(name phrase, c *control) float64 {
	hits := 0
	for _, w := range name {
		if c.name.mentions(w) || c.hints.mentions(w) || w.is("=password") && c.fieldType() == "password" {
			hits++
		}
	}
	return 2 * float64(hits) / float64(max(1, len(name), len(c.name)/2))
}

// shapeFit scores what a value looks like against what a field is for.
func (t *turn) shapeFit(c *control, v values.Value, from, to int) float64 {
	is := func(concept string, types ...string) bool {
		return slices.Contains(types, c.fieldType()) || !c.multiline() && (c.name.has(concept) || c.hints.has(concept))
	}
	kind, first := v.Kind, t.tokens[from]
	if kind == values.Quoted || kind == values.Param {
		if inner := values.Find(v.Text, nil, nil); len(inner) > 0 && inner[0].Text == v.Text {
			kind = inner[0].Kind
		}
	}
	before := t.tokens[max(0, from-1)]
	switch {
	case c.Role == "file",
		kind == values.Email && is("=email", "email"), kind == values.Phone && is("=phone", "tel"), kind == values.URL && is("=url", "url"),
		kind == values.Date && is("=date", "date", "month"), kind == values.Time && is("=time", "time"), c.fieldType() == "datetime-local",
		kind == values.Secret && c.fieldType() == "password", c.fieldType() == "color":
		return 1.5
	case before.is("dictation") && (c.multiline() || c.name.has("=message")), before.is("naming") && (c.name.has("=title") || c.name.has("=name")):
		return 1.5
	case kind == values.Span && t.tokens[to-1].proper && (first.kind(values.Number) || t.tokens[to-1].is("thoroughfare")) && is("=street") && !is("=email"):
		return 1.3
	case t.followsVerb(from) && t.does(first.clause, "=add") && c.name.has("=title") && c.Value == "" && (kind == values.Span || kind == values.Quoted):
		return 1
	case kind == values.Email && is("=username"), kind == values.Code && is("=code"), kind == values.Quoted && c.multiline() && len(first.parts) > 2:
		return 1
	case kind == values.Number && is("=postcode") && len(v.Text) == 5, kind == values.Number && is("=phone", "tel") && len(v.Text) > 6:
		return 1
	case kind == values.Number && is("=quantity") && len(v.Text) < 4, kind == values.Number && is("=amount") && strings.ContainsAny(first.gap, "$€£"):
		return 1
	case first.proper && to-from == 2 && t.tokens[to-1].proper && c.name.has("=name") && !t.assigned(from) && t.state[from] == open && c.Value == "" && (!before.is("preposition") || before.is("cue person")):
		return 0.9
	}
	return 0
}

// onlyField reports whether the goal gives text with no label, and there is just one place for it.
func (t *turn) onlyField(c *control, from, to int) bool {
	n := t.tokens[from].clause
	searching := t.does(n, "search")
	unlabelled := t.followsVerb(from) || searching && t.tokens[from].hard() && (!t.tokens[from].kind(values.Number) || len(t.tokens[from].text) > 5) || t.tokens[max(0, from-1)].is("naming", "dictation", "starts") ||
		t.tokens[from].kind(values.Quoted, values.Code, values.Number, values.Date) && t.does(n, "type", "act") && !t.introduced(from) && !t.does(n, "=save")
	if !unlabelled || slices.ContainsFunc(t.controls, func(o *control) bool { return o != c && o.Field != nil && t.cue(o, from) > 0 && !t.followsVerb(from) }) {
		return false
	}
	// "a folder named X" is for the New folder button.
	if from > 1 && t.tokens[from-1].is("naming") && !c.name.mentions(t.tokens[from-2].word) && t.namesControl(from-2, c) && c.Form == 0 && c.Name != "" && !c.name.has("=name", "=title") {
		return false
	}
	// "type it into the coupon field" has a label, and it is not this one's.
	if to+1 < t.clauses[n].to && t.tokens[to].is("into") && t.does(n, "type") && slices.ContainsFunc(span(to, t.clauses[n].to), func(i int) bool {
		return t.content(i) && t.state[i] == open && !t.tokens[i].is("upper", "lower")
	}) {
		return false
	}
	fields := t.where(func(o *control) bool { return o.takesText() && t.original(o) == nil && !t.filled(o) })
	for _, narrow := range []func(*control) bool{
		func(o *control) bool { return o.isSearch() == searching },
		func(o *control) bool { return !o.InChrome },
		func(o *control) bool { return o.Value == "" },
	} {
		if fewer := slices.DeleteFunc(slices.Clone(fields), func(o *control) bool { return !narrow(o) }); len(fewer) > 0 {
			fields = fewer
		}
	}
	all := t.clauseWords(n).has("both") && t.roleBonus(c, n) > 0
	return slices.Contains(fields, c) && (len(fields) == 1 || all) && (!c.InChrome || c.isSearch())
}

// onlyFieldThere reports whether the goal names a row or section, as in "kitchen 21", whose one field is c.
func (t *turn) onlyFieldThere(c *control, from int) bool {
	if c.Context == "" || !t.assigned(from) && !t.tokens[from].kind(values.Number) {
		return false
	}
	n := t.tokens[from].clause
	place, _ := t.context(c, n, []int{from})
	unexplained := slices.ContainsFunc(span(t.clauses[n].from, from), func(i int) bool { return t.content(i) && !t.isVerb(i) && !slices.Contains(place, i) })
	return len(place) > 0 && t.tokens[place[0]].clause == n && !unexplained && len(t.where(func(o *control) bool {
		return o.takesText() && o.Context == c.Context
	})) == 1
}

// original returns the field that c asks to have repeated, if it does.
func (t *turn) original(c *control) *control {
	if !c.Editable || !c.name.has("repeat") {
		return nil
	}
	for _, o := range slices.Backward(t.controls) {
		alike := o.fieldType() == "password" && c.fieldType() == "password" || slices.ContainsFunc(o.name, func(w word) bool { return !w.grammar() && !w.is("generic") && c.name.mentions(w) })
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
