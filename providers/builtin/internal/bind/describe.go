package bind

import (
	"cmp"
	"slices"

	"jev/providers/builtin/internal/parse"
)

// Described binds a clause that is no literal step. If it says how to act, it has failed and all its words are left.
// Otherwise its values are placed, the surest first, and the plan must account for what is left.
func (p *Page) Described(open parse.Phrase) Step {
	for n := 0; n < maxJoined && parse.Joined(open) != nil && !open.Core().Starts("search") && !p.goesOnDescribing(open.Clause()); n++ {
		open = parse.Joined(open)
	}
	clause := open.Clause()
	verb, said := clause.Verb()
	step := Step{Words: clause, Verb: verb, Left: clause.Content()}
	if verb == "" && p.sharesDenial(clause) {
		step.Verb = "untick"
	}
	if parse.Literal(step.Verb) && (verb == "" || !p.startsLabel(clause.Core())) {
		if step.Left = step.Left.Without(said); step.Left == nil {
			step.Left = said
		}
		return step
	}
	var taken parse.Phrase
	groups := p.partsOf(clause)
	for _, group := range groups {
		taken = append(taken, group[0].Words...)
	}
	step.Left = step.Left.Without(taken)
	for _, group := range groups {
		for i := range group {
			whole := group[i]
			whole.Words = clause
			group[i].score, _ = p.locate(&whole, clause.Without(taken))
			group[i].Places = whole.Places
		}
		switch group = p.narrow(Where(group, func(m Move) bool { return p.staysInRecord(m) && p.heeds(m) })); len(group) {
		case 0:
			return Step{Words: clause, Verb: verb, Left: clause.Content()}
		case 1:
			m := group[0]
			own := step.Left.Without(said).Where(func(w parse.Word) bool {
				return w.Value == nil && Says(w, m.On.Label, parse.Label(m.On.Input.Group))
			})
			m.Words, step.Left = slices.Concat(m.Words, own), step.Left.Without(own)
			step.Moves = append(step.Moves, m)
		default:
			step.Rivals = group
		}
	}
	slices.SortFunc(step.Moves, func(a, b Move) int { return cmp.Compare(a.Words[0].Index, b.Words[0].Index) })
	return step
}

// goesOnDescribing is true of the "under Ada Brandt" in a list of values, where the page has no place of that name.
func (p *Page) goesOnDescribing(clause parse.Phrase) bool {
	name := clause.Content()
	return clause[0].Break == parse.Comma && p.Prior.Part && name != nil && name.All(parse.Word.Proper) &&
		!p.Shows(name.Name()) && p.mentionsIn(name) == nil
}

// sharesDenial is true of the B in "no A and B" and "turn off A and B", which must not be taken for a wish.
func (p *Page) sharesDenial(clause parse.Phrase) bool {
	prior := p.Prior
	denies := prior.Does("untick", "clear") || prior.Does("not") && clause.Starts("and") || prior.ValueFirst() && prior.Value.Has("off")
	return denies && clause[0].Break < parse.Sentence && !clause.Has("link", "not", "on", "off")
}

// startsLabel reports whether what looks like a verb is a field's label, as in "check in 1 May".
func (p *Page) startsLabel(words parse.Phrase) bool {
	return slices.ContainsFunc(p.mentionsIn(words), func(m mention) bool {
		return m.said[0].Index == words[0].Index && m.on.Kind != Pressable && m.option == nil && len(m.said) > 1
	})
}

// partsOf returns a group of equally good moves for each part of a clause that sets a field.
func (p *Page) partsOf(clause parse.Phrase) [][]Move {
	var candidates []Move
	for _, r := range parse.Parts(clause, p.isLabel) {
		for _, m := range Where(p.moves(r), func(m Move) bool { return m.Purpose == Fills }) {
			// The verb of a search stays, for the button that is to start it.
			if m.Words = m.Words.Without(m.Rest); m.Does("search", "adding") {
				m.Words = m.Words.Without(m.VerbWords)
			}
			m.score = 10*m.score + len(m.Words.Content())
			candidates = append(candidates, m)
		}
	}
	slices.SortStableFunc(candidates, func(a, b Move) int { return cmp.Compare(b.score, a.score) })
	var groups [][]Move
	for candidates != nil {
		top := candidates[0]
		overlaps := func(m Move) bool { return m.Words.Any(top.Words.Holds) }
		group := Where(candidates, func(m Move) bool { return m.score == top.score && overlaps(m) })
		groups = append(groups, group)
		isSettled := !slices.ContainsFunc(group, func(m Move) bool { return m.On != top.On })
		candidates = Where(candidates, func(m Move) bool { return !overlaps(m) && (!isSettled || m.On != top.On) })
	}
	return groups
}

// Offer returns the move that a step would make on a control, if a person said that this one is meant.
func (p *Page) Offer(step Step, c *Control) []Move {
	r := parse.Reading{Words: step.Words, Verb: step.Verb}
	marked := Where(step.Left.Names(maxSubject), func(words parse.Phrase) bool { return words.Marked() != nil })
	switch {
	case slices.Contains(parse.Gestures, step.Verb) && step.Verb != "drag", marked == nil && !parse.Literal(step.Verb):
		if !parse.Literal(r.Verb) {
			r.Verb = "click"
		}
		if op, purpose, suits := p.gesture(r, c); suits {
			return []Move{newMove(r, c, op, purpose)}
		}
	case c.Kind == Checkbox && r.Does("tick", "untick") && !step.Words.Has("not"):
		return p.ticking(r, c, r.Does("tick"))
	case c.Kind == TextField && marked != nil:
		value := marked[len(marked)-1]
		if len(marked) > 1 || !parse.Literal(step.Verb) {
			r.Words = value
		}
		if op, ok := Entering(c, *value.Marked(), false); ok {
			return []Move{newMove(r, c, op, Fills)}
		}
	}
	return nil
}
