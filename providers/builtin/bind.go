package builtin

import (
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
)

// Stage 2: bind a clause to the page's controls. A binding is certain or it is not made.

// move is one op, and the words of the goal that it carries out.
type move struct {
	on *control
	// op is empty when the page is already as wanted.
	op    act.Op
	words []int
	score int
	// clause is the one that asked for it.
	clause clause
	// places are the texts that said which row or section is meant.
	places  []string
	purpose purpose
	// unnamed is set when a text goes to the only field that could take it.
	unnamed bool
}

type purpose int

const (
	// fills sets a value, which a form may have yet to send.
	fills purpose = iota
	// presses is a gesture that the goal names; sends is the press that a filled form implies.
	presses
	sends
	// looks only brings other controls into view.
	looks
)

// binding is what a page makes of a clause.
type binding struct {
	moves []move
	// rivals are moves that fit the same words equally well.
	rivals []move
	// left are the words that have no place.
	left []int
}

func (b binding) placed() bool { return b.left == nil && b.rivals == nil }

func (b binding) isPress() bool {
	return len(b.moves) == 1 && b.moves[0].purpose == presses || b.rivals != nil && b.rivals[0].purpose == presses
}

func (r *run) bind(c clause) binding {
	if !c.literal() {
		return r.bindUnknownVerb(c)
	}
	b := r.bindOne(c, append(r.fieldMoves(c), r.pressMoves(c)...))
	if b.left != nil && c.verbAt.to > 0 {
		// What looked like a verb may start a label: "set Check-in to ... and Check-out to ...".
		plain := clause{span: c.span, verb: c.verbBefore, borrowed: c.verbBefore != "", then: c.then}
		if labelled := r.bindOne(plain, r.fieldMoves(plain)); labelled.placed() && !c.does("untick", "clear") &&
			r.says(c.verbAt.from, labelled.moves[0].on.name()) {
			return labelled
		}
	}
	if b.left == nil || !c.borrowed {
		return b
	}
	// Described, the B of "untick A and B" would be ticked.
	negative := c.does("untick", "clear")
	c.verb, c.borrowed = "", false
	described := r.bindUnknownVerb(c)
	ticks := slices.ContainsFunc(described.moves, func(m move) bool {
		return m.on.kind == checkbox || m.op.Text == "" && !r.has(c.span, "link") && !joint.MatchString(r.quote(c.span))
	})
	if (described.left == nil || described.moves != nil) && (!negative || !ticks) {
		return described
	}
	if pressed := r.bindOne(c, r.pressMoves(c)); pressed.left == nil {
		return pressed
	}
	return b
}

// bindUnknownVerb takes any verb for "set" before "Label to value", and "add" for "type" before an empty field's label.
func (r *run) bindUnknownVerb(c clause) binding {
	first, literal := r.start(c.span), c
	label := r.anchorAt(r.firstWord(span{first + 1, c.to}, "vague"))
	switch {
	case first < c.to && r.words[first].classes == nil && !r.closed(first) && !r.named(first) && label.of == aField &&
		label.to < c.to && r.words[label.to].plain == "to" && r.valueAt(label.to+1) != nil && r.words[first].plain[len(r.words[first].plain)-1] != 's':
		literal.verb, literal.verbAt = "set", span{first, first + 1}
	case r.is(first, "adding") && r.has(span{c.to, len(r.words)}, "click"):
		literal.verb = "type"
	default:
		return r.bindDescription(c)
	}
	if b := r.bindOne(literal, r.fieldMoves(literal)); b.placed() && (literal.does("set") || b.moves[0].on.Value == "") {
		return b
	}
	return r.bindDescription(c)
}

// bindOne finds the one move that accounts for the whole clause: any word beyond its label and value must say where it is.
func (r *run) bindOne(c clause, candidates []move) binding {
	var complete []move
	for _, m := range candidates {
		m.clause = c
		rest := r.open(c, m.words)
		fit, ok := r.locate(&m, rest)
		if !ok && len(m.words) > 0 && c.literal() {
			m.places = nil
			fit, ok = r.locate(&m, where(rest, func(i int) bool { return !r.describes(i, m) }))
		}
		// A move that names no label must name its record.
		if ok && r.heeds(m, c) && (m.words != nil || fit >= int(observe.OtherCell)) {
			m.score, m.words = 100*m.score+fit, c.indexes()
			complete = append(complete, m)
		}
	}
	switch top := r.narrow(c, best(complete, func(m move) int { return m.score })); len(top) {
	case 0:
		return binding{left: r.open(c, nil)}
	case 1:
		return binding{moves: top}
	default:
		return binding{rivals: top}
	}
}

// bindDescription places the values of a clause that does not say how, the surest first.
func (r *run) bindDescription(c clause) binding {
	var b binding
	var taken []int
	var groups [][]move
	overlaps := func(m move, words []int) bool {
		return slices.ContainsFunc(m.words, func(i int) bool { return slices.Contains(words, i) })
	}
	for candidates := r.fieldMoves(c); candidates != nil; {
		top := best(candidates, func(m move) int { return m.score })
		group := where(top, func(m move) bool { return overlaps(m, top[0].words) })
		groups, taken = append(groups, group), append(taken, top[0].words...)
		candidates = where(candidates, func(m move) bool {
			return !overlaps(m, taken) && (len(group) > 1 || m.on != top[0].on)
		})
	}
	b.left = r.open(c, taken)
	for _, group := range groups {
		for i := range group {
			group[i].clause = c
			group[i].score, _ = r.locate(&group[i], b.left)
		}
		group = where(group, func(m move) bool { return r.staysInRecord(m) && r.heeds(m, c) })
		switch group = r.narrow(c, best(group, func(m move) int { return m.score })); len(group) {
		case 0:
			return binding{left: r.open(c, nil)}
		case 1:
			m := group[0]
			own := []label{m.on.name(), newLabel(m.on.field().Group)}
			said := where(b.left, func(i int) bool { return !c.verbAt.holds(i) && r.valueAt(i) == nil && r.says(i, own...) })
			m.words, b.left = slices.Concat(m.words, said), where(b.left, func(i int) bool { return !slices.Contains(said, i) })
			b.moves = append(b.moves, m)
		default:
			b.rivals = group
		}
	}
	slices.SortFunc(b.moves, func(x, y move) int { return slices.Min(x.words) - slices.Min(y.words) })
	return b
}

// open returns the words of a clause that still need a place, other than those taken.
func (r *run) open(c clause, taken []int) []int {
	return where(c.indexes(), func(i int) bool {
		saysHow := c.literal() && c.verbAt.holds(i) || c.lead.holds(i)
		return !r.used[i] && !r.small(i) && !slices.Contains(taken, i) && !saysHow
	})
}

// narrow tells apart moves that fit equally well, by what a person would take for granted.
func (r *run) narrow(c clause, moves []move) []move {
	var distinct []move
	for _, m := range moves {
		if !slices.ContainsFunc(distinct, func(other move) bool { return sameMove(m, other) }) {
			distinct = append(distinct, m)
		}
	}
	return prefer(distinct,
		func(m move) bool { return !m.on.Covered },
		func(m move) bool { return r.has(c.span, "role "+m.on.Role) },
		func(m move) bool { return m.on.InDialog },
		func(m move) bool { return r.last.purpose == looks && m.on.Ref == r.last.on.Ref },
		func(m move) bool { return m.on.fresh && r.last.on != nil && (r.last.on.unfolds() || m.on.isOption()) },
		func(m move) bool { return r.continuesPlace(m.on) },
		func(m move) bool { return r.draft != nil && m.on.Form != 0 && m.on.Form == r.draft.on.Form },
		func(m move) bool { return (m.on.kind == pressable) == c.does(gestures...) },
		func(m move) bool {
			return m.on.Role != "clickable" || !r.has(c.span, "role tab", "role link", "role button")
		},
		func(m move) bool { return m.on.InChrome == r.has(c.span, "chrome") },
		// Of the site's "Issues" and this project's, the second is meant.
		func(m move) bool { return strings.HasPrefix(m.on.Href, strings.TrimSuffix(r.page.URL, "/")+"/") },
		func(m move) bool { return m.on.fresh && r.last.purpose != fills },
	)
}

// sameMove is true of two links to one address, and of a control and the clickable box around it.
func sameMove(a, b move) bool {
	wraps := a.on.At == b.on.At && a.on.Name == b.on.Name && (a.on.Role == "clickable") != (b.on.Role == "clickable")
	same := a.on == b.on || a.on.Href != "" && a.on.Href == b.on.Href || wraps && a.purpose == b.purpose
	return same && a.op.Op == b.op.Op && a.op.Text == b.op.Text && a.op.Value == b.op.Value
}
