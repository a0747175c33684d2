package builtin

import (
	"slices"
	"strings"

	"jev/act"
	"jev/internal/text/lazy"
	"jev/observe"
)

var chord = lazy.Compile(`(?i)^(?:(?:ctrl|control|cmd|meta|alt|shift)\+)+\w+$`)

// pressMoves lists every way in which a clause could name a control to press.
func (r *run) pressMoves(cl clause) []move {
	if cl.does("drag") {
		return r.dragMoves(cl)
	}
	var moves []move
	for _, c := range r.controls {
		op, purpose, fits := r.gesture(cl, c)
		if !fits || c.kind == pressable && r.saysKind(cl, c, "role checkbox") {
			continue
		}
		op.Ref = c.Ref
		for _, m := range r.pressMentions(cl, c) {
			m.on, m.op, m.clause, m.purpose = c, op, cl, purpose
			moves = append(moves, m)
		}
	}
	return append(moves, r.keyMoves(cl)...)
}

// gesture is what the clause's verb does to a control, if it suits it.
func (r *run) gesture(cl clause, c *control) (act.Op, purpose, bool) {
	click := act.Op{Op: "click"}
	opened := c.Expanded && r.last.purpose == looks && r.last.on.Ref == c.Ref
	switch {
	case cl.does("dblclick", "hover"):
		return act.Op{Op: cl.verb}, presses, true
	case cl.does("rightclick"):
		return act.Op{Op: "click", Button: "right"}, presses, true
	case cl.does("open") && (c.Expanded || c.kind == list), cl.does("click") && (c.kind == list || opened):
		return act.Op{}, looks, true
	case cl.does("open") && c.Hoverable && (c.Href == "" || r.has(cl.span, "menu")):
		return act.Op{Op: "hover"}, presses, true
	case cl.does("click", "open"):
		focuses := c.kind == textField && (cl.does("click") || c.Role == "combobox")
		return click, presses, c.kind == pressable || c.kind == closedList || focuses
	case cl.does("choose", "set", "tick") && (c.Role == "option" || r.listed(c) && r.last.clause.from == cl.from):
		return click, fills, c.kind == pressable
	}
	return click, presses, c.kind == pressable
}

// listed reports whether a control came with the menu or list that was just opened.
func (r *run) listed(c *control) bool {
	return c.fresh && r.before.Document == r.page.Document && (r.last.purpose == looks || r.last.on.unfolds())
}

// pressMentions finds a control's whole name in a clause. "Delete" never means "Delete all".
func (r *run) pressMentions(cl clause, c *control) []move {
	// A verb of filling presses only what it is part of the name of: "Accept all", "Put on hold".
	needsVerb := cl.does("tick", "untick", "type", "clear", "upload", "set") && !c.isOption() && !r.listed(c) &&
		(!cl.does("set") || !r.is(cl.verbAt.to, "link"))
	var moves []move
	var scattered move
	var covered []int
	for _, m := range r.mentions(cl.span, c.names[:1]) {
		if m.grade == inPart && (!cl.does(gestures...) || m.span != cl.verbAt) {
			scattered.words, covered = append(scattered.words, m.indexes()...), append(covered, m.covered...)
			scattered.score += r.weight(m) - int(m.grade)
		}
	}
	if covered != nil && r.goesWithoutSaying(c, c.name().missing(covered)) {
		moves = append(moves, scattered)
	}
	for _, m := range r.mentions(cl.span, c.names) {
		// "Open" in "open Settings" is the verb, but with no other word it is the button.
		onlyVerb := cl.literal() && m.span == cl.verbAt && r.open(cl, nil) != nil
		// Where a field is called "License", the link "Licenses" is not meant.
		isField := m.grade < byOtherName && r.anchorAt(m.from) == anchor{m.span, aField}
		if m.grade >= inOtherWords && !isField && (!onlyVerb || c.Record() != nil) {
			named := move{words: m.indexes(), score: r.weight(m)}
			if onlyVerb {
				named.score = 0
			}
			moves = append(moves, named)
		}
	}
	return where(moves, func(m move) bool {
		hasVerb := slices.Contains(m.words, cl.verbAt.from)
		// A verb such as "approve" must be on the button, and not just in the heading above it.
		first := r.open(cl, nil)
		return cl.literal() && (!needsVerb || hasVerb && !cl.borrowed) ||
			!cl.literal() && (hasVerb && cl.verb != "" || cl.verb == "" && first != nil && slices.Contains(m.words, first[0]))
	})
}

// goesWithoutSaying reports whether the rest of a button's name only repeats its heading, as in "Save preferences".
func (r *run) goesWithoutSaying(c *control, rest label) bool {
	return !slices.ContainsFunc(rest, func(w word) bool {
		repeats := slices.ContainsFunc(r.headings(c), func(heading label) bool { return heading.index([]string{w.stem}) >= 0 })
		return !repeats || !c.Submits || w.is("distinct", "retreat", "vague", "commit")
	})
}

// keyMoves reads "press Enter", which goes to the field that the clause names or that was typed in last.
func (r *run) keyMoves(cl clause) []move {
	words := r.open(cl, nil)
	if !cl.does("click") || words == nil {
		return nil
	}
	key := span{words[0], words[0] + 1}
	for key.to < cl.to && r.gap(key.to) == "+" || key.to < cl.to && r.gap(key.to) == "" {
		key.to++
	}
	name := strings.Trim(r.quote(key), "!")
	if !chord.MatchString(name) && !newLabel(name).opens("key") || strings.Contains(name, " ") {
		return nil
	}
	name = strings.NewReplacer("Return", "Enter", "Escape", "Escape", "Esc", "Escape").Replace(strings.ToUpper(name[:1]) + name[1:])
	op := act.Op{Op: "keys", Keys: []string{name}}
	moves := []move{{on: &control{Element: &observe.Element{}, names: []label{nil}}, op: op, words: key.indexes(), purpose: presses}}
	for _, c := range where(r.controls, func(c *control) bool { return c.kind == textField }) {
		op.Ref = c.Ref
		if r.last.on != nil && c.Ref == r.last.on.Ref && r.last.op.Is(act.TypesText) {
			moves[0].on, moves[0].op = c, op
		}
		for _, m := range where(r.mentions(span{key.to, cl.to}, c.names), func(m mention) bool { return m.grade >= inOtherWords }) {
			moves = append(moves, move{on: c, op: op, words: append(key.indexes(), m.indexes()...), score: r.weight(m), purpose: presses})
		}
	}
	return where(moves, func(m move) bool { return m.op.Ref != "" || len(words) == key.to-key.from })
}

// dragMoves reads "drag A to B", where both are named in full. An area with no label goes by any word of its description.
func (r *run) dragMoves(cl clause) []move {
	var ends []move
	for _, c := range r.controls {
		for _, m := range where(r.mentions(cl.span, c.names), func(m mention) bool { return m.grade >= byOtherName || c.Role == "pane" }) {
			ends = append(ends, move{on: c, words: m.indexes(), score: r.weight(m)})
		}
	}
	var moves []move
	for _, from := range ends {
		drops := where(ends, func(to move) bool {
			way := to.words[0] - 1
			for r.is(way, "vague", "look", "noun") {
				way--
			}
			return way > slices.Max(from.words) && to.on != from.on && r.is(way, "onto")
		})
		drops = prefer(best(drops, func(m move) int { return m.score }), func(m move) bool { return m.on.DropZone })
		if len(drops) == 1 {
			op := act.Op{Op: "drag", Target: observe.Target{Ref: from.on.Ref}, To: &observe.Target{Ref: drops[0].on.Ref}}
			moves = append(moves, move{
				on: from.on, op: op, words: slices.Concat(from.words, drops[0].words), score: from.score + drops[0].score, purpose: presses,
			})
		}
	}
	return prefer(moves, func(m move) bool { return m.on.Draggable })
}

// saysKind reports whether a clause calls its control by a noun of this class, which is not just part of c's name.
func (r *run) saysKind(cl clause, c *control, class string) bool {
	return slices.ContainsFunc(cl.indexes(), func(i int) bool { return r.is(i, class) && !r.says(i, c.names...) })
}
