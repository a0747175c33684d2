package builtin

import (
	"slices"

	"jev/act"
	"jev/observe"
	"jev/providers/internal/values"
)

func (r *run) checkboxMoves(cl clause, c *control) []move {
	named := where(r.mentions(cl.span, c.names), func(m mention) bool { return r.meansChoice(cl, c, c.name(), m) })
	if c.Record() != nil && (cl.does("tick", "untick", "choose") || r.has(cl.span, "role checkbox", "box")) && r.open(cl, nil) != nil {
		// "Tick the box for Bob" names the row alone.
		named = append(named, mention{})
	}
	var moves []move
	for _, m := range named {
		state, words, certain := r.polarity(cl, m)
		if cl.does("click") && words == nil || cl.verbAt.to > 0 && r.words[cl.verbAt.from].plain == "toggle" && words == nil {
			state = !c.Checked
		}
		// "Only A" asks something of the others too.
		others := r.has(span{max(cl.from, cl.verbAt.from), cl.to}, "only") && slices.ContainsFunc(r.controls, func(other *control) bool {
			return other != c && other.kind == checkbox && other.Checked == state && other.Form == c.Form
		})
		if certain && !others {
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
func (r *run) polarity(cl clause, m mention) (on bool, words []int, certain bool) {
	negatives := 0
	if cl.does("untick", "clear") && !cl.borrowed && !m.holds(cl.verbAt.from) {
		negatives++
	}
	for _, i := range cl.indexes() {
		w := r.words[i]
		closes := i >= m.to && r.firstWord(span{i + 1, cl.to}, "courtesy") == cl.to
		adjoins := i == m.from-1 || i >= m.to && r.firstWord(span{m.to, i}, "filler", "link") == i
		beside := i == cl.verbAt.to || closes || adjoins && !cl.literal()
		leads := i < m.from && r.open(clause{span: span{i + 1, m.from}}, cl.verbAt.indexes()) == nil
		switch {
		case m.holds(i) || r.used[i] || r.inRemark(i):
		case w.is("off", "not") && (beside || leads || r.is(i, "off") && cl.literal()):
			negatives, words = negatives+1, append(words, i)
		case w.is("on") && (beside && !cl.does("click") || r.is(i, "on") && !r.small(i)):
			words = append(words, i)
		}
	}
	if words == nil && cl.verbAt.to == 0 {
		negatives += r.inheritedNegatives(cl)
	}
	// "Click Wi-Fi to turn it off" says the state in its remark. "Because it is off" says nothing certain.
	for _, s := range where(r.remarks, func(s span) bool { return words == nil && cl.holds(s.from) && s.from >= m.to }) {
		says := func(classes ...string) bool { return s.any(func(i int) bool { return r.is(i, classes...) }) }
		if !cl.does("tick", "untick") && (says("off", "untick", "tick") || r.is(s.to-1, "on")) {
			return !says("off", "untick"), s.indexes(), !says("not") && slices.Contains([]string{"so", "to"}, r.words[s.from].plain)
		}
	}
	return negatives == 0, words, negatives < 2
}

// inheritedNegatives counts one for B in "turn off A and B", and two in "no A and B", which could mean either.
func (r *run) inheritedNegatives(cl clause) int {
	before := slices.IndexFunc(r.clauses, func(c clause) bool { return c.to == cl.from })
	if cl.borrowed && cl.does("untick", "clear") {
		return 1
	}
	if before < 0 {
		return 0
	}
	lead := before
	for r.clauses[lead].borrowed && lead > 0 {
		lead--
	}
	switch first := r.clauses[lead]; {
	case cl.borrowed && first.does("set") && r.is(first.verbAt.to, "off"):
		return 1
	case r.is(cl.from, "and") && r.has(r.clauses[before].span, "not"):
		return 2
	}
	return 0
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
			on, words, certain := r.polarity(cl, m)
			if !on || !certain || option.Disabled {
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
