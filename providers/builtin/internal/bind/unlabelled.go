package bind

import (
	"slices"

	"jev/act"
	"jev/observe"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/values"
)

// pointsBack is what "it" or "the new node" scores: more than a label that is a bare noun, and less than any other.
const pointsBack = 12

var inputTypes = map[values.Kind]string{
	values.Email: "email", values.Date: "date", values.Time: "time", values.Phone: "tel", values.URL: "url",
}

// unlabelledMoves finds the control of a reading that names none: by its row, by the step before, or as the only one.
func (p *Page) unlabelledMoves(r parse.Reading) []Move {
	focused := p.focused()
	switch {
	case r.Does("close"):
		return p.closingMoves(r)
	case r.Value == nil && r.Words.Without(r.Rest).Has("pronoun", "latest"):
		return p.itPresses(r)
	case r.Value == nil && r.Words.Without(r.Rest).Has("popup"):
		return p.rowMenuMoves(r)
	case r.Value == nil:
		return p.rowBoxMoves(r)
	case r.Does("see"):
		if v := r.Value.Marked(); parse.Given(v) && p.Shows(v.Text) {
			return []Move{{On: noControl(), Purpose: Presses, Reading: r}}
		}
		return nil
	case r.Does("click"):
		return p.keyMoves(r, focused)
	case r.VerbWords == nil && r.Does("tick", "untick") && p.Prior.On != nil && p.Prior.On.Record() != nil:
		// "Tick orders 702 and 731".
		r.Rest, r.Value = r.Words.Without(r.Remark), nil
		return Where(p.rowBoxMoves(r), func(m Move) bool { return m.On.Column() == p.Prior.On.Column() })
	case r.VerbWords == nil && !r.Part:
		return nil
	case r.Does("set", "toggle") && r.Words.Before(r.Value[0]).Has("pronoun"):
		return p.itMoves(r)
	case focused != nil && (r.Does("type") || r.Does("search") && focused.Role == "combobox"):
		return p.valueMoves(r, focused)
	case r.Does("search") && !r.Part:
		return nil
	case r.Does("tick", "untick", "choose"):
		r.Rest, r.Value = r.Words.Without(r.VerbWords).Without(r.Remark), nil
		return p.rowBoxMoves(r)
	}
	v, ok := r.Text()
	if !ok || !r.Does("type", "upload", "search", "adding", "") || r.Does("") && r.Value.Marked() == nil {
		return nil
	}
	only := Prefer(p.Find(func(c *Control) bool { return p.takes(r, c, v) }),
		func(c *Control) bool { return c.InDialog },
		func(c *Control) bool { return c.Fresh && c.Focused && r.Does("type") })
	isOption := slices.ContainsFunc(p.mentions(r.Value), func(m mention) bool { return m.option != nil && m.grade >= byOtherName })
	if len(only) != 1 || isOption && r.Does("type") && v.Kind != values.Quoted {
		return nil
	}
	return p.valueMoves(r, only[0])
}

// itMoves reads the "it" of "set it to Large" as the field of the step before, or its twin in another place.
func (p *Page) itMoves(r parse.Reading) []Move {
	var moves []Move
	for _, c := range p.Find(func(c *Control) bool { return p.Prior.On != nil && c.Name == p.Prior.On.Name }) {
		if c.Ref == p.Prior.On.Ref == (r.Rest.Content() == nil) && (p.Prior.Purpose != Fills || c.Ref != p.Prior.On.Ref) {
			moves = append(moves, p.valueMoves(r, c)...)
		}
	}
	return moves
}

// itPresses reads the "it" of "double-click it" as what a drag has just brought, or as the control that a remark names.
func (p *Page) itPresses(r parse.Reading) []Move {
	if !r.Does(parse.Gestures...) || r.Rest.Content() != nil {
		return nil
	}
	meant := p.Find(func(c *Control) bool { return c.Fresh && c.Role != "pane" && p.Last.Does("drag") && c.Draggable })
	for _, m := range p.mentionsIn(p.Remarks) {
		if m.grade >= byOtherName && m.said[0].Proper() && m.on.Role != "pane" {
			meant = append(meant, m.on)
		}
	}
	var moves []Move
	for _, c := range meant {
		if op, purpose, suits := p.gesture(r, c); suits {
			m := newMove(r, c, op, purpose)
			m.score = pointsBack
			moves = append(moves, m)
		}
	}
	return moves
}

// closingMoves reads "close the menu", which choosing from it may have done.
func (p *Page) closingMoves(r parse.Reading) []Move {
	if open := p.Find(func(c *Control) bool { return c.Expanded && (c.HasPopup || c.Kind == ClosedList) }); open != nil {
		return []Move{newMove(r, open[0], act.Op{Op: "keys", Keys: []string{"Escape"}}, Fills)}
	}
	if p.Last.On == nil || !p.Last.On.IsOption() && p.Last.Op.Op != "select" {
		return nil
	}
	return []Move{newMove(r, p.Last.On, act.Op{}, Fills)}
}

// focused returns the field that the step before clicked or emptied, or nil.
func (p *Page) focused() *Control {
	if prior := p.Prior; prior.On != nil && prior.On.Kind != Pressable && (prior.Purpose != Fills || prior.Does("clear")) {
		if found := p.Find(func(c *Control) bool { return c.Ref == prior.On.Ref }); found != nil {
			return found[0]
		}
	}
	return nil
}

// rowBoxMoves reads "tick the box for Bob", which must name a row by a whole cell.
func (p *Page) rowBoxMoves(r parse.Reading) []Move {
	if !r.Does("tick", "untick", "choose", "click", "toggle", "clear") || r.Rest.Content() == nil {
		return nil
	}
	var moves []Move
	for _, c := range p.Find(func(c *Control) bool { return c.Record() != nil && (c.Kind == Checkbox || c.Kind == Radio) }) {
		m := newMove(r, c, act.Op{}, Fills)
		if fit, ok := p.locate(&m, r.Rest); ok && fit >= int(observe.OtherCell) {
			moves = append(moves, p.ticking(r, c, r.Does("tick", "choose") || r.Does("click", "toggle") && !c.Checked)...)
		}
	}
	return moves
}

// rowMenuMoves reads "open the menu for Bob".
func (p *Page) rowMenuMoves(r parse.Reading) []Move {
	if !r.Does("open", "click") {
		return nil
	}
	var moves []Move
	for _, c := range p.Find(func(c *Control) bool { return c.Record() != nil && c.HasPopup && c.Kind == Pressable && !c.Expanded }) {
		m := newMove(r, c, act.Op{Op: "click"}, Presses)
		if _, ok := p.locate(&m, r.Rest); ok && m.Places != nil {
			moves = append(moves, m)
		}
	}
	return moves
}

// takes reports whether a value with no label could be meant for a field.
func (p *Page) takes(r parse.Reading, c *Control, v values.Value) bool {
	says := func(name string) bool { return name != "" && unsaid(parse.Label(name), c.Label) == nil }
	shape := parse.Shape(v.Text)
	switch {
	case v.Kind == parse.File:
		return c.Kind == FileField
	case c.Kind != TextField || c.Disabled || c.Covered:
		return false
	case r.Does("search"):
		return c.Searches()
	case c.InChrome:
		return false
	case says(v.Name):
		return true
	case v.Kind == values.Secret:
		return c.Input.Type == "password" && !c.Label.Has("repeat")
	case inputTypes[shape] != "":
		return c.Input.Type == inputTypes[shape] || says(string(shape))
	}
	// Plain text could be for anything, so the page must have just the one field.
	return (v.Kind == values.Quoted || v.Kind == values.Span || r.Does("type")) && (!c.Searches() || r.Does("type"))
}

func noControl() *Control { return &Control{Element: &observe.Element{}} }
