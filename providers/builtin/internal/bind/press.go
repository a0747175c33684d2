package bind

import (
	"slices"
	"strings"

	"jev/act"
	"jev/internal/text/lazy"
	"jev/observe"
	"jev/providers/builtin/internal/parse"
)

var chord = lazy.Compile(`(?i)^(?:(?:ctrl|control|cmd|meta|alt|shift)\+)+\w+$`)

// pressMoves reads a label with no value as a control to press. It takes the whole name: "Delete" never means "Delete all".
func (p *Page) pressMoves(r parse.Reading, name mention) []Move {
	c := name.on
	op, purpose, suits := p.gesture(r, c)
	if !suits || r.Part || name.option != nil || p.meansAnother(r, name) {
		return nil
	}
	m := newMove(r, c, op, purpose)
	if name.grade == inPart {
		// The rest of the name may come later, as in "mark it as paid", or repeat the heading, as in "Save preferences".
		later := slices.Concat(r.Rest, r.VerbWords).Content().Where(func(w parse.Word) bool { return Says(w, name.missing) })
		// A click on a field only puts the cursor there.
		focuses := c.Kind == TextField && r.Label.Has("field")
		if name.other || !focuses && !p.goesWithoutSaying(c, unsaid(name.missing, slices.Concat(later, r.Rest.Where(parse.Word.Small)))) {
			return nil
		}
		m.Rest, m.score = r.Rest.Without(later), 10*len(later)
	}
	m.Implied = r.Does("") && (r.Label[0].Index == 0 || name.grade < byOtherName || r.Rest.Content() != nil)
	return []Move{m}
}

// meansAnother reports whether the words say a control's name, and yet are about something else.
func (p *Page) meansAnother(r parse.Reading, name mention) bool {
	// Where a field is called "License", the link "Licenses" is not meant.
	isField := name.grade < byOtherName && slices.ContainsFunc(p.mentions(r.Label), func(m mention) bool {
		return m.grade >= byOtherName && m.on.Kind != Pressable
	})
	if isField || name.on.Kind != Pressable {
		return isField
	}
	// Nor is the link "Code" by "the code editor".
	next := r.Rest.After(r.Label.Last())
	isField = next.Starts("field") && slices.ContainsFunc(p.mentions(next[:1]), func(m mention) bool {
		return m.on.Kind == TextField && !m.on.Searches()
	})
	return isField || r.Rest.Has("role checkbox") || r.LabelIsLandmark() && !name.on.Unfolds()
}

// gesture is what a reading's verb does to a control, if it suits it.
func (p *Page) gesture(r parse.Reading, c *Control) (act.Op, Purpose, bool) {
	click := act.Op{Op: "click"}
	opened := c.Expanded && p.Last.Purpose == Looks && p.Last.On.Ref == c.Ref
	switch {
	case r.Does("dblclick", "hover"):
		return act.Op{Op: r.Verb}, Presses, true
	case r.Does("rightclick"):
		return act.Op{Op: "click", Button: "right"}, Presses, true
	case r.Does("open") && (c.Expanded || c.Kind == List), r.Does("click") && (c.Kind == List || opened):
		return act.Op{}, Looks, true
	case r.Does("open") && c.Hoverable && (c.Href == "" || r.Rest.Has("menu")):
		return act.Op{Op: "hover"}, Presses, true
	case r.Does("click", "open"):
		focuses := c.Kind == TextField && (r.Does("click") || c.Role == "combobox" || r.Rest.Has("field"))
		return click, Presses, c.Kind == Pressable || c.Kind == ClosedList && (!c.captioned || r.Rest.Has("popup") || c.HasPopup) || focuses
	case c.Kind != Pressable:
		return act.Op{}, Presses, false
	case r.Does("choose", "set", "tick") && (c.Role == "option" || p.listed(r, c)):
		return click, Fills, true
	case r.Does("set"), r.Does("tick") && !c.IsOption():
		// "Switch to Grid", "mark it as Spam".
		return click, Presses, r.Rest.Before(r.Label[0]).Has("link")
	case r.Does("means"):
		return click, Presses, r.SaysHow(c.Href == "")
	case r.Does(""):
		return click, Presses, r.LeadsWithLabel()
	}
	return click, Presses, r.Does("choose", "tick")
}

// listed reports whether a control came with the list that was opened on the way to this very step.
func (p *Page) listed(r parse.Reading, c *Control) bool {
	return c.Fresh && p.Last.Purpose == Looks && p.Last.Words != nil && r.Words.Holds(p.Last.Words[0]) && p.Last.On.Role != "tab" &&
		p.Last.On.Href == "" && c.Role != "menuitem"
}

func (p *Page) goesWithoutSaying(c *Control, rest parse.Phrase) bool {
	return rest.All(func(w parse.Word) bool {
		return c.Submits && Says(w, p.Headings(c)...) && !w.Is("distinct", "retreat", "vague", "commit")
	})
}

// keyMoves reads "press Enter", which goes to the field that the clause names or that was typed in last.
func (p *Page) keyMoves(r parse.Reading, focused *Control) []Move {
	said := r.Value.Skip("determiner")
	if len(said) == 0 {
		return nil
	}
	name := strings.Trim(said.Quote(), "!")
	if !chord.MatchString(name) && (len(said) > 1 || !parse.Label(name).Starts("key")) {
		return nil
	}
	name = strings.NewReplacer("Return", "Enter", "Escape", "Escape", "Esc", "Escape").Replace(strings.ToUpper(name[:1]) + name[1:])
	on := noControl()
	if typed := p.Prior; typed.On != nil && typed.On.Kind == TextField || focused != nil {
		on = typed.On
	}
	for _, m := range Where(p.mentionsIn(r.Rest), func(m mention) bool { return m.on.Kind == TextField }) {
		on, r.Rest = m.on, r.Rest.Without(m.said)
	}
	if on.Ref == "" && r.Rest.Content() != nil {
		return nil
	}
	return []Move{newMove(r, on, act.Op{Op: "keys", Keys: []string{name}}, Presses)}
}

// dragMoves reads "drag A to B", where both are named in full. An area with no label goes by any word of its description.
func (p *Page) dragMoves(r parse.Reading) []Move {
	if !r.ValueFirst() || r.Bare() || r.Link.Starts("from") {
		return nil
	}
	drops := Where(p.mentions(r.Label), func(m mention) bool { return m.grade >= byOtherName || m.on.Role == "pane" })
	drops = Prefer(drops, func(m mention) bool { return m.on.DropZone })
	dragged := slices.Concat(p.mentions(r.Value.Skip("determiner")), p.mentions(r.Value.Trim()))
	dragged = Where(dragged, func(m mention) bool { return m.grade >= byOtherName })
	var moves []Move
	for _, from := range Prefer(dragged, func(m mention) bool { return m.on.Draggable }) {
		if len(drops) > 0 && drops[0].on != from.on && !slices.ContainsFunc(drops, func(m mention) bool { return m.on != drops[0].on }) {
			m := newMove(r, from.on, act.Op{Op: "drag", To: &observe.Target{Ref: drops[0].on.Ref}}, Presses)
			m.score = from.weight() + drops[0].weight()
			moves = append(moves, m)
		}
	}
	return moves
}
