package bind

import (
	"slices"
	"strings"

	"jev/providers/builtin/internal/parse"
)

// A clause may leave out what its neighbour says: the verb, the value or the place.

// borrowedVerb is the verb that a clause with none shares with the step before it in its sentence.
func (p *Page) borrowedVerb(open parse.Phrase) string {
	prior := p.Prior
	rare := prior.Does("dblclick", "rightclick", "hover", "drag", "clear") && open[0].Break > parse.Comma
	if !parse.Literal(prior.Verb) || open[0].Break == parse.Sentence || rare {
		return ""
	}
	return prior.Verb
}

// elsewhere binds the B of "click Follow on A and B": the step before, in another place.
func (p *Page) elsewhere(clause parse.Phrase) []Move {
	r := p.Prior.Reading
	if p.Prior.Places == nil || clause.Content() == nil || r.Part {
		return nil
	}
	// "Switch it on for B" is a step of its own.
	if verb, _ := clause.Verb(); verb != "" && (!clause.Core()[0].Proper() || clause[0].Break == parse.Sentence) && !clause.Has("again") {
		return nil
	}
	ownAction := slices.ContainsFunc(p.mentionsIn(clause), func(m mention) bool {
		return m.grade >= byOtherName && m.on.Kind == Pressable && m.on.Record() != nil && !strings.Contains(m.on.Record().Subject, m.on.Name) &&
			m.on.Name != p.Prior.On.Name
	})
	if ownAction {
		return nil
	}
	r.Words, r.Rest, r.Remark = clause, clause, nil
	return Where(p.bindAll([]parse.Reading{r}), func(m Move) bool { return m.On.Ref != p.Prior.On.Ref && p.isSurelyPlaced(m) })
}

// likePrior binds the B of "type x in A and B": the value before, in another field.
func (p *Page) likePrior(clause parse.Phrase) []Move {
	r := p.Prior.Reading
	if r.Value == nil || r.Part {
		return nil
	}
	goesOn := clause[0].Break <= parse.Comma || clause[0].Break == parse.Then && p.Prior.On.Kind == Checkbox
	if !clause.Has("again") && (!r.ValueFirst() || !goesOn) {
		return nil
	}
	return p.withLabel(r, clause, clause)
}

// likeLater binds the A of "set A and B to 5" and of "tick A and B under Billing" by the step that ends the list.
func (p *Page) likeLater(open parse.Phrase) []Move {
	first := open.Clause()
	verb, said := first.Verb()
	if !parse.Literal(verb) {
		verb, said = p.borrowedVerb(open), nil
	}
	for rest := open[len(first):]; len(rest) > 0 && rest[0].Break == parse.Comma; rest = rest[len(rest.Clause()):] {
		if !rest.Starts("and") {
			continue
		}
		for _, last := range p.bindAll(Where(parse.Steps(rest, verb, p.isLabel), func(r parse.Reading) bool { return r.VerbWords == nil })) {
			r := last.Reading
			if value := first.Without(said).Core(); r.ValueFirst() && len(value) > 0 {
				r.Words, r.Value = first, value
				return Where(p.bindAll([]parse.Reading{r}), func(m Move) bool { return m.On.Kind != TextField || m.On.Role == "combobox" })
			}
			if last.Places != nil || r.Value != nil {
				return p.withLabel(r, first, first.Without(said))
			}
		}
		break
	}
	return nil
}

// withLabel binds a reading anew with another label, and with the place that the other words give.
func (p *Page) withLabel(r parse.Reading, clause, words parse.Phrase) []Move {
	var readings []parse.Reading
	for _, m := range p.mentionsIn(words) {
		reading := r.WithLabel(clause, m.said)
		if own := words.Without(m.said); own.Content() != nil {
			reading.Rest = own
		}
		readings = append(readings, reading)
	}
	return p.bindAll(readings)
}

// placedLater finds the row of a step in the next clause: "click Clean, room 204", "Options > Share on notes.txt".
func (p *Page) placedLater(open parse.Phrase, found []Move) []Move {
	if found == nil {
		return nil
	}
	next := open[len(found[0].Words):].Clause()
	inDoubt := len(found) > 1 || p.unplacedRecord(found[0])
	at := slices.IndexFunc(next, func(w parse.Word) bool { return w.Is("place") })
	if inDoubt && found[0].On.Unfolds() && at > 0 && next[0].Break < parse.Sentence {
		var readings []parse.Reading
		for _, m := range found {
			m.Rest = slices.Concat(m.Rest, next[at:])
			readings = append(readings, m.Reading)
		}
		return p.bindAll(readings)
	}
	// The name of the row may go on after a colon: "Episode 14: Tides".
	nameGoesOn := len(next) > 0 && strings.Contains(next[0].Gap, ":") && found[0].Places != nil
	if joined := parse.Trailed(open); joined != nil && (inDoubt || nameGoesOn) {
		return Where(p.bindAll(parse.Steps(joined, p.borrowedVerb(open), p.isLabel)), func(m Move) bool {
			return p.isSurelyPlaced(m) || !inDoubt && m.On == found[0].On && len(m.Places) == len(found[0].Places)
		})
	}
	return nil
}
