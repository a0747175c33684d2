package builtin

import (
	"slices"
	"strings"

	"jev/observe"
)

// Words beside a label either could change which control is meant, and must then match the page, or could not.

// heeds reports whether a move agrees with the remarks of its clause.
func (r *run) heeds(m move, c clause) bool {
	return !slices.ContainsFunc(r.remarks, func(s span) bool {
		switch {
		case !c.holds(s.from):
			return false
		case r.is(s.from, "contrast"):
			return r.rulesOut(s, m)
		}
		return r.unplacedRecord(m) || s.any(func(i int) bool { return r.strays(i, s, m) })
	})
}

// rulesOut reports whether "not B" is said of this very move.
func (r *run) rulesOut(contrast span, m move) bool {
	other := span{r.words[contrast.from].phraseEnd, contrast.to}
	for other.from < other.to-1 && r.is(other.from, "filler", "preposition") {
		other.from++
	}
	text, fit := r.placeText(other), r.fit(m.on, other)
	isThere := fit >= observe.PartOfText && (r.around(m.on).Twins > 0 || r.unplacedRecord(m))
	return isThere && m.on.kind != radio || strings.EqualFold(text, m.on.Name) || text == m.op.Value
}

// strays reports whether a remark brings up a name, a value, a field or a deed that has no part in the steps themselves.
func (r *run) strays(i int, remark span, m move) bool {
	v := r.valueAt(i)
	isName := r.named(i) || r.capital(i) && r.words[i].classes == nil && r.is(i+1, "copula") ||
		v != nil && !r.is(i, "look") && (i == 0 || r.words[i-1].plain != "page")
	// Where a press leads is not on this page: "to get to page 2".
	leadsTo := r.words[remark.from].plain == "to" && r.is(remark.from+1, "open", "travel") && (v == nil || !v.given())
	isDeed := r.is(i, "distinct") && remark.from == 0 && !r.is(remark.to-1, "means")
	isField := !r.is(i, "filler", "preposition", "noun", "and", "look", "position", "link") &&
		slices.ContainsFunc(r.controls, func(c *control) bool { return c.kind != pressable && !c.InChrome && r.says(i, c.name()) })
	if !isField && !isDeed && r.anchorAt(i).of != anOption && (!isName || leadsTo) {
		return false
	}
	own := append(r.headings(m.on), m.on.name(), newLabel(m.on.Value))
	isNear := !isField && r.fit(m.on, span{i, i + 1}) > observe.Absent && (r.around(m.on).Twins > 0 || m.on.Record() != nil)
	return !r.saidElsewhere(i, remark) && !r.says(i, own...) && !isNear
}

// unplacedRecord reports whether a control is some record's, and nothing in the goal has said which.
func (r *run) unplacedRecord(m move) bool {
	record := m.on.Record()
	return record != nil && m.places == nil && !m.on.InChrome && !m.on.isOption() && !r.continuesPlace(m.on) &&
		!strings.Contains(m.on.Name, record.Subject)
}

// describes reports whether a word only says how a control looks or where on the screen it is:
// "the big blue Save at top right".
func (r *run) describes(i int, m move) bool {
	if plain := r.words[i].plain; strings.HasSuffix(plain, "'s") && !r.named(i) {
		// In "the project's Issues tab" the page has settled whose it is.
		return m.on.Role == "tab" || m.on.Role == "link" && m.on.Record() == nil && !m.on.name().has("distinct")
	}
	from, to := i, r.firstWord(span{i, len(r.words)}, "look", "position")
	for r.is(from-1, "look", "position") {
		from--
	}
	label := span{slices.Min(m.words), slices.Max(m.words) + 1}
	switch {
	case !r.is(i, "look", "position"):
		// The unit of "90 seconds" is in the label.
		return m.purpose == fills && r.valueAt(i-1) != nil && r.valueAt(i) == nil && r.says(i, m.on.name())
	case to == label.from:
		// Before a field's label it could be part of another label: "the left Margin".
		return m.purpose == presses && r.is(from-1, "vague")
	case r.is(i, "position"):
		return !m.clause.holds(to) || r.small(to) || m.clause.verbAt.holds(to)
	}
	// Anywhere else it could describe the thing itself: "for the red car".
	ofControl := from == label.to || r.is(to, "drawn") || r.bracketAt(i).to > 0
	return m.purpose == presses && ofControl && (!m.clause.holds(to) || r.small(to))
}
