package builtin

import (
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers/internal/values"
)

// hasValue is what a move scores for having a value, which any one word of a label outweighs.
const hasValue = 6

// fieldMoves lists every way in which a clause could set a field.
func (r *run) fieldMoves(cl clause) []move {
	var moves []move
	for _, c := range r.controls {
		var found []move
		switch choosing := !cl.literal() || cl.does("choose", "set", "tick", "untick", "click"); {
		case c.kind == checkbox && (choosing || cl.does("clear")):
			found = r.checkboxMoves(cl, c)
		case c.kind == radio && (choosing || cl.does("type")), c.kind == list && (choosing || cl.does("type")):
			found = r.optionMoves(cl, c)
		case c.kind == fileField && !cl.does(gestures...), c.kind == pressable && cl.does("upload"):
			found = r.fileMoves(cl, c)
		case (c.kind == textField || c.kind == closedList) && !cl.does(gestures...) && !cl.does("tick", "untick", "upload"):
			found = r.textMoves(cl, c)
		}
		for _, m := range found {
			m.on, m.op.Ref, m.clause = c, c.Ref, cl
			moves = append(moves, m)
		}
	}
	return moves
}

func (r *run) checkboxMoves(cl clause, c *control) []move {
	named := where(r.mentions(cl.span, c.names), func(m mention) bool { return r.meansChoice(cl, c, c.name(), m) })
	if c.Record() != nil && (cl.does("tick", "untick", "choose") || r.has(cl.span, "role checkbox")) && r.open(cl, nil) != nil {
		// "Tick the box for Bob" names the row alone.
		named = append(named, mention{})
	}
	var moves []move
	for _, m := range named {
		state, words, clear := r.polarity(cl, m)
		if cl.does("click") && words == nil || cl.verbAt.to > 0 && r.words[cl.verbAt.from].plain == "toggle" && words == nil {
			state = !c.Checked
		}
		if clear {
			moves = append(moves, move{op: toggling(c, state), words: append(words, m.indexes()...), score: r.weight(m)})
		}
	}
	return moves
}

func toggling(c *control, state bool) act.Op {
	if c.Checked == state {
		return act.Op{}
	}
	return act.Op{Op: "toggle", State: &state}
}

// meansChoice reports whether a mention is enough to tick a box or choose an option. Part
// of a label is, if it is at least half, and is not just what the form is about.
func (r *run) meansChoice(cl clause, c *control, name label, m mention) bool {
	if m.grade > inOtherWords {
		return cl.literal() || !r.isTopic(c, m.span) || r.named(m.from)
	}
	if m.grade == inOtherWords {
		return !r.isTopic(c, m.span) || cl.literal()
	}
	enough := 2*len(name.missing(m.covered)) <= len(name.missing(nil)) || cl.does("tick", "untick") && c.kind == checkbox
	// The boxes of a list are named by its items, which share words by chance.
	enough = enough && (c.Record() == nil || cl.literal() && !cl.does("type"))
	shared := c.kind == checkbox && slices.ContainsFunc(r.controls, func(other *control) bool {
		return other.kind == checkbox && other.Name != c.Name && r.allSaid(m.span, other.name())
	})
	enough = enough && !shared && (cl.literal() || c.kind != checkbox || r.standsAlone(cl, m.span))
	return m.grade == inPart && enough && !name.has("not", "off") && !r.isTopic(c, m.span) && r.valueAt(m.from) == nil &&
		(c.kind == checkbox || !r.named(m.from))
}

// standsAlone reports whether a span is a whole phrase: no other word that matters runs on from either end.
func (r *run) standsAlone(cl clause, s span) bool {
	before, after := s.from-1, r.firstWord(span{s.to, cl.to}, "filler")
	for before >= cl.from && r.is(before, "filler") {
		before--
	}
	ends := func(i int) bool {
		return !cl.holds(i) || cl.verbAt.holds(i) || r.small(i) || r.is(i, "not", "on", "off")
	}
	return ends(before) && ends(after)
}

// isTopic reports whether all the words are in the heading or on the button of a control's form.
func (r *run) isTopic(c *control, s span) bool {
	labels := []label{newLabel(r.page.Title)}
	for _, text := range r.around(c).Labels {
		if text != c.field().Group {
			labels = append(labels, newLabel(text))
		}
	}
	for _, button := range r.senders(c) {
		labels = append(labels, button.name())
	}
	return r.allSaid(s, labels...)
}

// polarity reads whether a clause wants a thing on, and returns the words that say so. A double negative is not clear.
func (r *run) polarity(cl clause, m mention) (on bool, words []int, clear bool) {
	negatives := 0
	if cl.does("untick", "clear") && !m.holds(cl.verbAt.from) || cl.borrowed && cl.does("untick", "clear") {
		negatives++
	}
	for _, i := range cl.indexes() {
		w := r.words[i]
		switch beside := i == cl.verbAt.to || i >= m.to && i == cl.to-1 || !cl.literal() && (i == m.to || i == m.from-1); {
		case m.holds(i) || r.used[i]:
		case w.is("off", "not") && (beside || r.is(i, "off") && cl.literal() || i < m.from && len(r.open(clause{span: span{i + 1, m.from}}, cl.verbAt.indexes())) == 0):
			negatives, words = negatives+1, append(words, i)
		case w.is("on") && (beside && !cl.does("click") || r.is(i, "on") && !r.small(i)):
			words = append(words, i)
		}
	}
	if before := slices.IndexFunc(r.clauses, func(c clause) bool { return c.to == cl.from }); before >= 0 && words == nil && cl.verbAt.to == 0 {
		// "Turn off A and B" turns off both, and "no A and B" could mean either.
		lead := before
		for r.clauses[lead].borrowed && lead > 0 {
			lead--
		}
		if first := r.clauses[lead]; cl.borrowed && first.does("set") && r.is(first.verbAt.to, "off") {
			negatives++
		} else if r.is(cl.from, "and") && r.has(r.clauses[before].span, "not") {
			return false, nil, false
		}
	}
	return negatives == 0, words, negatives < 2
}

// optionMoves finds the options of a list, or a radio button, that a clause names.
func (r *run) optionMoves(cl clause, c *control) []move {
	options, names := c.field().Options, c.names
	if c.kind == radio {
		options, names = []observe.Option{{Label: c.Name, Selected: c.Checked}}, namesOf(c.field().Group, false)
	}
	labels := append(r.withReach(cl, c, r.mentions(cl.span, names)), r.cues(cl.span, c)...)
	var moves []move
	for _, option := range options {
		for _, m := range r.optionMentions(cl, c, option) {
			on, words, clear := r.polarity(cl, m)
			if !on || !clear || option.Disabled {
				continue
			}
			chosen := move{op: r.choosing(c, option), words: append(words, m.indexes()...), score: r.weight(m)}
			// A bare number could be a count of anything.
			if v := r.valueAt(m.from); v == nil || v.Kind != values.Number || v.span != m.span {
				moves = append(moves, chosen)
			}
			for _, name := range labels {
				if r.leadsTo(name, m.span) || name.grade > byCue && m.to <= name.from && r.onlySmall(m.to, name.from) {
					both := slices.Concat(chosen.words, name.indexes())
					moves = append(moves, move{op: chosen.op, words: both, score: chosen.score + r.weight(name) + hasValue})
				}
			}
		}
	}
	return moves
}

func (r *run) optionMentions(cl clause, c *control, option observe.Option) []mention {
	names := namesOf(option.Label, true)
	found := where(r.mentions(cl.span, names), func(m mention) bool {
		return m.span != cl.verbAt && r.meansChoice(cl, c, names[0], m)
	})
	for _, v := range r.valuesIn(cl) {
		if slices.ContainsFunc([]string{option.Label, trimming.ReplaceAllString(option.Label, "")}, v.Means) {
			found = append(found, mention{span: v.span, grade: byOtherName})
		}
	}
	return found
}

func (r *run) choosing(c *control, option observe.Option) act.Op {
	switch {
	case c.kind == radio:
		return toggling(c, true)
	case option.Selected:
		return act.Op{}
	case !c.field().Multiple:
		return act.Op{Op: "select", Value: option.Label}
	}
	op := act.Op{Op: "select"}
	for _, other := range c.Field.Options {
		if other.Selected || other == option {
			op.Values = append(op.Values, other.Label)
		}
	}
	return op
}

func (r *run) valuesIn(cl clause) []value {
	return where(r.values, func(v value) bool { return cl.holds(v.from) && v.to <= cl.to && r.free(v.span) })
}

func (r *run) onlySmall(from, to int) bool {
	return r.firstWord(span{from, to}, "filler", "preposition", "noun") == to
}

// leadsTo reports whether a value follows its label, as in "Name to Ada", "in Name, type Ada" and "from Geneva".
func (r *run) leadsTo(name mention, v span) bool {
	if name.grade == byCue {
		return name.to <= v.from && r.firstWord(span{name.to, v.from}, "vague") == v.from
	}
	joints := append([]string{"filler", "noun", "link", "cue name"}, mannerVerbs...)
	return name.end() <= v.from && r.firstWord(span{name.end(), v.from}, joints...) == v.from
}

// leadsFrom reports whether a value comes before its label, as in "Ada into Name" and "2 adults".
func (r *run) leadsFrom(v value, name mention) bool {
	counts := v.Kind == values.Number && v.to == name.from
	return name.grade > byCue && v.to <= name.from && r.onlySmall(v.to, name.from) && (counts || r.has(span{v.to, name.from}, "into"))
}

func (r *run) fileMoves(cl clause, c *control) []move {
	var moves []move
	for _, v := range where(r.valuesIn(cl), func(v value) bool { return v.Kind == fileKind }) {
		op := act.Op{Op: "upload", Paths: []string{v.Name}}
		if c.kind == fileField {
			moves = append(moves, move{op: op, words: v.indexes(), score: hasValue})
		}
		for _, name := range r.mentions(cl.span, c.names) {
			if c.kind == fileField || name.grade >= byOtherName && name.span != cl.verbAt {
				moves = append(moves, move{op: op, words: append(v.indexes(), name.indexes()...), score: hasValue + r.weight(name)})
			}
		}
	}
	return moves
}

func (r *run) textMoves(cl clause, c *control) []move {
	var moves []move
	add := func(v value, name mention) {
		// "To" and "pick-up" may be a place or a day; the value says which.
		misfit := name.grade <= inPart && shapeOf(v.Value) == values.Date && c.field().Type == "text" && !strings.Contains(spelling(c.name()), "date")
		if op, ok := entering(cl, c, v.Value); ok && !misfit {
			moves = append(moves, move{op: op, words: append(v.indexes(), name.indexes()...), score: hasValue + r.weight(name)})
		}
	}
	marked := r.valuesIn(cl)
	for _, name := range append(r.withReach(cl, c, r.mentions(cl.span, c.names)), r.cues(cl.span, c)...) {
		switch {
		case cl.literal() && name.span == cl.verbAt, name.grade == inPart && (c.InChrome || r.valueAt(name.from) != nil && !cl.literal()):
			continue
		case cl.does("clear"):
			moves = append(moves, move{op: act.Op{Op: "type"}, words: name.indexes(), score: r.weight(name)})
			continue
		}
		for _, v := range marked {
			if v.given() && r.leadsTo(name, v.span) || (v.given() || v.Kind != values.Name && !cl.literal()) && r.leadsFrom(v, name) {
				add(v, name)
			}
		}
		for _, v := range slices.Concat(r.textAfter(cl, c, name), r.textBefore(cl, name)) {
			add(v, name)
		}
	}
	for _, v := range append(marked, r.object(cl, c)...) {
		if r.isOnlyFieldFor(cl, c, v) {
			add(v, mention{})
		}
	}
	return moves
}

// entering is the op that gives a field a value, if it can take it.
func entering(cl clause, c *control, v values.Value) (act.Op, bool) {
	text, ok := v.For(c.Element)
	if v.Kind == values.Quoted && c.field().Type == "email" {
		text, ok = v.Text, true
	}
	if c.kind == closedList || c.Role == "combobox" && cl.does("choose") {
		return act.Op{Op: "select", Value: text}, ok && v.Kind != values.Secret
	}
	return act.Op{Op: "type", Text: text}, ok && v.Kind != fileKind
}

// isOnlyFieldFor reports whether a value with no label can only be meant for this field.
func (r *run) isOnlyFieldFor(cl clause, c *control, v value) bool {
	takes := func(other *control) bool {
		field := other.field()
		switch {
		case other.kind != textField || other.Disabled || other.Covered:
			return false
		case cl.does("search") && other.searches():
			return v.given() || v.Kind == values.Name || v.Kind == values.Span || v.Kind == values.Code
		case other.InChrome, cl.does("search") && slices.ContainsFunc(r.controls, (*control).searches):
			return false
		case v.Name != "" && other.name().index(stemsOf(split(v.Name))) >= 0:
			return true
		case v.Kind == values.Secret:
			return field.Type == "password" && !other.name().has("repeat")
		}
		shape := shapeOf(v.Value)
		if inputType, typed := inputTypes[shape]; typed {
			return field.Type == inputType || other.name().index(stemsOf(split(string(shape)))) >= 0
		}
		// Plain text could be for anything, so the page must have just the one field.
		return (v.Kind == values.Quoted || v.Kind == values.Span) && (!other.searches() || cl.does("type"))
	}
	if focused := r.last.on; focused != nil && focused.kind == textField && r.last.purpose == presses && cl.does("type") {
		return c.Ref == focused.Ref && v.Kind != values.Name
	}
	return takes(c) && len(prefer(where(r.controls, takes), func(other *control) bool { return other.InDialog })) == 1 &&
		(c.InDialog || len(where(r.controls, takes)) == 1)
}

var inputTypes = map[values.Kind]string{
	values.Email: "email", values.Date: "date", values.Time: "time", values.Phone: "tel", values.URL: "url",
}

// shapeOf is the kind that a value has by its text alone.
func shapeOf(v values.Value) values.Kind {
	if found := values.Find(v.Text, nil, nil); len(found) > 0 && found[0].Text == strings.TrimSpace(v.Text) {
		return found[0].Kind
	}
	return values.Span
}
