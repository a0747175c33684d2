package builtin

import (
	"regexp"
	"slices"
	"strings"

	"jev/observe"
)

// locate checks that each of the words says where the move's control is: its row, its section, its page.
// It returns how closely they do, and false if one of them matches nothing.
func (r *run) locate(m *move, words []int) (fit int, ok bool) {
	ok = true
	for _, s := range r.phrases(words) {
		// The label of the field beside it is no place: the goal wants something of that field too.
		if m.purpose == fills && r.around(m.on).Twins == 0 && s.any(func(i int) bool {
			return r.anchorAt(i).of == aField && !r.says(i, m.on.name(), newLabel(m.on.field().Group))
		}) {
			return 0, false
		}
		rank := r.fit(m.on, s)
		if rank == observe.Absent {
			rank = r.fitInParts(m, s)
		} else {
			m.places = append(m.places, r.placeText(s))
		}
		fit, ok = fit+int(rank), ok && rank != observe.Absent
	}
	return fit, ok && r.staysInRecord(*m)
}

// phrases joins words that have only small ones between them.
func (r *run) phrases(words []int) []span {
	var found []span
	for _, i := range words {
		last := len(found) - 1
		if last >= 0 && r.firstWord(span{found[last].to, i}, "filler", "preposition", "noun", "and") == i {
			found[last].to = i + 1
		} else {
			found = append(found, span{i, i + 1})
		}
	}
	return found
}

// fitInParts takes a phrase as several, as in "invoice 1042" or "Ann Lee in Members". It never parts a name.
func (r *run) fitInParts(m *move, s span) observe.Rank {
	for cut := s.from + 1; cut < s.to; cut++ {
		rest := span{r.firstWord(span{cut, s.to}, "filler", "preposition", "noun", "and"), s.to}
		oneName := r.named(cut-1) && r.named(cut) && !strings.HasSuffix(r.words[cut-1].plain, "'s")
		first := span{s.from, cut}
		if r.small(cut-1) || r.splitsValue(cut) || oneName || r.fit(m.on, first) == observe.Absent {
			continue
		}
		rank := r.fit(m.on, rest)
		if rank == observe.Absent {
			rank = r.fitInParts(m, rest)
		} else {
			m.places = append(m.places, r.placeText(rest))
		}
		if rank != observe.Absent {
			m.places = append(m.places, r.placeText(first))
			return max(rank, r.fit(m.on, first))
		}
	}
	return observe.Absent
}

func (r *run) placeText(s span) string {
	text := strings.Trim(r.quote(s), `"“”()?!`)
	return strings.TrimSuffix(strings.TrimSuffix(text, "'s"), "’s")
}

// fit says how surely a phrase names the place of a control.
func (r *run) fit(c *control, s span) observe.Rank {
	text, around := r.placeText(s), r.around(c)
	fit := around.Fit(text)
	// Outside a record, text near a control names it only when it tells it from a twin, or heads a dialog.
	near := fit.Rank == observe.PartOfText && around.Record == nil && around.Twins == 0 && !c.InDialog
	if fit.Rank > observe.Absent && !near && !partOfName(fit, text) {
		return fit.Rank
	}
	if slices.ContainsFunc(r.controls, func(tab *control) bool {
		return (tab.Current || tab.Expanded) && tab.Record() == nil && observe.Normalize(tab.Name) == observe.Normalize(text)
	}) || r.last.on != nil && c.fresh && observe.Normalize(r.last.on.Name) == observe.Normalize(text) {
		return observe.PartOfLabel
	}
	// The row that was opened is still meant in the dialog that it opened.
	if c.Record() == nil && slices.Contains(r.places, text) && (c.InDialog || c.fresh) {
		return observe.PartOfLabel
	}
	headings := r.headings(c)
	if r.is(s.to, "section") && !r.named(s.from) {
		// A form is also called by its button: "the login page".
		for _, button := range r.senders(c) {
			headings = append(headings, button.name())
		}
	}
	if !slices.ContainsFunc(s.indexes(), func(i int) bool { return !r.small(i) && (r.valueAt(i) != nil || !r.says(i, headings...)) }) {
		return observe.PartOfLabel
	}
	return observe.Absent
}

// partOfName reports whether a text was found only inside a longer name, as "Cold Harbour" is in "Cold Harbour Nights".
func partOfName(fit observe.Fit, text string) bool {
	if fit.Rank != observe.PartOfText || strings.ContainsAny(text, "0123456789@") {
		return false
	}
	quoted := "(?i:" + regexp.QuoteMeta(text) + ")"
	longer, _ := regexp.MatchString(`\p{Lu}\pL* `+quoted+`|`+quoted+` [\p{Lu}\d]`, fit.Key.Value)
	return longer
}

func (r *run) around(c *control) observe.Surroundings {
	around, known := r.surroundings[c]
	// A key is pressed on no control.
	if !known && c.Ref != "" {
		around = r.page.Surroundings(c.Element)
		r.surroundings[c] = around
	}
	return around
}

// headings are the texts that say what kind of thing a control belongs to.
func (r *run) headings(c *control) []label {
	texts := append([]string{r.page.Title, c.field().Group, c.Column()}, r.around(c).Labels...)
	if record := c.Record(); record != nil {
		texts = append(append(texts, record.Collection.Name()), record.Collection.Columns...)
	}
	labels := make([]label, len(texts))
	for i, text := range texts {
		labels[i] = newLabel(text)
	}
	return labels
}

// continuesPlace reports whether a control is in the row or section that the goal last named.
func (r *run) continuesPlace(c *control) bool {
	if r.places == nil {
		return false
	}
	around, said := r.around(c), newLabel(strings.Join(r.places, " "))
	if around.Record != nil {
		subject := newLabel(around.Record.Subject)
		if len(subject) > 0 && !slices.ContainsFunc(subject, func(w word) bool { return said.index([]string{w.stem}) < 0 }) {
			return true
		}
	}
	return slices.ContainsFunc(r.places, func(place string) bool { return around.Fit(place).Rank >= observe.OuterLabel })
}

// staysInRecord is false when a clause says "it" of the record before, and the control is another record's.
func (r *run) staysInRecord(m move) bool {
	refers := m.places == nil && r.places != nil && r.has(m.clause.span, "pronoun")
	return !refers || m.on.Record() == nil || m.on.fresh && m.on.isOption() || r.continuesPlace(m.on)
}
