package builtin

import (
	"slices"
	"strings"

	"jev/act"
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

func (r *run) valuesIn(cl clause) []value {
	return where(r.values, func(v value) bool {
		return cl.holds(v.from) && v.to <= cl.to && r.free(v.span) && !r.partOfField(v.span)
	})
}

func (r *run) onlySmall(from, to int) bool {
	return r.firstWord(span{from, to}, "filler", "preposition", "noun") == to
}

// leadsTo reports whether a value follows its label, as in "Name to Ada", "in Name, type Ada" and "from Geneva".
func (r *run) leadsTo(name mention, v span) bool {
	if name.grade == byCue {
		return name.to <= v.from && r.firstWord(span{name.to, v.from}, "vague") == v.from
	}
	joints := append([]string{"filler", "noun", "link", "cue name", "and", "then"}, mannerVerbs...)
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
		takesNoDate := c.field().Type == "text" && !strings.Contains(spelling(c.name()), "date")
		misfit := name.grade <= inPart && takesNoDate && shapeOf(v.Value) == values.Date
		if op, ok := entering(cl, c, v.Value); ok && !misfit {
			unnamed := name.grade == 0 && (r.last.on == nil || r.last.on.Ref != c.Ref)
			moves = append(moves, move{op: op, words: append(v.indexes(), name.indexes()...), score: hasValue + r.weight(name), unnamed: unnamed})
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
		case cl.does("set", "") && r.is(cl.to-1, "void") && r.firstWord(span{name.to, cl.to}, "link", "modal", "noun") == cl.to-1:
			moves = append(moves, move{op: act.Op{Op: "type"}, words: append(name.indexes(), cl.to-1), score: r.weight(name)})
			continue
		}
		beside := where(marked, func(v value) bool { return r.isBeside(cl, c, v, name) })
		for _, v := range slices.Concat(beside, r.textAfter(cl, c, name), r.textBefore(cl, c, name)) {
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

// isBeside reports whether a marked value goes with a field's label.
func (r *run) isBeside(cl clause, c *control, v value, name mention) bool {
	// "Add 3 to Seats" does not replace what is there.
	replaces := c.Value == "" || !r.has(cl.verbAt, "adding") || v.to == name.from
	return v.given() && r.leadsTo(name, v.span) || (v.given() || v.Kind != values.Name && !cl.literal()) && r.leadsFrom(v, name) && replaces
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
