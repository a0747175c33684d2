package bind

import (
	"cmp"
	"slices"
	"strings"

	"jev/act"
	"jev/providers/builtin/internal/parse"
)

// maxJoined is the most clauses that may only say where a step is done.
const maxJoined = 3

// Purpose is what a move is for.
type Purpose int

const (
	// Fills sets a value, which a form may have yet to send.
	Fills Purpose = iota
	// Presses is a gesture that the goal names.
	Presses
	// Sends is the press that a filled form implies.
	Sends
	// Looks only brings other controls into view.
	Looks
)

// Move is one op, and the reading of the goal that it carries out.
type Move struct {
	On *Control
	// Op is empty when the page is already as wanted.
	Op      act.Op
	Purpose Purpose
	parse.Reading
	// Places are the texts that said which row or section is meant.
	Places []string
	// Implied is set for a press that the goal asks for by its effect, as in "approve claim 5520".
	Implied bool

	score int
}

// Step is what the page makes of the next words of a goal.
type Step struct {
	Words parse.Phrase
	// Verb is a class of words.txt, or "".
	Verb  string
	Moves []Move
	// Rivals are moves that fit the same words equally well.
	Rivals []Move
	// Left are the words that have no place.
	Left parse.Phrase
}

// Placed reports whether each word has exactly one place.
func (s Step) Placed() bool { return s.Left == nil && s.Rivals == nil }

// Presses reports whether it is one gesture, on a control that may be in doubt.
func (s Step) Presses() bool {
	all := slices.Concat(s.Moves, s.Rivals)
	return all != nil && all[0].Purpose == Presses
}

// Literal binds the step that the open words start with, if it names its control. The step is empty if it does not.
func (p *Page) Literal(open parse.Phrase) Step {
	// The most words first, since "in Ann's row" and "the one in Leeds" are part of their neighbour.
	joinings := []parse.Phrase{open}
	for len(joinings) <= maxJoined && parse.Joined(joinings[0]) != nil {
		joinings = slices.Insert(joinings, 0, parse.Joined(joinings[0]))
	}
	var found []Move
	for n, words := range joinings {
		if found == nil && n == len(joinings)-1 && (open[0].Break == parse.Comma || open.Clause().Has("again", "place", "one")) {
			found = p.elsewhere(open.Clause())
		}
		if found == nil && (!p.narrowed(words) || len(joinings) == 1) {
			found = p.bindAll(parse.Steps(words, p.borrowedVerb(words), p.isLabel))
		}
	}
	if found == nil {
		found = p.likePrior(open.Clause())
	}
	if found == nil && open[0].Break == parse.Then && p.Prior.Purpose == Presses {
		found = p.elsewhere(open.Clause())
	}
	if len(found) != 1 {
		found = Prefer([][]Move{found, p.likeLater(open)}, func(moves []Move) bool { return len(moves) == 1 })[0]
	}
	if joined := parse.Headed(joinings[0]); found == nil && joined != nil && !p.NamesField(joinings[0].Clause()) {
		found = Where(p.bindAll(parse.Steps(joined, "", p.isLabel)), p.isSurelyPlaced)
	}
	if placed := p.placedLater(open, found); len(placed) == 1 {
		found = placed
	}
	switch len(found) {
	case 0:
		return Step{}
	case 1:
		found[0].Words = p.withRestatement(found[0], open)
		return Step{Words: found[0].Words, Verb: found[0].Verb, Moves: found}
	}
	return Step{Words: found[0].Words, Verb: found[0].Verb, Rivals: found}
}

// withRestatement adds to a press by its effect the clause that says how: "silence the alert: click Silence".
func (p *Page) withRestatement(m Move, open parse.Phrase) parse.Phrase {
	next := open[len(m.Words):].Clause()
	verb, said := next.Verb()
	repeats := next.Without(said).Content().All(func(w parse.Word) bool { return Says(w, m.On.Label) })
	if m.Implied && verb == "click" && strings.Contains(next[0].Gap, ":") && repeats {
		return open[:len(m.Words)+len(next)]
	}
	return m.Words
}

// narrowed reports whether the clause after a step says which control it means, so that the step is not to be read alone.
func (p *Page) narrowed(words parse.Phrase) bool {
	return parse.Joined(words) != nil && !words.Core().Starts("place", "locate")
}

// bindAll returns the best of the moves that account for all the words of their reading.
func (p *Page) bindAll(readings []parse.Reading) []Move {
	var complete []Move
	for _, r := range readings {
		for _, m := range p.moves(r) {
			if fit, ok := p.locate(&m, m.Rest); ok && p.heeds(m) && !m.skipsVerb() {
				m.score = 100*m.score + fit
				complete = append(complete, m)
			}
		}
	}
	return p.narrow(complete)
}

// skipsVerb reports whether a fill takes the clause's verb for a place, a label or a value, and so would not carry it out.
func (m Move) skipsVerb() bool {
	verb, said := m.Words.Verb()
	if m.Purpose != Fills || said == nil || said.Has("filler") {
		return false
	}
	if parse.Literal(verb) {
		return verb != "open" && m.Rest.Holds(said[0]) && m.Rest.After(said.Last()).Starts("pronoun", "on", "off")
	}
	if m.VerbWords == nil {
		return m.Rest.Holds(said[0]) || m.Value.Holds(said[0]) && !m.Value.Holds(said.Last()) || verb == "search" && m.Bare()
	}
	return m.Rest.Holds(said[0]) && !said.Starts("locate")
}

// narrow keeps the moves with the highest score, and tells those apart by what a person would take for granted.
func (p *Page) narrow(moves []Move) []Move {
	var top []Move
	slices.SortStableFunc(moves, func(a, b Move) int { return cmp.Compare(b.score, a.score) })
	for _, m := range moves {
		if m.score == moves[0].score && !slices.ContainsFunc(top, m.sameAs) {
			top = append(top, m)
		}
	}
	last := p.Last.On
	return Prefer(top,
		func(m Move) bool { return !m.On.Covered },
		func(m Move) bool { return m.Words.Has("role " + m.On.Role) },
		func(m Move) bool { return m.On.InDialog },
		func(m Move) bool { return p.Last.Purpose == Looks && m.On.Ref == last.Ref },
		func(m Move) bool { return m.On.Fresh && last != nil && (last.Unfolds() || m.On.IsOption()) },
		func(m Move) bool { return p.continuesPlace(m.On) },
		func(m Move) bool { return p.Draft != nil && m.On.Form != 0 && m.On.Form == p.Draft.On.Form },
		func(m Move) bool {
			return (m.On.Kind == Pressable) == (m.Does(parse.Gestures...) || m.Value == nil && m.Does(""))
		},
		// A click after typing is meant for the button, and "open" for the link of the same name.
		func(m Move) bool { return m.Does("open") && !m.On.Submits },
		func(m Move) bool { return m.On.Role != "clickable" },
		func(m Move) bool { return m.On.InChrome == m.Words.Has("chrome") },
		// Of the site's "Issues" and this project's, the second is meant.
		func(m Move) bool { return strings.HasPrefix(m.On.Href, strings.TrimSuffix(p.URL, "/")+"/") },
		func(m Move) bool { return m.On.Fresh && p.Last.Purpose != Fills },
	)
}

// sameAs is true of two links to one address, and of a control and the clickable box around it.
func (m Move) sameAs(other Move) bool {
	a, b := m.On, other.On
	wraps := a.At == b.At && a.Name == b.Name && (a.Role == "clickable") != (b.Role == "clickable") && m.Purpose == other.Purpose
	same := a.Ref == b.Ref || a.Href != "" && a.Href == b.Href || wraps
	return same && m.Op.Op == other.Op.Op && m.Op.Text == other.Op.Text && m.Op.Value == other.Op.Value
}
