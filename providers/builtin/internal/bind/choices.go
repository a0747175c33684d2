package bind

import (
	"slices"

	"jev/act"
	"jev/observe"
	"jev/providers/builtin/internal/parse"
	"jev/providers/internal/values"
)

// choiceMoves reads a label with no value as a box to tick, an option to choose or a field to empty.
func (p *Page) choiceMoves(r parse.Reading, name mention) []Move {
	c := name.on
	on := r.Does("tick", "choose") || r.Part && r.Does("")
	switch {
	case c.Kind == TextField && r.Does("clear"):
		return []Move{newMove(r, c, act.Op{Op: "type"}, Fills)}
	case !p.meansChoice(r, name):
		return nil
	case name.option != nil && (on || r.Does("set", "click", "toggle")):
		// A bare number could be a count of anything.
		if v := r.Label.Marked(); v != nil && v.Kind == values.Number && (r.Part || p.Last.Purpose != Looks) {
			return nil
		}
		return choosing(r, c, *name.option)
	case name.option != nil && c.Input.Multiple && r.Does("untick"):
		return []Move{newMove(r, c, selecting(c, *name.option, false), Fills)}
	case c.Kind != Checkbox:
		return nil
	case r.Does("click", "toggle"):
		return p.ticking(r, c, r.WantedState(!c.Checked))
	case on || r.Does("untick", "clear", "not"):
		return p.ticking(r, c, on)
	}
	return nil
}

// meansChoice reports whether a mention is enough to tick a box or choose an option. A part
// of a label is, if it is at least half, is no other box's, and is not just what the form is about.
func (p *Page) meansChoice(r parse.Reading, m mention) bool {
	c := m.on
	isTopic := m.said.Content().All(func(w parse.Word) bool { return Says(w, p.topics(c)...) })
	if m.grade > inPart {
		return !r.Part || !isTopic || m.said[0].Named
	}
	enough := 2*len(m.missing) <= len(unsaid(m.words, nil)) || r.Does("tick", "untick") && c.Kind == Checkbox
	shared := c.Kind == Checkbox && slices.ContainsFunc(p.mentions(m.said), func(other mention) bool {
		return other.on.Kind == Checkbox && other.on.Name != c.Name
	})
	// The boxes of a list are named by its items, which share words by chance. So does "Spanish" with "Spanish (Mexico)".
	byChance := c.Record() != nil && r.Part || m.said[0].Value != nil || c.Kind != Checkbox && m.said[0].Named
	// In a description it must be a phrase of its own: "copy Subject" does not ask for "Send me a copy".
	byChance = byChance || r.Part && c.Kind == Checkbox && p.goal.RunsOn(r.Words)
	return m.grade == inPart && enough && !shared && !byChance && !isTopic && !m.words.Has("not", "off")
}

// ticking sets a box, unless the goal says "only" and so asks something of the others too.
func (p *Page) ticking(r parse.Reading, c *Control, state bool) []Move {
	others := p.Find(func(other *Control) bool {
		return other != c && other.Kind == Checkbox && other.Checked == state && other.Form == c.Form
	})
	if r.VerbWords != nil && r.Rest.After(r.VerbWords[0]).Has("only") && others != nil {
		return nil
	}
	return []Move{newMove(r, c, toggling(c, state), Fills)}
}

func toggling(c *Control, state bool) act.Op {
	if c.Checked == state {
		return act.Op{}
	}
	return act.Op{Op: "toggle", State: &state}
}

func choosing(r parse.Reading, c *Control, option observe.Option) []Move {
	switch {
	case option.Disabled:
		return nil
	case c.Kind == Radio:
		return []Move{newMove(r, c, toggling(c, true), Fills)}
	}
	return []Move{newMove(r, c, selecting(c, option, true), Fills)}
}

// selecting adds an option to what a list holds, or takes it out.
func selecting(c *Control, option observe.Option, wanted bool) act.Op {
	switch {
	case option.Selected == wanted:
		return act.Op{}
	case !c.Input.Multiple:
		return act.Op{Op: "select", Value: option.Label}
	}
	op := act.Op{Op: "select", Values: []string{}}
	for _, other := range c.Input.Options {
		if other.Selected != (other == option) {
			op.Values = append(op.Values, other.Label)
		}
	}
	return op
}

func (p *Page) optionMoves(r parse.Reading, c *Control) []Move {
	var moves []Move
	for _, said := range []parse.Phrase{r.Value, r.Value.Skip("determiner", "noun")} {
		for _, m := range p.mentions(said) {
			if m.on != c || m.option == nil || !p.meansChoice(r, m) && m.grade <= inPart {
				continue
			}
			for _, chosen := range choosing(r, c, *m.option) {
				chosen.score = m.weight()
				moves = append(moves, chosen)
			}
		}
	}
	return moves
}
