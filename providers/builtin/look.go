package builtin

import (
	"slices"

	"jev/act"
	"jev/observe"
	"jev/providers/internal/describe"
)

// maxLooks bounds the presses that a goal does not ask for.
const maxLooks = 8

// lookFurther opens the tab, menu, page or row that the goal names on the way to what it wants. It never searches blindly.
func (r *run) lookFurther(t task) (*move, *doubt) {
	for _, cl := range t.clauses {
		if !slices.ContainsFunc(t.left, cl.holds) {
			continue
		}
		if found := r.ways(cl); len(found) == 1 && len(r.looked) < maxLooks {
			return &found[0], nil
		}
		break
	}
	return nil, r.unplaced(t)
}

// wayOn reports whether the first of the clauses with no place names a tab or menu that may hold it.
func (r *run) wayOn(clauses []clause) bool {
	at := slices.IndexFunc(clauses, func(c clause) bool { return r.bind(c).left != nil })
	return at >= 0 && slices.ContainsFunc(r.ways(clauses[at]), func(m move) bool { return m.on.Href == "" || m.on.unfolds() })
}

func (r *run) ways(cl clause) []move {
	var found []move
	for _, c := range r.controls {
		usable := c.kind == pressable || c.kind == closedList
		leavesDraft := r.draft != nil && c.Href != "" && !c.unfolds()
		if !usable || c.Disabled || c.Current || c.Expanded || leavesDraft || c.Submits && !c.name().opens("opener") ||
			slices.Contains(r.looked, r.page.URL+describe.Label(c.Element)) {
			continue
		}
		op := clicking(c)
		if c.Hoverable && (c.Href == "" || r.has(cl.span, "menu")) {
			op = act.Op{Op: "hover", Target: op.Target}
		}
		for _, m := range append(r.namedWays(cl, c), r.recordWays(cl, c)...) {
			m.on, m.op, m.clause, m.purpose = c, op, cl, looks
			found = append(found, m)
		}
	}
	return r.narrow(cl, best(found, func(m move) int { return m.score }))
}

// namedWays finds a control that only leads somewhere, and whose name the clause says.
func (r *run) namedWays(cl clause, c *control) []move {
	var found []move
	for _, m := range where(r.mentions(cl.span, c.names), func(m mention) bool { return m.grade >= inOtherWords }) {
		before := m.from - 1
		for r.is(before, "vague") {
			before--
		}
		isPlace := r.is(before, "place") && before >= cl.from && before != cl.verbAt.to && r.words[before].plain != "for" ||
			r.is(m.to, "menu", "role tab") && m.to < cl.to || m.from > cl.from && pathBreak.MatchString(r.gap(m.from))
		isLink := c.Href != "" && (!c.name().has("distinct") || c.name().has("finish")) && !c.name().has("retreat")
		isSection := isPlace && c.Record() == nil && !c.name().has("distinct", "commit")
		var leads bool
		switch {
		case cl.does(gestures...), cl.literal() && m.span == cl.verbAt:
			leads = isSection || isPlace && (isLink || c.unfolds())
		case cl.literal():
			leads = c.unfolds() || isSection || isLink && cl.does("set") && !r.is(before, "link")
		default:
			leads = c.unfolds() || isLink && r.valueAt(m.from) == nil || r.opensForm(c) || isSection && m.grade >= byOtherName
		}
		// The verb stays, for the form that the link leads to.
		way := move{words: where(m.indexes(), func(i int) bool { return !cl.verbAt.holds(i) }), score: 100 * r.weight(m)}
		if !leads || len(r.open(cl, way.words)) == 0 && cl.literal() {
			continue
		}
		if r.around(c).Twins > 0 {
			r.addPlace(&way, cl, c)
		}
		found = append(found, way)
	}
	return found
}

// addPlace lets the words after a link's name tell it from its twins: "add a group".
func (r *run) addPlace(way *move, cl clause, c *control) {
	record := c.Record()
	if record == nil {
		return
	}
	for _, m := range r.mentions(cl.span, []label{newLabel(record.Subject)}) {
		if m.grade >= inOtherWords {
			way.score, way.places = way.score+r.weight(m), []string{record.Subject}
			return
		}
	}
}

// opensForm reports whether a button's name says that it brings a form, where the page shows none.
func (r *run) opensForm(c *control) bool {
	hasForm := slices.ContainsFunc(r.controls, func(other *control) bool {
		return other.kind == textField && !other.InChrome && !other.searches()
	})
	return c.Record() == nil && (c.name().opens("opener") || c.name().opens("maker") && !c.name().has("preposition") && !hasForm)
}

// recordWays finds the Edit button or the menu of the record that the clause names by a whole cell.
func (r *run) recordWays(cl clause, c *control) []move {
	record := c.Record()
	edits := c.name().opens("opener") && cl.does("set", "type", "tick", "untick", "choose", "clear")
	if record == nil || !edits && (!c.HasPopup || c.kind != pressable) {
		return nil
	}
	var found []move
	words := r.open(cl, nil)
	for n, from := range words {
		// What follows "to" is the new value, which another record may hold already.
		if r.is(from-1, "link") && r.words[from-1].plain != "of" || n > 0 && words[n-1] == from-1 && r.named(from-1) && r.named(from) {
			continue
		}
		for to := from + 1; to <= cl.to && to-from <= 2*maxPhrase; to++ {
			s := span{from, to}
			cutsName := to < cl.to && r.named(to) && r.named(to-1) && r.placeText(s) == r.quote(s)
			if rank := record.Fit(r.placeText(s)).Rank; rank >= observe.OtherCell && r.free(s) && !cutsName && len(words) > to-from {
				score := 200*(to-from)*int(exactly+10) + 2*int(rank)
				if edits {
					score++
				}
				found = append(found, move{words: s.indexes(), score: score, places: []string{r.placeText(s)}})
			}
		}
	}
	return found
}
