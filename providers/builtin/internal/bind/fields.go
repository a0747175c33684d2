package bind

import (
	"slices"
	"strings"

	"jev/act"
	"jev/observe"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/values"
)

// hasValue is what a move scores for having a value, which any one word of a label outweighs.
const hasValue = 6

// moves lists what a reading would do on each control that it may name. Its Rest is yet to be placed.
func (p *Page) moves(r parse.Reading) []Move {
	switch {
	case r.Does("drag", "drop"):
		r.Verb = "drag"
		return p.dragMoves(r)
	case r.Label == nil:
		return p.unlabelledMoves(r)
	}
	var found []Move
	for _, name := range p.mentions(r.Label) {
		// A field called "To" is not meant by every "to".
		if r.Label.All(isGrammar) && !r.Label[0].Proper() && !r.Joint && (name.on.Kind == TextField || name.on.Kind == ClosedList) {
			name.grade = byCue
		}
		var moves []Move
		switch {
		case p.inLongerLabel(r, name), r.ValueFirst() && r.Label.All(isGrammar) && !r.Label[0].Proper():
		case name.grade == byCue && (!r.Part || r.Value == nil || !r.Bare() || r.ValueFirst() || r.Rest.Has("a")):
		case r.Value == nil:
			moves = slices.Concat(p.choiceMoves(r, name), p.pressMoves(r, name))
		case name.option != nil && name.grade > inPart && r.Does("", "set") && r.Value.Core().Spelling() == "selected":
			moves = choosing(r, name.on, *name.option)
		case name.option == nil && (name.grade > inPart || p.mayBePartly(r, name)):
			moves = p.valueMoves(r, name.on)
		}
		for _, m := range moves {
			m.score += name.weight() + min(len(r.VerbWords), 1)
			found = append(found, m)
		}
	}
	return found
}

// inLongerLabel reports whether the words beside a label make it another control's: "guest" before "network name".
func (p *Page) inLongerLabel(r parse.Reading, name mention) bool {
	return !r.Part && r.Rest.Content() != nil && slices.ContainsFunc(p.mentionsIn(r.Words), func(m mention) bool {
		more := m.said.Without(r.Label)
		return m.grade == exactly && m.on != name.on && r.Label.All(m.said.Holds) && more.Content() != nil && more.All(r.Rest.Holds)
	})
}

// mayBePartly reports whether a field may be called by a part of its label, as "Delivery date" is by "delivery".
func (p *Page) mayBePartly(r parse.Reading, name mention) bool {
	if name.on.Kind == Checkbox {
		return p.meansChoice(r, name)
	}
	// The words, with those around them, may be the whole label of another field.
	isWhole := slices.ContainsFunc(p.mentionsIn(r.Words), func(m mention) bool {
		return m.option == nil && m.on.Kind != Pressable && m.on != name.on && r.Label.All(m.said.Holds)
	})
	// "To" and "pick-up" may be a place or a day; the value says which.
	misfit := name.on.Input.Type == "text" && !name.on.Label.Has("date") && parse.Shape(r.Value.Quote()) == values.Date
	_, verb := r.Words.Verb()
	if name.on.InChrome || misfit || parse.Given(r.Label[0].Value) {
		return false
	}
	return name.grade == byCue || !isWhole && r.Label.Without(verb) != nil
}

func newMove(r parse.Reading, c *Control, op act.Op, purpose Purpose) Move {
	if op.Op != "" {
		op.Ref = c.Ref
	}
	return Move{On: c, Op: op, Purpose: purpose, Reading: r}
}

// valueMoves gives a reading's value to a field, in the way that suits the field.
func (p *Page) valueMoves(r parse.Reading, c *Control) []Move {
	var moves []Move
	state, sets := r.Value.Core().Skip("courtesy"), r.Does("", "means", "set", "toggle", "choose", "tick")
	switch {
	case r.Old != nil && r.Old.Spelling() != parse.Label(c.Value).Spelling() && c.Kind != Radio:
	case c.Kind == Checkbox && (sets || r.Does("click")) && len(state) > 0 && state.Opens("on", "off") == len(state):
		moves = p.ticking(r, c, state.Starts("on"))
	case c.Kind == Pressable && sets && state.Spelling() == "selected" && !r.ValueFirst() && !c.Submits:
		moves = []Move{newMove(r, c, act.Op{Op: "click"}, Presses)}
	case (c.Kind == List || c.Kind == Radio) && (sets || r.Does("click", "type")):
		moves = p.optionMoves(r, c)
	case c.Kind == FileField && !r.Does(parse.Gestures...), c.Kind == Pressable && r.Does("upload"):
		if v, ok := r.Text(); ok && v.Kind == parse.File {
			moves = []Move{newMove(r, c, act.Op{Op: "upload", Paths: []string{v.Name}}, Fills)}
		}
	case c.Kind == TextField && r.Does("", "set") && len(state) == 1 && state.Has("void") && !r.ValueFirst():
		moves = []Move{newMove(r, c, act.Op{Op: "type"}, Fills)}
	case c.Kind == TextField, c.Kind == ClosedList:
		moves = p.textMoves(r, c)
	}
	for i := range moves {
		moves[i].score += hasValue
	}
	return moves
}

func (p *Page) textMoves(r parse.Reading, c *Control) []Move {
	v, ok := r.Text()
	if !ok || !suitsText(r, c, v) || v.Kind == values.Span && p.holdsMoreThanText(r, c) {
		return nil
	}
	// "7%" keeps its sign, unless the field shows that itself.
	written := r.Value.Quote()
	sign := strings.Replace(written, v.Text, "", 1)
	if v.Kind == values.Number && r.Value.Marked() != nil && !strings.Contains(c.Name, sign) {
		v.Text = strings.Trim(written, "()!?")
	}
	op, ok := Entering(c, v, r.Does("choose"))
	if !ok {
		return nil
	}
	m := newMove(r, c, op, Fills)
	// "Holt & Sons" is one name.
	if v.Kind != values.Span || r.Value[1:].Any(func(w parse.Word) bool { return w.Break == parse.Comma }) {
		m.score++
	}
	return []Move{m}
}

// suitsText reports whether a reading's verb and order are those of giving a field a text.
func suitsText(r parse.Reading, c *Control, v values.Value) bool {
	marked := v.Kind != values.Span
	switch {
	case r.Label == nil:
		return true
	case c.captioned && (r.Part || r.Does("type") || r.Bare() && !r.Label[0].Named):
		return false
	case r.Does("search"):
		return c.Role == "combobox" && !c.Searches()
	case r.Does("adding"):
		// "Add 3 to Seats" does not replace what is there.
		return c.Value == "" && v.Kind != values.Number
	case !r.ValueFirst():
		return r.Does("", "type", "set") || r.Does("choose") && !r.Bare()
	case r.Bare():
		return r.Part && v.Kind == values.Number
	case r.Link == nil:
		return false
	case r.Link.Last().Plain == "to" && r.Old == nil && !r.Does("type") && c.Kind != ClosedList:
		// "Move 3 to Seats" and "add 3 to Seats" do not say what it is to hold.
		return false
	case r.Does("choose"):
		return marked || c.Role == "combobox" || !r.Link.Starts("from")
	case r.Does("set"):
		return r.Old != nil || marked || r.Link.Last().Plain == "as" || r.VerbWords.Starts("type")
	}
	return r.Does("type") || r.Does("means") && r.Label[0].Named || r.Does("") && (marked || !r.Part && (r.Label[0].Named || r.Link.Starts("goes")))
}

// holdsMoreThanText reports whether words without quotes may also name a field, or the place of this one.
func (p *Page) holdsMoreThanText(r parse.Reading, c *Control) bool {
	for _, m := range p.mentionsIn(r.Value) {
		before, after := r.Value.Before(m.said[0]).Skip("determiner"), r.Value.After(m.said.Last())
		isField := m.on.Kind != Pressable && m.option == nil && m.grade >= byOtherName
		switch {
		case isField && (len(before)+len(after) == 0 && m.said[0].Named || after.Starts("link") && len(before) > 0):
			return true
		case r.Bare() && len(before) > 0 && !m.said[0].Named && m.on.Kind != Pressable && m.on != c:
			return true
		case before.Ends("and") && !r.ValueFirst(), m.said[0].Named && before.Ends("place") && (isField || m.on.Unfolds() && !r.ValueFirst()):
			return true
		}
	}
	// A field with twins needs a place, which "Leeds in Returns" may be meant to give.
	needsPlace := (p.Around(c).Twins > 0 || c.Record() != nil) && r.Rest.Content() == nil && !p.continuesPlace(c)
	return needsPlace && r.Value[1:].Has("place")
}

// Entering is the op that gives a field a value, if it can take it. A combobox is typed in unless the goal says to choose.
func Entering(c *Control, v values.Value, choose bool) (act.Op, bool) {
	text, ok := v.For(c.Element)
	if v.Kind == values.Quoted && c.Input.Type == "email" {
		text, ok = v.Text, true
	}
	op := act.Op{Op: "type", Target: observe.Target{Ref: c.Ref}, Text: text}
	if c.Kind == ClosedList || c.Role == "combobox" && choose {
		return act.Op{Op: "select", Target: op.Target, Value: text}, ok && v.Kind != values.Secret
	}
	return op, ok && v.Kind != parse.File
}
